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
import { surveyOf } from "@redeal/core/engine";
import { studentized } from "@redeal/studentized";
import { FAMILIES, type Family, type FamilyName } from "./families.js";
import { ORIGIN } from "./origin.js";

function checkFilled(values: Float64Array): void {
  if (surveyOf(values).finite) return;
  const index = values.findIndex((value) => !Number.isFinite(value));
  const rule = "It must fill the whole array with finite numbers.";
  throw new RedealError("INVALID_PLUGIN", `The parametric family left ${values[index]} at index ${index}. ${rule}`);
}

function modelSampler(table: Table, column: string, family: Family, custom: boolean): Sampler {
  if (table.weights && family.length < 2) {
    throw new RedealError(
      "UNSUPPORTED",
      "This parametric family cannot be fitted to weighted rows. Give it a second parameter, for the weights.",
    );
  }
  const generate = family(numbersOf(table, column).slice(), table.weights?.slice());
  const values = new Float64Array(table.n);
  const generated = withColumn(table, column, values);
  return {
    sample: { table },
    kind: "model",
    draw(random) {
      if (custom) values.fill(Number.NaN);
      generate(random, values);
      if (custom) checkFilled(values);
      // A table of its own each time, since what is known of one is remembered.
      return { table: { ...generated } };
    },
    refit: (resample) => modelSampler(resample.table, column, family, custom),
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
    const fit = custom ? family : FAMILIES[checkChoice("The family", family, Object.keys(FAMILIES) as FamilyName[])];
    return {
      name: "parametric",
      fit(table, columns) {
        if (columns.length !== 1) {
          throw new RedealError(
            "UNSUPPORTED",
            `The parametric scheme models one column, and the statistic reads ${list(columns)}. Use a scheme that draws rows.`,
          );
        }
        const details = { family: custom ? "custom" : family };
        return { ...modelSampler(table, columns[0], fit, custom), intervals: [studentized()], details };
      },
    };
  },
);
