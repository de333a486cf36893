import { defineInterval, factory, type Interval, jackknife } from "@redeal/core";
import { normalQuantile, tQuantile } from "@redeal/distributions";
import { ORIGIN } from "./origin.js";

/**
 * The textbook's interval for a coefficient: the profile likelihood's for logistic regression and for counts
 * that follow Poisson's law, and otherwise Student's t on
 * the jackknife standard error (HC3, or CR3 under clusters). The default also allows for skew and leverage.
 *
 * @see MacKinnon & White (1985), "Some heteroskedasticity-consistent covariance matrix estimators with improved finite
 * sample properties", *Journal of Econometrics* 29, 305–325.
 */
export const coefficientInterval = /* @__PURE__ */ factory(
  ORIGIN,
  { kind: "interval", name: "coefficientInterval" },
  (): Interval =>
    defineInterval({
      name: "textbook",
      needs: { jackknife },
      limit(p, { estimate, textbook, parameters = 1, jackknife: { standardError, failed }, run }) {
        const { units, strata, clustered, serial, weighted } = run.design;
        if (textbook && !(clustered || serial || weighted))
          return textbook(estimate, units).limit(normalQuantile(p), 1);
        const degrees = Math.max(1, units - (clustered ? strata : parameters));
        // Without a unit that it rests on alone, the coefficient is undefined, and its error unknown.
        return failed > 0 ? (p > 0.5 ? Infinity : -Infinity) : estimate + tQuantile(p, degrees) * standardError;
      },
    }),
);
