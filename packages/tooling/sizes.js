// Prints the sizes with which docs/guide/install.md ends.
import { argv } from "node:process";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";
import { filesIn, published, root } from "./workspaces.js";

/** The gzipped bytes of a minified browser bundle of `code`. */
export async function bundleSize(code, resolveDir = root) {
  const options = { bundle: true, minify: true, format: "esm", write: false, legalComments: "none", tsconfigRaw: {} };
  const { outputFiles } = await build({ ...options, stdin: { contents: code, resolveDir } });
  return gzipSync(outputFiles[0].contents).length;
}

/** The bundles whose sizes the guide states, with the bytes that each is meant to fit in. */
export const BUNDLES = [
  {
    name: "core, percentile and the mean",
    target: 30_000,
    code: `
      export { bootstrap } from "@redeal/core";
      export { percentile } from "@redeal/percentile";
      export { mean } from "@redeal/statistics";`,
  },
  {
    name: "the mean with the default interval",
    target: 50_000,
    code: 'export { bootstrap, mean } from "./packages/redeal/dist/index.js";',
  },
];

if (argv[1] === fileURLToPath(import.meta.url)) {
  const kB = (bytes) => (bytes / 1000).toFixed(1);
  console.log(
    "| Package | What it is | Own code, gzipped kB | Other redeal packages | Third-party |\n|---|---|--:|---|---|",
  );
  for (const { id, folder, manifest } of published) {
    const code = filesIn(`${folder}/dist`, ".js").map(({ text }) => text);
    const needs = Object.keys(manifest.dependencies ?? {});
    const own = needs.filter((name) => name.startsWith("@redeal/")).map((name) => name.split("/")[1]);
    const others = needs.filter((name) => !name.startsWith("@redeal/"));
    const cells = [manifest.description, kB(gzipSync(code.join("")).length), id === "redeal" ? "all" : own.join(", ")];
    console.log(`| \`${manifest.name}\` | ${cells.join(" | ")} | ${others.join(", ")} |`);
  }
  for (const { name, code, target } of BUNDLES) {
    const size = await bundleSize(code);
    const missed = size > target ? `, which misses the target of ${target / 1000} kB` : "";
    console.log(`\nBrowser bundle of ${name}: ${kB(size)} kB${missed}.`);
  }
}
