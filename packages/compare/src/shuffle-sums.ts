import { portable, Random, type Steps, type Sums, type Table } from "@redeal/core";
import { childKey, counting, gather, keyOf, type Pass, replicatePass, takeRows, unitTotals } from "@redeal/core/engine";
import { ORIGIN } from "./origin.js";
import { type Shuffler, withValuesOf } from "./shuffle.js";

/** A feature as a product: a number for the row that stays, times one for the row whose value it is given. */
interface Factors {
  readonly stays: Float64Array;
  readonly moves: Float64Array;
}

/** Up to this many rows, factors are checked on every pair of them. Past it, on so many pairings. */
const CHECKS = 16;

/** Pairings to check factors on: every rotation, or some shuffles. */
function pairingsOf(n: number): Int32Array[] {
  const random = new Random(keyOf(0));
  return Array.from({ length: Math.min(n, CHECKS) }, (_, by) =>
    n <= CHECKS || by === 0 ? counting(n).map((row) => (row + by) % n) : random.shuffle(counting(n)),
  );
}

/** Each feature as a product, if all are, as those of a correlation or a slope are. They are read off at their largest row. */
function factorsOf({ features, featuresOf }: Sums, table: Table, column: string): Factors[] | undefined {
  if (!featuresOf) return undefined;
  const factors = features.map((feature, j) => {
    const pivot = feature.reduce((best, value, row) => (Math.abs(value) > Math.abs(feature[best]) ? row : best), 0);
    const all = new Int32Array(table.n).fill(pivot);
    const moves = featuresOf(withValuesOf(takeRows(table, all), column, counting(table.n), table))[j];
    const stays = featuresOf(withValuesOf(table, column, all))[j];
    return { stays, moves: moves.map((value) => value / feature[pivot]) };
  });
  const holds = (from: Int32Array): boolean =>
    featuresOf(withValuesOf(table, column, from)).every((feature, j) => {
      const { stays, moves } = factors[j];
      return feature.every((value, row) => Math.abs(stays[row] * moves[from[row]] - value) <= 1e-13 * Math.abs(value));
    });
  return pairingsOf(table.n).every(holds) ? factors : undefined;
}

/** With more features than this, finding their factors could cost more than it saves. */
const MOST_FEATURES = 32;

function tryFactors(form: Sums | undefined, table: Table, column: string): Factors[] | undefined {
  try {
    return form && form.features.length <= MOST_FEATURES ? factorsOf(form, table, column) : undefined;
  } catch {
    // A statistic may refuse a constant column. Any fault of its own will show on the shuffles.
    return undefined;
  }
}

function dotAt(stays: Float64Array, order: Int32Array, moves: Float64Array): number {
  let total = 0;
  for (let at = 0; at < order.length; at++) total += stays[order[at]] * moves[at];
  return total;
}

const varies = (values: Float64Array): boolean => values.some((value) => value !== values[0]);

/** The terms on each shuffle. If the statistic is sums of products, that is one dot product for each sum that changes. @internal */
export function shuffledPass(): Pass {
  return portable(ORIGIN, "shuffledPass", [], {
    name: "shuffles",
    open(resampler) {
      const { evaluator, job, width } = resampler;
      const { arrangements, column, donors, sample } = resampler.sampler as Shuffler;
      const form = evaluator.sums;
      const factors = tryFactors(form, job.table, column)?.map(({ stays, moves }, slot) => ({
        slot,
        stays: unitTotals(sample, stays),
        moves: gather(moves, donors, new Float64Array(donors.length)),
      }));
      if (!form || !factors) return replicatePass().open(resampler);
      const sums = Float64Array.from(factors, ({ stays, moves }) => dotAt(stays, arrangements.at(0), moves));
      const changing = factors.filter(({ stays, moves }) => varies(stays) && varies(moves));
      const [values, random] = [new Float64Array(width), new Random(childKey(job.key, 0))];
      return {
        width,
        cost: donors.length,
        // biome-ignore lint/correctness/useYield: sums never wait
        *fill(start, end, out): Steps<void> {
          for (let index = start, at = 0; index < end; index++) {
            const order = arrangements.at(index, random.restart(index));
            for (const { slot, stays, moves } of changing) sums[slot] = dotAt(stays, order, moves);
            form.combine(sums, job.table.n, values);
            for (let t = 0; t < width; t++) out[at++] = values[t];
          }
        },
      };
    },
  });
}
