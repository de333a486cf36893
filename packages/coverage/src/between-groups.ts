import { byGroup, CONTRASTS, type Contrast, contrastsOf, ownName, withParents } from "@redeal/compose";
import { checkChoice, labelsOf, list, type PlainFunction, portable, RedealError, type Statistic } from "@redeal/core";
import { ORIGIN } from "./origin.js";

/**
 * A statistic of the second group against the first, by the column `group` that `populations.twoGroups` makes. It sets
 * the truth of a study of `compare`, and any interval can be put on it.
 */
export function betweenGroups(statistic: Statistic | PlainFunction, contrast: Contrast = "difference"): Statistic {
  checkChoice({ option: "contrast" }, contrast, Object.keys(CONTRASTS));
  const groups = byGroup("group", statistic);
  return portable<Statistic>(ORIGIN, "betweenGroups", [statistic, contrast], {
    ...groups,
    name: `${contrast} in ${groups.name}`,
    prepare(table, context) {
      const { levels } = labelsOf(table, "group");
      if (levels.length !== 2) {
        throw new RedealError("INVALID_DATA", `The column "group" must hold two groups, but holds ${list(levels)}.`);
      }
      const both = groups.prepare(table, context);
      const mapped = contrastsOf(both, levels, contrast);
      const nameOf = (t: number): string => `${contrast} in ${ownName(both.terms[t], levels[0])}`;
      return withParents(both, {
        ...mapped,
        terms: mapped.terms.map((term) => ({ ...term, name: nameOf(term.derived?.from.parents[0] ?? 0) })),
      });
    },
  });
}
