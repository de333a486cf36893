import { RedealError, show } from "../messages/errors.js";

/** The module that exports a plugin. `import.meta` will do. */
export interface Origin {
  /** Where a worker thread can import it from. */
  readonly url: string;
  /** A name that is the same on every machine, usually the package's. */
  readonly id?: string;
}

/** How another thread or machine makes the same plugin: an export of a module, called with `args` if there are any. */
export interface Recipe extends Origin {
  /** The name of the export. */
  readonly name: string;
  /** What to call it with. Without them, the export is the plugin itself. */
  readonly args?: readonly unknown[];
}

/** Finds the export that a recipe names. This is where a worker decides what it is willing to run. */
export type Loader = (recipe: Recipe) => unknown;

export const CORE: Origin = { id: "@redeal/core/engine", url: import.meta.url };

// Not enumerable, so that `{ ...plugin, changed }` does not pass for the original.
const RECIPE = Symbol.for("redeal.recipe");
const NESTED = "redeal.recipe";

/**
 * Marks `plugin` as what the export `name` of `origin` returns for `args`, so that it can run on workers.
 * With `args` undefined, the export is the plugin itself. Arguments are data or other portable plugins.
 */
export function portable<T extends object>(
  origin: Origin,
  name: string,
  args: readonly unknown[] | undefined,
  plugin: T,
): T {
  const value: Recipe = { id: origin.id, url: origin.url, name, args };
  return Object.defineProperty(plugin, RECIPE, { value, configurable: true });
}

const isPlain = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && [Object.prototype, null].includes(Object.getPrototypeOf(value));

const isData = (value: unknown): boolean =>
  value === null ||
  (typeof value !== "object" && typeof value !== "function") ||
  ArrayBuffer.isView(value) ||
  value instanceof Map;

function pack(value: unknown, owner: unknown): unknown {
  if (isData(value)) return value;
  const recipe = (value as { [RECIPE]?: Recipe })[RECIPE];
  if (recipe) return { [NESTED]: { ...recipe, args: pack(recipe.args, recipe.name) } };
  if (Array.isArray(value)) return value.map((item) => pack(item, owner));
  const name = (value as { name?: unknown }).name || owner;
  if (isPlain(value)) return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, pack(item, name)]));
  throw new RedealError(
    "NOT_PORTABLE",
    `${show(name)} cannot be sent to workers, which get the address of a module and never code. Export it from a ` +
      "module and mark it with portable(), or run without an executor.",
  );
}

/** A portable plugin as data that `structuredClone` can carry. Throws `NOT_PORTABLE` if any part of it is not. */
export function toRecipe(plugin: object): Recipe {
  return (pack(plugin, "This task") as { [NESTED]: Recipe })[NESTED];
}

async function unpack(value: unknown, load: Loader): Promise<unknown> {
  if (Array.isArray(value)) return value.every(isData) ? value : Promise.all(value.map((item) => unpack(item, load)));
  if (!isPlain(value)) return value;
  if (Object.hasOwn(value, NESTED)) return fromRecipe(value[NESTED] as Recipe, load);
  const entries = Object.entries(value).map(async ([key, item]) => [key, await unpack(item, load)]);
  return Object.fromEntries(await Promise.all(entries));
}

/** Makes a plugin again from its recipe. */
export async function fromRecipe(recipe: Recipe, load: Loader): Promise<unknown> {
  const found = await load(recipe);
  if (found === undefined || (recipe.args !== undefined && typeof found !== "function")) {
    throw new RedealError(
      "NOT_PORTABLE",
      `${show(recipe.id ?? recipe.url)} does not export ${show(recipe.name)}. Check the name given to portable().`,
    );
  }
  if (recipe.args === undefined) return found;
  return (found as (...args: unknown[]) => unknown)(...((await unpack(recipe.args, load)) as unknown[]));
}
