// Drives the site that `npm run docs:build` built, in Chromium.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { published } from "../workspaces.js";
import { browser, origin, PATIENCE, site, withPage } from "./served.js";

describe.skipIf(!browser)("the site", () => {
  let page;
  withPage((opened) => {
    page = opened;
  });

  test.each(["/", "/guide/getting-started.html", "/api/core.html", "/playground/", "/playground/coverage.html"])(
    "fits %s on a phone",
    async (path) => {
      await page.setViewportSize({ width: 360, height: 740 });
      await page.goto(origin + path);
      if (path.includes("playground")) await page.locator(".playground iframe").waitFor();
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
