// Searches the built site's index as its search box does, which is far quicker than typing each query.
import { readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { search } from "../../../docs/.vitepress/search.js";
import { root } from "../workspaces.js";

const MiniSearch = createRequire(join(root, "node_modules/vitepress/package.json"))("minisearch");
const site = join(root, "docs/.vitepress/dist");
const chunks = join(site, "assets/chunks");
const file = readdirSync(chunks).find((name) => name.startsWith("@localSearchIndexroot"));
const { options, searchOptions } = search.options.miniSearch;
const index = MiniSearch.loadJSON((await import(pathToFileURL(join(chunks, file)))).default, {
  fields: ["title", "titles", "text"],
  searchOptions: { boost: { title: 4, text: 2, titles: 1 }, ...searchOptions },
  ...options,
});

const first = (query) => index.search(query)[0]?.id;

test("each code's first hit is its own row, in capitals or not", () => {
  const page = readFileSync(join(root, "docs/reference/codes.md"), "utf8");
  const codes = Array.from(page.matchAll(/^\| `([A-Z\d_]+)`/gm), ([, code]) => code);
  const queries = [...codes, ...codes.filter((code) => code.includes("_")).map((code) => code.toLowerCase())];
  expect(codes.length).toBeGreaterThan(100);
  expect(queries.filter((query) => first(query) !== `/reference/codes.html#${query.toUpperCase()}`)).toEqual([]);
});

test("the first hit for each export is a page of just that name", () => {
  const names = readdirSync(join(site, "api"), { recursive: true })
    .filter((path) => /(functions|classes|variables|interfaces|type-aliases).\w+\.html$/.test(path))
    .map((path) => basename(path, ".html"));
  const strays = names.filter((name) => !new RegExp(`^/api/.*/${name}\\.html`).test(first(name)));
  expect(names.length).toBeGreaterThan(500);
  expect(strays.map((name) => `${name}: ${first(name)}`)).toEqual([]);
});

test.each([
  ["bootstrap", "/api/redeal/"],
  ["coverage", "/api/redeal/"],
  ["regress", "/api/oob/"],
  ["cluster", "/api/schemes/"],
  ["install", "/guide/install.html"],
  ["time series", "/guide/time-series.html"],
  ["sampling weights", "/guide/weights.html"],
])("%s leads to %s", (query, place) => {
  expect(first(query)).toContain(place);
});
