import { readFileSync } from "node:fs";
import * as r from "redeal";
import { describe, expect, test } from "vitest";
import { average, codesOf, covers, expectRate, repeat, source } from "../../compare/test/helpers.js";

const cases = JSON.parse(readFileSync(new URL("reference/survival.json", import.meta.url), "utf8"));
const dataOf = (wanted) => {
  const { time, event } = cases.find(({ name }) => name === wanted);
  return { time, event };
};
const MEDIAN = r.survivalMedian("time", "event");
const at = (time, options) => r.survival(time, "time", "event", options);
const run = (data, statistic, options) => r.bootstrap(data, statistic, { resamples: 19, seed: 1, ...options });
const refusal = (code, message) => expect.objectContaining({ code, message: expect.stringMatching(message) });

/** Exponential times of which `share` are censored, rounded up to a multiple of `grain`. */
function simulated({ exponential }, n, share, grain) {
  const pairs = repeat(n, () => [exponential(), (exponential() * (1 - share)) / share]);
  const round = (time) => (grain ? grain * Math.ceil(time / grain) : time);
  return { time: pairs.map((pair) => round(Math.min(...pair))), event: pairs.map(([a, b]) => Number(a <= b)) };
}

/** The median and the height at a time, from the definition. */
function plainly({ time, event }, rows, when) {
  let height = 1;
  const curve = [...new Set(rows.filter((i) => event[i]).map((i) => time[i]))]
    .sort((a, b) => a - b)
    .map((t) => {
      height *= 1 - rows.filter((i) => event[i] && time[i] === t).length / rows.filter((i) => time[i] >= t).length;
      return { t, height };
    });
  const [first, next] = [1e-9, -1e-9].map((slack) => curve.find((step) => step.height < 0.5 + slack)?.t);
  return [
    first === undefined ? Infinity : (first + (next ?? first)) / 2,
    curve.findLast(({ t }) => t <= when)?.height ?? 1,
  ];
}

function expectEnds(found, expected) {
  expect(found.lower).toBeCloseTo(expected.lower, 7);
  expect(found.upper).toBeCloseTo(expected.upper, 7);
}

describe("estimates", () => {
  test.each(cases)("match R's survfit on $name", ({ time, event, weight, at: times, median, survival }) => {
    const [data, options] = weight ? [{ time, event, weight }, { weight: "weight" }] : [{ time, event }];
    expect(run(data, MEDIAN, options).estimate).toBeCloseTo(median, 9);
    for (const [k, when] of times.entries()) expect(run(data, at(when), options).estimate).toBeCloseTo(survival[k], 9);
  });

  test.each(["lung", "veteran"])("the standard error on %s is Greenwood's", (wanted) => {
    const { at: times, error } = cases.find(({ name }) => name === wanted);
    const [{ standardError }] = run(dataOf(wanted), at(times[1]), { resamples: 3999 }).terms;
    // Four Monte Carlo errors of a standard deviation.
    expect(Math.abs(standardError / error[1] - 1)).toBeLessThan(4 / Math.sqrt(2 * 3999));
  });

  test("each resample and each deletion has the value of its own rows", () => {
    const random = source(1);
    for (let trial = 0; trial < 60; trial++) {
      const n = 4 + (trial % 17);
      const data = simulated(random, n, 0.1 + 0.1 * (trial % 5), trial % 2 ? 0.25 : 0);
      data.event[data.time.indexOf(Math.max(...data.time))] = 1;
      const table = { n, columns: new Map(Object.entries(data).map(([name, x]) => [name, Float64Array.from(x)])) };
      const rows = repeat(n, () => Math.floor(n * random.uniform()));
      const draw = { weights: () => Float64Array.from(data.time, (_, i) => rows.filter((row) => row === i).length) };
      for (const [t, statistic] of [MEDIAN, at(data.time[0])].entries()) {
        // `on` takes any table, as a resample may be.
        const context = { columns: ["time", "event"], sample: { table } };
        const full = { n, columns: new Map(table.columns).set("event", new Float64Array(n).fill(1)) };
        const [evaluator, out] = [statistic.prepare(full, context).on(table), new Float64Array(1)];
        evaluator.evaluate(draw, out);
        expect(out[0]).toBeCloseTo(plainly(data, rows, data.time[0])[t], 9);
        const without = evaluator.leaveOut(draw);
        for (const [k, row] of rows.entries()) {
          without(Int32Array.of(row), 1, out);
          expect(out[0]).toBeCloseTo(plainly(data, rows.toSpliced(k, 1), data.time[0])[t], 9);
        }
      }
    }
  });

  test.each([0, 0.25])("the quick draws have the law of resampled rows, with a grain of %d", (grain) => {
    const data = { ...simulated(source(2), 400, 0.3, grain), id: repeat(400, (i) => i) };
    for (const statistic of [MEDIAN, at(0.7)]) {
      const [quick, plain] = [r.iid(), r.cluster("id")].map((scheme) => [
        ...run(data, statistic, { scheme, resamples: 2000 }).replicates(),
      ]);
      const cuts = [200, 1000, 1800].map((rank) => plain.toSorted((a, b) => a - b)[rank] + 1e-9);
      const below = (values, cut) => average(values.map((value) => Number(value < cut)));
      for (const cut of cuts)
        expect(Math.abs(below(quick, cut) - below(plain, cut))).toBeLessThan(4 * Math.sqrt(0.5 / 2000));
    }
  });
});

