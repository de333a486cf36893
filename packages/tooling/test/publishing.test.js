import { cpSync, existsSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { run } from "../outside.js";
import { manifestOf, published, root, workspaces } from "../workspaces.js";

/** The distinct versions of the manifests, and the distinct ranges that they put on redeal's packages. */
function versionsIn(manifests) {
  const needs = manifests.flatMap((m) => [m.dependencies, m.peerDependencies, m.devDependencies]);
  const own = needs.flatMap((ranges) => Object.entries(ranges ?? {})).filter(([name]) => /^@?redeal(\/|$)/.test(name));
  return [...new Set([...manifests.map(({ version }) => version), ...own.map(([, range]) => range)])];
}

const { version } = manifestOf(root);

test("all packages share a version, and accept no breaking release of one another", () => {
  expect(versionsIn(published.map(({ manifest }) => manifest))).toEqual([version, `^${version}`]);
});

test("a minor changeset gives the next minor version, not the next major, and the ranges follow", async () => {
  const copy = mkdtempSync(join(tmpdir(), "redeal-"));
  onTestFinished(() => rmSync(copy, { recursive: true }));
  const scripts = ["versions.mjs", "workspaces.js"].map((name) => `packages/tooling/${name}`);
  const manifests = workspaces.map(({ id }) => `packages/${id}/package.json`);
  for (const path of ["package.json", ".changeset", ...scripts, ...manifests]) {
    cpSync(join(root, path), join(copy, path), { recursive: true });
  }
  symlinkSync(join(root, "node_modules"), join(copy, "node_modules"), "junction");
  writeFileSync(join(copy, ".changeset/a-test.md"), '---\n"@redeal/core": minor\n---\n\nA change.\n');
  await run(copy, process.execPath, "node_modules/@changesets/cli/bin.js", "version");
  await run(copy, process.execPath, scripts[0]);
  const [major, minor] = version.split(".").map(Number);
  const next = `${major}.${minor + 1}.0`;
  const folders = [copy, ...published.map(({ id }) => join(copy, "packages", id))];
  expect(versionsIn(folders.map(manifestOf))).toEqual([next, `^${next}`]);
});

test.each(published)("$id's README has no link that would break on npm, and names pages that exist", ({ folder }) => {
  const text = readFileSync(join(folder, "README.md"), "utf8");
  const prose = text.replace(/^```[\s\S]*?^```/gm, "");
  expect(prose.match(/(\]\(|\]: |href="|src=")(?!https:|#)\S+/g)).toBeNull();
  expect((prose.match(/docs\/[\w/-]+\.md/g) ?? []).filter((page) => !existsSync(join(root, page)))).toEqual([]);
});
