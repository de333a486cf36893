import {
  type Interval,
  jackknife,
  type Limits,
  type RunTerm,
  replicates,
  type Steps,
  show,
  type Traits,
} from "@redeal/core";
import { inRange, monteCarloError, ownTerm, prefixed, stepsInPlace } from "@redeal/core/engine";
import { tQuantile } from "@redeal/distributions";
import { isStepped } from "./behaviour.js";
import { endAt, isFlat, remembered, UNSTABLE } from "./ends.js";
import { correlationsOf, type Provenance, provenanceOf, slopesOf } from "./parents.js";
import { examined } from "./probe.js";
import { project } from "./project.js";
import { leastTail, type Spread, unseenReach } from "./unseen.js";

/** One term that another is a function of, with its own interval. */
interface Part {
  readonly term: RunTerm;
  readonly limits: Limits;
}

const isExact = ({ proportion, quantile, extreme, survival, leastTails }: Traits): boolean =>
  Boolean(proportion ?? quantile ?? extreme ?? survival ?? leastTails);

/** Whether no two of some terms' groups share a unit. */
const areApart = (parents: readonly RunTerm[]): boolean => parents[0].run.resampler.evaluator.apart === true;

/** The correlations of terms that share units, from their replicates. */
function* correlationsAmong(parents: readonly RunTerm[]): Steps<Float64Array | undefined> {
  const apart = areApart(parents);
  if (parents.length === 1 || (apart && new Set(parents.map(({ group }) => group)).size === parents.length))
    return undefined;
  const columns: Float64Array[] = [];
  for (const { run, index } of parents) columns.push(yield* run.replicates(index));
  const matrix = correlationsOf(columns, (a, b) => !apart || parents[a].group === parents[b].group);
  // Terms that agree on every unit seen may still differ on about one unit each way.
  const most = Math.max(0, 1 - 4 / parents[0].run.design.units);
  return matrix.map((r, at) => (at % (parents.length + 1) === 0 ? 1 : most * r));
}

/** Welch and Satterthwaite's degrees of freedom, if every part has a t interval. */
function degreesOf(parts: readonly Part[], provenance: Provenance): number | undefined {
  const pivots = parts.flatMap(({ limits }) => limits.pivot ?? []);
  if (parts.length === 1 || pivots.length < parts.length) return undefined;
  const errors = slopesOf(
    provenance,
    pivots.map(({ standardError }) => standardError),
  ).map((slope, j) => slope * pivots[j].standardError);
  const whole = Math.hypot(...errors);
  return 1 / pivots.reduce((sum, { degrees }, j) => sum + (errors[j] / whole) ** 4 / degrees, 0) || undefined;
}

/** What a statistic shows in each of two groups, if it shows no spread in one of them. */
function* withoutSpread(parts: readonly Part[], parents: readonly RunTerm[]): Steps<Spread[] | undefined> {
  const [a, b] = parts.map(({ term }) => term);
  if (parts.length !== 2 || !areApart(parents) || parents[0].group === parents[1].group) return undefined;
  if (a.run.resampler.job.statistic !== b.run.resampler.job.statistic || a.index !== b.index) return undefined;
  const mixed = ({ mean, proportion: share, run }: RunTerm): boolean =>
    Boolean(mean && run.design.iid && share && share.successes > 0 && share.successes < share.trials);
  if (mixed(a) && mixed(b)) return undefined;
  const spreads: Spread[] = [];
  for (const term of [a, b]) {
    if (term.quantile ?? term.extreme ?? term.survival) return undefined;
    if (!term.smooth && !isFlat(term, (yield* replicates(term)).sd)) return undefined;
    const { influence, standardError } = yield* jackknife(term);
    spreads.push({
      estimate: term.estimate,
      units: term.run.design.units,
      influence,
      flat: isFlat(term, standardError),
    });
  }
  return spreads.some(({ flat }) => flat) ? spreads : undefined;
}

function* partsOf(parents: readonly RunTerm[], each: Interval): Steps<Part[]> {
  const parts: Part[] = [];
  for (const parent of parents) {
    const term = yield* examined(yield* ownTerm(parent));
    const fit = term.run.once(`${each.name} for ${term.index}`, () => each.fit(term));
    parts.push({ term, limits: yield* parent.group === undefined ? fit : stepsInPlace(show(parent.group), fit) });
  }
  return parts;
}

