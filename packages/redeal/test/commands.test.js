// The command line adds nothing to the numbers: each command must give the bits of the call that it stands for.
import * as r from "redeal";
import { describe, expect, test } from "vitest";
import { csv, events, folder, printed } from "./run.js";

const seed = 1;
const items = Array.from({ length: 60 }, (_, i) => `q${i}`);
const a = { item: items, topic: items.map((_, i) => `t${i % 12}`), score: events.x.slice(0, 60) };
const b = { item: items.toReversed(), score: events.y.slice(0, 60).toReversed() };
const without = (table, column, row) => ({ ...table, [column]: table[column].with(row, null) });
const labels = {
  guess: events.x.map((x) => (x > 0.7 ? "SPAM" : "HAM")),
  truth: events.y.map((y) => (y > 2 ? "spam" : "ham")),
};

const numbered = { x: events.x, dose: events.x.map((_, i) => [5, 10][i % 2]), user: events.x.map((_, i) => i >> 2) };

const { json, run } = folder({
  "numbered.csv": csv(numbered),
  "a.csv": csv(a),
  "b.csv": csv(b),
  "gaps/a.csv": csv(without(a, "score", 3)),
  "gaps/b.csv": csv(without(b, "score", 0)),
  "gaps.csv": csv(without(events, "x", 7)),
  "labels.csv": csv(labels),
  "new.csv": "ARM;x\ntreated;1,5\nCONTROL;2\n",
});

describe("ci", () => {
  const x = r.mean("x");
  test.each([
    ["--column x", x, {}],
    ["--column x --stat quantile:0.5,0.9,sd", r.together([r.quantile([0.5, 0.9], "x"), r.sd("x")]), {}],
    ["--column x --column y --simultaneous", r.together([x, r.mean("y")]), { interval: r.simultaneous() }],
    ["--stat ratio --column y --column x --cluster user", r.ratio("y", "x"), { scheme: r.cluster("user") }],
    ["--stat cohens-d --column y --column arm --baseline treated", r.cohensD("y", "arm", { baseline: "Treated" }), {}],
    [
      "--column x --interval studentized:inner=20,scale=raw --level .9 --alternative less --resamples 1e3",
      x,
      { interval: r.studentized({ inner: 20, scale: "raw" }), level: 0.9, alternative: "less", resamples: 1000 },
    ],
    ["--column x --strata arm --precision 0.005", x, { scheme: r.stratified("arm"), precision: 0.005 }],
    ["--column x --block auto --block-type moving", x, { scheme: r.blocks({ type: "moving" }) }],
    ["--column x --scheme bayesian --cluster user", x, { scheme: r.bayesian({ cluster: "user" }) }],
    [
      "--column x --scheme parametric:lognormal --resamples 99",
      x,
      { scheme: r.parametric("lognormal"), resamples: 99 },
    ],
  ])("%s", (flags, statistic, options) => {
    expect(json(`ci events.csv ${flags}`)).toEqual(printed(r.bootstrap(events, statistic, { seed, ...options })));
  });

  test("reads the only column of standard input", () => {
    expect(json("ci", { input: events.x.join("\n") })).toEqual(printed(r.bootstrap(events.x, r.mean(), { seed })));
  });

  test("--by, and --stream", async () => {
    expect(json("ci events.csv --column x --by arm")).toEqual(printed(r.bootstrapBy(events, x, { by: "arm", seed })));
    const streamed = await r.bootstrapStream([events], x, { cluster: "user", seed });
    expect(json("ci events.csv --column x --stream --cluster user")).toEqual(printed(streamed));
  });

  test("several methods share their replicates", () => {
    const first = r.bootstrap(events, x, { seed, interval: r.bca() });
    const terms = [...first.terms, ...first.interval(r.basic()).terms];
    expect(json("ci events.csv --column x --interval bca,basic").terms).toEqual(printed(terms));
  });

  test.each(["", " --stream", " --by arm"])("rows that the reader drops are counted%s", (more) => {
    const { n, dropped, diagnostics } = json(`ci gaps.csv --column x --missing drop${more}`);
    expect([n, dropped, diagnostics[0].code]).toEqual([119, 1, "DROPPED_ROWS"]);
  });

  test("predictions, truth and --positive agree in any letter case with --spellings merge", () => {
    const lower = { ...labels, guess: labels.guess.map((label) => label.toLowerCase()) };
    const statistic = r.together([r.accuracy("guess", "truth"), r.f1("guess", "truth", { positive: "spam" })]);
    const { terms } = json(
      "ci labels.csv --stat accuracy,f1 --column guess --column truth --positive Spam --spellings merge",
    );
    expect(terms).toEqual(printed(r.bootstrap(lower, statistic, { seed }).terms));
  });
});

