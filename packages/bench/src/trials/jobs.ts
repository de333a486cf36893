/** The entry points, called as a user would call them, and the jobs that several families share. */
import {
  auc,
  type BootstrapOptions,
  bootstrap,
  bootstrapBy,
  bootstrapStream,
  type CompareOptions,
  compare,
  type Diagnostic,
  logistic,
  mean,
  type PlainFunction,
  pearson,
  quantile,
  type RegressOptions,
  ratio,
  regress,
  type Statistic,
  type StreamOptions,
  sd,
  spearman,
  type TermResult,
  trimmedMean,
  variance,
} from "redeal";
import type { Job, Outcome, Textbook } from "./cell.js";
import type { Columns } from "./populations.js";
import { type Bounds, groups, mapBounds } from "./textbook/basics.js";
import { delong, wilson } from "./textbook/counts.js";
import { bonett, fieller, fisherZ, orderStatistics, student, welch, yuen } from "./textbook/measurements.js";
import { jackknifeSlope, profileSlope } from "./textbook/regression.js";

interface Answer {
  readonly terms: readonly TermResult[];
  readonly diagnostics: readonly Diagnostic[];
}

export function outcome({ terms, diagnostics }: Answer, index = 0): Outcome {
  const { term, estimate, lower, upper, method } = terms[index];
  const codes = diagnostics.filter((found) => found.terms?.includes(term) ?? true).map(({ code }) => code);
  return { estimate, lower, upper, method, codes };
}

export function single(of: Statistic | PlainFunction, textbook?: Textbook, more: BootstrapOptions = {}, term = 0): Job {
  return { textbook, run: (data, options) => outcome(bootstrap(data, of, { ...more, ...options }), term) };
}

/** The groups of column g, unless `more` pairs columns. */
export function versus(of: Statistic, textbook?: Textbook, more: CompareOptions = {}): Job {
  const design = more.paired ? more : { group: "g", ...more };
  return { textbook, run: (data, options) => outcome(compare(data, of, { ...design, ...options })) };
}

/** The second group's own interval. */
export function secondGroup(of: Statistic, textbook: (x: Float64Array) => Bounds): Job {
  return {
    textbook: (data) => textbook(groups(data)[1]),
    run: (data, options) => outcome(bootstrapBy(data, of, { by: "g", ...options }), 1),
  };
}

export function streamed(of: Statistic, textbook?: Textbook, more: StreamOptions = {}): Job {
  return {
    textbook,
    run: async (data, options) => outcome(await bootstrapStream([data], of, { ...more, ...options })),
  };
}

/** x, and then x2, x3 and so on. */
const predictorsOf = (data: Columns): string[] => Object.keys(data).filter((name) => name.startsWith("x"));
export const designOf = (data: Columns): Float64Array[] => predictorsOf(data).map((name) => data[name]);

/** The coefficient of x in a regression of y. */
export function slope(textbook?: Textbook, more: Partial<RegressOptions> = {}): Job {
  return {
    textbook,
    run: (data, options) =>
      outcome(regress(data, { target: "y", predictors: predictorsOf(data), ...more, ...options }), 1),
  };
}

export const byStudent: Textbook = ({ x }) => student(x);
export const byWelch: Textbook = (data) => welch(...groups(data));
export const byHc3: Textbook = (data) => jackknifeSlope(designOf(data), data.y, data.c, data.w);
export const bySd: Textbook = ({ x }) => mapBounds(bonett(x), Math.sqrt);

export const MEAN = single(mean("x"), byStudent);
export const PROPORTION = single(mean("x"), ({ x }) => wilson(x));
export const VARIANCE = single(variance("x"), ({ x }) => bonett(x));
export const SD = single(sd("x"), bySd);
export const PEARSON = single(pearson("x", "y"), ({ x, y }) => fisherZ(x, y));
export const SPEARMAN = single(spearman("x", "y"));
export const RATIO = single(ratio("x", "y"), ({ x, y }) => fieller(x, y));
export const AUC = single(auc("x", "g"), (data) => delong(...groups(data)));
export const DIFFERENCE = versus(mean("x"), byWelch);
export const OLS = slope(byHc3);
export const LOGISTIC = slope((data) => profileSlope(designOf(data), data.y), { model: logistic() });
export const quantileAt = (p: number): Job => single(quantile(p, "x"), ({ x }) => orderStatistics(x, p));
export const trimmedBy = (share: number): Job => single(trimmedMean(share, "x"), ({ x }) => yuen(share, x));
