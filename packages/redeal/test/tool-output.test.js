// The files in docs/public/data that tools wrote, read from the command line.
import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { folder } from "./run.js";

const names = "promptfoo.json inspect.json lm-eval-base.jsonl hyperfine.json k6.jsonl.gz vitest-runs.jsonl".split(" ");
const files = Object.fromEntries(
  names.map((name) => [name, readFileSync(new URL(`../../../docs/public/data/${name}`, import.meta.url))]),
);
const weighted = "k,x,w\na,1,1\nb,2,1\nb,3,1\na,,1\na,4,2\na,5,-1\n";
const { json, refusal } = folder({ ...files, "weighted.csv": weighted });

const lines = (bytes) => String(bytes).trim().split("\n").map(JSON.parse);
const mean = (values) => values.reduce((sum, value) => sum + value) / values.length;
const estimates = (line) => json(`ci ${line}`).terms.map(({ estimate }) => estimate);
// Sums in another order differ by rounding alone.
const near = (values) => values.map((value) => expect.closeTo(value, 10));

test("the recipes give the means that the files themselves report", () => {
  const { prompts } = JSON.parse(files["promptfoo.json"]).results;
  expect(estimates("promptfoo.json --path results.results --column success --by provider.label")).toEqual(
    near(prompts.toReversed().map(({ metrics }) => metrics.testPassCount / 60)),
  );
  expect(estimates("inspect.json --path samples --column scores.match.value --map C=1,I=0 --cluster id")).toEqual(
    near([JSON.parse(files["inspect.json"]).results.scores[0].metrics.accuracy.value]),
  );
  expect(estimates("hyperfine.json --explode times --column times --by command")).toEqual(
    near(JSON.parse(files["hyperfine.json"]).results.map((result) => result.mean)),
  );
});

test("the recipes give the means of the rows that a script selects", () => {
  const points = lines(gunzipSync(files["k6.jsonl.gz"])).filter(
    ({ type, metric }) => type === "Point" && metric === "http_req_duration",
  );
  for (const how of ["", " --stream"]) {
    expect(
      estimates(`k6.jsonl.gz --column data.value --where type=Point --where metric=http_req_duration${how}`),
    ).toEqual(near([mean(points.map(({ data }) => data.value))]));
  }
  const strict = lines(files["lm-eval-base.jsonl"]).filter(({ filter }) => filter === "strict-match");
  expect(estimates("lm-eval-base.jsonl --column exact_match --where filter=strict-match")).toEqual(
    near([mean(strict.map((row) => row.exact_match))]),
  );
  const list = "files.groups.benchmarks";
  expect(estimates(`vitest-runs.jsonl --explode ${list} --column ${list}.mean --where ${list}.name=JSON`)).toEqual(
    near([mean(lines(files["vitest-runs.jsonl"]).map((run) => run.files[0].groups[0].benchmarks[1].mean))]),
  );
});

test.each([
  ["promptfoo.json", "--path results.results"],
  ["promptfoo.json --column score", "--path results.results"],
  ["inspect.json --column value", '--path samples, there is a column "scores.match.value"'],
  ["inspect.json --path samples --column scores.match.value", "--map"],
  ["hyperfine.json --column times", "--explode times"],
  ["k6.jsonl.gz --column value", '"data.value"'],
  ["k6.jsonl.gz --column data.value", /--where type=Point.*metric=.*"http_req_duration"/],
  ["vitest-runs.jsonl --column mean", "--explode files.groups.benchmarks"],
])("ci %s suggests what would work", (line, advice) => expect(refusal(`ci ${line}`, 1)).toMatch(advice));

test.each([
  ["k6.jsonl.gz --column data.value --missing drop", "MIXED_ROWS"],
  ["k6.jsonl.gz --column data.value --where type=Point --stream", "MIXED_ROWS"],
  ["lm-eval-base.jsonl --column exact_match", "IDS_REPEATED"],
  ["promptfoo.json --path results.results --column score", "IDS_REPEATED"],
  ["hyperfine.json --explode times --column times", "LISTS_POOLED"],
])("ci %s says that it pools unlike rows", (line, code) => {
  expect(json(`ci ${line}`).diagnostics.map((found) => found.code)).toContain(code);
});

test.each(["", " --stream"])("a fault that is found after filtering names the file's line%s", (how) => {
  expect(refusal(`ci weighted.csv --column x --weight w --where k=a --missing drop${how}`, 1)).toContain("line 7");
});

test("regress and coverage take the flags too", () => {
  expect(json("regress events.csv --target y --predictors x --where arm=Control").diagnostics[0].message).toContain(
    "60 of 120",
  );
  expect(refusal("coverage events.csv --column x --where arm=None", 1)).toContain("NO_ROWS_MATCH");
  expect(refusal("coverage --population normal --where a=1")).toContain("without a file");
});
