import fc from "fast-check";
import * as r from "redeal";
import { expect, test } from "vitest";
import { repeat, source } from "../../compare/test/helpers.js";
import { ends, JOBS, options, rowsOf } from "./jobs.js";

const NOT_SMOOTH = ["median", "min", "max", "iqr", "mad", "quantile", "difference of medians"];
/** One more row is meant to move a total. */
const smooth = Object.entries(JOBS).filter(([name]) => ![...NOT_SMOOTH, "sum"].includes(name));

/** A row near the middle of every column, which the model gets right. */
const typical = (n) => ({ x: 10.3, y: 10.5, label: 1, score: 0.62, guess: 1, id: n >> 1, third: n % 3 });

// Some sizes are where a rule might change: round numbers, and where the jackknife starts to delete in groups.
test.each(smooth)("one more typical row moves no end of the %s by a fifth of the width", async (_, job) => {
  for (const [seed, n] of [20, 21, 24, 30, 50, 64, 100, 200, 2000].entries()) {
    const rows = rowsOf(seed, n);
    const [before, after] = [ends(await job(rows)), ends(await job([...rows, typical(n)]))];
    for (const k of [0, 1]) expect(Math.abs(after[k] - before[k])).toBeLessThanOrEqual((before[1] - before[0]) / 5);
  }
});

test("nor does it on skewed data", () => {
  const jobs = fc.constantFrom(...["mean", "sd", "variance", "cv", "plain mean", "plain sd", "geometricMean", "ratio"]);
  fc.assert(
    fc.property(jobs, fc.nat(), fc.constantFrom(20, 30, 50, 100, 200), (name, seed, n) => {
      const { normal } = source(seed);
      const rows = repeat(n, () => ({ x: Math.exp(normal()), y: 2 + normal() / 4 }));
      const [before, after] = [ends(JOBS[name](rows)), ends(JOBS[name]([...rows, { x: 1, y: 2 }]))];
      for (const k of [0, 1]) expect(Math.abs(after[k] - before[k])).toBeLessThanOrEqual((before[1] - before[0]) / 5);
    }),
    { seed: 1, numRuns: 200 },
  );
});

test.each([r.accuracy, r.precision, r.recall, r.f1].map((score) => score("guess", "label")))(
  "one more error never raises the lower end of the $name",
  (score) => {
    const count = fc.integer({ min: 0, max: 6 });
    const lower = (cells) => {
      const rows = cells.flatMap((size, cell) => repeat(size, () => ({ guess: cell >> 1, label: cell & 1 })));
      return r.bootstrap(rows, score, { ...options, resamples: 99 }).lower;
    };
    fc.assert(
      fc.property(
        fc.integer({ min: 1, max: 60 }),
        count,
        count,
        fc.integer({ min: 1, max: 40 }),
        fc.constantFrom(1, 2),
        (...given) => {
          const [cells, error] = [given.slice(0, 4), given[4]];
          expect(lower(cells.with(error, cells[error] + 1))).toBeLessThanOrEqual(lower(cells) + 1e-12);
        },
      ),
      { seed: 1, numRuns: 100 },
    );
  },
);

test("nor of an AUC, as a positive sinks below one more negative", () => {
  fc.assert(
    fc.property(
      fc.integer({ min: 2, max: 30 }),
      fc.integer({ min: 5, max: 40 }),
      fc.nat(3),
      (positives, negatives, errors) => {
        const label = repeat(positives + negatives, (i) => Number(i >= negatives));
        const score = label.map((_, i) => (i > negatives && i <= negatives + errors ? negatives - 1.25 : i));
        const lowers = repeat(
          negatives + 1,
          (sunk) =>
            r.bootstrap({ score: score.with(negatives, negatives - sunk - 0.5), label }, r.auc("score", "label"), {
              resamples: 19,
              seed: 1,
            }).lower,
        );
        for (let i = 1; i < lowers.length; i++) expect(lowers[i]).toBeLessThanOrEqual(lowers[i - 1] + 1e-12);
      },
    ),
    { seed: 1, numRuns: 40 },
  );
});
