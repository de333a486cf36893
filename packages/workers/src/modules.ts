import { realpathSync } from "node:fs";
import { fileURLToPath, pathToFileURL } from "node:url";
import { isRedealError, portable, RedealError, type Statistic, show, suggest } from "@redeal/core";
import { reasonOf } from "@redeal/core/engine";
import { stamp } from "./stamp.js";

/** Turns what went wrong in loading a module into `MODULE_FAILED`. */
export function cannotLoad(module: string | URL, cause: unknown): RedealError {
  if (isRedealError(cause)) return cause;
  const reason = reasonOf(cause);
  const message = `Cannot load the module ${JSON.stringify(module)}: ${reason}. Check its path, and that Node can import it.`;
  return new RedealError("MODULE_FAILED", message, { cause });
}

/** Imports a local file, given as a `file:` URL or as a path from the working directory. @internal */
export async function loadModule(module: string | URL): Promise<{ url: string; exports: Record<string, unknown> }> {
  const isUrl = module instanceof URL || /^[a-z][a-z\d+.-]+:/i.test(module);
  if (!(isUrl ? String(module).startsWith("file:") : typeof module === "string")) {
    throw new RedealError("INVALID_OPTION", `A module must be a path or a file: URL, but was ${show(String(module))}.`);
  }
  try {
    const address = isUrl ? new URL(module) : pathToFileURL(module);
    const path = realpathSync(fileURLToPath(address));
    // Importing a program that is waiting for the import would never end.
    if (path === process.argv[1] || fileURLToPath(address) === process.argv[1]) {
      throw new RedealError(
        "NOT_PORTABLE",
        "Each worker imports a plugin's module, so it cannot be the program itself. Move the plugin to its own file.",
      );
    }
    const url = pathToFileURL(path).href + address.search;
    return { url, exports: await import(url) };
  } catch (error) {
    throw cannotLoad(module, error);
  }
}

/** Something that acts as `plugin` does and can be marked in its place. The plugin may be frozen, or of a class. */
function standIn(plugin: object): object {
  if (typeof plugin === "function")
    return Object.defineProperty(plugin.bind(undefined), "name", { value: plugin.name });
  const members = new Map<string, unknown>();
  for (let owner = plugin; owner && owner !== Object.prototype; owner = Object.getPrototypeOf(owner)) {
    for (const key of Object.getOwnPropertyNames(owner)) {
      const member = Reflect.get(plugin, key);
      if (key !== "constructor") members.set(key, typeof member === "function" ? member.bind(plugin) : member);
    }
  }
  return Object.fromEntries(members);
}

/**
 * Imports your own statistic, scheme, interval or model in a form that can run on workers.
 *
 * @param module - A `file:` URL, or a path from the working directory.
 * @param exportName - The export: a plain function, a plugin, or a factory if there are `args`.
 * @param args - If given, the export is called with them, here and on each worker. They are data or portable plugins.
 * @example
 * ```ts
 * const trimmed = await fromModule(new URL("./statistics.js", import.meta.url), "trimmed", [0.1]);
 * ```
 */
export async function fromModule<T extends object = Statistic>(
  module: string | URL,
  exportName = "default",
  args?: readonly unknown[],
): Promise<T> {
  if (args !== undefined && !Array.isArray(args)) {
    throw new RedealError("INVALID_OPTION", `args must be an array of the factory's arguments, but was ${show(args)}.`);
  }
  const { url, exports } = await loadModule(module);
  const [file, names] = [JSON.stringify(module), Object.keys(exports)];
  if (!names.includes(exportName)) {
    const remedy = names.length > 0 ? suggest(String(exportName), names) : "It exports nothing.";
    throw new RedealError("MODULE_FAILED", `${file} does not export ${show(exportName)}. ${remedy}`);
  }
  const found = exports[exportName];
  if (args && typeof found !== "function") {
    throw new RedealError("MODULE_FAILED", `${show(exportName)} of ${file} is not a factory. Leave out the arguments.`);
  }
  const plugin: unknown = args ? await (found as (...args: unknown[]) => unknown)(...args) : found;
  if (Object(plugin) !== plugin) {
    const remedy = "It must give a function or a plugin.";
    throw new RedealError("MODULE_FAILED", `${show(exportName)} of ${file} gives ${show(plugin)}. ${remedy}`);
  }
  const id = await stamp(url).catch((error) => Promise.reject(cannotLoad(module, error)));
  return portable({ id, url }, exportName, args && [...args], standIn(plugin as object)) as T;
}
