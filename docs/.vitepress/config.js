import { defineConfig } from "vitepress";
import { api, manual } from "./sidebar.js";

export default defineConfig({
  title: "redeal",
  description: "Bootstrap inference for TypeScript: an honest interval on any statistic or model",
  srcExclude: ["plugins/example/**"],
  head: [["link", { rel: "icon", href: "/icon.svg" }]],
  markdown: {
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
    search: { provider: "local" },
    outline: [2, 3],
    nav: [
      { text: "Guide", link: "/guide/getting-started", activeMatch: "^/(guide|intervals|plugins|reference)/" },
      { text: "Playground", link: "/playground/", activeMatch: "^/playground/" },
      { text: "API", link: "/api/", activeMatch: "^/api/" },
    ],
    sidebar: { "/api/": [{ text: "API reference", link: "/api/", items: api }], "/": manual },
  },
});
