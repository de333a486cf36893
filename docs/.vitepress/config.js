import { defineConfig } from "vitepress";
import { downloads } from "./downloads.js";
import { checkLinks } from "./links.js";
import { search } from "./search.js";
import { api, manual } from "./sidebar.js";
import { tables } from "./tables.js";

export default defineConfig({
  title: "redeal",
  description: "Bootstrap inference for TypeScript: an honest interval on any statistic or model",
  srcExclude: ["plugins/example/**"],
  head: [["link", { rel: "icon", href: "/icon.svg" }]],
  // The list of pages and the sidebars are one cached file, not a part of every page.
  metaChunk: true,
  transformPageData({ relativePath, frontmatter }) {
    // The reference has no reading order.
    if (relativePath.startsWith("api/")) Object.assign(frontmatter, { prev: false, next: false });
  },
  buildEnd: ({ outDir }) => checkLinks(outDir),
  markdown: {
    config: (md) => md.use(tables).use(downloads),
    // Braces in prose are text here, not attributes.
    attrs: { disable: true },
    // GitHub's anchors, which typedoc's links also assume.
    anchor: {
      slugify: (heading) =>
        heading
          .trim()
          .toLowerCase()
          .replace(/[^\p{L}\p{N}_ -]/gu, "")
          .replaceAll(" ", "-"),
    },
  },
  vite: {
    worker: { format: "es" },
    // The search index and the plotting library are large, and each loads only when it is used.
    build: { chunkSizeWarningLimit: 2000 },
  },
  themeConfig: {
    logo: { src: "/icon.svg", alt: "" },
    search,
    outline: [2, 3],
    nav: [
      { text: "Guide", link: "/guide/getting-started", activeMatch: "^/(guide|intervals|plugins|reference)/" },
      { text: "Playground", link: "/playground/", activeMatch: "^/playground/" },
      { text: "API", link: "/api/", activeMatch: "^/api/" },
    ],
    sidebar: { "/api/": [{ text: "API reference", link: "/api/", items: api }], "/": manual },
  },
});
