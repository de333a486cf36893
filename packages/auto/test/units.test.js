import fc from "fast-check";
import * as r from "redeal";
import { describe, expect, test } from "vitest";
import { average, repeat, source } from "../../compare/test/helpers.js";
import { ends, JOBS, options, rowsOf } from "./jobs.js";

/** Expects two pairs of ends to agree within a share of the width. */
function expectEnds(found, expected, share) {
  const slack =
    share * Math.min(expected[1] - expected[0], Math.max(...expected.map(Math.abs).filter(Number.isFinite)));
  for (const [k, end] of expected.entries()) {
    if (found[k] !== end) expect(Math.abs(found[k] - end)).toBeLessThanOrEqual(slack);
  }
}

const check = (numRuns, ...parts) => fc.assert(fc.asyncProperty(...parts), { seed: 1, numRuns });
const sizes = fc.integer({ min: 12, max: 60 });

describe.each(Object.entries(JOBS))("the interval for the %s", (name, job) => {
  test("follows a change of scale, and keeps its p-value", () =>
    check(4, fc.nat(), sizes, fc.constantFrom(0.01, 100, 1e-9), async (seed, n, scale) => {
      const rows = rowsOf(seed, n);
      const before = await job(rows);
      const after = await job(rows.map((row) => ({ ...row, x: row.x * scale, y: row.y * scale })));
      const factor = scale ** Math.round(Math.log(after.estimate / before.estimate || 1) / Math.log(scale));
      expectEnds(
        ends(after).map((end) => end / factor),
        ends(before),
        1e-4,
      );
      expect(after.pValue ?? 0).toBeCloseTo(before.pValue ?? 0, 5);
    }));

  // The others are not made to follow a shift.
  test.skipIf(["geometricMean", "cv", "gini", "ratio", "weightedMean"].includes(name))(
    "follows a shift, and keeps its p-value",
    () =>
      check(4, fc.nat(), sizes, fc.constantFrom(-10, 1e4), async (seed, n, shift) => {
        const rows = rowsOf(seed, n);
        const before = await job(rows);
        const after = await job(rows.map((row) => ({ ...row, x: row.x + shift, y: row.y + shift })));
        expectEnds(
          ends(after).map((end) => end - (after.estimate - before.estimate)),
          ends(before),
          1e-4,
        );
        expect(after.pValue ?? 0).toBeCloseTo(before.pValue ?? 0, 5);
      }),
  );
});

/** Outcomes of two arms, of which either may have no event. */
const outcomes = fc
  .record({ seed: fc.nat(), n: fc.integer({ min: 40, max: 200 }), p: fc.constantFrom(0.03, 0.1, 0.5, 0.9) })
  .map(({ seed, n, p }) => {
    const { uniform } = source(seed);
    return repeat(n, (i) => ({ hit: i < 2 ? i : Number(uniform() < p), arm: Number(i % 4 === 2), user: i % 20 }));
  });

test("0 and 100 give what 0 and 1 do", () =>
  check(
    25,
    outcomes,
    fc.constantFrom(r.mean("hit"), r.fromFunction({ columns: ["hit"], compute: ([x]) => average(x) })),
    (rows, mean) => {
      const percent = rows.map((row) => ({ ...row, hit: 100 * row.hit }));
      for (const call of [
        (data) => r.bootstrap(data, mean, options),
        (data) => r.bootstrap(data, mean, { ...options, scheme: r.cluster("user") }),
        (data) => r.compare(data, mean, { ...options, group: "arm" }),
      ]) {
        const [[before], [after]] = [call(rows).terms, call(percent).terms];
        expectEnds(
          ends(after).map((end) => end / 100),
          ends(before),
          1e-6,
        );
        expect(after.pValue ?? 0).toBeCloseTo(before.pValue ?? 0, 6);
      }
    },
  ));

test("hits over tries give what a clustered column of 0s and 1s does", () =>
  check(25, outcomes, (rows) => {
    const users = repeat(20, (user) => rows.filter((row) => row.user === user));
    const totals = {
      hits: users.map((own) => own.filter(({ hit }) => hit).length),
      tries: users.map((own) => own.length),
    };
    const column = r.bootstrap(rows, r.mean("hit"), { ...options, scheme: r.cluster("user") });
    expectEnds(ends(r.bootstrap(totals, r.ratio("hits", "tries"), options)), ends(column), 1e-6);
  }));

test("a dummy in regress gives what compare does, within 15% of the width", () =>
  check(60, outcomes, (rows) => {
    const [, dummy] = r.regress(rows, { ...options, target: "hit", predictors: ["arm"] }).terms;
    const [{ lower, upper }] = r.compare(rows, r.mean("hit"), { ...options, group: "arm" }).terms;
    expect(Math.max(Math.abs(dummy.lower - lower), Math.abs(dummy.upper - upper))).toBeLessThan(0.15 * (upper - lower));
  }));
