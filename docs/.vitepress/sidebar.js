import { existsSync, readdirSync, readFileSync } from "node:fs";

const docs = new URL("..", import.meta.url);
const read = (path) => readFileSync(new URL(path, docs), "utf8");

const within = (folder, pages) => pages.split(" ").map((page) => `${folder}/${page}`);

/** Pages by the reader's job, in reading order. */
const SECTIONS = {
  Start: within("guide", "install getting-started from-scipy-and-r"),
  Playground: within("playground", "index coverage"),
  "Estimate a number": within("guide", "statistics schemes weights surveys time-series survival"),
  Compare: within("guide", "comparisons ab-tests power model-evals leaderboards gates permutation-tests"),
  "Fit a model": within(
    "guide",
    "coefficients formulas counts quantile-regression panels prediction-error your-own-model",
  ),
  "Read data, share results": within("guide", "files tool-output reports"),
  "Choose and check a method": within("guide", "choosing-an-interval coverage trial-set coverage-table"),
  "Scale up": [...within("guide", "workers cluster streaming"), "benchmarks"],
  "Extend it": [...within("plugins", "writing-plugins conformance"), "architecture", "contributing"],
  Intervals: within(
    "intervals",
    "auto percentile basic bca normal studentized calibrated binomial order-statistic endpoint wild-restricted subsampling",
  ),
  Reference: within("reference", "cli codes limits"),
};

/** A page that is not listed above goes at the end of its folder's section, so that none is left out. */
const FOLDERS = {
  "guide/": "Reference",
  "intervals/": "Intervals",
  "plugins/": "Extend it",
  "reference/": "Reference",
  "./": "Reference",
};

const listed = new Set(["index", ...Object.values(SECTIONS).flat()]);

const unlisted = (section) =>
  Object.keys(FOLDERS)
    .filter((folder) => FOLDERS[folder] === section)
    .flatMap((folder) => readdirSync(new URL(folder, docs)).map((file) => folder.replace("./", "") + file))
    .filter((path) => path.endsWith(".md"))
    .map((path) => path.slice(0, -".md".length))
    .filter((page) => !listed.has(page));

const itemOf = (page) => ({
  text: /^# (.+)/m.exec(read(`${page}.md`))?.[1] ?? page,
  link: `/${page.replace(/index$/, "")}`,
});

export const manual = Object.entries(SECTIONS).map(([text, pages]) => ({
  text,
  collapsed: false,
  items: [...pages.filter((page) => existsSync(new URL(`${page}.md`, docs))), ...unlisted(text)].map(itemOf),
}));

const modules = JSON.parse(read("api/typedoc-sidebar.json"));
const packageOf = ({ text }) => /^(@redeal\/)?[^/]+/.exec(text)[0];

/** Each package, with its subpaths folded under it. The umbrella comes first. Exports are listed on their entry's page. */
export const api = modules
  .filter((entry) => entry.text === packageOf(entry))
  .sort((a, b) => (b.text === "redeal") - (a.text === "redeal"))
  .map(({ text, link, items: groups = [] }) => {
    const subpaths = modules
      .filter((entry) => entry.text !== text && packageOf(entry) === text)
      .map((entry) => ({ text: entry.text.slice(text.length), link: entry.link }));
    const namespaces = groups.find((group) => group.text === "Namespaces")?.items ?? [];
    const items = [...namespaces.map(({ text, link }) => ({ text, link })), ...subpaths];
    return items.length > 0 ? { text, link, items, collapsed: true } : { text, link };
  });