describe("the interval", () => {
  test("is that of a median or a proportion when nothing is censored", () => {
    const random = source(3);
    for (const [k, n] of [7, 12, 25, 60, 300].entries()) {
      const data = { ...simulated(random, n, 0, k % 2 ? 0.25 : 0), ward: repeat(n, (i) => i % 6) };
      data.weight = repeat(n, () => 0.5 + random.uniform());
      expectEnds(run(data, MEDIAN), run(data, r.median("time")));
      for (const when of [0, 0.5, 100]) {
        const alive = { ...data, alive: data.time.map((time) => Number(time > when)) };
        for (const options of [{}, { scheme: r.cluster("ward") }])
          expectEnds(run(data, at(when), options), run(alive, r.mean("alive"), options));
      }
    }
  });

  test("of the median ends where that of the survival crosses a half, to within one event", () => {
    for (const name of ["lung", "veteran"]) {
      const data = dataOf(name);
      const deaths = [...new Set(data.time.filter((_, i) => data.event[i]))].sort((a, b) => a - b);
      const [median, bands] = [run(data, MEDIAN), deaths.map((time) => run(data, at(time)))];
      for (const end of ["lower", "upper"]) {
        const crossing = bands.findIndex((band) => band[end] < 0.5);
        expect(median[end]).toBeGreaterThanOrEqual(deaths[crossing - 1]);
        expect(median[end]).toBeLessThanOrEqual(deaths[crossing + 1]);
      }
    }
  });

  test("has width before the first event, from those still followed", () => {
    const data = { time: [1, 2, 5, 5, 5, 5, 5, 5], event: repeat(8, () => 0) };
    expectEnds(run(data, at(5)), { lower: 0.025 ** (1 / 6), upper: 1 });
  });

  test("is open where follow-up is too short, as are resamples that never fall to a half", () => {
    const result = run(dataOf("gehan, 6-MP"), MEDIAN, { resamples: 999 });
    expect(result).toMatchObject({ estimate: 23, upper: Infinity, terms: [{ failed: 0 }] });
    expect(codesOf(result)).toEqual(["OPEN_END"]);
    expect(result.interval(r.percentile()).upper).toBe(Infinity);
  });

  test("widens with the level, and holds the estimate, under any design", () => {
    const random = source(4);
    for (let trial = 0; trial < 60; trial++) {
      const n = 8 + trial;
      const data = { ...simulated(random, n, 0.5, trial % 2 ? 0.25 : 0), ward: repeat(n, (i) => i % 7) };
      data.weight = repeat(n, (i) => (i % 9 === 8 ? 0 : random.exponential()));
      [data.time[0], data.event[0]] = [20, 1];
      const options = [{}, { weight: "weight" }, { scheme: r.cluster("ward") }][trial % 3];
      for (const statistic of [MEDIAN, at(0.6)]) {
        const result = run(data, statistic, options);
        const nested = [0.999, 0.95, 0.8, 0.3, 0.01].map((level) => result.interval({ level }));
        const ends = [...nested.map(({ lower }) => lower), ...nested.map(({ upper }) => upper).reverse()];
        expect(ends).toEqual(ends.toSorted((a, b) => a - b));
        expect(covers(result, result.estimate)).toBe(true);
      }
    }
  });

  test("covers, and does so under clusters only if it is told of them", () => {
    const inWards = (seed) => {
      const { time, event } = simulated(source(seed), 40, 0.3);
      return repeat(160, (i) => ({ time: time[i >> 2], event: event[i >> 2], ward: i >> 2 }));
    };
    const covered = (options) => (seed) => covers(run(inWards(seed), at(0.5), options), Math.exp(-0.5));
    expectRate(300, [0.95, 0.96], covered({ scheme: r.cluster("ward") }));
    // Four copies of each row halve the width: P(|z| < 0.98).
    expectRate(300, [0.67, 0.68], covered({}));
  });
});

