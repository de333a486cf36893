import * as r from "redeal";
import { describe, expect, test } from "vitest";
import { thrown } from "../../tooling/fixtures.js";
import { average, covers, expectRate, repeat, source } from "./helpers.js";

/** Timings of two builds: for each benchmark, its usual time, how much slower the branch is, and the runs of each. */
function timings({ normal }, benchmarks) {
  return benchmarks.flatMap(([base, factor, ...runs], k) =>
    ["main", "branch"].flatMap((build, g) =>
      repeat(runs[g], () => ({ build, name: `job ${k}`, ms: base * (g ? factor : 1) * (1 + 0.05 * normal()) })),
    ),
  );
}

const SUITE = [
  [10, 1.1, 8, 8],
  [100, 0.95, 6, 10],
  [1000, 1, 20, 5],
];
const builds = { group: "build", baseline: "main", resamples: 199, seed: 1 };
const byName = { ...builds, by: "name", overall: "geometric-mean" };
const ms = r.mean("ms");

describe("compare by a key", () => {
  const rows = timings(source(1), SUITE);
  const result = r.compare(rows, ms, byName);

  test("gives each key what it gets alone, but wider, and their geometric mean last", () => {
    const keyed = result.terms.slice(0, 3);
    for (const term of keyed) {
      const alone = r.compare(
        rows.filter(({ name }) => name === term.key),
        ms,
        { ...builds, contrast: "ratio" },
      );
      expect(term).toMatchObject({ group: "branch", baseline: "main", metric: "mean", keys: { name: term.key } });
      expect(term.estimate).toBeCloseTo(alone.estimate, 12);
      expect(term.lower).toBeLessThan(alone.lower);
      expect(result.groups.filter(({ key }) => key === term.key).map(({ upper }) => upper)).toEqual(
        alone.groups.map(({ upper }) => upper),
      );
    }
    expect(result.terms[3].overall).toBe("geometric-mean");
    expect(result.terms[3].estimate).toBeCloseTo(
      Math.exp(average(keyed.map(({ estimate }) => Math.log(estimate)))),
      12,
    );
    expect(r.compare(rows, ms, { ...byName, contrast: "lift" }).terms[3].estimate).toBeCloseTo(
      result.terms[3].estimate - 1,
      12,
    );
  });

  test("is corrected once, also when asked again, and runs on threads", async () => {
    const ends = ({ terms }) => terms.slice(0, 3).map(({ lower }) => lower);
    expect(ends(result.interval(r.simultaneous()))).toEqual(ends(result));
    expect(result.interval(r.auto())).toEqual(result);
    expect(await r.compareAsync(rows, ms, { ...byName, executor: r.workers({ threads: 2 }) })).toEqual(result);
  });

  test("holds every key at once, and the overall term by itself", () => {
    const results = repeat(
      500,
      (seed) => r.compare(timings(source(seed), SUITE), ms, { ...byName, resamples: 999 }).terms,
    );
    expectRate(500, [0.95, 0.98], (seed) => SUITE.every(([, factor], k) => covers(results[seed][k], factor)));
    expectRate(500, [0.95, 0.97], (seed) => covers(results[seed][3], Math.cbrt(1.1 * 0.95)));
  });

  test("takes several columns, several metrics and files paired by id", () => {
    const [a, b] = [0, 1].map((g) =>
      repeat(24, (i) => ({
        task: `t${i % 2}`,
        shots: (i >> 1) % 2,
        id: i >> 2,
        x: Math.sin(i) + g + Math.sin(7 * i * g) / 9,
      })),
    );
    const both = r.together([r.mean("x"), r.sd("x")]);
    const { terms, paired } = r.compare([a, b.toReversed()], both, {
      id: "id",
      by: ["task", "shots"],
      overall: "mean",
      resamples: 199,
    });
    expect(paired).toBe(true);
    expect(terms.map(({ key, metric }) => `${key} ${metric}`).slice(-4)).toEqual([
      "t1, 1 mean",
      "t1, 1 sd",
      "undefined mean",
      "undefined sd",
    ]);
    expect(terms.at(-2).upper - terms.at(-2).lower).toBeLessThan(0.2);
    expect(r.bootstrapBy(a, r.mean("x"), { by: ["task", "shots"] }).terms[1]).toMatchObject({
      metric: "mean",
      keys: { task: "t0", shots: "1" },
    });
  });

  test("refuses a key that a group lacks, rather than pass it unseen", () => {
    const fewer = rows.filter(({ build, name }) => build === "main" || name !== "job 1");
    expect(thrown(() => r.compare(fewer, ms, byName)).message).toMatch(/"branch" has no rows for "job 1"/);
    expect(thrown(() => r.compare(rows, ms, { ...builds, overall: "mean" })).code).toBe("INVALID_OPTION");
    expect(thrown(() => r.compare(rows, ms, { ...byName, contrast: "difference" })).code).toBe("INVALID_OPTION");
  });
});

