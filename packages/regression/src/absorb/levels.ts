import { labelsOf, portable, type Scheme, show } from "@redeal/core";
import { sortByLabel, unitsBetween } from "@redeal/core/engine";
import { ORIGIN } from "../origin.js";
import { factorOf } from "./factors.js";

/** With fewer levels than this, and at least this many rows in each on average, a factor is a control and not a panel's unit. */
const FEW = 10;

/**
 * The scheme of a model with fixed effects whose caller names none: it draws whole levels of the first factor that is a
 * panel's unit, or else rows. Rows of a small level are no independent units: with two, each holds the same one difference.
 * @internal
 */
export function byLevels(absorb: readonly string[]): Scheme {
  return portable(ORIGIN, "byLevels", [absorb], {
    name: "panel",
    fit(table) {
      for (const name of absorb) {
        const { codes, count } = factorOf(table, name);
        if (count < FEW && (count < 3 || table.n >= FEW * count)) continue;
        const { rows, bounds } = sortByLabel({ codes, levels: { length: count } });
        const label = (unit: number): string => {
          const labels = labelsOf(table, name);
          return `the cluster ${show(labels.levels[labels.codes[rows[bounds[unit]]]])}`;
        };
        return { sample: { table, rows, units: unitsBetween(bounds) }, label, details: { clusteredBy: name } };
      }
      return { sample: { table }, details: { byRows: true } };
    },
  } satisfies Scheme);
}
