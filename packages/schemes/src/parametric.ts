import {
  checkChoice,
  factory,
  list,
  numbersOf,
  RedealError,
  type Sampler,
  type Scheme,
  type Table,
  withColumn,
} from "@redeal/core";
import { Reusable, surveyOf } from "@redeal/core/engine";
import { studentized } from "@redeal/studentized";
import { FAMILIES, type Family, type FamilyName } from "./families.js";
import { familyInterval } from "./family-interval.js";
import { ORIGIN } from "./origin.js";
import { PIVOTS, type Pivots, refitted } from "./plausible-laws.js";

/** Past this many rows that are not 0, a resample's own standard error is steady enough for the bootstrap-t, which is quicker. */
const FEW_ROWS = 1000;

function checkFilled(values: Float64Array): void {
  if (surveyOf(values).finite) return;
  const index = values.findIndex((value) => !Number.isFinite(value));
  const rule = "It must fill the whole array with finite numbers.";
  throw new RedealError("INVALID_PLUGIN", `The parametric family left ${values[index]} at index ${index}. ${rule}`);
}

/** A family of the user's own, held to filling all that it is given. */
function checked(family: Family): Family {
  return (values, weights) => {
    if (weights && family.length < 2) {
      throw new RedealError(
        "UNSUPPORTED",
        "This parametric family cannot be fitted to weighted rows. Give it a second parameter, for the weights.",
      );
    }
    const generate = family(values, weights);
    return (random, out) => {
      generate(random, out.fill(Number.NaN));
      checkFilled(out);
    };
  };
}

function modelSampler(table: Table, column: string, family: Family): Sampler {
  const generate = family(numbersOf(table, column).slice(), table.weights?.slice());
  const values = new Float64Array(table.n);
  const generated = withColumn(table, column, values);
  return {
    sample: { table },
    kind: "model",
    draw(random) {
      generate(random, values);
      // A table of its own each time, since what is known of one is remembered.
      return { table: { ...generated } };
    },
    refit: (resample) => modelSampler(resample.table, column, family),
  };
}

/** The other members of the family that the data allows, and the intervals that follow. */
function uncertainty(table: Table, column: string, family: Family, pivots: Pivots | undefined): Partial<Sampler> {
  if (table.weights) return { intervals: [studentized()] };
  const data = numbersOf(table, column);
  const member = pivots?.members(data) ?? refitted(family, data);
  const made = new Reusable<Float64Array>(Float64Array);
  const few = data.reduce((count, value) => count + Number(value !== 0), 0) <= FEW_ROWS;
  return {
    plausible(random, rows) {
      const values = made.sized(rows);
      member(random)(random, values);
      return { n: rows, columns: new Map([[column, values]]) };
    },
    intervals: [familyInterval(few && pivots?.smoothToo === true), studentized()],
  };
}

/**
 * Generates each resample from a model fitted to the statistic's one column. The interval is only as good as the
 * model.
 *
 * @param family - A name, or a function that fits a model of your own.
 * @see Davison & Hinkley (1997), *Bootstrap Methods and Their Application*, §2.2.
 */
export const parametric = /* @__PURE__ */ factory(
  ORIGIN,
  { kind: "scheme", name: "parametric", parameter: { example: "normal" } },
  (family: FamilyName | Family): Scheme => {
    const custom = typeof family === "function";
    const fit = custom
      ? checked(family)
      : FAMILIES[checkChoice("The family", family, Object.keys(FAMILIES) as FamilyName[])];
    return {
      name: "parametric",
      fit(table, columns) {
        if (columns.length !== 1) {
          throw new RedealError(
            "UNSUPPORTED",
            `The parametric scheme models one column, and the statistic reads ${list(columns)}. Use a scheme that draws rows.`,
          );
        }
        return {
          ...modelSampler(table, columns[0], fit),
          ...uncertainty(table, columns[0], fit, custom ? undefined : PIVOTS[family]),
          support: custom ? undefined : [family === "normal" ? -Infinity : 0, Infinity],
          details: { family: custom ? "custom" : family },
        };
      },
    };
  },
);
