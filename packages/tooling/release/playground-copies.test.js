// What the playground hands over is run as a user would run it, and must give the page's numbers.
import { execFileSync } from "node:child_process";
import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { BIN, events, folder } from "../../redeal/test/run.js";
import { root } from "../workspaces.js";
import { nearly, numbersIn, playground } from "./playground.js";
import { browser, withPage } from "./served.js";

const { cwd, path } = folder();
mkdirSync(path("node_modules"));
symlinkSync(join(root, "packages/redeal"), path("node_modules/redeal"));

const [X, Y, ARM, USER] = ["it's $HOME `pwd` \\ $(x)", '--y, 5" (wide', 'arm, "a\nb', "__proto__"];
const cell = (text) => `"${text.replaceAll('"', '""')}"`;
/** Its groups and clusters are numbers that sort otherwise as text, and it lacks one value. */
const awkward = [
  [X, Y, ARM, USER, "item"].map(cell),
  ...events.x.map((x, i) => [i === 7 ? "" : x, events.y[i], i < 60 ? 10 : 5, 40 - Math.floor(i / 3), `q${i % 60}`]),
].join("\n");

describe.skipIf(!browser)("the playground's command and code", () => {
  let page;
  withPage((opened) => {
    page = opened;
  });
  const { chooseFile, control, copy, download, open, pick, press, result, type } = playground(() => page);

  async function expectSameNumbers() {
    const expected = nearly(numbersIn(await result()));
    const run = (...args) => numbersIn(JSON.parse(execFileSync(args[0], args.slice(1), { cwd })));
    const script = `node=$0 bin=$1; redeal() { "$node" "$bin" "$@" --workers 1 --format json; }; ${await copy("Command")}`;
    expect(run("sh", "-c", script, process.execPath, BIN)).toEqual(expected);
    const code = await copy("Code");
    writeFileSync(
      path("main.mjs"),
      code.replace(/\(result(?:, \{ (\w+) \})?\)\)/, '(result, { format: "json", $1 }))'),
    );
    expect(run(process.execPath, "main.mjs")).toEqual(expected);
  }

  test.each([
    ["several methods", { Statistic: "quantile" }, { Parameter: "0.5,0.9", Seed: "a 'b'" }],
    ["groups of clusters", { "For each": ARM, "Resample whole": USER, Level: "0.9" }, {}],
    ["a comparison", { Task: "groups", Group: ARM, Baseline: "10", Contrast: "lift", Method: "bca" }, {}],
    ["rows that are paired", { Task: "groups", Group: ARM, "Pair rows by": "item", Statistic: "median" }, {}],
    ["columns that are paired", { Task: "paired", "Resample whole": USER }, {}],
    ["a model", { Task: "regress", "Resample whole": USER, Target: Y, Model: "ridge" }, { Alpha: "2" }],
  ])("give the page's numbers for %s, whatever the names", async (_, menus, fields) => {
    await open();
    await chooseFile("-my data.csv", awkward);
    await type("Resamples", "499");
    await press("Leave these rows out");
    for (const [name, value] of Object.entries(menus)) await pick(name, value);
    for (const [name, text] of Object.entries(fields)) await type(name, text);
    writeFileSync(path("-my data.csv"), awkward);
    await expectSameNumbers();
  });

  test.each(["Counts", "Survival"])("give those of the example %s, on the data that it saves", async (example) => {
    await open();
    await press(example);
    await type("Resamples", "499");
    const { name, text } = await download("Data");
    writeFileSync(path(name), text);
    await expectSameNumbers();
  });

  test("give those of a coverage study", async () => {
    await open("coverage.html");
    await type("Trials", "30");
    await pick("Statistic", "pearson");
    await expectSameNumbers();
  });

  test("are copied, and come with a plot and a report that say how they were made", async () => {
    await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
    await open();
    await type("Seed", "77");
    const command = await copy("Command");
    expect(await page.evaluate(() => navigator.clipboard.readText())).toBe(command);
    expect((await download("Plot")).text).toMatch(/^<svg .*95% level, 9,999 resamples, seed 77/s);
    expect((await download("Report")).text).toContain(command);

    // A result that is out of date cannot be taken for the new one.
    await type("Resamples", "1,000,000");
    expect(await control("button", "Plot").isDisabled()).toBe(true);
  });
});
