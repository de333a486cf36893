// Ratings are finite just if every player has taken points from every other, directly or through a chain.
// Ford (1957), "Solution of a ranking problem from binary comparisons", American Mathematical Monthly 64, 28–33.

import { list, RedealError } from "@redeal/core";
import { counting } from "@redeal/core/engine";
import type { Points, Schedule } from "./battles.js";

/** How the results divide the players into tiers, between which all the points went one way. */
export interface Tiers {
  /** For each player, one of the players of its tier, who stands for it. */
  readonly tier: Int32Array;
  /** The largest tier. */
  readonly main: number;
  /** Whether player `i` took points from player `j`, directly or through a chain. */
  reaches(i: number, j: number): boolean;
}

/** For each player, one that stands for all those joined to it by the pairs that pass a test. Nothing if all are joined. */
function joinedBy({ players, first, second }: Schedule, test: (pair: number) => boolean): Int32Array | undefined {
  const parents = counting(players.length);
  const rootOf = (player: number): number => {
    let at = player;
    while (parents[at] !== at) at = parents[at] = parents[parents[at]];
    return at;
  };
  for (let p = 0, left = players.length; p < first.length; p++) {
    if (!test(p) || rootOf(first[p]) === rootOf(second[p])) continue;
    parents[rootOf(first[p])] = rootOf(second[p]);
    if (--left === 1) return undefined;
  }
  return parents.map(rootOf);
}

/** Refuses groups of players that never meet. */
export function checkConnected(schedule: Schedule, { ofFirst, ofSecond }: Points): void {
  const roots = joinedBy(schedule, (p) => ofFirst[p] + ofSecond[p] > 0);
  if (!roots) return;
  const groups = [...new Set(roots)].map((root) => schedule.players.filter((_, k) => roots[k] === root));
  const shown = groups.sort((a, b) => a.length - b.length).slice(0, 4);
  throw new RedealError(
    "UNCONNECTED_PLAYERS",
    `The players fall into ${groups.length} groups that never meet, so nothing sets one group against another: ` +
      `${shown.map(list).join("; ")}${groups.length > 4 ? "; and others" : ""}. ` +
      "Add battles between the groups, or rank each by itself.",
  );
}

/** The tiers, if there are several. */
export function tiersOf(schedule: Schedule, { ofFirst, ofSecond }: Points): Tiers | undefined {
  const roots = joinedBy(schedule, (p) => ofFirst[p] > 0 && ofSecond[p] > 0);
  if (!roots) return undefined;
  const { first, second } = schedule;
  const heads = [...new Set(roots)];
  const beaten: number[][] = [];
  for (const head of heads) beaten[head] = [];
  for (let p = 0; p < first.length; p++) {
    if (roots[first[p]] === roots[second[p]]) continue;
    if (ofFirst[p] > 0) beaten[roots[first[p]]].push(roots[second[p]]);
    if (ofSecond[p] > 0) beaten[roots[second[p]]].push(roots[first[p]]);
  }
  const reached: Uint8Array[] = [];
  for (const head of heads) {
    const [seen, queue] = [new Uint8Array(roots.length), [head]];
    seen[head] = 1;
    for (const at of queue) {
      for (const next of beaten[at]) {
        if (!seen[next]) queue.push(next);
        seen[next] = 1;
      }
    }
    reached[head] = seen;
  }
  const tier = roots.map((root) => heads.find((head) => reached[head][root] && reached[root][head]) as number);
  const sizes = new Int32Array(roots.length);
  for (const head of tier) sizes[head]++;
  const main = sizes.indexOf(Math.max(...sizes));
  return sizes[main] < roots.length ? { tier, main, reaches: (i, j) => reached[roots[i]][roots[j]] === 1 } : undefined;
}

/**
 * Gives each tier about one tie against the others, shared among its pairs as the data's `games` are. That is the usual
 * half added to each side of an empty count, and it makes every rating finite.
 */
export function addTies({ first, second }: Schedule, { tier }: Tiers, games: Float64Array, points: Points): void {
  const outside = new Float64Array(tier.length);
  const across = counting(first.length).filter((p) => tier[first[p]] !== tier[second[p]] && games[p] > 0);
  for (const p of across) {
    outside[tier[first[p]]] += games[p];
    outside[tier[second[p]]] += games[p];
  }
  for (const p of across) {
    const half = games[p] / Math.min(outside[tier[first[p]]], outside[tier[second[p]]]) / 2;
    points.ofFirst[p] += half;
    points.ofSecond[p] += half;
  }
}
