import {
  checkChoice,
  iid,
  keyOf,
  labelsOf,
  list,
  type PlainFunction,
  portable,
  RedealError,
  Resampler,
  runSync,
  type Statistic,
  takeRows,
  toStatistic,
} from "@redeal/core";
import { CONTRASTS, type Contrast } from "./facts.js";
import { ORIGIN } from "./origin.js";

/**
 * A statistic of the second group against the first, by the column `group` that `populations.twoGroups` makes. It sets
 * the truth of a study of `compare`, and any interval can be put on it under `stratified("group")`.
 */
export function betweenGroups(statistic: Statistic | PlainFunction, contrast: Contrast = "difference"): Statistic {
  const inner = toStatistic(statistic);
  const form = CONTRASTS[checkChoice("contrast", contrast, Object.keys(CONTRASTS) as Contrast[])];
  const key = keyOf(0);
  return portable(ORIGIN, "betweenGroups", [inner, contrast], {
    name: `${contrast} in ${inner.name}`,
    columns(available) {
      const free = available.filter((name) => name !== "group");
      return [...(inner.columns?.(free) ?? free), "group"];
    },
    prepare(table, { columns }) {
      const { codes, levels } = labelsOf(table, "group");
      if (levels.length !== 2) {
        throw new RedealError("INVALID_DATA", `The column "group" must hold two groups, but holds ${list(levels)}.`);
      }
      const sizes = [0, 0];
      const position = codes.map((code) => sizes[code]++);
      const groups = sizes.map((_, code) => {
        const own = takeRows(
          table,
          Int32Array.from(codes.keys()).filter((row) => codes[row] === code),
        );
        return Resampler.open({ statistic: inner, scheme: iid(), table: own, columns: columns.slice(0, -1), key });
      });
      const weights = sizes.map((size) => new Float64Array(size));
      return {
        terms: groups[0].evaluator.terms.map(({ name, smooth }) => ({ name: `${contrast} in ${name}`, smooth })),
        evaluate(draw, out) {
          const drawn = draw.weights();
          for (let row = 0; row < drawn.length; row++) weights[codes[row]][position[row]] = drawn[row];
          const [a, b] = groups.map((group, k) =>
            runSync(group.evaluate({ table: group.job.table, weights: weights[k] })),
          );
          for (let t = 0; t < a.length; t++) out[t] = form(a[t], b[t]);
        },
      };
    },
  });
}
