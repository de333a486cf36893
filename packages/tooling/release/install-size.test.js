import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { BUNDLES, bundleSize } from "../sizes.js";
import { root } from "../workspaces.js";

const guide = readFileSync(join(root, "docs/guide/install.md"), "utf8");

test.each(BUNDLES)("a browser bundle of $name is the size that the install guide says", async ({ name, code }) => {
  const [, stated] = new RegExp(`${name}: ([\\d.]+) kB`).exec(guide);
  // One kilobyte allows for other versions of zlib and esbuild.
  expect(Math.abs((await bundleSize(code)) - 1000 * stated)).toBeLessThan(1000);
});

const [smallest, byDefault] = BUNDLES;

test("the mean with the default interval costs a browser no more than its target", async () => {
  expect(await bundleSize(byDefault.code)).toBeLessThanOrEqual(byDefault.target);
});

// This target is not met. The test fails once it is.
test.fails("core, percentile and the mean cost a browser no more than their target", async () => {
  expect(await bundleSize(smallest.code)).toBeLessThanOrEqual(smallest.target);
});

test("the distribution functions, all together, cost a browser under 3 kB", async () => {
  expect(await bundleSize('export * from "@redeal/distributions";')).toBeLessThan(3000);
});

test.each(["statistics", "auto", "nonsmooth", "compose", "compare"])("what is unused of %s is dropped", async (id) => {
  // Without its list of exports, nothing in the file is used.
  const code = readFileSync(join(root, "packages", id, "dist/index.js"), "utf8").replace(/^export [^;]*;/gm, "");
  expect(await bundleSize(code)).toBe(await bundleSize(""));
});
