import { centre, type Named, type Statistic, type Traits } from "@redeal/core";
import { proportionTraits } from "@redeal/core/engine";
import { define, defineSums, evaluatorOfForm, type Form, numbers, outOfDomain, statistic, VALUE } from "./define.js";
import { byWeight, centreIfOffset, NON_NEGATIVE, powersLike } from "./numerics.js";

/** The mean of `x`, which several scores also are. */
export function meanForm(x: Float64Array, traits: Traits | undefined, centring = centre): Form {
  const { values, origin, scale } = centring(x);
  return {
    traits: { ...traits, mean: true },
    features: [values],
    featuresOf: powersLike({ origin, scale }),
    combine(sums, weight, out) {
      out[0] = origin + scale * (sums[0] / weight);
    },
    gradient(sums, weight, out) {
      out[0] = scale / weight;
      byWeight(sums, weight, out);
    },
  };
}

/** {@link meanForm} of values that may be a proportion's. 0s and 1s are added up as they are. */
export function shareOrMean(x: Float64Array): Form {
  const traits = proportionTraits(x);
  return meanForm(x, traits, traits?.range ? (values) => ({ values, origin: 0, scale: 1 }) : centre);
}

/** The arithmetic mean. Of 0s and 1s, or any two values, it is a proportion. */
export const mean = /* @__PURE__ */ statistic(
  { name: "mean", title: "Mean", columns: VALUE },
  <C extends string>(column?: C): Statistic<Named<C>> =>
    define("mean", [column], (table, context) => {
      const read = numbers(context);
      const [x] = read(table);
      // A model that states its values may give others than the two that the data holds.
      return evaluatorOfForm("mean", context.outer?.sampler.support ? meanForm(x, undefined) : shareOrMean(x), read);
    }),
);

/** The total. It varies as the total of the same number of new units would. */
export const sum = /* @__PURE__ */ statistic(
  { name: "sum", title: "Sum", columns: VALUE },
  <C extends string>(column?: C): Statistic<Named<C>> =>
    defineSums("sum", [column], (x) => {
      const { values, origin, scale } = centreIfOffset(x);
      return {
        traits: { total: true },
        features: [values],
        featuresOf: powersLike({ origin, scale }),
        combine(sums, weight, out) {
          out[0] = origin * weight + scale * sums[0];
        },
        gradient(_sums, _weight, out) {
          out[0] = scale;
          out[1] = origin;
        },
      };
    }),
);

function geometricForm(x: Float64Array): Form {
  // Logarithms of ratios to a typical value keep the digits that those of large values would share.
  const { origin } = centre(x);
  const log = (value: number): number =>
    Math.abs(value - origin) < origin / 2 ? Math.log1p((value - origin) / origin) : Math.log(value) - Math.log(origin);
  const raise = (exponent: number): number =>
    Math.abs(exponent) < 1 ? origin + origin * Math.expm1(exponent) : Math.exp(Math.log(origin) + exponent);
  return {
    traits: { range: NON_NEGATIVE },
    features: [x.map(log)],
    featuresOf: (other) => [other.map(log)],
    combine(sums, weight, out) {
      out[0] = raise(sums[0] / weight);
    },
    gradient(sums, weight, out) {
      out[0] = raise(sums[0] / weight) / weight;
      byWeight(sums, weight, out);
    },
  };
}

/** The geometric mean of positive values. */
export const geometricMean = /* @__PURE__ */ statistic(
  { name: "geometricMean", title: "Geometric mean", columns: VALUE },
  <C extends string>(column?: C): Statistic<Named<C>> =>
    defineSums("geometricMean", [column], geometricForm, (context) => (table) => {
      const [x] = numbers(context)(table);
      const bad = x.find((value) => value <= 0);
      if (bad === undefined) return [x];
      throw outOfDomain("geometricMean", "positive values", context.columns[0], bad, "Use mean or median instead.");
    }),
);
