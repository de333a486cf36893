import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { filesIn, manifestOf, published, root } from "../workspaces.js";

// A package may import only from rows above its own, so there can be no cycle. docs/architecture.md explains them.
const LAYERS = [
  ["kernels", "distributions"],
  ["core"],
  ["percentile", "basic", "bca", "studentized", "calibrated", "nonsmooth"],
  ["auto"],
  ["compose"],
  ["statistics", "schemes", "regression"],
  ["coverage", "adapters"],
  ["compare", "rank", "oob", "stream", "conformance"],
  ["workers", "io", "report"],
  ["bullmq"],
  ["redeal"],
];
const layerOf = (id) => LAYERS.findIndex((layer) => layer.includes(id));

const packageOf = (specifier) => specifier.match(/^(@[^/]+\/)?[^/]+/)[0];

function importsOf(folder) {
  const code = filesIn(join(folder, "src"), ".ts").map(({ text }) => text.replace(/\/\*[\s\S]*?\*\//g, ""));
  const found = code.flatMap((text) => [...text.matchAll(/(?:^import |\bfrom |\bimport\()"([@\w][\w@:./-]*)"/gm)]);
  return [...new Set(found.map((match) => packageOf(match[1])))];
}

describe.each(published)("$id", ({ id, folder, manifest }) => {
  const imports = importsOf(folder);
  const declared = Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies });

  test("imports only from the layers above it", () => {
    expect(layerOf(id)).toBeGreaterThanOrEqual(0);
    const own = imports.filter((name) => name.startsWith("@redeal/")).map((name) => name.slice("@redeal/".length));
    expect(own.filter((other) => layerOf(other) >= layerOf(id))).toEqual([]);
  });

  test("declares what it imports, and imports what it declares", () => {
    const outside = imports.filter((name) => !name.startsWith("node:"));
    expect(outside.filter((name) => !declared.includes(name))).toEqual([]);
    // A package that is loaded by its name at run time counts as imported.
    const named = (name) => filesIn(join(folder, "src"), ".ts").some(({ text }) => text.includes(`"${name}"`));
    expect(Object.keys(manifest.dependencies ?? {}).filter((name) => !imports.includes(name) && !named(name))).toEqual(
      [],
    );
  });

  test("needs Node only at the edges, and has a README", () => {
    if (layerOf(id) < layerOf("workers")) expect(imports.filter((name) => name.startsWith("node:"))).toEqual([]);
    expect(existsSync(join(folder, "README.md"))).toBe(true);
  });
});

test("the root, which an install from git gets, has every package's third-party dependencies", () => {
  const all = published.flatMap(({ manifest }) => Object.entries(manifest.dependencies ?? {}));
  expect(manifestOf(root).dependencies).toEqual(
    Object.fromEntries(all.filter(([name]) => !name.startsWith("@redeal/"))),
  );
});

// Yarn and pnpm give a package only the peers that it declares. Any version will do here, or npm would refuse redeal to
// a project that has an older one for its own ends.
test.each([root, join(root, "packages/redeal")])("%s passes on every package's optional peers", (folder) => {
  const optional = published.flatMap(({ id, manifest }) =>
    id === "redeal" ? [] : Object.keys(manifest.peerDependenciesMeta ?? {}),
  );
  const each = (value) => Object.fromEntries(optional.map((name) => [name, value]));
  const { peerDependencies, peerDependenciesMeta } = manifestOf(folder);
  expect([peerDependencies, peerDependenciesMeta]).toEqual([each("*"), each({ optional: true })]);
});
