import { type Mention, RedealError, type Steps } from "@redeal/core";
import { type Job, type Plan, Run, resultOf } from "@redeal/core/engine";
import { coefficients, MODEL_OPTIONS, type ModelOptions } from "@redeal/regression";
import { asRatio } from "./ratios.js";
import type { RegressOptions } from "./regress.js";
import { type Regression, tested } from "./result.js";

/** The options that ask for a score of predictions. */
const SCORING = ["loss", "validate"];

function refusal(what: Mention | string): RedealError {
  return new RedealError("UNSUPPORTED", [
    [what, " needs predictions, and with ", { option: "absorb" }, " there are none: no level's effect is estimated. "],
    "To predict, name the column as a predictor of text.",
  ]);
}

/** A regression with fixed effects. A level that a resample leaves out has no effect to predict by, so nothing is scored. */
export function* absorbedRegression(
  job: Job,
  options: RegressOptions,
  plan: Plan & { readonly dropped: number },
  base: number | undefined,
  paired: boolean,
): Steps<Regression> {
  if (paired) throw refusal("Comparing models");
  if (options.newRows !== undefined) throw refusal("A band for new rows");
  const given = Object.entries(options).filter(([, value]) => value !== undefined && value !== false);
  for (const [option] of given) if (SCORING.includes(option)) throw refusal({ option });
  const own = Object.fromEntries(given.filter(([option]) => MODEL_OPTIONS.includes(option)));
  const run = yield* Run.open({ ...job, statistic: coefficients(own as unknown as ModelOptions) }, plan.resamples);
  return yield* resultOf<Regression>([run], {
    ...plan,
    baseOf: () => base,
    *extras(fields, fitted, [longest]) {
      const columns: Float64Array[] = [];
      for (const { index } of longest.terms) columns.push(yield* longest.replicates(index));
      const failures = { unidentified: 0, separated: 0, unconverged: 0 };
      for (let r = 0; r < longest.resamples; r++) {
        const failed = columns.find((column) => !Number.isFinite(column[r]));
        if (failed) failures[Number.isNaN(failed[r]) ? "unidentified" : "separated"]++;
      }
      const terms = fitted.map((each) => asRatio(tested(each, fields), base));
      return { ...fields, terms, kind: "regression", absorbed: [...(options.absorb ?? [])], failures };
    },
  });
}