describe("strata whose mix differs", () => {
  const suite = [
    [10, 1.05, 20, 40],
    [100, 1.05, 40, 20],
  ];
  const options = { ...builds, contrast: "ratio", scheme: r.stratified("name") };

  test("are compared like with like", () => {
    expect(r.compare(timings(source(1), suite), ms, { ...builds, contrast: "ratio" }).upper).toBeLessThan(1);
    expectRate(400, [0.95, 0.96], (seed) => covers(r.compare(timings(source(seed), suite), ms, options), 1.05));
  });

  test("are refused where that cannot be done, and left alone where no two groups share one", () => {
    const rows = timings(source(1), suite);
    expect(
      thrown(() =>
        r.compare(
          [
            ...rows,
            ...timings(
              source(2),
              [[], [], [1, 1, 3, 0]].map((row) => (row.length ? row : [1, 1, 0, 0])),
            ),
          ],
          ms,
          options,
        ),
      ).code,
    ).toBe("UNMATCHED_STRATUM");
    expect(
      thrown(() => r.compare(rows, r.fromFunction({ columns: ["ms"], compute: ([x]) => x[0] }), options)).message,
    ).toMatch(/mix of strata/);
    expect(r.compare(rows, ms, { ...options, scheme: r.stratified("build") }).standardized).toBeUndefined();
  });
});

describe("a budget", () => {
  const stored = (lower, upper, more) => ({
    kind: "comparison",
    seed: 1,
    contrast: "lift",
    nullValue: 0,
    groups: [],
    terms: [{ term: "a", metric: "median", columns: ["ms"], lower, upper, baselineEstimate: 1 }, ...(more ?? [])],
  });
  const slower = { failIfWorseThan: 0.1, lowerIsBetter: true };

  test.each([
    [-0.048, 0.038, "pass"],
    [0.02, 0.09, "pass"],
    [0.05, 0.15, "inconclusive"],
    [-0.5, null, "inconclusive"],
    [0.11, 0.2, "worse"],
  ])("of 10%% judges [%f, %f] as %s", (lower, upper, expected) => {
    expect(r.verdict(stored(lower, upper), slower)).toBe(expected);
  });

  test("has a size and a direction for each metric", () => {
    const both = stored(-0.3, -0.2, [
      { term: "b", metric: "mean", columns: ["correct"], lower: -0.01, upper: 0.3, baselineEstimate: 1 },
    ]);
    expect(r.verdict(both, { failIfWorseThan: { ms: 0.1, mean: 0.02 }, lowerIsBetter: ["ms"] })).toBe("pass");
    expect(r.verdict(both, { failIfWorseThan: 0.1 })).toBe("worse");
    expect(thrown(() => r.verdict(both, { failIfWorseThan: { ms: 0.1 } })).message).toMatch(/no budget for "mean"/);
    expect(thrown(() => r.verdict(both, { failIfWorseThan: 0.1, lowerIsBetter: ["mss"] })).message).toMatch(/"mss"/);
    expect(thrown(() => r.verdict(both, { failIfWorseThan: 0.1, margin: 0 })).code).toBe("INVALID_OPTION");
  });

  test("that is just used up passes in at most 5% of trials", () => {
    const run = (seed) => r.compare(timings(source(seed), [[10, 1.1, 10, 10]]), ms, { ...builds, contrast: "lift" });
    expectRate(1000, [0.01, 0.025], (seed) => r.verdict(run(seed), slower) === "pass");
  });
});