test("codes that differ only in case, such as genotypes, stay different", () => {
  const input = "guess,truth\nAa,Aa\naa,Aa\nAA,aa\naa,aa\n";
  expect(json("ci --stat accuracy --column guess --column truth", { input }).estimate).toBe(0.5);
});

describe("groups and clusters that are numbers come in numeric order", () => {
  const options = { scheme: r.cluster("user"), seed };
  const x = r.mean("x");
  test.each([
    ["compare numbered.csv --column x --group dose", () => r.compare(numbered, x, { ...options, group: "dose" })],
    ["ci numbered.csv --column x --by dose", () => r.bootstrapBy(numbered, x, { ...options, by: "dose" })],
    [
      "ci numbered.csv --stat cohens-d --column x --column dose --baseline 10",
      () => r.bootstrap(numbered, r.cohensD("x", "dose", { baseline: 10 }), options),
    ],
    ["compare numbered.csv numbered.csv --column x", () => r.compare([numbered, numbered], x, options)],
  ])("%s", (line, call) => {
    expect(json(`${line} --cluster user`)).toEqual(printed(call()));
  });
});

describe("compare", () => {
  const names = ["a", "b"];
  const score = r.mean("score");
  test.each([
    [
      "events.csv --column y --group arm --baseline treated --contrast lift --cluster user",
      () =>
        r.compare(events, r.mean("y"), {
          group: "arm",
          baseline: "Treated",
          contrast: "lift",
          scheme: r.cluster("user"),
          seed,
        }),
    ],
    [
      "a.csv b.csv --column score --id item --cluster topic",
      () => r.compare([a, b], score, { id: "item", scheme: r.cluster("topic"), names, seed }),
    ],
    ["a.csv b.csv --baseline b.csv", () => r.compare([a, b], score, { names, baseline: "b", seed })],
    ["events.csv --paired --column x --column y", () => r.compare(events, r.mean(), { paired: ["x", "y"], seed })],
    [
      "events.csv --column x --group arm --permutation --no-studentize",
      () => r.permutationTest(events, r.mean("x"), { group: "arm", studentize: false, seed }),
    ],
    [
      "gaps/a.csv gaps/b.csv --column score --id item --missing drop",
      () =>
        r.compare([without(a, "score", 3), without(b, "score", 0)], score, {
          id: "item",
          missing: "drop",
          names,
          seed,
        }),
    ],
  ])("%s", (flags, call) => {
    expect(json(`compare ${flags}`)).toEqual(printed(call()));
  });

  test.each([
    ["--id item", { id: "item" }],
    ["--paired", { paired: true }],
  ])("with %s, a piped file may lack a value and the clusters", (flag, design) => {
    const sets = [without(a, "score", 3), without(b, "score", 10)];
    const line = `compare gaps/a.csv - --names a,b --column score --cluster topic --missing drop ${flag}`;
    const result = r.compare(sets, score, { ...design, scheme: r.cluster("topic"), missing: "drop", names, seed });
    expect(result.dropped).toBe(2);
    expect(json(line, { input: csv(sets[1]) })).toEqual(printed(result));
  });

  test.each([
    ["--margin 0.5", "better", 0],
    ["--margin 0.5 --lower-is-better", "worse", 3],
    ["--margin 2", "inconclusive", 4],
  ])("%s is %s, and exits with %i", (flags, verdict, code) => {
    const { status, stdout } = run(
      `compare events.csv --column y --group arm --baseline control --seed 1 --format json ${flags}`,
    );
    expect([JSON.parse(stdout).verdict, status]).toEqual([verdict, code]);
  });
});

