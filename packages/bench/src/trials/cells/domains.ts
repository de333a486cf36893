/** Domains of a survey with weights, strata and clusters. */
import { bootstrapBy, cluster, mean, median, RedealError, type Statistic, sum } from "redeal";
import { type Cell, family, type Job, type Textbook } from "../cell.js";
import { outcome, single, versus } from "../jobs.js";
import { type Columns, clusters, type Population } from "../populations.js";
import { around, critical, moment } from "../textbook/basics.js";
import { survey } from "../textbook/measurements.js";

const DESIGN = { weight: "w", scheme: cluster("c", { strata: "s" }) };
const SIZE = 12;

/**
 * Strata of `each` clusters. A share `reach` of the clusters have rows of the domain, g = 1, and half of their rows are in it.
 * `value` makes x from a standard normal that is a fifth the cluster's.
 */
function surveyed(each: number, reach: number, value: (z: number, g: number) => number): Population {
  return clusters(
    () => SIZE,
    (r, c) => {
      const [s, shared, reached] = [Math.floor(c / each), r.normal(), r.flip(reach)];
      return () => {
        const g = reached * r.flip(0.5);
        return { x: value(Math.sqrt(0.2) * shared + Math.sqrt(0.8) * r.normal(), g), g, s, w: 1 + (s % 2) };
      };
    },
  );
}

/** Student's interval from each row's part in the estimate, with the degrees of freedom of the domain's clusters and strata. */
function linearised({ c, s, g }: Columns, estimate: number, parts: Float64Array): ReturnType<Textbook> {
  const strata = new Map<number, Map<number, number>>();
  for (const [i, part] of parts.entries()) {
    const totals = strata.get(s[i]) ?? new Map<number, number>();
    strata.set(s[i], totals.set(c[i], (totals.get(c[i]) ?? 0) + part));
  }
  const variance = [...strata.values()].reduce(
    (all, totals) => all + totals.size * moment(Float64Array.from(totals.values())),
    0,
  );
  const touched = (ids: Float64Array): number => new Set(ids.filter((_, i) => g[i] === 1)).size;
  return around(estimate, critical(Math.max(1, touched(c) - touched(s))) * Math.sqrt(variance));
}

const total = (values: Float64Array): number => values.reduce((all, value) => all + value, 0);

function meanIn({ x, w, g }: Columns, group: number): [number, Float64Array] {
  const weights = w.map((weight, i) => (g[i] === group ? weight : 0));
  const size = total(weights);
  const estimate = total(weights.map((weight, i) => weight * x[i])) / size;
  return [estimate, weights.map((weight, i) => (weight * (x[i] - estimate)) / size)];
}

const byMean: Textbook = (data) => linearised(data, ...meanIn(data, 1));
const byTotal: Textbook = (data) => {
  const parts = data.x.map((value, i) => value * data.w[i] * data.g[i]);
  return linearised(data, total(parts), parts);
};
const byContrast: Textbook = (data) => {
  const [[a, first], [b, second]] = [meanIn(data, 0), meanIn(data, 1)];
  return linearised(
    data,
    b - a,
    second.map((part, i) => part - first[i]),
  );
};

function inDomain(of: Statistic, textbook?: Textbook): Job {
  return {
    textbook,
    run(data, options) {
      const result = bootstrapBy(data, of, { by: "g", ...DESIGN, ...options });
      // A rare domain may be missing from a sample, or be too small for an interval. That counts as a refusal.
      if (result.terms.length < 2) throw new RedealError("TOO_FEW_UNITS", "The domain has no interval.");
      return outcome(result, 1);
    },
  };
}

const shifted = (z: number, g: number): number => 3 + z + 0.5 * g;
/** 1 for a fifth of the domain, and for half of the rest. */
const answer = (z: number, g: number): number => Number(z > 0.8416212 * g);
const [MEAN, GAP] = [inDomain(mean("x"), byMean), versus(mean("x"), byContrast, DESIGN)];

export const domains: Cell[] = family("domains", [
  ["mean-two-a-stratum", surveyed(2, 0.7, shifted), MEAN, [32], 3.5],
  ["mean-rare", surveyed(4, 0.25, shifted), MEAN, [40], 3.5],
  ["share", surveyed(2, 0.7, answer), MEAN, [32], 0.2],
  ["share-of-all", surveyed(2, 0, answer), single(mean("x"), survey, DESIGN), [32], 0.5],
  ["total", surveyed(2, 0.7, shifted), inDomain(sum("x"), byTotal), [32], 32 * SIZE * 1.5 * 0.35 * 3.5],
  ["median", surveyed(2, 0.7, shifted), inDomain(median("x")), [32], 3.5],
  ["share-difference", surveyed(2, 0.7, answer), GAP, [32], -0.3],
  ["difference", surveyed(2, 0.7, shifted), GAP, [32], 0.5],
  ["difference-rare", surveyed(4, 0.25, shifted), GAP, [40], 0.5],
  ["share-difference-rare", surveyed(4, 0.25, answer), GAP, [40], -0.3],
]);
