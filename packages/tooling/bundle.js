// Joins the built packages into one, in bundle/. Package managers own every node_modules folder, and some drop or refuse
// what they did not put there. So the copies reach one another through `imports`, as `#redeal/NAME`.
import { cpSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { filesIn, published, root } from "./workspaces.js";

/** The scope where it is imported or resolved. Elsewhere it is a plugin's id, which is the same in every install. */
const SPECIFIER = /(\b(?:from |import ?\(?|import\.meta\.resolve\()["`])@redeal\//g;

/** An entry of `exports`, with its paths moved into `folder`. */
function moved(target, folder) {
  if (typeof target === "string") return `./${folder}${target.slice(1)}`;
  return Object.fromEntries(Object.entries(target).map(([condition, path]) => [condition, moved(path, folder)]));
}

export function assemble(bundle = join(root, "bundle")) {
  rmSync(bundle, { recursive: true, force: true });
  const imports = { "#redeal/package.json": "./package.json" };
  for (const { id, folder, manifest } of published) {
    const place = id === "redeal" ? "" : `packages/${id}`;
    for (const entry of manifest.files) cpSync(join(folder, entry), join(bundle, place, entry), { recursive: true });
    for (const [subpath, target] of Object.entries(place ? manifest.exports : {})) {
      imports[`#redeal/${id}${subpath.slice(1)}`] = moved(target, place);
    }
  }
  for (const { path, text } of [...filesIn(bundle, ".js"), ...filesIn(bundle, ".d.ts")]) {
    writeFileSync(path, text.replace(SPECIFIER, "$1#redeal/"));
  }
  const { version, type, sideEffects } = published.find(({ id }) => id === "redeal").manifest;
  writeFileSync(join(bundle, "package.json"), JSON.stringify({ version, type, sideEffects, imports }, null, 2));
}
