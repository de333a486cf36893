// Work for two JavaScript engines to do alike. The data is parsed from text, so that both start from the same bits.
import * as r from "redeal";
import { parseTable } from "redeal/io/text";

const options = { resamples: 499, seed: 1 };

/** Each case's numbers: its first term's replicates, and every term's estimate and ends. */
export function numbersFrom(files) {
  const [diabetes, looms, visits] = files.map((text) => parseTable(text, { rest: "all" }).columns);
  const fit = (data, more) => r.regress(data, { ...options, ...more });
  const results = {
    mean: r.bootstrap(diabetes, r.mean("y"), options),
    correlation: r.bootstrap(diabetes, r.pearson("bmi", "y"), { ...options, interval: r.bca() }),
    quantile: r.bootstrap(diabetes, r.quantile(0.9, "s5"), options),
    median: r.bootstrap(diabetes, r.median("s5"), { ...options, interval: r.percentile() }),
    clusters: r.compare(visits, r.mean("revenue"), { ...options, group: "arm", scheme: r.cluster("user") }),
    ols: fit(diabetes, { target: "y" }),
    geometric: r.bootstrap(diabetes, r.geometricMean("y"), options),
    poisson: fit(looms, { formula: "breaks ~ wool + tension", model: r.poissonRegression() }),
    logistic: fit(diabetes, { target: "sex", predictors: ["bp", "s3"], model: r.logistic() }),
  };
  const numbers = Object.entries(results).map(([name, result]) => [
    name,
    {
      replicates: Array.from(result.replicates(result.terms[0].term)),
      terms: result.terms.map(({ estimate, lower, upper, standardError }) => ({
        estimate,
        lower,
        upper,
        standardError,
      })),
    },
  ]);
  return Object.fromEntries(numbers);
}
