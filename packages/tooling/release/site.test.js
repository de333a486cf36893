// Drives the site that `npm run docs:build` built, in Chromium.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { factoriesIn } from "@redeal/core/engine";
import * as statistics from "@redeal/statistics";
import { auto, basic, bca, bootstrap, coverage, max, mean, pearson, percentile } from "redeal";
import { describe, expect, test } from "vitest";
import { published } from "../workspaces.js";
import { browser, origin, PATIENCE, site, withPage } from "./served.js";

describe.skipIf(!browser)("the site", () => {
  let page;
  withPage((opened) => {
    page = opened;
  });

  const control = (role, name) => page.locator(".playground").getByRole(role, { name });
  const type = (name, text) => control("textbox", name).fill(text);
  const finished = () => page.locator("[data-state=finished]").waitFor();
  const trials = async () => Number.parseInt((await page.locator("caption").innerText()).replaceAll(",", ""), 10);

  /** The table's numbers with all their digits, once the work is done. */
  async function numbers() {
    await finished();
    return page
      .locator(".playground tbody tr")
      .evaluateAll((rows) => rows.map((row) => [...row.querySelectorAll("data")].map(({ value }) => Number(value))));
  }

  const inNode = (data, statistic, options) =>
    [auto(), percentile(), basic(), bca()].map((interval) => {
      const { estimate, lower, upper } = bootstrap(data, statistic, { ...options, interval });
      return [estimate, lower, upper];
    });

  /** Math.log and its kin are not the same to the last bit in every engine. */
  const nearly = (rows) => rows.map((row) => row.map((value) => expect.closeTo(value, 10)));

  test("gives pasted data the same intervals as Node, for the same seed", async () => {
    const values = Array.from({ length: 30 }, (_, i) => ((i * i * 37) % 101) / 8);
    await page.goto(`${origin}/playground/`);
    await type(/^Data/, values.join("\n"));
    await type("Seed", "42");
    const [shown, expected] = [await numbers(), inNode(values, mean(), { seed: 42 })];
    expect(shown).toEqual(nearly(expected));
    expect(shown[1]).toEqual(expected[1]);
  });

  test("reads a dropped file that is too long to show, whatever is in the columns that are not used", async () => {
    const x = Array.from({ length: 8000 }, (_, i) => (i * 37) % 101);
    const y = x.map((value, i) => value + ((i * i) % 53));
    const text = `user,x,y,age\n${x.map((value, i) => `user${i},${value},${y[i]},${i === 7 ? "old" : i % 90}`).join("\n")}`;
    await page.goto(`${origin}/playground/`);
    const dataTransfer = await page.evaluateHandle((content) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([content], "users.csv"));
      return transfer;
    }, text);
    await control("textbox", /^Data/).dispatchEvent("drop", { dataTransfer });
    await control("combobox", "Statistic").selectOption("pearson");
    await type("Resamples", "999");
    expect(await numbers()).toEqual(nearly(inNode({ x, y }, pearson("x", "y"), { seed: 1, resamples: 999 })));
  });

  test("offers every statistic, with the fields that its descriptor asks for", async () => {
    await page.goto(`${origin}/playground/`);
    await finished();
    const offered = await control("combobox", "Statistic")
      .locator("option")
      .evaluateAll((options) => options.map(({ value }) => value));
    const exported = factoriesIn(statistics, "statistic").map(([, { descriptor }]) => descriptor.name);
    expect(new Set(offered)).toEqual(new Set(exported));

    await control("combobox", "Statistic").selectOption("quantile");
    await type("Parameter", "0.5");
    expect((await numbers())[0][0]).toBe(88);

    await type(/^Data/, `guess,truth\n${"cat,cat\ncat,dog\ndog,dog\ncat,cat\n".repeat(5)}`);
    await control("combobox", "Statistic").selectOption("recall");
    await type("Positive", "dog");
    expect((await numbers())[0][0]).toBe(0.5);
  });

  test("keeps markup in a column's name, and in an error, as text", async () => {
    const name = "<img src=x onerror=alert(1)><b>{{1+1}}</b>";
    await page.goto(`${origin}/playground/`);
    await type(/^Data/, `${name},__proto__\n1,2\n2,4\n4,7\n8,9`);
    await finished();
    expect(await page.locator("caption").innerText()).toContain(name);
    expect(await control("combobox", "Column").locator("option").allTextContents()).toEqual([name, "__proto__"]);
    expect(await page.locator(".playground :is(b, img[onerror])").count()).toBe(0);

    await type(/^Data/, `${name},y\n1,2\n<b>two</b>,4\n4,7\n8,9`);
    await finished();
    expect(await page.getByRole("alert").innerText()).toMatch(/Line 3.*<b>two<\/b>/);
    expect(await page.locator(".playground :is(b, img, table)").count()).toBe(0);
  });

  test("says what is wrong with a setting, and recovers", async () => {
    await page.goto(`${origin}/playground/`);
    await type("Resamples", "many");
    await finished();
    expect(await page.getByRole("alert").innerText()).toMatch(/^Resamples must be a whole number/);
    await type("Resamples", "999");
    expect(await numbers()).toHaveLength(4);
  });

  test("refuses a missing value, and offers the control that the message names", async () => {
    await page.goto(`${origin}/playground/`);
    await type(/^Data/, "x\n1\nNA\n3\n8");
    await finished();
    expect(await page.getByRole("alert").innerText()).toContain("--missing drop");
    await control("combobox", "--missing").selectOption("drop");
    expect((await numbers())[0][0]).toBe(4);
    expect(await page.locator(".notes").innerText()).toContain("missing value: 1");
  });

  test.each([
    ["pasted", (text) => type(/^Data/, text)],
    [
      "chosen",
      (text) =>
        page
          .locator("input[type=file]")
          .setInputFiles({ name: "b.csv", mimeType: "text/csv", buffer: Buffer.from(text) }),
    ],
  ])("keeps a way of reading while the data is edited, but not for the next that is %s", async (_, bring) => {
    await page.goto(`${origin}/playground/`);
    await type(/^Data/, "x\n1,500\n2,500\n4,250");
    await finished();
    await control("combobox", "--decimal").selectOption("comma");
    await control("textbox", /^Data/).press("Control+End");
    await control("textbox", /^Data/).pressSequentially("\n3,750");
    expect((await numbers())[0][0]).toBe(3);

    await bring("x\n3.121\n3.232\n3.343");
    await expect.poll(() => control("combobox", "--decimal").inputValue(), PATIENCE).toBe("");
    expect((await numbers())[0][0]).toBeCloseTo(3.232, 10);
  });

  test("never cuts a list that is wrapped over several lines without saying so", async () => {
    await page.goto(`${origin}/playground/`);
    await type(/^Data/, "1, 2, 3\n4, 5, 6\n8, 8, 8");
    await finished();
    expect(await page.locator(".notes").first().innerText()).toMatch(/3 columns.*only column1.*one line/);
    await type(/^Data/, "1, 2, 3,\n4, 5, 6,\n8, 8");
    await finished();
    expect(await page.getByRole("alert").innerText()).toContain("put it on one line");
    await type(/^Data/, "1, 2, 3, 4, 5, 6, 8, 8, 8");
    expect((await numbers())[0][0]).toBe(5);
  });

  test("accumulates coverage, stops on request, and drops the work in hand when an input changes", async () => {
    await page.goto(`${origin}/playground/coverage.html`);
    await type("Trials", "100000");
    await type("Resamples", "20000");
    await page.locator("[data-state=running]").waitFor();
    await expect.poll(trials, PATIENCE).toBeGreaterThan(await trials());
    await control("button", "Stop").press("Enter");
    await page.locator("[data-state=stopped]").waitFor();
    expect(await trials()).toBeLessThan(100_000);

    // The long study would take far longer than the test waits.
    await control("button", "Run again").press("Enter");
    await page.locator("[data-state=running]").waitFor();
    await type("Trials", "20");
    await finished();
    expect(await trials()).toBe(20);
  });

  test("shows the maximum's failure and its cure, with Node's coverage", async () => {
    const study = { statistic: max(), population: "uniform(0,1)", n: 40, trials: 400, seed: 1 };
    const [cured] = coverage(study).rows;
    await page.goto(`${origin}/playground/coverage.html`);
    await type("Trials", "400");
    await control("button", "The maximum fails").press("Space");
    expect((await numbers())[0].slice(0, 3)).toEqual([0, 0, 1]);
    await control("button", "The maximum, cured").press("Space");
    expect((await numbers())[0][0]).toBe(cured.coverage);
    expect(cured.coverage).toBeGreaterThan(0.95 - 4 * Math.sqrt((0.95 * 0.05) / 400));
  });

  test.each(["/", "/guide/getting-started.html", "/api/core.html", "/playground/", "/playground/coverage.html"])(
    "fits %s on a phone",
    async (path) => {
      await page.setViewportSize({ width: 360, height: 740 });
      await page.goto(origin + path);
      if (path.includes("playground")) await page.locator(".playground img").first().waitFor();
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
    },
  );

  test("searches without a server", async () => {
    await page.goto(`${origin}/guide/getting-started.html`, { waitUntil: "networkidle" });
    await page.getByRole("button", { name: "Search" }).click();
    await page.getByRole("searchbox").fill("fromSums");
    await expect
      .poll(() => page.locator(".VPLocalSearchBox a[href*='/api/core']").count(), PATIENCE)
      .toBeGreaterThan(0);
  });
});

test.each(published)("the reference has a page for each entry of $id", ({ id, manifest }) => {
  const pages = Object.keys(manifest.exports).map((subpath) => join(site, "api", `${id}${subpath.slice(1)}.html`));
  expect(pages.filter((page) => !existsSync(page))).toEqual([]);
});
