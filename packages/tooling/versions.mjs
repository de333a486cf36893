// Follows `changeset version`: gives the root the new version, and points every range on a redeal package at it.
// Changesets is told to leave ranges alone, since it would answer a peer that left its range with version 1.0.0.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { manifestOf, published, root, workspaces } from "./workspaces.js";

const { version } = published[0].manifest;
const names = published.map(({ manifest }) => manifest.name);

for (const folder of [root, ...workspaces.map(({ folder }) => folder)]) {
  const manifest = { ...manifestOf(folder), version };
  for (const ranges of [manifest.dependencies, manifest.peerDependencies, manifest.devDependencies]) {
    for (const name of names) if (ranges?.[name]) ranges[name] = `^${version}`;
  }
  writeFileSync(join(folder, "package.json"), `${JSON.stringify(manifest, null, 2)}\n`);
}
