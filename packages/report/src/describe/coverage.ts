import { count, levelOf, percent, significant } from "../digits.js";
import type { Bar, Block, Curves, Figure, Forest, Stacks, Summary, Table } from "../document.js";
import type { StudyResult, StudyRow } from "../results.js";
import { MOST_PANELS } from "./figures.js";
import { flat, intervalOf, numbers } from "./terms.js";
import { brief, groupBy, some, weighed } from "./words.js";

const STACKED_TRIALS = 100;
/** A coverage is drawn and judged give or take this many standard errors. */
const Z = 2;

const FACETS = {
  setting: ({ term, population, scheme }: StudyRow) =>
    `${term} of ${population}${scheme === "iid" ? "" : ` under ${scheme}`}`,
  n: ({ n }: StudyRow) => `n = ${count(n)}`,
  resamples: ({ resamples }: StudyRow) => some(resamples, "resample"),
  method: ({ method }: StudyRow) => method,
};
type Facet = keyof typeof FACETS;

const varies = (rows: readonly StudyRow[], facet: Facet): boolean => new Set(rows.map(FACETS[facet])).size > 1;

/** Names a row by the facets that tell it from the others, and always by `always`. */
function namer(
  rows: readonly StudyRow[],
  always: readonly Facet[],
  never?: readonly Facet[],
): (row: StudyRow) => string {
  const facets = (Object.keys(FACETS) as Facet[]).filter(
    (facet) => !never?.includes(facet) && (always.includes(facet) || varies(rows, facet)),
  );
  return (row) => facets.map((facet) => FACETS[facet](row)).join(", ");
}

/** A coverage in percent, in the score interval of Wilson (1927), which keeps a width at 0% and 100%. */
function barOf({ coverage, trials }: StudyRow, name: string, level: number): Bar {
  const pull = (Z * Z) / trials;
  const centre = (coverage + pull / 2) / (1 + pull);
  const half = Math.sqrt(pull * coverage * (1 - coverage) + (pull * pull) / 4) / (1 + pull);
  const [estimate, lower, upper] = [coverage, centre - half, centre + half].map((share) => 100 * share);
  return { name, estimate, lower, upper, label: percent(coverage), marked: Math.abs(level - centre) > half };
}

function forestOf(rows: readonly StudyRow[], level: number): Forest {
  const name = namer(rows, ["method"]);
  return {
    kind: "forest",
    title: "Measured coverage, in percent",
    caption: `Each bar is two Monte Carlo errors either way, and the upright line marks ${levelOf(level)}.`,
    legend: [`coverage differs from ${levelOf(level)}`, "within Monte Carlo error"],
    reference: Number.parseFloat(levelOf(level)),
    bars: rows.map((row) => {
      const bar = barOf(row, name(row), level);
      // Any method can cover by being wide.
      return { ...bar, label: `${bar.label}, width ${significant(row.medianWidth)}` };
    }),
  };
}

function tableOf(rows: readonly StudyRow[], level: number): Table {
  const forest = forestOf(rows, level);
  const counts = (field: "refused" | "open"): (string | undefined)[] =>
    rows.some((row) => row[field] > 0) ? rows.map((row) => count(row[field])) : [];
  const columns = [
    { title: "method", cells: forest.bars.map(({ name }) => name) },
    ...numbers(
      "coverage",
      rows.map(({ coverage }) => percent(coverage)),
    ),
    ...numbers(
      "±",
      rows.map(({ standardError }) => percent(standardError)),
    ),
    ...numbers(
      "truth below",
      rows.map(({ truthBelow }) => count(truthBelow)),
    ),
    ...numbers(
      "truth above",
      rows.map(({ truthAbove }) => count(truthAbove)),
    ),
    ...numbers(
      "width",
      rows.map(({ medianWidth }) => significant(medianWidth)),
    ),
    ...numbers("open", counts("open")),
    ...numbers("refused", counts("refused")),
  ];
  return rows.length > 1 ? { kind: "table", columns, forest } : { kind: "table", columns };
}

