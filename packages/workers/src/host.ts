import type { Recipe } from "@redeal/core";
import { fillRows, fromRecipe, type Task } from "@redeal/core/engine";
import { withParts } from "./parts.js";
import { type Reply, replyWith } from "./reply.js";

/** The address of each export that a task may use, by `id/name`. Where given, the addresses in recipes are ignored. */
export type Catalogue = ReadonlyMap<string, string>;

/** One range for a thread, with whatever it lacks to fill it. */
export interface Order {
  readonly task: number;
  readonly start: number;
  readonly end: number;
  /** Set the first time that this thread meets the task. */
  readonly setup?: Setup;
}

/** A new task for a thread. */
export interface Setup {
  readonly recipe: Recipe;
  readonly catalogue: Catalogue | undefined;
  /** The large arrays that the thread does not have yet. */
  readonly parts: ReadonlyMap<number, unknown>;
  /** What is still in use. The thread lets go of the rest. */
  readonly keep: { readonly tasks: ReadonlySet<number>; readonly parts: ReadonlySet<number> };
}

/** Deletes the keys that are not in `keep`. */
export function retain(held: Map<number, unknown> | Set<number>, keep: ReadonlySet<number>): void {
  for (const key of held.keys()) if (!keep.has(key)) held.delete(key);
}

/** A thread's side of a pool. It takes one order at a time, and builds each task once. */
export function host(load: (recipe: Recipe, catalogue?: Catalogue) => unknown): (order: Order) => Promise<Reply> {
  const tasks = new Map<number, Promise<unknown>>();
  const parts = new Map<number, unknown>();
  async function fill({ task, start, end, setup }: Order): Promise<Float64Array> {
    if (setup) {
      retain(tasks, setup.keep.tasks);
      retain(parts, setup.keep.parts);
      for (const [id, part] of setup.parts) parts.set(id, part);
      const built = fromRecipe(withParts(setup.recipe, parts), (recipe) => load(recipe, setup.catalogue));
      tasks.set(task, built);
    }
    return fillRows((await tasks.get(task)) as Task, start, end);
  }
  return (order) => replyWith(fill(order));
}
