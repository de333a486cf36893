import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { folder } from "./run.js";

const fixture = (name) => readFileSync(new URL(`../../io/test/fixtures/${name}`, import.meta.url));

/** A file and flags, the estimate and the rows, and the flag that a refusal must first offer, if there is one. */
const CASES = [
  ["td.parquet", 10.0056],
  ["pandas-unnamed.csv --stat pearson", -0.11, 30, "--header"],
  ["stray-quotes.tsv --column correct", 0.5, 200, "--no-quotes"],
  ["pivot-margins.csv --column v", 129.25, 4, "--totals drop"],
  ["hash40.csv --column v", 19.5, 40],
  ["totalco.csv --column v", 40, 4, "--totals keep"],
  ["accuracy.csv --stat accuracy --column pred --column truth", 0.375, 8, "--spellings keep"],
  ["accuracy.csv --stat accuracy --column pred --column truth --categorical pred", 0.875, 8, "--spellings merge"],
  ["unsure.csv --stat accuracy --column guess --column truth", 0.85, 20],
  ["unsure.csv --stat recall --column guess --column truth --positive YES", 0.8, 20],
  ["a.csv.gz", 15.9375, 8],
  ["u16.tsv", 15.9375, 8],
  ["series.json", 15.9375, 8],
  ["nest.parquet --column s.f1", 15.9375, 8],
  ["chart.xlsx", 10.0056],
  ["a.feather --column x", 10.0056],
  ["merged.xlsx --column v --cluster g", 7.5, 16],
  ["savetxt.txt --column v", 5, 3],
  ["units.csv --column v", 15.9375, 8],
  ["acct.csv --column v", 500, 4],
];
const names = ["decimal-ids.parquet", ...CASES.map(([line]) => line.split(" ")[0])];
const { json, refusal } = folder({
  ...Object.fromEntries(names.map((name) => [name, fixture(name)])),
  "sure.csv": fixture("unsure.csv").toString().replace("unsure", "no"),
  "titled.csv": `Our runs\n\n${fixture("unsure.csv")}Source: our own\n`,
  "same.mjs": `import { accuracy } from ${JSON.stringify(new URL("../dist/index.js", import.meta.url))};
    export default accuracy("pred", "truth");`,
});
const QUICK = "--resamples 199 --interval percentile";

test.each(CASES.map((each) => [each[0], each]))("ci %s", (line, [, estimate, rows, flag]) => {
  if (flag) expect(refusal(`ci ${line}`, 1)).toContain(flag);
  const result = json(["ci", line, QUICK, flag].filter(Boolean).join(" "));
  expect(result.estimate).toBeCloseTo(estimate, 3);
  if (rows) expect(result.n).toBe(rows);
});

test("decimal ids in Parquet are as many clusters as there are ids", () => {
  expect(json(`ci decimal-ids.parquet --column v --cluster u ${QUICK}`).scheme.units).toBe(200);
});

test("gzipped text can be piped in and streamed", () => {
  const input = gzipSync(Array.from({ length: 50_000 }, (_, i) => `{"x":${i % 2}}`).join("\n"));
  expect(json(`ci --stream ${QUICK}`, { input })).toMatchObject({ n: 50_000, estimate: 0.5 });
});

describe("a score", () => {
  test("from a module gets its labels as they were written", () => {
    expect(json(`ci accuracy.csv --stat ./same.mjs ${QUICK}`).estimate).toBe(0.375);
  });

  test("can be compared between a file of yes and no and one with a third answer", () => {
    const line = `compare titled.csv sure.csv --paired --stat accuracy --column guess --column truth ${QUICK}`;
    const { estimate, diagnostics } = json(line);
    expect(estimate).toBeCloseTo(0.9 - 0.85, 10);
    expect(diagnostics.map(({ message }) => message).join()).toMatch(/titled.csv: .*--totals keep/);
  });
});

test("advice about categories names flags that work", () => {
  const input = `y,x,note\n${Array.from({ length: 24 }, (_, i) => `${(i * i) % 7},${i % 3 ? i % 3 : "few"},text ${i}`).join("\n")}`;
  const line = "regress --target y --resamples 199";
  expect(refusal(line, 1, { input })).toContain("say so with --categorical.");
  expect(refusal(`${line} --categorical x`, 1, { input })).toContain("with --predictors.");
  expect(json(`${line} --categorical x --predictors x`, { input }).n).toBe(24);
});
