import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";

/** The version of the package that a bare specifier means from `url`, if it names an installed one. */
function versionOf(specifier: string, url: string): string | undefined {
  const name = specifier.split("/", specifier.startsWith("@") ? 2 : 1).join("/");
  const folders = createRequire(url).resolve.paths(name) ?? [];
  const manifest = folders.map((folder) => join(folder, name, "package.json")).find(existsSync);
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
    hash.update(`${bytes.length}:`).update(bytes);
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
