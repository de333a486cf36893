import { Distribution, Random, type Steps } from "@redeal/core";
import { type Key, Resampler } from "@redeal/core/engine";
import type { Finite } from "./own-data.js";
import type { Setting } from "./setting.js";

/** A truth that was computed, and how far off it may be. */
export interface Measured {
  readonly value: number;
  readonly error: number;
  /** Whether the error is too small, beside the statistic's own spread, to move the coverage. */
  readonly settled: boolean;
}

const SAMPLES = 48;
/** The most rows in one sample, unless n is near it. `Math.max(...x)` still takes this many. */
const MOST_ROWS = 2 ** 16;
/** Errors as a share of the statistic's spread. A shift of 0.1 moves a 95% coverage by about 0.1 points. */
const [AIM, TOLERATED] = [0.005, 0.1];

/** A stream whose columns of `size` values have one value in each of `size` equal bins (McKay et al. 1979). */
class LatinHypercube extends Random {
  size = 0;

  override fill(out: Float64Array, law?: Parameters<Random["fill"]>[1]): Float64Array {
    super.fill(out, law);
    if (law || out.length !== this.size) return out;
    for (let i = 0; i < out.length; i++) out[i] = Math.min((i + out[i]) / out.length, 1 - Number.EPSILON / 2);
    return this.shuffle(out);
  }
}

/** The value of each term in the limit, from ever larger samples, until what is left of drift and noise is negligible. */
export function* bySimulation(
  setting: Setting,
  names: readonly string[],
  n: number,
  rowsPerUnit: number,
  key: Key,
): Steps<Measured[]> {
  const random = new LatinHypercube(key);
  let stream = 0;
  function* round(size: number): Steps<Distribution[]> {
    const columns = names.map(() => new Float64Array(SAMPLES));
    const first = stream;
    stream += SAMPLES;
    // As a request, so that an asynchronous study can pause and stop between samples.
    yield {
      name: "truth",
      quick: true,
      start: 0,
      end: SAMPLES,
      task: {
        width: names.length,
        *fill(start, end, out) {
          for (let i = start; i < end; i++) {
            const table = setting.population.draw(size, random.restart(first + i));
            out.set(yield* setting.values({ table }, names, key), (i - start) * names.length);
          }
        },
      },
      collect(start, rows) {
        for (const [i, value] of rows.entries())
          columns[i % names.length][start + Math.floor(i / names.length)] = value;
      },
    };
    return columns.map((column) => new Distribution(column));
  }

  // Quartiles, since a heavy tail would inflate a standard deviation; but that, where most samples tie.
  const spreads = (yield* round(n)).map((d) => (d.quantile(0.75) - d.quantile(0.25)) / 1.35 || d.sd || 0);
  const largest = Math.max(Math.floor(MOST_ROWS / rowsPerUnit), 16 * n);
  const sizes = [64, 16, 4, 1].map((part) => Math.floor(largest / part)).filter((size) => size >= 4 * n);
  let before: Distribution[] | undefined;
  let measured: Measured[] = [];
  for (const size of sizes) {
    random.size = size > 128 ? size : 0;
    const now = yield* round(size);
    // Small samples of a rare event can all be alike.
    for (const [t, { sd }] of now.entries()) spreads[t] ||= sd * Math.sqrt(size / n);
    measured = (before ?? []).map((earlier, t) => {
      const { mean, sd, failed } = now[t];
      const drift = Math.abs(mean - earlier.mean) - (2 * Math.hypot(sd, earlier.sd)) / Math.sqrt(SAMPLES);
      const error = failed > 0 ? Number.NaN : sd / Math.sqrt(SAMPLES) + (Math.max(0, drift) || 0);
      return { value: mean, error, settled: error <= TOLERATED * spreads[t] || error <= 1e-12 * Math.abs(mean) };
    });
    if (before && measured.every(({ error }, t) => error <= AIM * spreads[t])) break;
    before = now;
  }
  return measured;
}

/**
 * The value of each term for data that is the whole population. That is its value on many copies of the data, where
 * corrections for a finite sample, such as the n − 1 of a variance, have died away.
 */
export function* byCopies(setting: Setting, names: readonly string[], n: number, key: Key): Steps<Measured[]> {
  const { whole: table, size } = setting.population as Finite;
  const { sums, terms } = Resampler.open(setting.job(table, key)).evaluator;
  function* onCopies(count: number): Steps<number[]> {
    if (!sums) {
      const rows = Int32Array.from({ length: count * table.n }, (_, i) => i % table.n);
      return yield* setting.values({ table, rows }, names, key);
    }
    const totals = Float64Array.from(sums.features, (feature) => count * feature.reduce((sum, value) => sum + value));
    const values = new Float64Array(terms.length);
    sums.combine(totals, count * table.n, values);
    return names.map((name) => values[terms.findIndex((term) => term.name === name)]);
  }
  const copies = sums ? 2 ** 56 : Math.ceil(MOST_ROWS / 16 / table.n);
  const [once, twice] = [yield* onCopies(copies), yield* onCopies(2 * copies)];
  return once.map((first, t) => {
    // A function that cannot take twice the rows has so many that the corrections do not matter.
    const second = Number.isNaN(twice[t]) ? first : twice[t];
    // A total grows with n and a standard error falls with its root, so their truth is that for n.
    const growth = Math.log2(second / first);
    const power = [1, -0.5, -1].find((known) => Math.abs(growth - known) < 1e-3);
    if (power) return { value: first * (n / (size * copies)) ** power, error: 0, settled: true };
    // The corrections fall as 1 / copies, so this cancels them (Richardson).
    return { value: second + (second - first), error: Math.abs(second - first), settled: Number.isFinite(first) };
  });
}
