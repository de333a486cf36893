import { levelOf, round } from "../digits.js";
import type { Block, Forest, Summary, Table } from "../document.js";
import type { RankingResult, ReportedRank } from "../results.js";
import { summaryOf } from "./bootstrap.js";
import { distributions } from "./figures.js";
import { methodSentences } from "./method-sentences.js";
import { intervalOf, type Line, linesOf, numbers, spanColumns, type View } from "./terms.js";
import { brief, briefs, gloss, listOf, some } from "./words.js";

/** A term's line, under its group's name. It is marked if the group may be the best. */
type Place = Line & { readonly term: ReportedRank };

const LEGEND = ["may be the best", "is not the best"] as const;

/** "2", or "1 to 3". */
const rangeOf = ({ rankLower, rankUpper }: ReportedRank): string =>
  rankLower === rankUpper ? String(rankLower) : `${rankLower} to ${rankUpper}`;

function placeOf(line: Line): Place {
  const term = line.term as ReportedRank;
  const name = term.group + line.name.slice(term.term.length);
  return { ...line, term, name, marked: term.rankLower === 1, borderline: false, aside: false };
}

function scoreForest(result: RankingResult, places: readonly Place[]): Forest {
  return {
    kind: "forest",
    title: `${result.battles ? "Ratings" : "Scores"} with ${intervalOf(result)}s, best first`,
    caption:
      "A dot is an estimate, and the upright line marks the best one. Each bar holds by itself, so bars can overlap " +
      "where the order is clear. The ranks hold all at once.",
    legend: LEGEND,
    reference: places[0].estimate,
    bars: places.map((place) => ({ ...place, label: `${place.label}, rank ${rangeOf(place.term)}` })),
  };
}

function rankForest({ level }: RankingResult, places: readonly Place[]): Forest {
  return {
    kind: "forest",
    title: `Ranks that hold all at once, with ${levelOf(level)} confidence`,
    caption: "A dot is the rank of the estimate, and its bar spans the ranks that the data allows. 1 is the best.",
    legend: LEGEND,
    reference: 1,
    bars: places.map(({ name, marked, term }) => {
      return { name, marked, label: rangeOf(term), estimate: term.rank, lower: term.rankLower, upper: term.rankUpper };
    }),
  };
}

function pairBlocks({ pairs, level }: RankingResult): Block[] {
  if (!pairs) return [];
  const texts = pairs.map((pair) => {
    // The critical value is read from the resamples, which leaves about this much noise in an end.
    const error = Number.isFinite(pair.upper - pair.lower) ? (pair.upper - pair.lower) / 200 : 0;
    return round({ ...pair, monteCarloError: { lower: error, upper: error } }, 0);
  });
  const columns = [
    { title: "pair", cells: pairs.map(({ group, baseline }) => `${group} - ${baseline}`) },
    ...spanColumns(texts, "difference"),
    { title: "order", cells: pairs.map(({ separated }) => (separated ? "shown" : "not shown")) },
  ];
  return [
    { kind: "heading", text: `Every difference, with ${levelOf(level)} intervals that hold all at once` },
    { kind: "table", columns },
  ];
}

function findingOn(places: readonly Place[], score: string): string {
  const names = briefs(places.map(({ term }) => term.group));
  const leaders = names.filter((_, i) => places[i].marked);
  const [start, rest] = [`Going by the ${score},`, places.length - leaders.length];
  if (leaders.length === 1) return `${start} ${leaders[0]} is the best of the ${places.length}.`;
  if (rest === 0) return `${start} the data does not show which is the best: it may be any of the ${places.length}.`;
  return `${start} the best is ${listOf(leaders, "or")}, and the data does not show which. The other ${rest === 1 ? "one is" : `${rest} are`} ruled out.`;
}

/** A leaderboard. */
export function describeRanking(result: RankingResult): Summary {
  const { statistic, battles, items, lowerIsBetter, level, pairs = [] } = result;
  const view: View = { oneUnit: true };
  const { lines, first } = linesOf(result, view);
  const places = lines.map(placeOf);
  const once = places.slice(0, first.length);
  const [scores, ranks] = [scoreForest(result, places), rankForest(result, once)];
  const table: Table = {
    kind: "table",
    columns: [
      { title: battles ? "player" : "group", cells: places.map(({ name }) => name) },
      ...numbers(
        "rank",
        places.map(({ term }) => String(term.rank)),
      ),
      { title: "may be", cells: places.map(({ term }) => rangeOf(term)) },
      ...spanColumns(
        places.map(({ text }) => text),
        battles ? "rating" : "estimate",
      ),
    ],
    forest: scores,
  };
  const reading =
    `The ranks under "may be" hold all at once, with ${levelOf(level)} confidence. Each ${intervalOf(result)} is for ` +
    `one ${battles ? "rating; 400 points are odds of 10 to 1, and the mean is 1000" : "score"}.`;
  const title = battles ? "Bradley–Terry rating" : `${brief(statistic.name)}${lowerIsBetter ? ", lowest first" : ""}`;
  const score = battles ? "rating" : `${lowerIsBetter ? "lowest" : "highest"} ${brief(gloss(statistic.name))}`;
  const summary = summaryOf(
    result,
    view,
    `Ranking by ${title}`,
    [findingOn(once, score)],
    [
      table,
      { kind: "figure", figure: ranks, extra: true },
      ...pairBlocks(result),
      { kind: "sentence", text: reading },
      ...methodSentences(lines, view),
    ],
  );
  const run = { level, resamples: result.resamples, seed: result.seed };
  return {
    ...summary,
    subtitle: items === undefined ? summary.subtitle : `${some(items, "item")}, ${summary.subtitle}`,
    plots: [scores, ...distributions(result, view).map(({ figure }) => figure)],
    records: [
      ...summary.records.map(({ group, rank, rankLower, rankUpper, crossesZero, borderline, ...rest }) => {
        return { group, rank, rankLower, rankUpper, ...rest };
      }),
      ...pairs.map((pair) => ({ ...pair, term: `${pair.group} - ${pair.baseline}`, ...run })),
    ],
  };
}
