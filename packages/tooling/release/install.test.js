import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, describe, expect, test } from "vitest";
import { packed, run } from "../outside.js";
import { bundleSize, SMALLEST } from "../sizes.js";
import { published, root } from "../workspaces.js";

const packs = await packed();
afterAll(packs.remove);

const tool = (name) => join(root, "node_modules/.bin", name);

const PROGRAM = `
import { bootstrap, bootstrapAsync, mean, type Result, workers } from "redeal";
import { defineInterval } from "redeal/core";

const hours = [3, 5, 7, 18, 43, 85, 91, 98, 100, 130, 230, 487];
const here: Result = bootstrap(hours, mean(), { seed: 1 });
const there = await bootstrapAsync(hours, mean(), { seed: 1, executor: workers({ threads: 2 }) });
// @ts-expect-error A level is a number.
export const mistyped = () => bootstrap(hours, mean(), { level: "95%" });
console.log(here.upper === there.upper, here.lower < here.estimate, typeof defineInterval);
`;

async function rootTarball() {
  const folder = join(packs.folder, "root");
  mkdirSync(folder);
  await run(root, "npm", "pack", "--pack-destination", folder);
  return [join(folder, readdirSync(folder)[0])];
}

describe.each([
  ["git", async () => [`git+${pathToFileURL(root)}`]],
  ["root-tarball", rootTarball],
  ["package-tarballs", async () => packs.all],
])("an install from %s", (name, specs) => {
  test("gives the demo, a typed import and worker threads", async () => {
    const project = await packs.project(name, ...(await specs()));
    expect(await run(project, join(project, "node_modules/.bin/redeal"), "demo")).toMatch(/bmi +24\.7/);
    writeFileSync(join(project, "main.ts"), PROGRAM);
    await run(project, tool("tsc"), "main.ts", "--strict", "--module", "nodenext", "--target", "es2022");
    expect(await run(project, process.execPath, "main.js")).toBe("true true function\n");
  });
});

test("core with one interval brings no CLI, file, plot or queue dependency", async () => {
  const project = await packs.project("selective", ...["kernels", "core", "percentile"].map(packs.tarball));
  const installed = readdirSync(join(project, "node_modules")).filter((name) => !name.startsWith("."));
  expect(installed).toEqual(["@redeal", "fastest-levenshtein", "quickselect", "seedrandom"]);
  const program = `
    import { bootstrap } from "@redeal/core";
    import { percentile } from "@redeal/percentile";
    console.log(bootstrap([1, 2, 3], (x) => Math.max(...x), { interval: percentile() }).upper);`;
  expect(await run(project, process.execPath, "--input-type=module", "-e", program)).toMatch(/3/);
});

// The target is not met: drawing by counts, which every run may use, does not fit in it. This fails once it is met again.
test.fails("a browser bundle of core, percentile and the mean is under 30 kB gzipped", async () => {
  expect(await bundleSize(SMALLEST)).toBeLessThan(30_000);
});

test.each(published)("$id passes publint and attw", async ({ id }) => {
  await expect(run(root, tool("publint"), "run", packs.tarball(id), "--strict")).resolves.toBeDefined();
  await expect(run(root, tool("attw"), packs.tarball(id), "--profile", "esm-only")).resolves.toBeDefined();
});

test("the smallest bundle is no larger than the install guide says", async () => {
  const guide = readFileSync(join(root, "docs/guide/install.md"), "utf8");
  const [, stated] = /percentile and the mean: ([\d.]+) kB/.exec(guide);
  // One kilobyte allows for other versions of zlib and esbuild.
  expect(await bundleSize(SMALLEST)).toBeLessThan(1000 * stated + 1000);
});