describe("long data with an id", () => {
  const scores = ({ normal, uniform }, samples, items = 30) =>
    repeat(items, (item) => {
      const ease = uniform();
      const own = { a: 0.8 * ease, b: 0.8 * ease + 0.1 + 0.1 * Math.sign(normal()) };
      return ["a", "b"].flatMap((model) =>
        repeat(samples, () => ({ model, item, topic: item % 10, score: Number(uniform() < own[model]) })),
      );
    }).flat();
  const options = { group: "model", id: "item", resamples: 199, seed: 1 };
  const score = r.mean("score");

  test("is paired as two files are, in any order", () => {
    const rows = scores(source(1), 1);
    const files = ["a", "b"].map((name) => rows.filter(({ model }) => model === name));
    for (const scheme of [r.iid(), r.cluster("topic")]) {
      const [long, wide] = [
        r.compare(rows.toReversed(), score, { ...options, scheme }),
        r.compare(files, score, { id: "item", scheme }),
      ];
      expect(long.lower).toBeCloseTo(wide.lower, 10);
    }
  });

  test("keeps an item's samples together", () => {
    expect(r.compare(scores(source(1), 4), score, options)).toMatchObject({ paired: true, scheme: { units: 30 } });
    expectRate(400, [0.95, 0.97], (seed) => covers(r.compare(scores(source(seed), 4), score, options), 0.1));
  });

  test("gives pass@k its tasks, also within larger clusters", () => {
    const [rows, statistic] = [scores(source(1), 4), r.passAtK(2, "score")];
    const alone = r.bootstrap(
      rows.filter(({ model }) => model === "a"),
      statistic,
      { scheme: r.cluster("item") },
    );
    for (const scheme of [r.iid(), r.cluster("topic")])
      expect(r.compare(rows, statistic, { ...options, scheme }).groups[0].estimate).toBeCloseTo(alone.estimate, 12);
    const once = scores(source(1), 1);
    expect(r.compare(once, r.taskMean("score"), options).estimate).toBeCloseTo(
      r.compare(once, score, options).estimate,
      12,
    );
  });

  test("refuses unmatched ids and split items, and drops an item whole if a value is missing", () => {
    const rows = scores(source(1), 1);
    expect(thrown(() => r.compare(rows.slice(1), score, options)).message).toMatch(/"a" lacks 1 id.*"0"/);
    expect(
      thrown(() => r.compare(rows.with(0, { ...rows[0], topic: 3 }), score, { ...options, scheme: r.cluster("topic") }))
        .code,
    ).toBe("CONFLICTING_LABELS");
    expect(r.compare(rows.with(0, { ...rows[0], score: null }), score, { ...options, missing: "drop" })).toMatchObject({
      n: 29,
      dropped: 2,
    });
  });
});

describe("an adjustment", () => {
  const users = ({ normal }, n) =>
    repeat(n, (i) => {
      const level = 3 * normal();
      return { arm: i % 2 ? "b" : "a", before: 50 + level + normal(), spend: 20 + level + normal() + (i % 2) * 4 };
    });
  const options = { group: "arm", adjust: "before", resamples: 499, seed: 1 };
  const spend = r.mean("spend");

  test("is the analysis of covariance, and narrows the interval", () => {
    const rows = users(source(1), 400);
    const result = r.compare(rows, spend, options);
    const ancova = r
      .regress(rows, { target: "spend", resamples: 499, seed: 1 })
      .terms.find(({ term }) => term === "arm[b]");
    expect(result.estimate).toBeCloseTo(ancova.estimate, 10);
    expect((result.upper - result.lower) / (ancova.upper - ancova.lower)).toBeCloseTo(1, 1);
    expect(result.upper - result.lower).toBeLessThan(
      0.6 * (r.compare(rows, spend, { group: "arm" }).upper - r.compare(rows, spend, { group: "arm" }).lower),
    );
    expect(result.groups.map(({ n }) => n)).toEqual([200, 200]);
  });

  test.each([20, 200])("covers a lift with %i users", (n) => {
    expectRate(400, [0.95, 0.97], (seed) =>
      covers(r.compare(users(source(seed), n), spend, { ...options, resamples: 199, contrast: "lift" }), 0.2),
    );
  });

  test("is refused where it has no meaning", () => {
    const rows = users(source(1), 20);
    expect(thrown(() => r.compare(rows, r.median("spend"), options)).code).toBe("UNSUPPORTED");
    expect(
      thrown(() =>
        r.compare(
          rows.map((row) => ({ ...row, before: 1 })),
          spend,
          options,
        ),
      ).code,
    ).toBe("CONSTANT_COLUMN");
  });
});

test("an odds ratio is the table's, covers, and needs shares", () => {
  const arm = (hits, n) => repeat(n, (i) => Number(i < hits));
  expect(r.compare([arm(10, 40), arm(21, 50)], r.mean(), { contrast: "odds-ratio" }).estimate).toBeCloseTo(
    (21 * 30) / (29 * 10),
    12,
  );
  expectRate(500, [0.95, 0.97], (seed) => {
    const { uniform } = source(seed);
    const arms = [0.3, 0.5].map((p) => repeat(50, () => Number(uniform() < p)));
    return covers(r.compare(arms, r.mean(), { contrast: "odds-ratio", resamples: 99 }), 7 / 3);
  });
  expect(
    thrown(() =>
      r.compare(
        [
          [1, 2, 3],
          [2, 3, 5],
        ],
        r.mean(),
        { contrast: "odds-ratio" },
      ),
    ).code,
  ).toBe("OUT_OF_DOMAIN");
});

test("all pairs hold at once", () => {
  const run = (seed) => {
    const { normal } = source(seed);
    return r.compare(
      repeat(4, () => repeat(10, normal)),
      r.mean(),
      { pairs: "all", resamples: 199 },
    ).terms;
  };
  expect(run(1).map(({ term }) => term)).toEqual(["B - A", "C - A", "D - A", "C - B", "D - B", "D - C"]);
  expectRate(300, [0.95, 0.98], (seed) => run(seed).every((term) => covers(term, 0)));
});
