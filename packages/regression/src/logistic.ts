import { factory, RedealError, type Regressor, show } from "@redeal/core";
import type { Family } from "./family.js";
import { prepareGlm } from "./glm.js";
import { bothForms } from "./linear-model.js";
import { ORIGIN } from "./origin.js";

/** A binary outcome's variance follows from its mean, so the model counts for many units. Fitted by `npm run fit`. */
const BINOMIAL_WORTH = 1000;

/** Equal rows are fitted as one, so `y` here may be a share. */
const BINOMIAL: Family = {
  title: "Logistic regression",
  ceiling: 1,
  worth: BINOMIAL_WORTH,
  link: (chance) => Math.log(chance / (1 - chance)),
  mean: (logOdds) => 1 / (1 + Math.exp(-logOdds)),
  weigh({ rows, count, links, curvatures, residuals }, weights, y) {
    for (let k = 0; k < count; k++) {
      const i = rows[k];
      const likelier = Number(links[i] > 0);
      // The chance of the other class, which keeps its digits as a row comes to be fitted perfectly.
      const miss = 1 / (1 + Math.exp(Math.abs(links[i])));
      curvatures[i] = weights[i] * miss * (1 - miss);
      residuals[i] = weights[i] * (y[i] - likelier + (2 * likelier - 1) * miss);
    }
  },
  loss: (y, logOdds) => (Number(logOdds > 0) - y) * logOdds + Math.log1p(Math.exp(-Math.abs(logOdds))),
  check({ y }) {
    for (let i = 0; i < y.length; i++) {
      if (y[i] * (1 - y[i]) === 0) continue;
      throw new RedealError("NOT_BINARY", `Logistic regression needs a target of 0 and 1, but found ${show(y[i])}.`);
    }
  },
  separation: (names) =>
    `The predictors separate the classes, wholly or in part, so the coefficients of ${names} have no finite ` +
    "estimate. Merge any level that has only one class, or use fewer predictors.",
};

/**
 * Logistic regression by maximum likelihood, with no penalty. The target has two values, of which the later, in
 * alphabetical or numeric order, is class 1. Coefficients are log odds ratios.
 */
export const logistic = /* @__PURE__ */ factory(
  ORIGIN,
  { kind: "model", name: "logistic" },
  (): Regressor => ({ name: "logistic", task: "classification", link: "logit", ...bothForms(prepareGlm(BINOMIAL)) }),
);