describe("groups", () => {
  const [treated, control] = ["gehan, 6-MP", "gehan, control"].map(dataOf);
  const both = {
    time: [...control.time, ...treated.time],
    event: [...control.event, ...treated.event],
    arm: repeat(42, (i) => (i < 21 ? "control" : "drug")),
  };

  test.each([
    ["difference", 15, 0],
    ["ratio", 23 / 8, 1],
  ])("a %s of medians keeps the open end, by a column or by data sets", (contrast, estimate, none) => {
    const options = { contrast, seed: 1, resamples: 99 };
    const result = r.compare(both, MEDIAN, { ...options, group: "arm" });
    expect(result).toMatchObject({ estimate, upper: Infinity });
    expect(result.lower).toBeGreaterThan(none);
    expectEnds(r.compare([control, treated], MEDIAN, options), result);
  });

  test("two arms with no event yet may still differ", () => {
    const reach = 1 - 0.025 ** (1 / 21);
    expectEnds(r.compare(both, at(0.5), { group: "arm", resamples: 99 }), { lower: -reach, upper: reach });
  });

  test("a group whose median is not reached is left out with its bound, and the others keep their own intervals", () => {
    const short = { ...both, event: both.event.map((event, i) => (i > 25 ? 0 : event)) };
    const { terms, diagnostics } = r.bootstrapBy(short, MEDIAN, { by: "arm", resamples: 19 });
    expectEnds(terms[0], run(control, MEDIAN));
    expect(diagnostics).toEqual([refusal("GROUP_LEFT_OUT", /"drug".*not reached.*later than 35/)]);
  });

  test.each([
    ["alive", "dead"],
    [1, 2],
  ])("a group may have no event, when coded %s and %s", (no, positive) => {
    const coded = { ...both, event: both.event.map((event, i) => (event && i < 21 ? positive : no)) };
    const { terms } = r.bootstrapBy(coded, at(8, { positive }), { by: "arm", resamples: 19 });
    expect(terms.map(({ estimate }) => estimate)).toEqual([expect.closeTo(8 / 21), 1]);
  });
});

describe("input", () => {
  const lung = dataOf("lung");
  const coded = (no, yes) => ({ ...lung, event: lung.event.map((event) => (event ? yes : no)) });

  test.each([
    [false, true],
    ["FALSE", "TRUE"],
    ["no", "yes"],
  ])("events may be %s and %s", (no, yes) => expect(run(coded(no, yes), MEDIAN).estimate).toBe(310));

  test.each([
    ["R's coding", coded(1, 2), MEDIAN, "OUT_OF_DOMAIN", /pass positive: 2/],
    ["text", coded("alive", "dead"), MEDIAN, "OUT_OF_DOMAIN", /marks an event as positive/],
    ["a mistyped label", coded("alive", "dead"), at(9, { positive: "Dead" }), "UNKNOWN_LABEL", /"dead"/],
    ["a number that is no code", coded(1, 2), at(9, { positive: 3 }), "UNKNOWN_LABEL", /no label 3/],
    ["a negative time", { ...lung, time: lung.time.with(4, -3) }, MEDIAN, "OUT_OF_DOMAIN", /-3 at index 4/],
    ["swapped columns", lung, r.survivalMedian("event", "time"), "OUT_OF_DOMAIN", /Swap them/],
    ["swapped text", coded("a", "d"), r.survival(9, "event", "time", { positive: "d" }), "OUT_OF_DOMAIN", /Swap them/],
    ["a time past follow-up", lung, at(2000), "UNDEFINED_ESTIMATE", /ends at 1022.*at most 0.05035/],
    ["a median that is not reached", coded(0, 0), MEDIAN, "UNDEFINED_ESTIMATE", /later than 1022/],
  ])("%s is refused with its remedy", (_, data, statistic, code, message) => {
    expect(() => run(data, statistic)).toThrow(refusal(code, message));
  });

  test("the time comes first", () =>
    expect(() => r.survival("time", "event")).toThrow(refusal("INVALID_OPTION", /comes first/)));
});
