import { Distribution, type Steps, type Sums } from "@redeal/core";
import { type Job, Resampler } from "@redeal/core/engine";
import { upTo } from "./common.js";
import { someCounts } from "./data.js";
import { demand, demandEqual } from "./report.js";

/** Room for rounding and for an iterative fit's tolerance, beside the size of the largest of the numbers. */
export function roundingOf(values: ArrayLike<number>): () => number {
  const largest = Array.from(values).reduce((most, value) => Math.max(most, Math.abs(value) || 0), 0);
  return () => 1e-6 * largest;
}

function* checkSums(resampler: Resampler, sums: Sums): Steps<void> {
  const { width, job } = resampler;
  for (let index = 0; index < 3; index++) {
    const weights = someCounts(job.table.n, index);
    const totals = Float64Array.from(sums.features, (feature) =>
      feature.reduce((sum, x, i) => sum + x * weights[i], 0),
    );
    const found = new Float64Array(width);
    sums.combine(totals, job.table.n, found);
    const expected = yield* resampler.evaluate({ table: job.table, weights });
    demandEqual(found, expected, "Its sums give other values than evaluate does.", roundingOf(expected));
  }
}

/** The derivative by one row's weight, from the gradient and from a central difference. */
function checkGradient({ width, job, evaluator }: Resampler, { features, combine, gradient }: Sums): void {
  const { n } = job.table;
  const totals = Float64Array.from(features, (feature) => feature.reduce((sum, value) => sum + value, 0));
  const slopes = new Float64Array(width * (features.length + 1));
  gradient?.(totals, n, slopes);
  const step = 1e-3;
  const [found, expected]: number[][] = [[], []];
  for (let row = 0; row < n; row++) {
    const direction = [...features.map((feature) => feature[row]), 1];
    const [down, up] = [-step, step].map((by) => {
      const out = new Float64Array(width);
      combine(
        totals.map((total, j) => total + by * direction[j]),
        n + by,
        out,
      );
      return out;
    });
    for (let t = 0; t < width; t++) {
      if (evaluator.terms[t].auxiliary) continue;
      found.push(direction.reduce((sum, along, j) => sum + along * slopes[t * direction.length + j], 0));
      expected.push((up[t] - down[t]) / (2 * step));
    }
  }
  const rounding = roundingOf(expected)();
  demandEqual(found, expected, "Its gradient is not the derivative of combine.", () => 100 * rounding);
}

function* checkDeletions(resampler: Resampler): Steps<void> {
  const { width, job, evaluator } = resampler;
  for (let index = 0; index < 3; index++) {
    const draw = resampler.draw(index);
    const weights = draw.weights().slice();
    const rows = upTo(job.table.n)
      .filter((row) => weights[row] > 0)
      .slice(index, 2 * index + 1);
    const found = new Float64Array(resampler.rowWidth);
    evaluator.leaveOut?.(draw)(rows, rows.length, found);
    for (const row of rows) weights[row]--;
    const expected = yield* resampler.evaluate({ table: job.table, weights });
    demandEqual(
      found.subarray(0, width),
      expected,
      "Its leaveOut differs from evaluating without the rows.",
      roundingOf(expected),
    );
  }
}

const DRAWS = 3000;
/** Two samples of one law differ by more for under 1 seed in a million (Kolmogorov–Smirnov). */
const FARTHEST = Math.sqrt(-Math.log(1e-6 / 2) / DRAWS);

function* checkDirect(resampler: Resampler): Steps<void> {
  const { width, rowWidth } = resampler;
  const [direct, drawn] = [new Float64Array(DRAWS * rowWidth), new Float64Array(DRAWS * rowWidth)];
  yield* resampler.fill(0, DRAWS, direct);
  for (let i = 0; i < DRAWS; i++) drawn.set(yield* resampler.evaluate(resampler.draw(i).sample()), i * rowWidth);
  for (let t = 0; t < width; t++) {
    const [a, b] = [direct, drawn].map((rows) => new Distribution(rows.filter((_, i) => i % rowWidth === t)));
    for (let p = 0.02; p < 1; p += 0.04) {
      const [x, y] = [a, b].map((each) => each.count(b.quantile(p)));
      const gap = Math.max(Math.abs(x.below - y.below), Math.abs(x.below + x.equal - y.below - y.equal)) / DRAWS;
      demand(gap <= FARTHEST, `Its direct draws do not follow the law of its replicates, near ${b.quantile(p)}.`);
    }
  }
}

/** Every shortcut that an evaluator offers gives what `evaluate` gives. */
export function* fastForms(job: Job): Steps<string | undefined> {
  const resampler = Resampler.open(job);
  const { sums, leaveOut, direct } = resampler.evaluator;
  if (sums) yield* checkSums(resampler, sums);
  if (sums?.gradient) checkGradient(resampler, sums);
  if (leaveOut) yield* checkDeletions(resampler);
  if (direct) yield* checkDirect(resampler);
  return sums || leaveOut || direct ? undefined : "It has no fast form.";
}
