// Builds the package in the current folder: one JavaScript file for each entry of its `exports`,
// because Node loads one bundle far faster than many small modules, and declarations beside them.
import { execFileSync } from "node:child_process";
import { copyFileSync, readFileSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { build } from "esbuild";
import { markPure } from "./pure.js";

const manifest = JSON.parse(readFileSync("package.json", "utf8"));
const { entries = [], splitting = false, facades = {} } = manifest.build ?? {};

const targets = (value) => (typeof value === "string" ? [value] : Object.values(value).flatMap(targets));
const exported = targets(manifest.exports)
  .filter((file) => file.endsWith(".js"))
  .map((file) => file.replace("./dist/", "src/").replace(/\.js$/, ".ts"));

rmSync("dist", { recursive: true, force: true });
const { metafile } = await build({
  entryPoints: [...new Set([...exported, ...entries])].filter((entry) => !(entry in facades)),
  outbase: "src",
  outdir: "dist",
  bundle: true,
  splitting,
  metafile: true,
  format: "esm",
  platform: "browser",
  target: "es2022",
  external: ["node:*", "@redeal/*", ...Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies })],
  logLevel: "warning",
});

if (manifest.sideEffects === false) for (const file of Object.keys(metafile.outputs)) markPure(file);

// A facade shows part of another entry, and holds no code of its own.
for (const [entry, path] of Object.entries(facades)) {
  const redirect = ({ onResolve }) => onResolve({ filter: /^\.\/.*\.js$/ }, () => ({ path, external: true }));
  const plugins = [{ name: "facade", setup: redirect }];
  await build({ entryPoints: [entry], outdir: "dist", bundle: true, format: "esm", plugins, logLevel: "warning" });
}

copyFileSync(new URL("../../LICENSE", import.meta.url), "dist/LICENSE");

// Types are checked once for the whole repository, by `npm run typecheck`.
if (!process.argv.includes("--no-types")) {
  const tsc = createRequire(import.meta.url).resolve("typescript/bin/tsc");
  execFileSync(process.execPath, [tsc, "--noCheck"], { stdio: "inherit" });
}
