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

// Neither target is met. Each of these fails once its target is.
test.fails.each(BUNDLES)("a browser bundle of $name is within $target bytes", async ({ code, target }) => {
  expect(await bundleSize(code)).toBeLessThanOrEqual(target);
});

test("the distribution functions, all together, cost a browser under 3 kB", async () => {
  expect(await bundleSize('export * from "@redeal/distributions";')).toBeLessThan(3000);
});

test.each(["statistics", "auto", "nonsmooth", "compose", "compare"])("what is unused of %s is dropped", async (id) => {
  // Without its list of exports, nothing in the file is used.
  const code = readFileSync(join(root, "packages", id, "dist/index.js"), "utf8").replace(/^export [^;]*;/gm, "");
  expect(await bundleSize(code)).toBe(await bundleSize(""));
});
