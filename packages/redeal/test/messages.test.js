import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { parseHTML } from "linkedom";
import { describe, expect, test } from "vitest";
import { BIN, csv, events, folder } from "./run.js";

const each = (value) => Array.from({ length: 84 }, (_, i) => value(i));
/** Row 61 is far out, and rows 3 and 8 lack a value. */
const rows = {
  id: each((i) => `q${i}`),
  arm: each((i) => "AB"[i % 2]),
  seven: each((i) => `g${i % 7}`),
  site: each((i) => `s${Math.floor(i / 7)}`),
  pair: each((i) => `p${i >> 1}`),
  v: events.x.slice(0, 84).with(60, 1000).with(2, null).with(7, null),
  w: each(() => 1).with(60, -1),
  fine: events.y.slice(0, 84),
};
const ODD = "net  'sales' $HOME\r\n<b>\t\u202e%s\\n\n";
const { cwd, path, json, run, refusal } = folder({
  "rows.csv": csv(rows),
  "calm.csv": csv({ ...rows, v: rows.fine.with(20, null) }),
  "ids.csv": "id,v\na,1\n,2\nb,\nc,3\nd,5\nc,4\n",
  "singleton.csv": "arm,v\nA,1\nA,2\nA,4\nB,9\nC,3\nC,5\nC,8\n",
  "hours.csv": "hours\n3\n5\n7\n18\n43\n85\n91\n98\n100\n130\n230\n487\n",
  "odd.json": JSON.stringify({ [ODD]: events.x, other: events.y }),
  "new.csv": "x,z\n1,2\n,3\n",
});

describe("a row is named as the file counts it", () => {
  test.each([
    ["ci rows.csv --column v", "data row 61"],
    ["ci rows.csv --column v --by arm", "data row 61"],
    ["ci rows.csv --column v --cluster pair", 'cluster "p30"'],
    ["compare rows.csv --column v --group arm", "data row 61"],
    ["compare calm.csv rows.csv --column v", /rows.*data row 61/],
    ["compare calm.csv rows.csv --column v --id id", "data row 61"],
  ])("by DOMINANT_UNIT in %s", (line, words) => {
    const { diagnostics } = json(`${line} --missing drop --resamples 199`);
    expect(diagnostics.find(({ code }) => code === "DOMINANT_UNIT")?.message).toMatch(words);
  });

  test.each([
    ["ci rows.csv --column v --weight w", "data row 61"],
    ["ci rows.csv --column v --weight w --stream", "data row 61"],
    ["regress rows.csv --target v --predictors fine --weight w", "data row 61"],
    ["compare ids.csv ids.csv --column v --id id --names a,b", "at data row 4 and again at data row 6"],
  ])("by an error in %s", (line, words) => {
    expect(refusal(`${line} --missing drop`, 1)).toContain(words);
  });
});

test("a pair is dropped whole although both files hold its cluster", () => {
  const { n, dropped } = json("compare calm.csv rows.csv --column v --id id --cluster site --missing drop");
  expect([n, dropped]).toEqual([81, 3]);
});

test("a gate never rests on a guessed baseline, and is refused before any resampling", () => {
  const said = refusal("compare events.csv --column y --group arm --margin 0 --resamples 1e7 --interval calibrated");
  expect(said).toMatch(/"Control", "Treated".*--baseline.*BASELINE_REQUIRED/);
});

test.each([
  ["ci events.csv --column x --block 100", 1, "or --block auto."],
  ["ci events.csv --column x --block-type round", 2, "--block-type cannot be"],
  ["regress events.csv --target y --predictors x --model elastic-net:l1-ratio=2", 2, "l1-ratio must be"],
  ["regress events.csv --target y --predictors x --loss log", 2, "--model logistic"],
  ["coverage --population bivariate-normal(0.5) --n 10", 1, "Name the --column to read."],
  ["regress events.csv --target y --predictors x --predict new.csv", 1, /Line 3, column "x".*missing value. Each row/],
])("%s names what can be typed", (line, status, words) => {
  expect(refusal(line, status)).toMatch(words);
});

test("groups that share clusters count each once", () => {
  expect(run("ci rows.csv --column fine --by seven --cluster site --resamples 99").stdout).toContain(
    "(12 clusters by site",
  );
  expect(run("compare rows.csv --column fine --group seven --cluster site --resamples 99").stdout).toContain(
    "(12 clusters by site",
  );
});

test("a group of one row gets a diagnostic, and the others their intervals", () => {
  const { terms, diagnostics } = json("ci singleton.csv --column v --by arm");
  expect(terms.map(({ group }) => group)).toEqual(["A", "C"]);
  expect(diagnostics.find(({ code }) => code === "GROUP_LEFT_OUT").message).toContain('"B"');
});

test("a later method's row and warning are in the terminal, the report and the plot", () => {
  const line = "ci hours.csv --interval percentile,bca --level 0.99 --resamples 2999 --seed 1";
  const { stdout } = run(`${line} --report methods.html --plot methods.svg`);
  for (const text of [stdout, ...["methods.html", "methods.svg"].map((name) => readFileSync(path(name), "utf8"))]) {
    expect(text).toMatch(/percentile[\s\S]*bca[\s\S]*bca: An end of the interval rests on/);
  }
});

test("the report's command repeats the result in sh, whatever a column is called", () => {
  const { stdout } = run(["ci", "odd.json", "--column", ODD, "--resamples", "99", "--report", "odd.html"]);
  const { document } = parseHTML(readFileSync(path("odd.html"), "utf8"));
  const command = [...document.querySelectorAll("dd")].at(-1).textContent;
  const script = `redeal() { "$NODE" "$BIN" "$@"; }\n${command}`;
  const env = { ...process.env, COLUMNS: "100", NODE: process.execPath, BIN };
  expect(stdout).toContain("95% interval");
  expect(spawnSync("sh", ["-c", script], { cwd, env, encoding: "utf8" }).stdout).toBe(stdout);
});
