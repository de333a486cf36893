// Means over tasks, each of which has several samples, one in each row.

import {
  centre,
  type Evaluator,
  labelsOf,
  type Named,
  numbersOf,
  type Preparation,
  RedealError,
  type Statistic,
  show,
  sumsEvaluator,
  type Table,
  type Text,
  type Traits,
} from "@redeal/core";
import { ITEM, proportionTraits, rowIn, times, unitOfRows } from "@redeal/core/engine";
import { define, statistic, VALUE } from "./define.js";
import { positives } from "./labels.js";
import { totalOf } from "./numerics.js";
import { quotientGradient } from "./ratio.js";

interface Tasks {
  /** Each row's task. */
  readonly codes: Int32Array;
  /** The rows of each task. A group keeps the items of the whole table, so some may have none. */
  readonly sizes: Float64Array;
}

function codesOf(name: string, table: Table, { sample, outer, lacks }: Preparation): Int32Array {
  if (lacks) {
    throw new RedealError("NOT_STREAMABLE", `${name} needs all of a task's rows at once. Read the data whole.`);
  }
  if (table.columns.has(ITEM)) return labelsOf(table, ITEM).codes;
  // The blocks of a series are units too, but no tasks.
  if (!sample.units || outer?.sampler.kind === "serial") {
    throw new RedealError("TASKS_REQUIRED", [
      `${name} averages over tasks, and nothing says which rows are samples of one task. Name the column of tasks with `,
      { option: "cluster" },
      { forPrograms: ', as in { scheme: cluster("task") }' },
      ". If each row is a task of its own, use mean.",
    ]);
  }
  return unitOfRows(sample);
}

function tasksOf(name: string, table: Table, context: Preparation): Tasks {
  const codes = codesOf(name, table, context);
  const sizes = new Float64Array(codes.reduce((most, code) => Math.max(most, code), 0) + 1);
  for (let i = 0; i < codes.length; i++) sizes[codes[i]]++;
  return { codes, sizes };
}

/**
 * The mean of `values` in which the rows of a task share a weight of 1. If it is a share of the way `between` two values,
 * and one trial takes `k` rows, it is declared as a proportion in which every task holds the same number of trials.
 */
function overTasks(
  name: string,
  { codes, sizes }: Tasks,
  values: Float64Array,
  { range, proportion }: Traits = {},
  k = 1,
): Evaluator {
  const parts = Float64Array.from(codes, (task) => 1 / sizes[task]);
  const { values: centred, origin, scale } = range ? { values, origin: 0, scale: 1 } : centre(values);
  const features = [times(centred, parts), parts];
  const [least, most] = range ?? [-Infinity, Infinity];
  const combine = (sums: ArrayLike<number>): number =>
    sums[1] > 0 ? Math.max(least, Math.min(most, origin + scale * (sums[0] / sums[1]))) : Number.NaN;
  const asProportion = (between: readonly [number, number] = [0, 1]): Traits["proportion"] => {
    const count = Math.round(totalOf(parts));
    // The harmonic mean of the sizes gives the variance that independent samples would.
    const each = count / totalOf(times(parts, parts)) / k;
    const share = (combine(features.map(totalOf)) - between[0]) / (between[1] - between[0]);
    return { successes: share * count * each, trials: count * each, between, sizes: parts.map((part) => part * each) };
  };
  return sumsEvaluator([{ name, smooth: true, range, proportion: proportion && asProportion(proportion.between) }], {
    features,
    combine(sums, _weight, out) {
      out[0] = combine(sums);
    },
    gradient: (sums, _weight, out) => quotientGradient(sums, scale, out),
  });
}

/**
 * The mean over tasks of each task's mean, so that a task with many samples counts no more than one with few. The tasks
 * are the items of a call that has an `id`, and otherwise the scheme's clusters.
 */
export const taskMean = /* @__PURE__ */ statistic(
  { name: "taskMean", title: "Mean over tasks", columns: VALUE },
  <C extends string>(column?: C): Statistic<Named<C>> =>
    define("taskMean", [column], (table, context) => {
      const values = numbersOf(table, context.columns[0]);
      return overTasks("taskMean", tasksOf("taskMean", table, context), values, proportionTraits(values));
    }),
);

/** 1 − C(samples − passes, k) / C(samples, k), as a product that cannot overflow. */
function chanceOfPass(samples: number, passes: number, k: number): number {
  let none = 1;
  for (let i = 0; i < k && none > 0; i++) none *= (samples - passes - i) / (samples - i);
  return 1 - none;
}

function checkSamples(k: number, table: Table, { codes, sizes }: Tasks): void {
  const row = codes.findIndex((task) => sizes[task] < k);
  if (row < 0) return;
  const task: Text = table.columns.has(ITEM)
    ? `task ${show(labelsOf(table, ITEM).levels[codes[row]])}`
    : ["the task at ", rowIn(table, row)];
  const fewest = sizes.reduce((least, size) => (size > 0 ? Math.min(least, size) : least), k);
  throw new RedealError("TOO_FEW_SAMPLES", [
    `pass@${k} needs at least ${k} samples of every task, but `,
    task,
    ` has ${sizes[codes[row]]}. Draw more samples, or lower k to ${fewest}.`,
  ]);
}

/**
 * pass@k: the chance that at least one of `k` samples of a task passes, averaged over tasks. Each row is a sample, and
 * holds 1 or 0, or true or false. The tasks are the items of a call that has an `id`, and otherwise the scheme's clusters.
 *
 * @see Chen et al. (2021), "Evaluating large language models trained on code", arXiv:2107.03374, eq. 1.
 */
export const passAtK = /* @__PURE__ */ statistic(
  { name: "passAtK", title: "pass@k", columns: { passed: "class" }, parameter: { example: 5 } },
  <C extends string>(k: number, column?: C): Statistic<Named<C>> => {
    if (!(Number.isInteger(k) && k >= 1)) {
      throw new RedealError("INVALID_OPTION", [
        `The k of pass@k must be a whole number of at least 1, but was ${show(k)}.`,
        { forPrograms: ' It comes first, as in passAtK(5, "passed").' },
      ]);
    }
    const name = `pass@${k}`;
    return define(name, [column], (table, context) => {
      const passed = positives(name, table, context.columns[0], undefined, "Code a pass as 1 and a failure as 0.");
      const tasks = tasksOf(name, table, context);
      checkSamples(k, table, tasks);
      const passes = new Float64Array(tasks.sizes.length);
      for (let i = 0; i < table.n; i++) passes[tasks.codes[i]] += passed[i];
      const chances = passes.map((count, task) => chanceOfPass(tasks.sizes[task], count, k));
      const values = Float64Array.from(tasks.codes, (task) => chances[task]);
      return overTasks(name, tasks, values, proportionTraits(passed), k);
    });
  },
);
