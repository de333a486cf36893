import { type DrawnSums, type Random, rowsOf, type Sample, type Sampler } from "@redeal/core";
import { concatenated } from "@redeal/core/engine";

/** About how many stretches are drawn from one stream, since opening it costs as much as drawing dozens. */
const AT_ONCE = 1000;

/** A supply of stretches with random starts and geometric lengths. A resample takes them in turn, and cuts its last short. */
class Stretches {
  starts: Int32Array = new Int32Array(0);
  /** A stretch's length is 1 more than the whole part of its entry times `scale`. */
  spans: Float64Array = new Float64Array(0);
  readonly scale: number;
  readonly #starts: Int32Array;
  readonly #spans: Float64Array;

  /** It nearly always holds enough for so many resamples of `n` rows. */
  constructor(
    readonly n: number,
    length: number,
    resamples: number,
  ) {
    const expected = resamples * (1 + n / length);
    this.scale = -1 / Math.log1p(-1 / length);
    this.#starts = new Int32Array(Math.ceil(expected + 2.5 * Math.sqrt(expected)));
    this.#spans = new Float64Array(this.#starts.length);
  }

  /** Draws afresh. */
  draw(random: Random): void {
    this.starts = random.integers(this.n, this.#starts);
    this.spans = random.fill(this.#spans, "exponentials");
  }

  /** Draws more, after those that it has. */
  extend(random: Random): void {
    const [starts, spans] = [this.starts.slice(), this.spans.slice()];
    this.draw(random);
    this.starts = concatenated([starts, this.starts], Int32Array);
    this.spans = concatenated([spans, this.spans], Float64Array);
  }
}

/** Writes each resample's sum to `out`, `width` apart from `at` on. False if the stretches run out. */
function addUp(stretches: Stretches, running: Float64Array, out: Float64Array, at: number, width: number): boolean {
  const { starts, spans, scale, n } = stretches;
  let total = 0;
  for (let k = 0, left = n | 0; k < spans.length; k++) {
    const start = starts[k];
    const span = (((spans[k] * scale) | 0) + 1) | 0;
    if (span < left) {
      total += running[(start + span) | 0] - running[start];
      left = (left - span) | 0;
      continue;
    }
    out[at] = total + (running[start + left] - running[start]);
    at += width;
    if (at >= out.length) return true;
    total = 0;
    left = n | 0;
  }
  return false;
}

/** Sums over stretches, as differences of running sums. */
function sumsOf(series: Int32Array, length: number, features: readonly Float64Array[]): DrawnSums {
  const n = series.length;
  const running = features.map((feature) => {
    const totals = new Float64Array(2 * n + 1);
    for (let i = 0; i < 2 * n; i++) totals[i + 1] = totals[i] + feature[series[i % n]];
    return totals;
  });
  const batch = Math.ceil(AT_ONCE / (1 + n / length));
  const stretches = new Stretches(n, length, batch);
  return {
    batch,
    cost: n / length,
    draw(random, out) {
      stretches.draw(random);
      out.fill(n);
      for (let j = 0; j < running.length; j++)
        while (!addUp(stretches, running[j], out, j, running.length + 1)) stretches.extend(random);
    },
  };
}

/** Politis & Romano (1994). A resample is cut where the data is, so that its standard error has the same bias. */
export function stationary(sample: Sample, length: number): Sampler {
  const series = rowsOf(sample);
  const n = series.length;
  const rows = new Int32Array(n);
  const resample = { table: sample.table, rows, units: sample.units };
  const stretches = new Stretches(n, length, 1);
  return {
    sample,
    kind: "serial",
    sums: (features) => sumsOf(series, length, features),
    draw(random) {
      stretches.draw(random);
      for (let k = 0, at = 0; at < n; k++) {
        if (k === stretches.spans.length) stretches.extend(random);
        const end = Math.min(n, at + 1 + ((stretches.spans[k] * stretches.scale) | 0));
        for (let from = stretches.starts[k]; at < end; from = from + 1 === n ? 0 : from + 1) rows[at++] = series[from];
      }
      return resample;
    },
    refit: (other) => stationary(other, length),
  };
}
