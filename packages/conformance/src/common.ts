import { type Column, isRedealError, type Recipe, type Steps, type Table } from "@redeal/core";
import {
  fromRecipe,
  isPromise,
  type Job,
  keyOf,
  Run,
  replicatePass,
  type Task,
  takeRows,
  toRecipe,
} from "@redeal/core/engine";
import { demand, demandEqual, type Law } from "./report.js";

/** The key of every check, so that a verdict never changes from run to run. */
export const KEY = keyOf("conformance");

/** Puts a plugin to work on a table, and returns numbers that depend on all that it did. */
export type Exercise<Plugin> = (plugin: Plugin, table: Table) => Steps<number[]>;

/** The estimates of a job, and then each term's replicates. */
export function* outcomes(job: Job, resamples: number): Steps<number[]> {
  const run = yield* Run.open(job, resamples);
  return [...run.estimates, ...(yield* run.pass(replicatePass())).flatMap((column) => [...column])];
}

/** The row numbers below `n`. */
export const upTo = (n: number): Int32Array => Int32Array.from({ length: n }, (_, row) => row);

/** A copy, so that a plugin that changes its data breaks only the law against that. */
export const copyOf = (table: Table): Table => takeRows(table, upTo(table.n));

/** The table with `change` applied to each value of the named columns. */
export function mapColumns(
  table: Table,
  names: readonly string[],
  change: (value: number, row: number) => number,
): Table {
  const mapped = [...table.columns].map(([name, column]): [string, Column] => [
    name,
    names.includes(name) && column instanceof Float64Array ? column.map(change) : column,
  ]);
  return { n: table.n, columns: new Map(mapped) };
}

/** Drives `steps` as an executor might. If they `travel`, tasks are first made again from their recipes. */
function* through<T>(steps: Steps<T>, travel: boolean): Steps<T> {
  let step = steps.next();
  while (!step.done) {
    const request = step.value;
    if (isPromise(request) || !("task" in request)) step = steps.next(yield request);
    else {
      const task = travel && !request.quick ? yield* rebuilt<Task>(toRecipe(request.task)) : request.task;
      const { start, end } = request;
      const rows = new Float64Array((end - start) * task.width);
      // Uneven ranges, last first.
      for (let stop = end, size = 1; stop > start; stop -= size, size = 2 * size + 1) {
        const first = Math.max(start, stop - size);
        yield* task.fill(first, stop, rows.subarray((first - start) * task.width, (stop - start) * task.width));
      }
      request.collect(start, rows);
      step = steps.next();
    }
  }
  return step.value;
}

/** The recipe of a plugin or task, if all of it is portable. */
export function recipeOf(plugin: object): Recipe | undefined {
  try {
    return toRecipe(plugin);
  } catch (error) {
    if (isRedealError(error)) return undefined;
    throw error;
  }
}

/** What a worker would make of a recipe. */
function* rebuilt<T>(recipe: Recipe): Steps<T> {
  return (yield fromRecipe(
    structuredClone(recipe),
    async ({ url, name }) => (await import(/* @vite-ignore */ url))[name],
  )) as T;
}

/** Whatever else a plugin must leave as it was, and whether its passes can be expected to travel. */
export interface Extras {
  readonly untouched?: Law;
  readonly passesTravel?: boolean;
}

/** The laws of every plugin. */
export function commonLaws<Plugin extends object>(
  plugin: Plugin,
  table: Table,
  exercise: Exercise<Plugin>,
  { untouched, passesTravel }: Extras = {},
): Record<string, Law> {
  let first: number[];
  const again = (which = plugin): Steps<number[]> => exercise(which, copyOf(table));
  return {
    *runs() {
      first = yield* again();
      return undefined;
    },
    *determinism() {
      yield* exercise(plugin, takeRows(table, upTo(table.n).subarray(1).reverse()));
      const breach =
        "The same data and seed gave other numbers. Use only the Random that you are given, and keep no state.";
      demandEqual(yield* again(), first, breach);
      return undefined;
    },
    *"no-mutation"() {
      const given = copyOf(table);
      yield* exercise(plugin, given);
      demand(given.columns.size === table.columns.size, "It added or removed a column of the data.");
      const values = (column: Column | undefined): ArrayLike<number> =>
        column && "codes" in column ? column.codes : (column ?? []);
      for (const [name, column] of table.columns) {
        demandEqual(values(given.columns.get(name)), values(column), `It changed the column ${name}. Work on a copy.`);
      }
      return untouched && (yield* untouched());
    },
    *chunking() {
      const scattered = yield* through(again(), false);
      demandEqual(
        scattered,
        first,
        "Resamples in another order gave other numbers. None may depend on those before it.",
      );
      return undefined;
    },
    *portable() {
      const recipe = recipeOf(plugin);
      if (!recipe) return "It is not marked portable, so it cannot run on workers.";
      const remote = yield* through(again(yield* rebuilt<Plugin>(recipe)), passesTravel === true);
      demandEqual(
        remote,
        first,
        "Made again from its recipe, it gave other numbers. Pass portable() all its arguments.",
      );
      return undefined;
    },
  };
}
