import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";

/** The root tarball holds every package, and its copies import one another by this prefix in place of the scope. */
const BUNDLED = "#redeal/";

/** The folders in which a package may be installed, as seen from `url`. */
function placesOf(name: string, url: string): string[] {
  const require = createRequire(url);
  if (!process.versions.pnp) return (require.resolve.paths(name) ?? []).map((folder) => join(folder, name));
  // Yarn's Plug'n'Play has no node_modules. It throws for a package that is absent, and gives null for one of Node's.
  try {
    return [require("pnpapi").resolveToUnqualified(name, fileURLToPath(url)) ?? []].flat();
  } catch {
    return [];
  }
}

/** The version of the package that a bare specifier means from `url`, if it names an installed one. @internal */
export function versionOf(specifier: string, url: string): string | undefined {
  if (specifier.startsWith(BUNDLED)) return createRequire(url)(`${BUNDLED}package.json`).version;
  const name = specifier.split("/", specifier.startsWith("@") ? 2 : 1).join("/");
  const manifest = placesOf(name, url)
    .map((folder) => join(folder, "package.json"))
    .find(existsSync);
  return manifest && JSON.parse(readFileSync(manifest, "utf8")).version;
}

/** A hash of a module, the files that it imports by relative path, and the versions of the packages that they import. */
async function fingerprint(url: string): Promise<string> {
  const [{ createHash }, { init, parse }] = await Promise.all([import("node:crypto"), import("es-module-lexer")]);
  await init;
  const hash = createHash("sha256");
  const files = new Set([url]);
  for (const file of files) {
    const path = fileURLToPath(file);
    const bytes = readFileSync(path);
    // The same code has the same stamp however it was installed.
    hash.update(`${bytes.length}:`).update(bytes.toString("latin1").replaceAll(BUNDLED, "@redeal/"), "latin1");
    if (!/\.m?[jt]s$/.test(path)) continue;
    for (const { n: specifier } of parse(bytes.toString())[0]) {
      if (specifier === undefined) continue;
      if (!specifier.startsWith(".")) hash.update(`${versionOf(specifier, file)};`);
      else if (existsSync(new URL(specifier, file))) files.add(new URL(specifier, file).href);
    }
  }
  return hash.digest("hex");
}

const first = new Map<string, Promise<string>>();

/** The two halves of an id made by {@link stamp}. Any other id is all label. @internal */
export function readStamp(id: string): { label: string; hash: string | undefined } {
  const [, label = id, hash] = /^(.*)#([0-9a-f]{64})$/.exec(id) ?? [];
  return { label, hash };
}

/**
 * An id that is the same on every machine with the same code: a label for messages, then the module's fingerprint.
 * That is taken once, since a program also loads a module once.
 * @internal
 */
export async function stamp(url: string, id = basename(fileURLToPath(url))): Promise<string> {
  if (!first.has(url)) first.set(url, fingerprint(url));
  return `${readStamp(id).label}#${await first.get(url)}`;
}
