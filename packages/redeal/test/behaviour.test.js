import { spawn } from "node:child_process";
import { once } from "node:events";
import { linkSync, openSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { BIN, csv, events, folder } from "./run.js";

const HOSTILE = "<b>\u001b[31m=1+1";
const { cwd, path, run, refusal } = folder({
  "gap.csv": "x,y\n1,2\n,3\n4,5\n",
  "twice.csv": "id,x\na,1\nb,2\na,3\n",
  "odd.csv": csv({ ["__proto__"]: events.x, [HOSTILE]: events.arm.map((arm) => HOSTILE + arm) }),
  "data.svg": "x\n1\n2\n3\n",
  "old.svg": "old",
  "loop.mjs": 'export default (x) => { if (x) for (console.error("busy"); ; ); };',
});
const ci = "ci events.csv --column x";

describe("a mistake", () => {
  test.each([
    ["comapre", "compare"],
    [`${ci} --resample 99`, "--resamples"],
    [`${ci} --stat medain`, '"median"'],
    [`${ci} --interval percentil`, '"percentile"'],
    [`${ci} --interval calibrated:iner=9`, '"inner"'],
    [`${ci} --format jsno`, '"json"'],
    [`${ci} --stat correlation`, '"pearson"'],
    [`${ci} --stat p99.9`, '"quantile:0.999"'],
    [`${ci} --interval bootstrap-t`, '"studentized"'],
  ])("in %s suggests %s", (line, nearest) => {
    expect(refusal(line)).toContain(`Did you mean ${nearest}?`);
  });

  test.each([
    [`${ci} --resamples 10abc`, "It takes a number"],
    [`${ci} --level 95`, "--level must"],
    [`${ci} --level 99.9%`, "write 0.999."],
    ["events.csv", "Begin with ci,"],
    ["ci events.csv x", "Name each column after its flag"],
    ["compare events.csv --family normal", "add --help"],
    [`${ci} --level 0.9 --level 0.8`, "given twice"],
    [`${ci} --header --no-header`, "contradict"],
    [`${ci} --stat quantile`, "as in quantile:0.95"],
    [`${ci} --stat pearson`, "reads 2 columns"],
    ["coverage --population normal --n 10,000", "Commas separate values"],
    ["compare events.csv --column x", "Say what to compare"],
  ])("in %s is explained", (line, words) => {
    expect(refusal(line)).toContain(words);
  });

  test.each([
    ["ci events.csv --column usr", 'Did you mean "user"?'],
    ["ci gap.csv --column x", "--missing drop"],
    ["ci events.csv --column arm", 'holds text. Write it as numbers, or choose from "x", "y".'],
    ["compare twice.csv twice.csv --id id --column x", "at data row 1 and again at data row 3"],
    ["ci events.csv --stat auc --column x --column arm", "as --positive."],
    ["regress events.csv --target ARM --predictors x", "--model logistic"],
    [`${ci} --stat median --stream`, "Leave out the --stream"],
  ])("in the data of %s is explained in flags", (line, words) => {
    expect(refusal(line, 1)).toContain(words);
  });
});

test.each([
  `${ci} --positive yes`,
  `${ci} --interval bca:3`,
  `${ci} --cluster user --block 3`,
  `${ci} --scheme poisson --strata arm`,
  `${ci} --nested`,
  `${ci} --simultaneous`,
  `${ci} --stream --workers 2`,
  `${ci} --queue q`,
  `${ci} --sheet 2`,
  `${ci} --plot-kind forest`,
  "compare events.csv --column x --group arm --lower-is-better",
  "compare events.csv --column x --group arm --permutation --level 0.9",
  "regress events.csv --target y --predictors x --scheme wild --loss absolute",
  "coverage --population normal --n 10 --missing drop",
])("a flag with no effect is refused: %s", (line) => {
  expect(refusal(line)).toMatch(/has no effect|takes nothing/);
});

test.each(["ci", "compare", "rank", "power", "regress", "coverage", "demo", "worker"])(
  "the help of %s has examples, and the reference has each of its flags",
  (command) => {
    const { status, stdout } = run(`${command} --help`);
    expect([status, stdout]).toEqual([0, expect.stringContaining(`Examples:\n  redeal ${command}`)]);
    const reference = readFileSync(new URL("../../../docs/reference/cli.md", import.meta.url), "utf8");
    const flags = stdout.match(/(?<=^ {2})--[a-z-]+/gm);
    expect(flags.filter((flag) => !new RegExp(`\`${flag}[\` ]`).test(reference))).toEqual([]);
  },
);

describe("output files", () => {
  test("the report holds a command that repeats the result", () => {
    const { stdout, status } = run(`${ci} --plot new.svg --report new.html`);
    const [, words] = /redeal (ci [^<]*)</.exec(readFileSync(path("new.html"), "utf8"));
    expect([status, readFileSync(path("new.svg"), "utf8").slice(0, 4)]).toEqual([0, "<svg"]);
    expect(run(words.replace(/ --plot \S+ --report \S+/, "")).stdout).toBe(stdout);
  });

  test("never replace an input, by any name", () => {
    symlinkSync(path("data.svg"), path("soft.svg"));
    linkSync(path("data.svg"), path("hard.svg"));
    for (const name of ["./data.svg", "soft.svg", "hard.svg"]) {
      expect(refusal(`ci data.svg --plot ${name}`)).toContain("would overwrite an input");
    }
    const stdio = [openSync(path("data.svg")), "pipe", "pipe"];
    expect(refusal("ci --plot data.svg", 2, { stdio })).toContain("would overwrite an input");
    expect(readFileSync(path("data.svg"), "utf8")).toBe("x\n1\n2\n3\n");
  });

  test("a bad path is refused before the data is even read", () => {
    expect(refusal("ci absent.csv --plot no/out.svg", 1)).toContain("its folder does not exist");
    expect(refusal("ci absent.csv --plot gap.csv")).toContain("must end in .svg");
    expect(refusal("ci absent.csv --plot out --report ./out")).toContain("the same file");
  });

  test("a failure leaves what was there", () => {
    const before = readdirSync(cwd);
    expect(run(`${ci} --plot old.svg --plot-kind band --report none.html`).status).toBe(1);
    expect([readFileSync(path("old.svg"), "utf8"), readdirSync(cwd)]).toEqual(["old", before]);
  });
});

describe("the terminal", () => {
  test("a pipe gets no colour, and a narrow screen no long line", () => {
    const { stdout } = run(`${ci} --by arm`, { env: { COLUMNS: "40", CI: "true" } });
    expect(stdout).not.toContain("\u001b");
    expect(Math.max(...stdout.split("\n").map((line) => line.length))).toBeLessThanOrEqual(40);
  });

  test("names stay text, in results and in errors", () => {
    const good = run(["ci", "odd.csv", "--column", "__proto__", "--by", HOSTILE]);
    expect(good.status).toBe(0);
    const bad = [refusal(["ci", "odd.csv", "--stat", `mean:${HOSTILE}`]), refusal(["ci", `--${HOSTILE}`])];
    expect(good.stdout + bad).not.toContain("\u001b");
  });

  test("CSV has only the table on standard output, and its diagnostics on standard error", () => {
    const { stdout, stderr } = run("ci gap.csv --column x --missing drop --format csv");
    expect([stdout.trim().split("\n").length, stderr]).toEqual([2, expect.stringContaining("DROPPED_ROWS")]);
  });

  const start = (line) => spawn(process.execPath, [BIN, ...line.split(" ")], { cwd });

  test("a closed pipe is no error, and keeps the verdict's code", async () => {
    const child = start("compare events.csv --column y --group arm --baseline control --margin 0 --lower-is-better");
    child.stdout.destroy();
    const [said, [status]] = await Promise.all([child.stderr.toArray(), once(child, "exit")]);
    expect([said.join(""), status]).toEqual(["", 3]);
  });

  test("Ctrl-C stops even an endless loop", async () => {
    const child = start(`${ci} --stat ./loop.mjs`);
    await once(child.stderr, "data");
    child.kill("SIGINT");
    expect(await once(child, "exit")).toEqual([null, "SIGINT"]);
  });
});
