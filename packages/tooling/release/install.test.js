import { readdirSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, expect, test } from "vitest";
import { packed, run, tool } from "../outside.js";
import { published, root } from "../workspaces.js";
import { expectToWork, withNpm } from "./user.js";

const packs = await packed();
afterAll(packs.remove);

// managers.test.js installs the root tarball.
test.each([
  ["git", [`git+${pathToFileURL(root)}`]],
  ["package-tarballs", packs.all],
])("an install from %s gives the command, types, threads and plots", async (name, specs) => {
  const project = await packs.project(name, ...specs);
  await expectToWork(project, withNpm(project));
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

test("the statistics and the default interval need only the packages that the guide names", async () => {
  const needed = ["kernels", "core", "distributions", "nonsmooth", "auto", "compose", "statistics"];
  const project = await packs.project("default", ...needed.map(packs.tarball));
  const program = `
    import { auto } from "@redeal/auto";
    import { bootstrap } from "@redeal/core";
    import { ratio } from "@redeal/statistics";
    console.log(bootstrap({ x: [4, 5, 6, 7], y: [1, -1, 2, 0] }, ratio("x", "y"), { interval: auto() }).upper);`;
  expect(await run(project, process.execPath, "--input-type=module", "-e", program)).toMatch(/Infinity/);
});

test.each(published)("$id passes publint and attw", async ({ id }) => {
  await expect(run(root, tool("publint"), "run", packs.tarball(id), "--strict")).resolves.toBeDefined();
  await expect(run(root, tool("attw"), packs.tarball(id), "--profile", "esm-only")).resolves.toBeDefined();
});
