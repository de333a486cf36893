import { readFileSync } from "node:fs";
import { constants } from "node:os";
import { join } from "node:path";
import { LIMITS } from "@redeal/core";
import { expect, test } from "vitest";
import { filesIn, published, root } from "../workspaces.js";

const page = (name) => readFileSync(join(root, "docs/reference", name), "utf8");
const captures = (text, pattern) => Array.from(text.matchAll(pattern), (match) => match[1]);

/** Codes reach errors through helpers and tables, so every string in capitals counts as one, except these. */
const isCode = (text) =>
  !(
    text in constants.errno ||
    text in constants.signals ||
    /^(ERR_\w+|NFKC|PAR1|ARROW1|RMSE|DECIMAL|INTERVAL|REPEATED|TIME_?)$/.test(text)
  );

// The kernels are below core, and so have no codes.
const sources = published
  .filter(({ id }) => id !== "kernels")
  .flatMap(({ folder }) => filesIn(join(folder, "src"), ".ts"));
const used = new Set(sources.flatMap(({ text }) => captures(text, /"([A-Z][A-Z\d_]{3,})"/g)).filter(isCode));
const listed = captures(page("codes.md"), /^\| `(\w+)` +\| (?:error|diagnostic|both) /gm);

test("every code in the source is on the page of codes", () => {
  expect([...used].filter((code) => !listed.includes(code))).toEqual([]);
});

test("every code on the page is in the source, and is listed once", () => {
  expect(listed.filter((code, i) => !used.has(code) || listed.indexOf(code) < i)).toEqual([]);
});

test("the page of limits starts with core's", () => {
  const stated = captures(page("limits.md"), /\| ([\d,]+) +\|/g).map((number) => Number(number.replaceAll(",", "")));
  expect(stated.slice(0, 4)).toEqual(Object.values(LIMITS));
});
