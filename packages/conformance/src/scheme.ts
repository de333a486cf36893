import {
  checkOptions,
  type Data,
  labelsOf,
  RedealError,
  rowsOf,
  type Sample,
  type Scheme,
  type Statistic,
  show,
  strataOf,
  type Table,
  unitCount,
  withColumn,
} from "@redeal/core";
import { type Job, jobOf, Resampler, sourceOf } from "@redeal/core/engine";
import { mean } from "@redeal/statistics";
import { commonLaws, copyOf, KEY, outcomes, upTo } from "./common.js";
import { madeTable, ROWS } from "./data.js";
import { type CheckOptions, demand, demandEqual, judge, type Law, type Report } from "./report.js";

/** The options of {@link checkScheme}. */
export interface SchemeCheck extends CheckOptions {
  /** A few dozen rows. Default: the columns `value`, `cluster` (12 unequal ones) and `stratum` (3, holding whole clusters). */
  readonly data?: Data;
  /** Default: the mean of the first column that the scheme does not use. */
  readonly statistic?: Statistic;
  /** The column whose clusters it must keep whole. Default: only the units that it declares. */
  readonly cluster?: string;
  /** The column whose strata must keep their size. Default: only the strata that it declares. */
  readonly strata?: string;
}

const DRAWS = 2000;

function madeDesign(): Table {
  // The rows of a cluster are apart, so that a scheme cannot pass by taking neighbours.
  const cluster = Float64Array.from(upTo(ROWS), (row) => Math.floor(12 * Math.sqrt(((row * 7) % ROWS) / ROWS)));
  return withColumn(
    withColumn(madeTable(["value"]), "cluster", cluster),
    "stratum",
    cluster.map((id) => id % 3),
  );
}

/** The unit and the stratum of each row. */
function membership(sample: Sample): { unit: Int32Array; stratum: Int32Array } {
  const { table, rows, units } = sample;
  const [unit, stratum] = [new Int32Array(table.n), new Int32Array(table.n)];
  const bounds = strataOf(sample);
  for (let u = 0, h = 0; u < unitCount(sample); u++) {
    while (u >= bounds[h + 1]) h++;
    for (let i = units?.starts[u] ?? u; i < (units?.ends[u] ?? u + 1); i++) {
      unit[rows?.[i] ?? i] = u;
      stratum[rows?.[i] ?? i] = h;
    }
  }
  return { unit, stratum };
}

/** For each row, the first row with the same code. */
const leaders = (codes: Int32Array): Int32Array => codes.map((code) => codes.indexOf(code));

/** A law that needs nothing filled or awaited. */
function plain(check: () => string | undefined): Law {
  // biome-ignore lint/correctness/useYield: a law is a generator whether or not it pauses
  return function* () {
    return check();
  };
}

function drawLaws(job: Job, { cluster, strata }: SchemeCheck): Record<string, Law> {
  let opened: { resampler: Resampler; draws: Float64Array[] } | undefined;
  const onDraws = (check: (resampler: Resampler, draws: Float64Array[]) => string | undefined): Law =>
    plain(() => {
      if (!opened) {
        const resampler = Resampler.open({ ...job, table: copyOf(job.table) });
        opened = { resampler, draws: Array.from({ length: DRAWS }, (_, i) => resampler.draw(i).weights().slice()) };
      }
      const { resampler, draws } = opened;
      return resampler.sampler.kind === "model" ? "It generates its resamples." : check(resampler, draws);
    });
  const codesOf = (column: string | undefined, own: Int32Array): Int32Array =>
    column ? labelsOf(job.table, column).codes : own;

  return {
    units: onDraws(({ sampler: { sample, kind } }) => {
      const rows = kind === "serial" ? Int32Array.from(new Set(rowsOf(sample))) : rowsOf(sample).slice();
      demandEqual(rows.sort(), upTo(job.table.n), "Its units must hold each row of the data once.");
      const { unit } = membership(sample);
      demandEqual(
        leaders(unit),
        leaders(codesOf(cluster, unit)),
        "Its units, which the jackknife deletes, are not the clusters.",
      );
      return undefined;
    }),
    "intact-clusters": onDraws(({ sampler: { sample, kind } }, draws) => {
      if (!cluster && (!sample.units || kind === "serial")) return "It has no clusters.";
      const first = leaders(codesOf(cluster, membership(sample).unit));
      for (const weights of draws) {
        const split = first.findIndex((leader, row) => weights[leader] !== weights[row]);
        demand(split < 0, `Rows ${first[split]} and ${split} are one cluster, but were not drawn together.`);
      }
      return undefined;
    }),
    "intact-strata": onDraws(({ sampler: { sample } }, draws) => {
      if (!strata && strataOf(sample).length <= 2) return "It has no strata.";
      const { unit, stratum } = membership(sample);
      const [codes, first] = [codesOf(strata, stratum), leaders(codesOf(cluster, unit))];
      const sizes = (weights: ArrayLike<number>): Float64Array => {
        const totals = new Float64Array(Math.max(...codes) + 1);
        for (const [row, leader] of first.entries()) if (row === leader) totals[codes[row]] += weights[row];
        return totals;
      };
      const expected = sizes(new Float64Array(job.table.n).fill(1));
      for (const weights of draws) {
        demandEqual(
          sizes(weights),
          expected,
          "A stratum's count of units changed in a resample.",
          (h) => 1e-9 * expected[h],
        );
      }
      return undefined;
    }),
    inclusion: onDraws((_, draws) => {
      const totals = draws.map((weights) => weights.reduce((sum, weight) => sum + weight, 0));
      const size = totals.reduce((sum, total) => sum + total, 0) / DRAWS / job.table.n;
      for (let row = 0; row < job.table.n; row++) {
        const average = draws.reduce((sum, weights) => sum + weights[row], 0) / DRAWS;
        // A weight has a variance of at most about 1, so five standard errors leave under 1 false alarm in 10,000.
        const fair = Math.abs(average - size) <= 5 / Math.sqrt(DRAWS);
        demand(
          fair,
          `Row ${row} is drawn ${average.toFixed(2)} times a resample, and the average row ${size.toFixed(2)}.`,
        );
      }
      demand(
        Math.abs(size - 1) < 0.1,
        `Resamples have ${size.toFixed(2)} times the data's rows, so intervals get the wrong width.`,
      );
      demand(
        draws.some((weights) => weights.some((weight, row) => weight !== draws[0][row])),
        "All resamples are alike.",
      );
      return undefined;
    }),
  };
}

/** Checks a scheme against its contract. Rejects with a {@link ConformanceError} that names each law it breaks. */
export async function checkScheme(scheme: Scheme, options: SchemeCheck = {}): Promise<Report> {
  checkOptions("checkScheme", options, ["data", "statistic", "cluster", "strata", "waive"]);
  if (typeof scheme?.fit !== "function") {
    throw new RedealError(
      "INVALID_OPTION",
      `The scheme is ${show(scheme)}. Pass one such as iid(), with its brackets.`,
    );
  }
  const { data = madeDesign(), cluster, strata } = options;
  const design = [...(scheme.columns ?? []), ...[cluster, strata].filter((column) => column !== undefined)];
  const statistic = options.statistic ?? mean(sourceOf(data).names.find((name) => !design.includes(name)));
  const job = { ...jobOf(data, statistic, { scheme: { ...scheme, columns: design } }, KEY).job, scheme };
  const common = commonLaws(scheme, job.table, (each, table) => outcomes({ ...job, scheme: each, table }, 20));
  return judge(scheme.name, { ...common, ...drawLaws(job, options) }, options);
}