function curvesOf({ rows, level }: StudyResult, facet: "n" | "resamples"): Curves[] {
  if (!groupBy(rows, FACETS.setting).some(([, group]) => varies(group, facet))) return [];
  const panels = groupBy(rows, namer(rows, ["setting"], [facet, "method"])).map(([name, group]) => ({
    name,
    points: group.map((row) => ({ ...barOf(row, row.method, level), x: row[facet] })),
  }));
  const axis = facet === "n" ? "sample size" : "resamples";
  const caption = `The dashed line is the ${levelOf(level)} asked for. Each whisker is two Monte Carlo errors either way.`;
  return [{ kind: "coverage", title: `Coverage against ${axis}`, caption, axis, level, panels }];
}

function stacksOf({ rows, trials }: StudyResult): Stacks[] {
  const name = namer(rows, ["setting", "n", "method"]);
  const panels = rows.slice(0, MOST_PANELS).flatMap((row) => {
    const { intervals, truth } = row;
    return intervals ? { name: name(row), truth, intervals: () => intervals().slice(0, STACKED_TRIALS) } : [];
  });
  const scope = rows.length > MOST_PANELS ? `, for the first ${MOST_PANELS} rows` : "";
  const title = `The intervals of the first ${some(Math.min(trials, STACKED_TRIALS), "trial")}${scope}`;
  const caption =
    "Each line is the interval from one sample, and the upright line is the truth. Very long ones are cut off.";
  return panels.length > 0 ? [{ kind: "stack", title, caption, panels }] : [];
}

function findingOn({ rows, level }: StudyResult): string {
  const name = namer(rows, ["method"]);
  const bars = rows.map((row) => barOf(row, name(row), level));
  const short = bars.filter(({ marked, estimate }) => marked && estimate < 100 * level);
  const asked = levelOf(level);
  if (bars.length === 1) {
    const [{ label, marked }] = bars;
    const standing = short.length > 0 ? "short of" : marked ? "more than" : "within simulation error of";
    return `The ${brief(rows[0].method)} interval held the truth in ${label} of trials, ${standing} the ${asked} asked for.`;
  }
  if (short.length === 0)
    return `In all ${bars.length} cases, the interval held the truth in ${asked} of trials or more, within simulation error.`;
  const worst = short.reduce((least, bar) => (bar.estimate < least.estimate ? bar : least));
  return `In ${short.length} of the ${bars.length} cases, the interval held the truth in fewer than the ${asked} of trials that it promises. The lowest is ${worst.label} (${worst.name}).`;
}

/** A coverage study: a table for each statistic and population. */
export function describeStudy(study: StudyResult): Summary {
  const { rows, level, trials, alternative, weight, seed, diagnostics } = study;
  const settings = groupBy(rows, FACETS.setting);
  const fixed = (["n", "resamples"] as const).filter((facet) => !varies(rows, facet));
  const curves = [...curvesOf(study, "n"), ...curvesOf(study, "resamples")];
  const figures: Figure[] = [...curves, ...stacksOf(study)];
  const tables = settings.flatMap(([, group]): Block[] => {
    // What differs within a setting names its rows, and what differs only between settings goes in its heading.
    const inner = (["n", "resamples"] as const).filter((facet) => varies(group, facet));
    const text = namer(rows, ["setting"], [...inner, "method"])(group[0]);
    return [...(settings.length > 1 ? [{ kind: "heading" as const, text }] : []), tableOf(group, level)];
  });
  const forest = forestOf(rows, level);
  const key =
    "± is the Monte Carlo error. Truth below and above count the misses on each side. Width is the median width.";
  return {
    title: `Coverage of ${intervalOf(study)}s${settings.length === 1 ? `: ${settings[0][0]}` : ""}`,
    subtitle: [
      some(trials, "trial"),
      ...(weight === undefined ? [] : [weighed("rows", weight)]),
      ...fixed.map((facet) => FACETS[facet](rows[0])),
    ].join(", "),
    findings: [findingOn(study)],
    meaning: `A ${intervalOf(study)} should hold the truth in ${levelOf(level)} of samples; coverage is how often it did.`,
    seed: String(seed),
    blocks: [
      ...tables,
      { kind: "sentence", text: key },
      ...figures.map((figure) => ({ kind: "figure" as const, figure })),
      { kind: "notes", notes: diagnostics },
    ],
    plots: curves.length > 0 || rows.length <= 4 ? [...figures, forest] : [forest, ...figures],
    records: rows.map((row) => ({ ...flat(row), weight, level, alternative, seed })),
  };
}