function* suits(term: RunTerm, each: Interval): Steps<string | undefined> {
  const parents = provenanceOf(term)?.parents;
  if (!parents) return undefined;
  if (parents.length === 1) return "It is a function of one term, so this is that term's interval, mapped.";
  if (yield* isStepped(term)) return undefined;
  if (areApart(parents)) return "The groups are independent, so their own intervals are combined.";
  const own: RunTerm[] = [];
  for (const parent of parents) own.push(yield* examined(yield* ownTerm(parent)));
  // Resamples cover quantiles that the data can bound, and cancel what they share better than combined limits do.
  const special = own.filter(isExact);
  const bounded = ({ limits, term }: Part): boolean =>
    Boolean(term.quantile ?? term.leastTails) && Number.isFinite(limits.limit(0.975) - limits.limit(0.025));
  if (term.run.design.generated || (yield* partsOf(special, each)).every(bounded)) return undefined;
  return "Resampling would cover its parts poorly, so their own intervals are combined.";
}

function* fit(term: RunTerm, each: Interval): Steps<Limits> {
  const provenance = provenanceOf(term) ?? {
    parents: [{ ...term, derived: undefined }],
    value: (values: Float64Array) => values[0],
  };
  const { parents, value } = provenance;
  const parts = yield* partsOf(parents, each);
  const [correlations, spreads] = [yield* correlationsAmong(parents), yield* withoutSpread(parts, parents)];
  const degrees = degreesOf(parts, provenance);
  const centre = parents.map(({ estimate }) => estimate);
  const reachesAt = (tail: number): ((j: number, side: number) => number) => {
    const t = degrees && -tQuantile(tail, degrees);
    return (j, side) => {
      const { limits } = parts[j];
      const end = (): number =>
        t && limits.pivot ? limits.pivot.at(side * t) : limits.limit(side < 0 ? tail : 1 - tail);
      return (
        (spreads && unseenReach(spreads[j], spreads[1 - j], side, tail)) ?? Math.max(0, side * (end() - centre[j]))
      );
    };
  };
  const extremeOf = (reach: (j: number, side: number) => number, side: number): number => {
    // A difference of independent parts needs no search, and only one end of each.
    if (term.derived?.from.difference && parts.length === 2 && !correlations)
      return term.estimate + side * Math.hypot(reach(0, -side), reach(1, side));
    const [down, up] = [-1, 1].map((way) => parts.map((_, j) => reach(j, way)));
    return project(value, { centre, down, up, correlations }, side);
  };
  const limit = remembered((p) => {
    const { side, tail } = endAt(p);
    const end = extremeOf(reachesAt(tail), side);
    const alike = spreads && tail < leastTail(spreads) ? value(Float64Array.of(centre[0], centre[0])) : end;
    return inRange(term, side * Math.max(side * end, side * alike));
  });
  const methods = [...new Set(parts.map(({ limits }) => limits.method))].join(" and ");
  return {
    limit,
    method: parts.length === 1 ? methods : `mover (${methods})`,
    opens: true,
    error(p) {
      // Each part's share of error in its reach carries over to the whole.
      const shares = parts.flatMap(({ term: { estimate, run }, limits }) =>
        [p, 1 - p]
          .map((q) => monteCarloError(limits, q, run.resamples))
          .map((error, k) => error && error / Math.abs(limits.limit(k ? 1 - p : p) - estimate)),
      );
      const share = Math.max(0, ...shares.filter(Number.isFinite)) / Math.sqrt(parts.length);
      const reach = share && Math.abs(limit(p) - term.estimate);
      return reach < Infinity ? share * reach : 0;
    },
    diagnose(read) {
      const tails = [...new Set(read.flatMap((p) => [p, 1 - p]))];
      const found = parts.flatMap(({ limits }, j) =>
        (limits.diagnose?.(tails) ?? []).map((doubt) =>
          parts.length > 1 ? prefixed(`In ${show(parents[j].group ?? parents[j].name)}: `, doubt) : doubt,
        ),
      );
      const closed = ({ limits }: Part): boolean => tails.every((p) => Number.isFinite(limits.limit(p)));
      return !read.every((p) => Number.isFinite(limit(p))) && parts.every(closed) ? [...found, UNSTABLE] : found;
    },
  };
}

/** `mover`, given the interval that each part gets. */
export function moverOf(each: Interval): Interval {
  return { name: "mover", suits: (term) => suits(term, each), fit: (term) => fit(term, each) };
}
