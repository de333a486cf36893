import { coverage, max } from "redeal";
import { describe, expect, test } from "vitest";
import { playground } from "./playground.js";
import { browser, PATIENCE, withPage } from "./served.js";

describe.skipIf(!browser)("the coverage page", () => {
  let page;
  withPage((opened) => {
    page = opened;
  });
  const { all, control, copy, finished, open, pick, press, result, type } = playground(() => page);
  const runs = () => all(".runs tbody").allInnerTexts();
  const trials = async () =>
    Number(/([\d,]+) trials/.exec(await all(".runs tbody").first().innerText())[1].replace(",", ""));

  test("accumulates, stays stopped after a double click, and drops the work in hand when an input changes", async () => {
    await open("coverage.html");
    await type("Trials", "100,000");
    await type("Resamples", "20000");
    await all("[data-state=running]").waitFor();
    await expect.poll(trials, PATIENCE).toBeGreaterThan(await trials());
    await control("button", "Stop").dblclick({ force: true });
    expect(await all(".output").getAttribute("data-state")).toBe("stopped");
    expect(await trials()).toBeLessThan(100_000);

    // The long study would take far longer than the test waits.
    await press("Run again");
    await all("[data-state=running]").waitFor();
    await type("Trials", "20");
    expect((await result()).trials).toBe(20);
  });

  test("shows the maximum's failure and its cure, with Node's coverage", async () => {
    const [cured] = coverage({ statistic: max(), population: "uniform(0,1)", n: 40, trials: 400, seed: 1 }).rows;
    await open("coverage.html");
    await type("Trials", "400");
    await press("The maximum fails");
    expect((await result()).rows[0]).toMatchObject({ coverage: 0, truthAbove: 400 });
    await press("The maximum, cured");
    expect((await result()).rows[0].coverage).toBe(cured.coverage);
    expect(cured.coverage).toBeGreaterThan(0.95 - 4 * Math.sqrt((0.95 * 0.05) / 400));
  });

  test("keeps its lesson and its earlier runs while the lesson is followed, also on a phone", async () => {
    await page.setViewportSize({ width: 360, height: 740 });
    await open("coverage.html");
    await type("Trials", "20");
    await finished();
    const [lesson, before] = [await all(".lesson").innerText(), await runs()];
    expect(before[0]).toMatch(/n = 10,.*\d%\s+\d\.\d+/s);
    await type("Sample size", "40");
    await pick("Population", "t(5)");
    const link = await copy("Link");
    await page.reload();
    await finished();
    expect(await all(".lesson").innerText()).toBe(lesson);
    expect((await runs())[0]).toContain("t(5), n = 40,");
    expect(await runs()).toContain(before[0]);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);

    await press("Clear");
    expect((await runs()).join()).not.toContain("t(5)");
    await page.goto(link);
    await expect.poll(() => control("textbox", "Sample size").inputValue(), PATIENCE).toBe("40");
  });
});
