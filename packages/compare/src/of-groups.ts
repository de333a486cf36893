import {
  type Named,
  numbersOf,
  pickColumns,
  portable,
  RedealError,
  rowsOf,
  type Sample,
  type Statistic,
  show,
  strataOf,
  type Values,
} from "@redeal/core";
import { gather, isPromise, namesOfValues, rowCount, writeValues } from "@redeal/core/engine";
import { ORIGIN } from "./origin.js";

/** Whether a statistic reads all the groups at once. */
export const isOfGroups = (statistic: Statistic): boolean => "ofGroups" in statistic;

/** A column's values in each stratum of a sample. */
function groupsIn(sample: Sample, column: Float64Array): Float64Array[] {
  const [rows, bounds] = [rowsOf(sample), strataOf(sample)];
  const values = gather(column, rows, new Float64Array(rows.length));
  let end = 0;
  return Array.from(bounds.subarray(1), (last, g) => {
    const start = end;
    end += rowCount(sample, bounds[g], last);
    return values.subarray(start, end);
  });
}

/**
 * A test statistic of your own, for {@link permutationTest}. `compute` gets each group's values of `column`, the baseline's
 * first, and may overwrite them. Paired groups come in the same order of pairs. It returns one number, or several.
 *
 * @example
 * ```ts
 * permutationTest([a, b, c], ofGroups((groups) => kruskalWallis(groups)), { alternative: "greater" });
 * ```
 */
export function ofGroups<C extends string>(
  compute: (groups: Float64Array[]) => Values | PromiseLike<Values>,
  column?: C,
): Statistic<Named<C>> {
  if (typeof compute !== "function")
    throw new RedealError("INVALID_OPTION", `ofGroups needs a function of the groups, but was given ${show(compute)}.`);
  const name = compute.name && compute.name !== "default" ? compute.name : "statistic";
  const statistic: Statistic = {
    name,
    columns: pickColumns(name, [column]),
    prepare(table, { columns, sample: observed, outer }) {
      if (!outer || !("labels" in outer.sampler) || strataOf(observed).length < 3) {
        const remedy = "Use it alone, in a permutation test of groups. For an interval, use derive of byGroup.";
        throw new RedealError("UNSUPPORTED", `${name} is a test statistic of several groups. ${remedy}`);
      }
      const values = numbersOf(table, columns[0]);
      const first = compute(groupsIn(observed, values));
      // The estimate makes the same call again, and reports any failure.
      if (isPromise(first)) first.then(undefined, () => {});
      const terms = (isPromise(first) ? [name] : namesOfValues(name, first)).map((term) => ({ name: term }));
      return {
        terms,
        ordered: true,
        evaluate(draw, out) {
          const found = compute(groupsIn(draw.even ? observed : draw.sample(), values));
          const write = (settled: unknown): void => writeValues(name, terms, settled, out);
          return isPromise(found) ? found.then(write) : write(found);
        },
      };
    },
  };
  return portable<Statistic>(ORIGIN, "ofGroups", [compute, column], Object.assign(statistic, { ofGroups: true }));
}
