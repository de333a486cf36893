import * as r from "redeal";
import { average, repeat, source } from "../../compare/test/helpers.js";
import { catalogue } from "../../statistics/test/catalogue.js";

export const options = { resamples: 1999, seed: 1 };
export const ends = ({ lower, upper }) => [lower, upper];

/** Well-behaved rows, with a column for every statistic of the catalogue. */
export function rowsOf(seed, n) {
  const { normal, uniform } = source(seed);
  return repeat(n, (i) => {
    const [x, label] = [10 + normal(), i % 2];
    const score = 1 / (1 + Math.exp(0.5 - label - normal()));
    return { x, y: x + normal(), label, score, guess: uniform() < 0.75 ? label : 1 - label, id: i >> 1, third: i % 3 };
  });
}

const plain = (compute) => r.fromFunction({ columns: ["x"], compute: ([x]) => compute(x) });
const plainSd = (x) => ((mean) => Math.sqrt(average(x.map((value) => (value - mean) ** 2))))(average(x));
const single = (statistic, more) => (rows) => r.bootstrap(rows, statistic, { ...options, ...more }).terms[0];
const versus = (statistic, more) => (rows) =>
  r.compare(rows, statistic, { ...options, group: "label", ...more }).terms[0];
const slope = (more) => (rows) => r.regress(rows, { ...options, target: "y", predictors: ["x"], ...more }).terms[1];

/** One term from every built-in statistic and every entry point, as a function of the rows. */
export const JOBS = {
  ...Object.fromEntries(Object.entries(catalogue).map(([name, statistic]) => [name, single(statistic)])),
  "plain mean": single(plain(average)),
  "plain sd": single(plain(plainSd)),
  "derived difference": single(r.derive([r.mean("y"), r.mean("x")], ([a, b]) => a - b)),
  "clustered mean": single(r.mean("x"), { scheme: r.cluster("id") }),
  "stratified mean": single(r.mean("x"), { scheme: r.stratified("third") }),
  "group mean": (rows) => r.bootstrapBy(rows, r.mean("x"), { ...options, by: "label" }).terms[0],
  "streamed mean": async (rows) => (await r.bootstrapStream(rows, r.mean("x"), options)).terms[0],
  "difference of means": versus(r.mean("x")),
  "difference of medians": versus(r.median("x")),
  "paired difference": (rows) => r.compare(rows, r.mean(), { ...options, paired: ["x", "y"] }).terms[0],
  slope: slope(),
  dummy: slope({ predictors: ["label"] }),
  "logistic slope": slope({ target: "guess", predictors: ["y"], model: r.logistic() }),
};
