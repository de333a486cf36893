import { type Recipe, RedealError, show } from "@redeal/core";
import { rewrite, stamp, withoutParts } from "@redeal/workers";
import { CHUNK, encode, hashOf, type Manifest, platform } from "./wire.js";

/** The key under which core packs one recipe inside another. */
const NESTED = "redeal.recipe";

function mapRecipes(task: Recipe, change: (recipe: Recipe) => Recipe): Recipe {
  const nested = (value: object): object =>
    Object.hasOwn(value, NESTED) ? { [NESTED]: change(Reflect.get(value, NESTED)) } : value;
  return change(rewrite(task, nested) as Recipe);
}

async function idOf({ url, id, name }: Recipe): Promise<string> {
  try {
    return await stamp(url, id);
  } catch (cause) {
    const message = `The module of ${show(name)} is not a file that can be read, so workers cannot check their copy.`;
    throw new RedealError("NOT_PORTABLE", [message, { forPrograms: " Load it with fromModule()." }], { cause });
  }
}

/** Describes a task for workers: fingerprints in place of this machine's paths, and hashes in place of its data. */
export async function describe(task: Recipe, store: (hash: string, chunk: Buffer) => Promise<void>): Promise<Manifest> {
  const arrays: ArrayBufferView[] = [];
  const light = withoutParts(task, (array) => arrays.push(array) - 1);
  const modules = new Map<string, Recipe>();
  mapRecipes(light, (recipe) => {
    modules.set(recipe.url, recipe);
    return recipe;
  });
  const ids = new Map<string, string>();
  for (const [url, recipe] of modules) ids.set(url, await idOf(recipe));

  const parts: string[][] = [];
  for (const array of arrays) {
    const bytes = encode(array);
    const hashes: string[] = [];
    for (let at = 0; at < bytes.length; at += CHUNK) {
      const chunk = bytes.subarray(at, at + CHUNK);
      const hash = hashOf(chunk);
      await store(hash, chunk);
      hashes.push(hash);
    }
    parts.push(hashes);
  }
  const recipe = mapRecipes(light, (named) => ({ ...named, id: ids.get(named.url), url: "" }));
  return { platform: await platform(), recipe, modules: [...ids.values()], parts };
}
