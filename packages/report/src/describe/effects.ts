// The finding of a regression.
import { levelOf } from "../digits.js";
import type { RegressionResult } from "../results.js";
import { extentOf, MOST_TOLD, onlyJust, sizeOf, surest } from "./findings.js";
import { type Line, nameOf } from "./terms.js";
import { brief, briefs, listOf, some } from "./words.js";

/** A predictor that is selected this often is called stable, as in Meinshausen & Bühlmann (2010). */
const STABLE = 0.9;

/** What a term measures: a step along a variable, or one of its levels against another. */
interface Meaning {
  readonly term: string;
  readonly variable: string;
  readonly level?: string;
  readonly against?: string;
}

type Meanings = ReadonlyMap<string, Meaning>;

/** What each alternative can show. */
const SIDES = {
  "two-sided": ["a", "differs from"],
  less: ["a negative", "is below"],
  greater: ["a positive", "is above"],
};

const nounOf = ({ reference, term }: Line): string =>
  reference === 1 ? "ratio for" : term.marginal === undefined ? "coefficient of" : "value of";

/** What a model's statistic says of itself. Results that were stored by earlier releases lack the last two. */
interface Details {
  readonly target?: string;
  readonly positive?: string;
  readonly quantile?: number;
  readonly standardizedPredictors?: boolean;
  readonly meanings?: { readonly link?: string; readonly terms: readonly Meaning[] };
}

/** What the model predicts. A ratio from a model of a logarithm speaks of what is under the logarithm. */
function subjectOf({ target = "the target", positive, quantile, meanings }: Details, ratio: boolean): string {
  if (positive !== undefined) return `the chance that ${brief(target)} is ${brief(positive)}`;
  const undone = ratio && meanings?.link === "identity";
  const name = brief(undone ? (/^log(?:2|10)?\(([^,]*)\)$/.exec(target)?.[1] ?? `the antilog of ${target}`) : target);
  if (quantile === undefined) return name;
  return `the ${quantile === 0.5 ? "median" : `${quantile} quantile`} of ${name}`;
}

/** How far the prediction moves, on the scale of the line's own numbers. */
function amountOf(line: Line, { meanings }: Details): string {
  const link = line.term.marginal === undefined ? meanings?.link : "identity";
  if (line.reference === 1) return `: ${extentOf(line)} times ${link === "logit" ? "the odds" : "as high"}`;
  return `, by ${sizeOf(line)}${link === "logit" ? " in log odds" : link === "log" ? " on the log scale" : ""}`;
}

function clauseOn(line: Line, name: string, meaning: Meaning | undefined, details: Details): string {
  const [up, ratio] = [line.side === "above", line.reference === 1];
  if (!meaning)
    return `the ${nounOf(line)} ${name} is ${extentOf(line)}, which is ${line.side} ${nameOf(line.reference ?? 0)}`;
  const [subject, amount, variable] = [subjectOf(details, ratio), amountOf(line, details), brief(meaning.variable)];
  // Marginal effects are in the data's own units, whatever the model was given.
  const scaled = details.standardizedPredictors && line.term.marginal === undefined;
  if (meaning.level === undefined)
    return `${subject} ${up ? "rises" : "falls"} with ${meaning.variable === line.name ? name : variable}${amount} for each ${scaled ? "standard deviation" : "unit"}`;
  const [level, against] = briefs([meaning.level, meaning.against ?? ""]);
  const where = `where ${variable} is ${level} than where it is ${against}`;
  return `${subject} is ${up ? "higher" : "lower"} ${where}${amount}${scaled ? " for each standard deviation of its 0/1 code" : ""}`;
}

/** Names the terms that a finding does not size: those that exclude the reference if `shown`, and else the others. */
function restOf(result: RegressionResult, lines: readonly Line[], meanings: Meanings, shown: boolean): string[] {
  const [sign, side] = SIDES[result.alternative];
  const start = shown ? "The data also shows" : "The data does not show";
  const word = shown ? "and" : "or";
  const links = lines.flatMap(({ name }) => {
    const { variable, level, against } = meanings.get(name) ?? {};
    return level === undefined ? (variable ?? []) : `${variable} (${level} against ${against})`;
  });
  const others = lines.flatMap(({ name }) => (meanings.has(name) ? [] : name));
  const [{ term, reference = 0 }] = lines;
  const link = `${sign} link${term.marginal === undefined ? "" : ", on average,"}`;
  const subject = subjectOf(result.statistic as Details, false);
  return [
    ...(links.length > 0 ? [`${start} ${link} of ${subject} with ${listOf(links, word)}.`] : []),
    ...(others.length > 0
      ? [`${start} that the ${nounOf(lines[0])} ${listOf(others, word)} ${side} ${nameOf(reference)}.`]
      : []),
  ];
}

/** Which predictors go with the target, and by how much. `lines` are coefficients, or else marginal effects. */
export function findingOnEffects(result: RegressionResult, lines: readonly Line[]): string {
  const details = result.statistic as Details;
  const meanings: Meanings = new Map(details.meanings?.terms.map((meaning) => [meaning.term, meaning]));
  const [clear, unclear] = [surest(lines), lines.filter(({ marked }) => !marked)];
  const [told, more] = [clear.slice(0, MOST_TOLD), clear.slice(MOST_TOLD)];
  const names = briefs(told.map(({ name }) => name));
  const clauses = told.map((line, i) => clauseOn(line, names[i], meanings.get(line.name), details) + onlyJust(line));
  const marginal = lines[0].term.marginal !== undefined;
  const adjusted = new Set(lines.map(({ name }) => meanings.get(name)?.variable)).size > 1;
  const opening = [
    marginal ? "Averaged over the rows" : "In this model",
    ...(adjusted && !marginal ? ["with the other predictors held fixed"] : []),
    ...(result.absorbed ? [`allowing for ${listOf(result.absorbed)}`] : []),
  ];
  const entangled = details.meanings?.link && lines.length > 1 && lines.some(({ name }) => !meanings.has(name));
  return [
    ...(told.length > 0 ? [`${opening.join(", ")}, ${clauses.join("; ")}.`] : []),
    ...(more.length > 0 ? restOf(result, more, meanings, true) : []),
    ...(unclear.length > 0 ? restOf(result, unclear, meanings, false) : []),
    ...(lines.length === unclear.length && lines.length === 1
      ? [`The ${nounOf(lines[0])} ${brief(lines[0].name)} may be ${extentOf(lines[0])}.`]
      : []),
    ...(entangled ? ["Terms that share a column must be read together."] : []),
    ...(told.length > 0 && !marginal ? ["A link need not be a cause."] : []),
  ].join(" ");
}

/** Which predictors a model that selects them keeps. */
export function findingOnSelection({ statistic }: RegressionResult, lines: readonly Line[]): string {
  const stable = lines.filter(({ term }) => (term.selected ?? 0) >= STABLE).map(({ name }) => name);
  const often = `in at least ${levelOf(STABLE)} of its refits to resampled data`;
  const start = `To predict ${subjectOf(statistic as Details, false)}, the model kept`;
  if (stable.length === 0) return `${start} no predictor ${often}.`;
  return `${start} ${stable.length} of ${some(lines.length, "predictor")} ${often}: ${listOf(stable)}. One that it drops may still matter.`;
}
