import { type Labels, labelsOf, list, RedealError, show, type Table } from "@redeal/core";
import { checkLimit, gather, rowIn } from "@redeal/core/engine";
import { MOST_RANKED } from "./scores.js";

/** The columns of the two players, and that of the winner. */
export type BattleColumns = readonly [a: string, b: string, winner: string];

/** Who met whom. Pair `p` is the players `first[p]` and `second[p]`, of whom the first comes first in `players`. */
export interface Schedule {
  readonly players: readonly string[];
  readonly first: Int32Array;
  readonly second: Int32Array;
}

/** A table's battles. Each row's cell is 3 × its pair, plus 0 if the first won, 1 for a tie and 2 if the second won. */
export interface Battles extends Schedule {
  readonly cells: Int32Array;
}

const TIES = ["tie", "tie (bothbad)", "draw"];
/** What a winner's label says. */
const [A, TIE, B, NOTHING] = [0, 1, 2, -1];

/** Each row's player, as a place in `players`, or -1. */
function placesIn(players: readonly string[], { codes, levels }: Labels): Int32Array {
  const places = new Map(players.map((name, k) => [name, k]));
  return gather(
    Int32Array.from(levels, (name) => places.get(name) ?? -1),
    codes,
    new Int32Array(codes.length),
  );
}

function unreadable(table: Table, columns: BattleColumns, row: number, twice: boolean): RedealError {
  const [a, b, winner] = columns.map((name) => labelsOf(table, name)).map(({ codes, levels }) => levels[codes[row]]);
  const battle = ["The battle at ", rowIn(table, row)];
  if (a === b) {
    return new RedealError("SELF_BATTLE", [battle, ` sets ${show(a)} against itself. Correct it, or leave it out.`]);
  }
  const remedy = twice
    ? "which names a player and also a side or a tie. Rename that player, or the columns."
    : `which is neither. Column ${show(columns[2])} must hold the winner's name, the winning side ` +
      `(${show(columns[0])} or ${show(columns[1])}), or one of ${list(TIES)}.`;
  const found = ` is between ${show(a)} and ${show(b)}, but its winner is ${show(winner)}, `;
  return new RedealError("UNKNOWN_WINNER", [battle, found, remedy]);
}

/** Reads the battles of a table. One that holds some of another's rows is given that one's schedule. */
export function readBattles(table: Table, columns: BattleColumns, known?: Schedule): Battles {
  const [left, right, winners] = columns.map((name) => labelsOf(table, name));
  const players = known?.players ?? [...new Set([...left.levels, ...right.levels])].sort();
  const size = players.length;
  checkLimit("players", size, MOST_RANKED, `Check that ${show(columns[0])} and ${show(columns[1])} hold players.`);
  const [as, bs, named] = [left, right, winners].map((labels) => placesIn(players, labels));
  const sides = Int32Array.from(winners.levels, (label) => {
    if (label === columns[0] || label === columns[1]) return label === columns[0] ? A : B;
    return TIES.includes(label.toLowerCase()) ? TIE : NOTHING;
  });
  const [first, second] = [Array.from(known?.first ?? []), Array.from(known?.second ?? [])];
  const pairs = new Int32Array(size * size).fill(-1);
  for (let p = 0; p < first.length; p++) pairs[first[p] * size + second[p]] = p;
  const cells = new Int32Array(table.n);
  for (let row = 0; row < table.n; row++) {
    const a = as[row];
    const b = bs[row];
    const side = sides[winners.codes[row]];
    const byName = named[row] === a ? A : named[row] === b ? B : side;
    const twice = side !== NOTHING && side !== byName;
    if (a === b || byName === NOTHING || twice) throw unreadable(table, columns, row, twice);
    const at = a < b ? a * size + b : b * size + a;
    if (pairs[at] < 0) {
      pairs[at] = first.push(Math.min(a, b)) - 1;
      second.push(Math.max(a, b));
    }
    cells[row] = 3 * pairs[at] + (a < b ? byName : B - byName);
  }
  return { players, first: Int32Array.from(first), second: Int32Array.from(second), cells };
}

/** Each pair's points: 1 for a win and a half for a tie. */
export class Points {
  readonly ofFirst: Float64Array;
  readonly ofSecond: Float64Array;
  readonly #counts: Float64Array;

  constructor(pairs: number) {
    this.ofFirst = new Float64Array(pairs);
    this.ofSecond = new Float64Array(pairs);
    this.#counts = new Float64Array(3 * pairs);
  }

  /** Becomes the points of some battles, each counted by its weight. */
  count(cells: Int32Array, weights: Float64Array): this {
    const counts = this.#counts.fill(0);
    for (let row = 0; row < cells.length; row++) counts[cells[row]] += weights[row];
    return this.of(counts);
  }

  /** Becomes the points of so many battles in each cell. */
  of(counts: Float64Array): this {
    const { ofFirst, ofSecond } = this;
    for (let p = 0; p < ofFirst.length; p++) {
      ofFirst[p] = counts[3 * p] + counts[3 * p + 1] / 2;
      ofSecond[p] = counts[3 * p + 2] + counts[3 * p + 1] / 2;
    }
    return this;
  }
}
