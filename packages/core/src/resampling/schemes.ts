import { factory } from "../contracts/factory.js";
import { CORE, portable } from "../contracts/recipe.js";
import type { Scheme } from "../contracts/scheme.js";
import { UnitPicker, unitCount } from "../data/sample.js";
import { RedealError, show } from "../messages/errors.js";

/** The ordinary bootstrap: rows are independent, and are drawn with replacement. */
export const iid = /* @__PURE__ */ factory(
  CORE,
  { kind: "scheme", name: "iid" },
  (): Scheme => ({ name: "iid", fit: (table) => ({ sample: { table } }) }),
);

/**
 * Uses resamples that you list, to compare with another tool without sharing its random numbers.
 * Each is a list of indices, from 0, into the units of `base`. Run it with `resamples: resamples.length`.
 */
export function replay(resamples: readonly ArrayLike<number>[], base: Scheme = iid()): Scheme {
  return portable(CORE, "replay", [resamples, base], {
    name: "replay",
    columns: base.columns,
    fit(table, columns, model) {
      const { sample } = base.fit(table, columns, model);
      const count = unitCount(sample);
      const picker = new UnitPicker();
      const isIndex = (pick: number): boolean => Number.isInteger(pick) && pick >= 0 && pick < count;
      return {
        sample,
        draw(_random, replicate) {
          const picks = resamples[replicate];
          if (picks?.length !== count || !Array.from(picks).every(isIndex)) {
            throw new RedealError(
              "INVALID_OPTION",
              `Resample ${replicate} must list ${count} indices from 0 to ${count - 1}, but is ${show(picks)}. ` +
                `Check it, and pass resamples: ${resamples.length}.`,
            );
          }
          return picker.pick(sample, Int32Array.from(picks), sample.strata);
        },
      };
    },
  });
}

/** Returns `scheme` if it is one, and throws a clear error otherwise. */
export function checkScheme(scheme: Scheme): Scheme {
  if (typeof scheme?.fit === "function") return scheme;
  throw new RedealError("INVALID_OPTION", `scheme is ${show(scheme)}. Pass one such as iid(), with its brackets.`);
}
