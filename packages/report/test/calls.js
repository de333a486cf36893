// One call for each kind of result, with open ends and NaN among them. `fixtures/released/` holds what release 0.1 made of them.
const hours = [3, 5, 7, 18, 43, 85, 91, 98, 100, 130, 230, 487];
const arms = { y: [...hours, ...hours.map((x) => 3 * x)], arm: [..."A".repeat(12), ..."B".repeat(12)] };
const cars = { x: [9, 11, 12, 14, 15, 17, 18, 20, 22, 25], y: [5, 6, 5.8, 7, 7.9, 8, 9.1, 9.6, 11, 12] };
const run = { resamples: 199, seed: 1 };
const byArm = { ...run, group: "arm", baseline: "A" };
const study = { ...run, population: "normal", n: 10, trials: 20 };

/** Each takes the library's exports. */
export const CALLS = {
  bootstrap: (r) => r.bootstrap(hours, r.quantile([0.5, 0.99]), run),
  "one-sided": (r) => r.bootstrap(hours, r.mean(), { ...run, alternative: "less" }),
  groups: (r) => r.bootstrapBy(arms, r.mean("y"), { ...run, by: "arm" }),
  stream: (r) => r.bootstrapStream(hours, r.mean(), run),
  comparison: (r) => r.compare(arms, r.quantile(0.99, "y"), { ...byArm, contrast: "ratio" }),
  permutation: (r) => r.permutationTest(arms, r.mean("y"), byArm),
  regression: (r) => r.regress(cars, { ...run, resamples: 2, target: "y", newRows: { x: [10, 30] } }),
  separated: (r) =>
    r.regress({ ...cars, y: [0, 0, 0, 1, 0, 1, 0, 1, 1, 1] }, { ...run, target: "y", model: r.logistic() }),
  models: (r) => r.compareModels(cars, { ...run, target: "y", models: [r.ols(), r.ridge({ alpha: 1 })] }),
  coverage: (r) => r.coverage({ ...study, statistic: r.quantile(0.99) }),
  refused: (r) => r.coverage({ ...study, statistic: r.mean(), interval: r.orderStatistic() }),
};
