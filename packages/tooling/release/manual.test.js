// The manual and the API reference, as `npm run docs:build` built them.
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, relative } from "node:path";
import { parseHTML } from "linkedom";
import { describe, expect, onTestFinished, test } from "vitest";
import { faultyLinks } from "../../../docs/.vitepress/links.js";
import { run } from "../outside.js";
import { filesIn, root } from "../workspaces.js";
import { browser, origin, PATIENCE, site, withPage } from "./served.js";

const pages = filesIn(site, ".html").map(({ path, text }) => ({ url: `/${relative(site, path)}`, text }));
const manual = pages.filter(({ url }) => !url.startsWith("/api/"));
const reference = pages.filter(({ url }) => url.startsWith("/api/"));

function folderIn(parent) {
  mkdirSync(parent, { recursive: true });
  const folder = mkdtempSync(join(parent, "redeal-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

test("the build's check finds a missing page, a missing anchor and a name in the wrong case", () => {
  const folder = folderIn(tmpdir());
  mkdirSync(join(folder, "api"));
  writeFileSync(join(folder, "api/core.html"), '<h1>core</h1><h3 id="limits">LIMITS</h3><h3 id="limits-1">Limits</h3>');
  const links = ["core.html#limits-1", "core.html#limits", "core.html#gone", "gone.html"];
  writeFileSync(join(folder, "index.html"), links.map((to) => `<a href="api/${to}"><code>Limits</code></a>`).join(""));
  expect(faultyLinks(folder)).toEqual([
    "index.html: /api/core.html#limits is LIMITS, not Limits",
    "index.html: /api/core.html#gone does not exist",
    "index.html: /api/gone.html does not exist",
  ]);
});

test("no row of the reference's properties lacks a description", () => {
  const rows = reference.flatMap(({ url, text }) =>
    Array.from(text.matchAll(/<a id="(property-[^"]+)".*?<\/tr>/gs), ([row, id]) => ({ place: `${url}#${id}`, row })),
  );
  expect(rows.length).toBeGreaterThan(500);
  expect(rows.filter(({ row }) => />-<\/td>\s*<\/tr>/.test(row)).map(({ place }) => place)).toEqual([]);
});

test("each page offers every file that its examples read, and names no path in the clone", () => {
  const served = ["data", "examples"].flatMap((folder) => readdirSync(join(site, folder)));
  const faults = manual.flatMap(({ url, text }) => {
    const { document } = parseHTML(text);
    const blocks = [...document.querySelectorAll("div[class*=language-]:not(.language-text) code")];
    const code = blocks.map(({ textContent }) => textContent).join("\n");
    const offered = [...document.querySelectorAll("a[download]")].map((link) => link.getAttribute("download"));
    const words = code.split(/[^\w.-]+/);
    // A program is run by the tests, so a file that it reads by name is a real one.
    const read = Array.from(code.matchAll(/\bread(?:Table|Batches)\("([^"]+)"/g), ([, name]) => name);
    const missing = [...served.filter((name) => words.includes(name)), ...read].filter(
      (name) => !offered.includes(name),
    );
    return [...missing, ...(code.match(/\S*(docs\/public|redeal\/data)\/\S*/g) ?? [])].map((name) => `${url}: ${name}`);
  });
  expect(faults).toEqual([]);
});

describe.skipIf(!browser)("in a browser", () => {
  let page;
  withPage((opened) => {
    page = opened;
  });

  async function open(url, width) {
    await page.setViewportSize({ width, height: 800 });
    await page.goto(origin + url);
    await page.evaluate(() => {
      for (const details of document.querySelectorAll("details")) details.open = true;
    });
  }

  test("an example runs as it is shown, beside the file that its page offers", async () => {
    // Within the checkout, so that the example finds the packages.
    const folder = folderIn(join(root, "node_modules/.cache"));
    await open("/guide/schemes.html", 1280);
    const link = page.locator("a[download]").first();
    const [download] = await Promise.all([page.waitForEvent("download"), link.click()]);
    await download.saveAs(join(folder, download.suggestedFilename()));
    const [code, output] = await page.locator("div[class*=language-] code").allTextContents();
    writeFileSync(join(folder, "example.mjs"), code);
    expect((await run(folder, process.execPath, "example.mjs")).trim()).toBe(output.trim());
  });

  test("the home page and Getting started give the install page's command", async () => {
    const [command] = /^npm install .*/m.exec(readFileSync(join(root, "docs/guide/install.md"), "utf8"));
    for (const url of ["/", "/guide/getting-started.html"]) {
      await open(url, 1280);
      expect(await page.locator(".language-sh").first().innerText()).toContain(command);
    }
  });

  test("search leads to a code's own row, and to a name's own page", async () => {
    await page.goto(`${origin}/guide/getting-started.html`, { waitUntil: "networkidle" });
    await page.getByRole("button", { name: "Search" }).click();
    const first = page.locator(".VPLocalSearchBox a.result").first();
    for (const [query, url] of Object.entries({
      bootstrap: "/api/redeal/functions/bootstrap.html",
      Limits: "/api/core/interfaces/Limits.html",
      LIMITS: "/api/core/variables/LIMITS.html",
      MISSING_VALUE: "/reference/codes.html#MISSING_VALUE",
    })) {
      await page.getByRole("searchbox").fill(query);
      await expect.poll(() => first.getAttribute("href"), PATIENCE).toContain(url);
    }
    await first.click();
    const top = async () => (await page.locator("#MISSING_VALUE").boundingBox()).y;
    await expect.poll(async () => (await top()) > 60 && (await top()) < 400, PATIENCE).toBe(true);
  });

  const wide = manual.filter(({ text }) => text.includes('class="wide"')).map(({ url }) => url);

  test("every table shows all its columns on a large screen", async () => {
    expect(wide).toEqual(expect.arrayContaining(["/guide/coverage-table.html", "/guide/schemes.html"]));
    for (const url of wide) {
      await open(url, 1920);
      const hidden = await page.$$eval(".table", (all) => all.map((table) => table.scrollWidth - table.clientWidth));
      expect(Math.max(...hidden), url).toBe(0);
    }
  });

  test.each([390, 1280])("at %i pixels, a table scrolled to its end still names its rows", async (width) => {
    for (const url of wide) {
      await open(url, width);
      const lost = await page.$$eval(
        ".table",
        (all) =>
          all.filter((table) => {
            table.scrollLeft = table.scrollWidth;
            const { left, right } = table.getBoundingClientRect();
            return ![...table.querySelectorAll("tbody tr:first-child .name")]
              .map((cell) => cell.getBoundingClientRect())
              .some((cell) => cell.width > 0 && cell.left >= left - 1 && cell.right <= right + 1);
          }).length,
      );
      expect(lost, url).toBe(0);
    }
  });

  test("no page with a table scrolls sideways, and the reference's longest pages are short", async () => {
    const longest = reference.toSorted((a, b) => b.text.length - a.text.length).slice(0, 5);
    for (const { url } of [...manual.filter(({ text }) => text.includes("<table")), ...longest]) {
      await open(url, 390);
      for (const width of [390, 1280]) {
        await page.setViewportSize({ width, height: 800 });
        expect(await page.evaluate(() => document.documentElement.scrollWidth), url).toBe(width);
      }
      if (url.startsWith("/api/"))
        expect(await page.evaluate(() => document.body.scrollHeight), url).toBeLessThan(16_000);
    }
  });
});
