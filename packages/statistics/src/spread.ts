import { type Centred, centre, type Named, type Statistic } from "@redeal/core";
import { spreadTraits, times } from "@redeal/core/engine";
import { defineSums, type Form, statistic, VALUE } from "./define.js";
import { beyondRounding, byWeight, NON_NEGATIVE, powersLike, squaresAbout, totalOf } from "./numerics.js";
import { derivedForm } from "./parents.js";

/** The first `count` powers of a centred column, as features. */
function powers(centred: Centred, count: number): Pick<Form, "features" | "featuresOf"> {
  const features = [centred.values];
  while (features.length < count) features.push(times(features[features.length - 1], centred.values));
  return { features, featuresOf: powersLike(centred, count) };
}

/** The variance of the scaled values. */
function varianceOf(sums: Float64Array, weight: number): number {
  return weight > 1 ? squaresAbout(sums[0], sums[1], weight) / (weight - 1) : Number.NaN;
}

/** Writes the gradient of {@link varianceOf}, times `factor`. */
function varianceGradient(sums: Float64Array, weight: number, factor: number, out: Float64Array): void {
  const mean = sums[0] / weight;
  out[1] = factor / (weight - 1);
  out[0] = -2 * mean * out[1];
  out[2] = (mean * mean - varianceOf(sums, weight)) * out[1];
}

/** The variance, with divisor n − 1. */
export const variance = /* @__PURE__ */ statistic(
  { name: "variance", title: "Variance", columns: VALUE },
  <C extends string>(column?: C): Statistic<Named<C>> =>
    defineSums("variance", [column], (x) => {
      const centred = centre(x);
      const { scale } = centred;
      return {
        ...powers(centred, 2),
        traits: spreadTraits(2, x),
        combine(sums, weight, out) {
          out[0] = varianceOf(sums, weight) * scale * scale;
        },
        gradient: (sums, weight, out) => varianceGradient(sums, weight, scale * scale, out),
      };
    }),
);

/** The standard deviation, with divisor n − 1. */
export const sd = /* @__PURE__ */ statistic(
  { name: "sd", title: "Standard deviation", columns: VALUE },
  <C extends string>(column?: C): Statistic<Named<C>> =>
    defineSums("sd", [column], (x) => {
      const centred = centre(x);
      const { scale } = centred;
      return {
        ...powers(centred, 2),
        traits: spreadTraits(1, x),
        combine(sums, weight, out) {
          out[0] = Math.sqrt(varianceOf(sums, weight)) * scale;
        },
        gradient(sums, weight, out) {
          const spread = Math.sqrt(varianceOf(sums, weight));
          varianceGradient(sums, weight, spread === 0 ? 0 : scale / (2 * spread), out);
        },
      };
    }),
);

function variationForm(x: Float64Array): Form {
  const centred = centre(x);
  const offset = centred.origin / centred.scale;
  const meanOf = (sums: Float64Array, weight: number): number =>
    beyondRounding(offset + sums[0] / weight, Math.sqrt(sums[1] / weight), weight);
  const form: Form = {
    ...powers(centred, 2),
    traits: x.every((value) => value >= 0) ? { range: NON_NEGATIVE } : undefined,
    combine(sums, weight, out) {
      out[0] = Math.sqrt(varianceOf(sums, weight)) / meanOf(sums, weight);
    },
    gradient(sums, weight, out) {
      const spread = Math.sqrt(varianceOf(sums, weight));
      const mean = meanOf(sums, weight);
      varianceGradient(sums, weight, spread === 0 ? 0 : 1 / (2 * spread * mean), out);
      const byMean = -spread / mean / mean / weight;
      out[0] += byMean;
      out[2] -= (byMean * sums[0]) / weight;
    },
  };
  if (x.every((value) => value * x[0] >= 0)) return form;
  return derivedForm(form, {
    terms: [{ name: "sd", ...spreadTraits(1, x) }, { name: "mean" }],
    combine(sums, weight, out) {
      out[0] = centred.scale * Math.sqrt(varianceOf(sums, weight));
      out[1] = centred.origin + (centred.scale * sums[0]) / weight;
    },
    value: (values) => values[0] / values[1],
  });
}

