import { reportHtml } from "@redeal/report/plots";
import * as r from "redeal";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { program } from "../../workers/test/cases.js";
import { diabetes, hours, one, quick } from "./results.js";

const executablePath = program("chromium");
const FLAGS = ["disable-gpu", "no-first-run", "disable-background-networking", "disable-component-update"];

const long = (i) => `Customer satisfaction survey for region ${i} of the northern operations division`;
const regions = Array.from({ length: 30 }, (_, i) => hours.map((y) => ({ g: long(i), y: y + 9 * i }))).flat();
const model = { ...quick, resamples: 199, formula: "log(y) ~ bmi * bp + s5", exponentiate: true, validate: true };
const study = { statistic: r.mean(), population: "lognormal", n: [10, 40], trials: 100, resamples: 99, seed: 1 };
const PAGES = {
  statistic: () => reportHtml(one, { checks: true }),
  groups: () => reportHtml(r.bootstrapBy(regions, r.mean("y"), { ...quick, by: "g" })),
  regression: () => reportHtml(r.regress(diabetes, model), { checks: true }),
  coverage: () => reportHtml(r.coverage({ ...study, interval: [r.percentile(), r.basic()] })),
};

/** In the page: what is printed over something else, runs off its figure, or touches the next cell. */
function faults() {
  const shown = (selector, within = document) =>
    [...within.querySelectorAll(selector)].filter((element) => element.getClientRects().length > 0);
  // A line of text has some space above and below its letters.
  const meet = (a, b) => a.left < b.right && b.left < a.right && a.top + 2 < b.bottom && b.top < a.bottom - 2;
  const found = document.documentElement.scrollWidth > innerWidth ? ["the page scrolls sideways"] : [];
  for (const svg of shown("svg")) {
    const frame = svg.getBoundingClientRect();
    const boxes = [...shown("text", svg), ...shown("line, circle", svg)].map((mark) => mark.getBoundingClientRect());
    for (const [i, { textContent }] of shown("text", svg).entries()) {
      if (boxes.slice(i + 1).some((box) => meet(boxes[i], box))) found.push(`overprinted: ${textContent}`);
      if (boxes[i].left < frame.left || boxes[i].right > frame.right) found.push(`cut off: ${textContent}`);
    }
  }
  for (const row of shown("tr")) {
    const boxes = shown("th, td", row).map((cell) => {
      const range = document.createRange();
      range.selectNodeContents(cell);
      return range.getBoundingClientRect();
    });
    if (boxes.some((box, i) => i > 0 && box.width > 0 && box.left - boxes[i - 1].right < 12))
      found.push(`run together: ${row.textContent}`);
  }
  return found;
}

/** In the page: the luminance of its background and its figures', and the least contrast of any text, by WCAG 2. */
function colours() {
  const luminance = (colour) => {
    const channels = colour.match(/[\d.]+/g).map((value) => value / 255);
    const [red, green, blue] = channels.map((c) => (c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4));
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
  };
  const of = (selector, paint) =>
    [...document.querySelectorAll(selector)].map((element) => {
      const style = getComputedStyle(element);
      return luminance(style[paint].startsWith("rgb") ? style[paint] : style.color);
    });
  const grounds = [...of("body, .verdict, li", "backgroundColor"), ...of("svg > rect", "fill")];
  const inks = new Set([...of("h1, p, th, td, li, dt", "color"), ...of("text", "fill")]);
  const contrasts = grounds.flatMap((a) => [...inks].map((b) => (Math.max(a, b) + 0.05) / (Math.min(a, b) + 0.05)));
  return { grounds, contrast: Math.min(...contrasts) };
}

describe.skipIf(!executablePath)("in Chromium", () => {
  let browser;
  let page;
  beforeAll(async () => {
    const { chromium } = await import("playwright-core");
    browser = await chromium.launch({ executablePath, args: FLAGS.map((flag) => `--${flag}`) });
    page = await browser.newPage();
  });
  afterAll(() => browser?.close());

  test.each(Object.keys(PAGES))("the page of a %s reads on a phone and a desktop, light and dark", async (name) => {
    await page.setContent(PAGES[name]());
    for (const width of [390, 1280]) {
      await page.setViewportSize({ width, height: 800 });
      expect(await page.evaluate(faults)).toEqual([]);
      const finding = await page.locator(".verdict").first().boundingBox();
      expect(finding.y + finding.height).toBeLessThan(800);
    }
    for (const colorScheme of ["dark", "light"]) {
      await page.emulateMedia({ colorScheme });
      const { grounds, contrast } = await page.evaluate(colours);
      expect(grounds.every((ground) => (colorScheme === "dark" ? ground < 0.05 : ground > 0.8))).toBe(true);
      expect(contrast).toBeGreaterThan(4.5);
    }
    const keys = await page.locator(".table:has(.marked) + .key").count();
    expect(keys).toBe(await page.locator(".table:has(.marked)").count());
  });
});
