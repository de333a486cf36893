import { readFileSync } from "node:fs";
import { join } from "node:path";
import { factoriesIn } from "@redeal/core/engine";
import * as regression from "@redeal/regression";
import * as statistics from "@redeal/statistics";
import { auto, basic, bca, bootstrap, mean, pearson, percentile, regress } from "redeal";
import { parseTable } from "redeal/io/text";
import { describe, expect, test } from "vitest";
import { root } from "../workspaces.js";
import { nearly, numbersIn, playground } from "./playground.js";
import { browser, withPage } from "./served.js";

describe.skipIf(!browser)("the playground, on data", () => {
  let page;
  withPage((opened) => {
    page = opened;
  });
  const { all, control, chooseFile, error, finished, inReport, open, paste, pick, press, result, type } = playground(
    () => page,
  );
  const estimate = async () => (await result()).terms[0].estimate;
  const inNode = (data, statistic, options) =>
    [auto(), percentile(), basic(), bca()].flatMap((interval) =>
      numbersIn(bootstrap(data, statistic, { ...options, interval })),
    );

  test("gives pasted data Node's intervals, and prints them alike in the table and the pictures", async () => {
    const values = Array.from({ length: 12 }, (_, i) => 3 ** ((i * 5) % 12));
    await open();
    await paste(values.join("\n"));
    await type("Seed", "42");
    await type("Resamples", "10,000");
    expect(numbersIn(await result())).toEqual(nearly(inNode(values, mean(), { seed: 42, resamples: 10_000 })));
    expect(await all("figcaption").innerText()).toMatch(/^95% level, 10,000 resamples, seed 42; auto chose /);

    const labels = (await inReport("svg text")).flatMap((text) => /\S+ \[\S+, \S+\]$/.exec(text) ?? []);
    const cells = await inReport("tbody td");
    expect(labels.length).toBeGreaterThanOrEqual(4);
    expect(cells).toEqual(expect.arrayContaining(labels.flatMap((label) => label.match(/[^\s[\],]+/g))));
  });

  test("reads a dropped file that is too long to show, and passes over its ids", async () => {
    const x = Array.from({ length: 8000 }, (_, i) => (i * 37) % 101);
    const y = x.map((value, i) => value + ((i * i) % 53));
    const text = `row,x,y,age\n${x.map((value, i) => `${i + 1},${value},${y[i]},${i === 7 ? "old" : i % 87}`).join("\n")}`;
    await open();
    const dataTransfer = await page.evaluateHandle((content) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([content], "users.csv"));
      return transfer;
    }, text);
    await all("textarea").dispatchEvent("drop", { dataTransfer });
    await pick("Statistic", "pearson");
    await type("Resamples", "999");
    expect(numbersIn(await result())).toEqual(nearly(inNode({ x, y }, pearson("x", "y"), { seed: 1, resamples: 999 })));
  });

  test("offers every statistic and model, with the fields that its descriptor asks for", async () => {
    const offers = async (name, module, kind) => {
      await finished();
      const values = await control("combobox", name).evaluate(({ options }) => [...options].map(({ value }) => value));
      expect(new Set(values)).toEqual(new Set(factoriesIn(module, kind).map(([, { descriptor }]) => descriptor.name)));
    };
    await open();
    await offers("Statistic", statistics, "statistic");
    await pick("Statistic", "quantile");
    await type("Parameter", "0.5");
    expect(await estimate()).toBe(88);

    await paste(`guess,truth\n${"cat,cat\ncat,dog\ndog,dog\ncat,cat\n".repeat(5)}`);
    await pick("Statistic", "recall");
    await type("Positive", "dog");
    expect(await estimate()).toBe(0.5);
    await pick("Task", "regress");
    await offers("Model", regression, "model");
  });

  test("runs every example, and the demo's regression among them", async () => {
    await open();
    await finished();
    for (const label of await control("group", "Examples").getByRole("button").allTextContents()) {
      await press(label);
      expect(await error(), label).toBe("");
    }
    await press("A regression");
    const { columns } = parseTable(readFileSync(join(root, "packages/redeal/data/diabetes.csv"), "utf8"), {
      rest: "all",
    });
    const demo = regress(columns, {
      target: "y",
      standardize: true,
      interval: percentile(),
      resamples: 19_999,
      seed: 1,
    });
    expect(numbersIn(await result())).toEqual(nearly(numbersIn(demo)));
  });

  test("keeps markup in a column's name, and in an error, as text", async () => {
    const name = "<img src=x onerror=alert(1)><b>{{1+1}}</b>";
    await open();
    await paste(`${name},__proto__\n1,2\n2,4\n4,7\n8,9`);
    await finished();
    expect((await inReport("body"))[0]).toContain(name);
    expect(await inReport("img")).toEqual([]);
    expect(await control("combobox", "Column").locator("option").allTextContents()).toEqual([name, "__proto__"]);

    await paste(`${name},y\n1,2\n<b>two</b>,4\n4,7\n8,9`);
    expect(await error()).toMatch(/Line 3.*<b>two<\/b>/);
    expect(await all(":is(b, img, iframe)").count()).toBe(0);
  });

  test("turns advice into buttons, and names no flag", async () => {
    await open();
    await paste("x\n1\nNA\n3\n8");
    expect(await error()).not.toContain("--");
    await press("Leave these rows out");
    expect(await result()).toMatchObject({ n: 3, terms: { 0: { estimate: 4 } } });

    await paste(JSON.stringify({ made: "today", rows: [{ x: 1 }, { x: 2 }, { x: 6 }], notes: [{ y: 1 }, { y: 2 }] }));
    await press("Path in JSON: rows");
    expect(await estimate()).toBe(3);

    await type("Resamples", "many");
    expect(await error()).toMatch(/Resamples. must be a whole number/);
    await press("Go to Resamples");
    await page.keyboard.press("Control+A");
    await page.keyboard.type("999");
    expect((await result()).resamples).toBe(999);

    await press("Counts");
    await type("Formula", "breaks ~ wool +* tension");
    await finished();
    expect(await all(".error pre").innerText()).toMatch(/wool.*\n +\^/);
  });

  test("keeps a way of reading, and a file's name, only for the data that they belong to", async () => {
    await open();
    await chooseFile("first.csv", "x\n1,500\n2,500\n4,250");
    await press("Decimal comma");
    await all("textarea").press("Control+End");
    await all("textarea").pressSequentially("\n3,750");
    expect(await estimate()).toBe(3);
    expect(await all(".file").textContent()).toBe("");

    await chooseFile("second.csv", "x\n3.121\n3.232\n3.343");
    expect(await estimate()).toBeCloseTo(3.232, 10);
  });

  test("never cuts a list that is wrapped over several lines without saying so", async () => {
    await open();
    await paste("1, 2, 3\n4, 5, 6\n8, 8, 8");
    await finished();
    expect(await all(".advice").first().innerText()).toMatch(/3 columns.*only column1.*one line/);
    await paste("1, 2, 3,\n4, 5, 6,\n8, 8");
    expect(await error()).toContain("put it on one line");
    await paste("1, 2, 3, 4, 5, 6, 8, 8, 8");
    expect(await estimate()).toBe(5);
  });

  test("on a phone, keeps the finding, Stop and an error on the screen with the control in use", async () => {
    await page.setViewportSize({ width: 360, height: 740 });
    const onScreen = async (...parts) => {
      await parts[0].evaluate((inUse) => inUse.scrollIntoView({ block: "center" }));
      for (const part of parts) {
        const { y, height } = await part.boundingBox();
        expect([y >= 0, y + height <= 740]).toEqual([true, true]);
      }
    };
    await open();
    await paste("x\n1\nNA\n3\n8");
    await finished();
    await onScreen(all("textarea"), all(".bar .error"), control("button", "Stop"));
    await press("Leave these rows out");
    await type("Seed", "2");
    await finished();
    await onScreen(control("textbox", "Seed"), all(".finding"), control("button", "Stop"));
    expect(await all(".finding").innerText()).toMatch(/\d/);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
    await press("See result");
    expect((await all("figcaption").boundingBox()).y).toBeLessThan(370);
  });
});