/** The standard deviation (divisor n − 1) over the mean. */
export const coefficientOfVariation = /* @__PURE__ */ statistic(
  { name: "coefficientOfVariation", title: "Coefficient of variation", columns: VALUE },
  <C extends string>(column?: C): Statistic<Named<C>> => defineSums("coefficientOfVariation", [column], variationForm),
);

/**
 * The central moment of order 3 or 4, over the matching power of the standard deviation (divisor n). NaN where the
 * spread is lost in the rounding of the highest power.
 */
function standardMoment(sums: Float64Array, weight: number): number {
  const m = sums[0] / weight;
  const second = squaresAbout(sums[0], sums[1], weight) / weight;
  const third = sums[2] / weight - m * (3 * second + m * m);
  const unit = sums.length === 3 ? second * Math.sqrt(second) : second * second;
  const top = sums[sums.length - 1] / weight;
  if (beyondRounding(unit, top, 0) === 0) return Number.NaN;
  return (sums.length === 3 ? third : top - m * (4 * third + m * (6 * second + m * m))) / unit;
}

/** About the rows that each order needs before intervals near their level. See docs/guide/coverage-table.md. */
const ROWS_FOR_SHAPE = { 3: 200, 4: 500 };

const UNSEEN_TAILS = {
  code: "UNSEEN_TAILS",
  message:
    "The data is not normal, and skewness and kurtosis depend on tails that a sample of this size seldom shows. " +
    "The truth is farther from zero than the interval says more often than its level allows.",
};

function shapeForm(x: Float64Array, order: 3 | 4): Form {
  const excess = order === 4 ? 3 : 0;
  const form = powers(centre(x), order);
  const seen = standardMoment(Float64Array.from(form.features, totalOf), x.length) - excess;
  // In normal data, the variance is 3! / n or 4! / n.
  const departs = (order === 3 ? Math.abs(seen) : seen) > 2.5 * Math.sqrt((order === 3 ? 6 : 24) / x.length);
  return {
    ...form,
    diagnostics: departs && x.length < ROWS_FOR_SHAPE[order] ? [UNSEEN_TAILS] : [],
    traits: order === 4 ? { range: [-2, Number.POSITIVE_INFINITY] } : undefined,
    combine(sums, weight, out) {
      const moment = standardMoment(sums, weight);
      out[0] = order === 4 ? Math.max(1, moment) - excess : moment;
    },
    gradient(sums, weight, out) {
      const m = sums[0] / weight;
      const second = squaresAbout(sums[0], sums[1], weight) / weight;
      const top = 1 / (weight * second * (order === 3 ? Math.sqrt(second) : second));
      const bySecond = (-order * standardMoment(sums, weight)) / (2 * second * weight);
      const below = order === 3 ? second : sums[2] / weight - m * (3 * second + m * m);
      // The binomial expansion of (x − m) to the power `order`, then the shift of the mean itself.
      for (let j = order, term = top; j > 0; j--) {
        out[j - 1] = term;
        term *= (-m * j) / (order - j + 1);
      }
      out[0] -= order * below * top + 2 * m * bySecond;
      out[1] += bySecond;
      byWeight(sums, weight, out);
    },
  };
}

/** The skewness m₃ / m₂^1.5, with no small-sample correction, as in `scipy.stats.skew`. */
export const skewness = /* @__PURE__ */ statistic(
  { name: "skewness", title: "Skewness", columns: VALUE },
  <C extends string>(column?: C): Statistic<Named<C>> => defineSums("skewness", [column], (x) => shapeForm(x, 3)),
);

/** The excess kurtosis m₄ / m₂² − 3, with no small-sample correction, as in `scipy.stats.kurtosis`. */
export const kurtosis = /* @__PURE__ */ statistic(
  { name: "kurtosis", title: "Kurtosis", columns: VALUE },
  <C extends string>(column?: C): Statistic<Named<C>> => defineSums("kurtosis", [column], (x) => shapeForm(x, 4)),
);