describe("regress", () => {
  const fit = { target: "y", predictors: ["x", "arm"], resamples: 200, seed };
  const line = "regress events.csv --target y --predictors x,arm --resamples 200";
  test.each([
    ["--standardize", { standardize: true }],
    [
      "--model elastic-net:0.1,l1-ratio=0.3 --loss absolute",
      { model: r.elasticNet({ alpha: 0.1, l1Ratio: 0.3 }), loss: "absolute" },
    ],
    ["--scheme wild:mammen --cluster user", { scheme: r.wild({ weights: "mammen", cluster: "user" }) }],
    ["--predict new.csv", { newRows: { x: [1.5, 2], arm: ["Treated", "Control"] } }],
  ])("%s", (flags, options) => {
    expect(json(`${line} ${flags}`)).toEqual(printed(r.regress(events, { ...fit, ...options })));
  });

  test("predicts from every column that the design does not use, and classifies a text target", () => {
    const { terms, statistic } = json("regress events.csv --target arm --model logistic --cluster user --resamples 99");
    expect([terms.map(({ term }) => term), statistic.positive]).toEqual([["(intercept)", "x", "y"], "Treated"]);
  });

  test("compares two models", () => {
    const models = [r.ols(), { model: r.ridge({ alpha: 2 }), predictors: ["x"] }];
    expect(json(`${line} --model ols,ridge:2 --versus-predictors x`)).toEqual(
      printed(r.compareModels(events, { ...fit, models })),
    );
  });
});

describe("coverage", () => {
  test("lists, by commas or by repeats, make a grid", () => {
    const grid =
      "--stat mean,sd --population lognormal(0,0.5),uniform --n 10 --n 20 --interval auto,bca --resamples 50,99";
    const study = r.coverage({
      statistic: [r.mean(), r.sd()],
      population: ["lognormal(0,0.5)", "uniform"],
      n: [10, 20],
      interval: [r.auto(), r.bca()],
      resamples: [50, 99],
      trials: 10,
      seed,
    });
    expect(json(`coverage ${grid} --trials 10`)).toEqual(printed(study));
  });

  test("a file is the population, and its clusters stay whole under every scheme that is tried", () => {
    const scheme = [r.iid(), r.cluster("user")];
    const population = r.fromData(events, { name: "events.csv", scheme: scheme[1] });
    const { rows } = r.coverage({ statistic: r.mean("y"), population, scheme, trials: 20, seed });
    expect(json("coverage events.csv --column y --scheme iid,cluster --cluster user --trials 20").rows).toEqual(
      printed(rows),
    );
  });

  test("on two groups it measures compare, also on threads", () => {
    const population = "two-groups(exponential,gamma(2))";
    const auto = (sample, options) => r.compare(sample, r.mean(), { ...options, group: "group", contrast: "ratio" });
    const statistic = r.betweenGroups(r.mean(), "ratio");
    const study = r.coverage({ statistic, population, interval: { auto }, n: 20, trials: 10, seed });
    expect(study.rows[0].truth).toBe(2);
    expect(json(`coverage --population ${population} --contrast ratio --n 20 --trials 10 --workers 2`)).toEqual(
      printed(study),
    );
  });

  test("studies a model's coefficients", () => {
    const { rows } = json("coverage --population linear --target y --scheme wild --term x --n 20 --trials 5");
    expect(rows).toMatchObject([{ statistic: "ols", term: "x", scheme: "wild", truth: 1 }]);
  });
});
