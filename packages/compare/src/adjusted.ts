import { byGroup, nameIn } from "@redeal/compose";
import {
  centre,
  labelsOf,
  numbersOf,
  portable,
  RedealError,
  type Statistic,
  type Sums,
  show,
  sumsEvaluator,
} from "@redeal/core";
import { ORIGIN } from "./origin.js";
import { GROUP } from "./tables.js";

/** For each group in turn: its rows, the covariate and its square, then each feature and its product with the covariate. */
function featuresOf({ features }: Sums, x: Float64Array, codes: Int32Array): Float64Array[] {
  const times = (values: Float64Array): Float64Array => values.map((value, row) => value * x[row]);
  const all = [x.map(() => 1), x, times(x), ...features.flatMap((feature) => [feature, times(feature)])];
  return [0, 1].flatMap((g) => all.map((values) => values.map((value, row) => (codes[row] === g ? value : 0))));
}

/**
 * A statistic of sums in each of two groups, as it would be if both had the same mean of `covariate`. Each sum is moved along
 * its slope on that column within the groups. The slope is fitted again in each resample, so its error counts.
 *
 * @see Deng, Xu, Kohavi & Walker (2013), "Improving the sensitivity of online controlled experiments by utilizing
 * pre-experiment data", *WSDM*, 123–132: CUPED.
 * @internal
 */
export function adjusted(statistic: Statistic, covariate: string, names: readonly string[]): Statistic {
  return portable<Statistic>(ORIGIN, "adjusted", [statistic, covariate, names], {
    name: statistic.name,
    within: byGroup(GROUP, statistic).within,
    prepare(table, context) {
      const columns = context.columns.slice(0, -2);
      // Core weighs this statistic's sums, so those that it is made of must be plain.
      const { terms, sums: form } = statistic.prepare(
        { ...table, weights: undefined },
        { ...context, columns, outer: undefined },
      );
      if (!form) {
        throw new RedealError("UNSUPPORTED", [
          [
            { option: "adjust" },
            ` moves means, ratios and other statistics of sums, and ${statistic.name} is not one. `,
          ],
          "Compare it in a call of its own.",
        ]);
      }
      const x = centre(numbersOf(table, covariate)).values;
      const features = featuresOf(form, x, labelsOf(table, GROUP).codes);
      const [half, shown] = [features.length / 2, terms.flatMap(({ auxiliary }, t) => (auxiliary ? [] : t))];
      const [moved, values] = [new Float64Array(form.features.length), new Float64Array(terms.length)];
      const combine = (sums: Float64Array, _weight: number, out: Float64Array): void => {
        const within = (a: number, product: number): number =>
          sums[product] -
          (sums[a] * sums[1]) / sums[0] +
          sums[half + product] -
          (sums[half + a] * sums[half + 1]) / sums[half];
        const squares = within(1, 2);
        const mean = (sums[1] + sums[half + 1]) / (sums[0] + sums[half]);
        for (let g = 0, at = 0; g < 2; g++, at += half) {
          for (let j = 0; j < moved.length; j++) {
            // A covariate that does not vary within the groups has no slope.
            const slope = squares > 1e-12 * (sums[2] + sums[half + 2]) ? within(3 + 2 * j, 4 + 2 * j) / squares : 0;
            moved[j] = sums[at + 3 + 2 * j] - slope * (sums[at + 1] - sums[at] * mean);
          }
          form.combine(moved, sums[at], values);
          for (let k = 0; k < shown.length; k++) out[g * shown.length + k] = values[shown[k]];
        }
      };
      const own = names.flatMap((group) =>
        shown.map((t) => ({
          name: nameIn(terms[t].name, group),
          smooth: true,
          range: terms[t].range,
          columns: terms[t].columns ?? columns,
        })),
      );
      if (x.every((value) => value === 0)) {
        throw new RedealError("CONSTANT_COLUMN", [
          `Every row has the same ${show(covariate)}, so it adjusts nothing. Leave out `,
          { option: "adjust" },
          ".",
        ]);
      }
      return { ...sumsEvaluator(own, { features, combine }), details: { adjustedFor: covariate } };
    },
  });
}
