import {
  type Diagnostic,
  type Evaluator,
  list,
  portable,
  type Sample,
  type Statistic,
  type Table,
  type Term,
} from "@redeal/core";
import { baseWeights, eachRow } from "@redeal/core/engine";
import { type BattleColumns, type Battles, Points, readBattles } from "./battles.js";
import { multinomial } from "./counts.js";
import { Strengths } from "./fit.js";
import { ORIGIN } from "./origin.js";
import { type Rating, type RatingTerm, ratingInterval } from "./rating.js";
import { addTies, checkConnected, type Tiers, tiersOf } from "./separation.js";

/** The Elo scale: 400 points are odds of 10 to 1. */
const ELO = 400 / Math.LN10;
const MEAN = 1000;
/** With fewer points won, or lost, than this, resamples show too little of a rating's error. */
const FEW_POINTS = 10;
/** From this many independent battles, their counts are drawn from tables. */
const MANY_BATTLES = 10_000;

/** The clusters that each player has battles in, less one. Nothing if the battles are independent. */
function degreesOf({ players, first, second, cells }: Battles, sample: Sample): Int32Array | undefined {
  if (!sample.units) return undefined;
  const [degrees, last] = [new Int32Array(players.length).fill(-1), new Int32Array(players.length).fill(-1)];
  const meet = (player: number, unit: number): void => {
    if (last[player] !== unit) degrees[player]++;
    last[player] = unit;
  };
  eachRow(sample, (row, unit) => {
    const pair = (cells[row] / 3) | 0;
    meet(first[pair], unit);
    meet(second[pair], unit);
  });
  return degrees;
}

/** What the fit to the data says of each player. */
function ratingsOf(battles: Battles, points: Points, fit: Strengths, tiers: Tiers | undefined, sample: Sample) {
  const { players, first, second } = battles;
  const [won, lost] = [new Float64Array(players.length), new Float64Array(players.length)];
  for (let p = 0; p < first.length; p++) {
    won[first[p]] += points.ofFirst[p];
    lost[first[p]] += points.ofSecond[p];
    won[second[p]] += points.ofSecond[p];
    lost[second[p]] += points.ofFirst[p];
  }
  const degrees = degreesOf(battles, sample);
  const known: Float64Array[] = [];
  return players.map(
    (_, i): Rating => ({
      thin: tiers !== undefined || Math.min(won[i], lost[i]) < FEW_POINTS,
      degrees: degrees ? Math.max(1, degrees[i]) : Infinity,
      openAbove: tiers ? !tiers.reaches(tiers.main, i) : false,
      openBelow: tiers ? !tiers.reaches(i, tiers.main) : false,
      reaches: (j) => tiers?.reaches(i, j) ?? true,
      covariance(j) {
        known[i] ??= fit.covariances(i);
        return ELO * ELO * known[i][j];
      },
    }),
  );
}

function unbounded(players: readonly string[], ratings: readonly Rating[]): Diagnostic[] {
  return (["openAbove", "openBelow"] as const).flatMap((side) => {
    const names = players.filter((_, i) => ratings[i][side]);
    const [found, end] = side === "openAbove" ? ["lost to", "upper"] : ["beat", "lower"];
    const message =
      `${list(names)} never ${found} or tied with the rest of the field, so no finite rating fits best. The rating ` +
      `shown counts one added tie, and its interval has no ${end} end.`;
    return names.length > 0 ? { code: "UNBOUNDED_RATING", message, terms: names.map(nameOf) } : [];
  });
}

const nameOf = (player: string): string => `rating[${player}]`;

function prepare(table: Table, columns: BattleColumns, sample: Sample): Evaluator {
  const battles = readBattles(table, columns);
  const { players } = battles;
  const points = new Points(battles.first.length).count(battles.cells, baseWeights(table));
  checkConnected(battles, points);
  const games = points.ofFirst.map((own, p) => own + points.ofSecond[p]);
  const settle = (): Tiers | undefined => {
    const found = tiersOf(battles, points);
    if (found) addTies(battles, found, games, points);
    return found;
  };
  const tiers = settle();
  const fit = new Strengths(battles, points);
  const ratings = ratingsOf(battles, points, fit, tiers, sample);
  const terms: (RatingTerm | Term)[] = [
    ...players.map((name, i) => ({ name: nameOf(name), smooth: true, preferred: ratingInterval, rating: ratings[i] })),
    // Flags travel with the replicates, so that they come back from workers too.
    ...players.map((name) => ({ name: `unbounded[${name}]`, auxiliary: true })),
  ];
  const strengths = new Float64Array(players.length);
  const write = (rough: boolean, out: Float64Array): void => {
    const found = settle();
    fit.fit(points, rough, strengths);
    for (let i = 0; i < players.length; i++) {
      out[i] = MEAN + ELO * strengths[i];
      out[players.length + i] = found && found.tier[i] !== found.main ? 1 : 0;
    }
  };
  const over = (cells: Int32Array): Evaluator => ({
    terms,
    diagnostics: unbounded(players, ratings),
    alike: () => new Float64Array(cells),
    on: (other) => over(readBattles(other, columns, battles).cells),
    evaluate(draw, out) {
      points.count(cells, draw.weights());
      write(draw.replicate !== undefined, out);
    },
    directCost: 3 * games.length,
    direct({ rows, units, strata }) {
      if (rows || units || strata || cells.length < MANY_BATTLES) return undefined;
      const counts = new Float64Array(3 * games.length);
      const draw = multinomial(cells, counts.length);
      return (random, out) => {
        draw(random, counts);
        points.of(counts);
        write(true, out);
      };
    },
  });
  return over(battles.cells);
}

/**
 * Each player's rating by maximum likelihood, on the Elo scale, with a tie as half a win for each. After the ratings
 * comes an auxiliary flag for each player, which is 1 where its rating needed an added tie.
 *
 * @see Bradley & Terry (1952), "Rank analysis of incomplete block designs: I", *Biometrika* 39, 324–345.
 * @internal
 */
export function bradleyTerry(a: string, b: string, winner: string): Statistic {
  return portable<Statistic>(ORIGIN, "bradleyTerry", [a, b, winner], {
    name: "rating",
    columns: () => [a, b, winner],
    prepare: (table, { sample }) => prepare(table, [a, b, winner], sample),
  });
}
