import type { RunTerm, Steps } from "@redeal/core";
import { areTied, type Differences, differencesOf } from "./differences.js";
import { MaxT } from "./max-t.js";
import type { RankedPair, RankedTerm } from "./ranking.js";

type Ranks = Pick<RankedTerm, "rank" | "rankLower" | "rankUpper">;

/**
 * Marks the pairs that differ. Those that pass the critical value leave the family, which lowers it for the rest. A pair
 * leaves in both directions, as in any two-sided stepdown, which is what makes the sets narrower than one-sided tests do.
 *
 * @see Romano & Wolf (2005), "Stepwise multiple testing as formalized data snooping", *Econometrica* 73, 1237–1282.
 */
function stepDown({ at, spreads }: Differences, family: MaxT, tail: number): Uint8Array {
  const separated = new Uint8Array(spreads.length);
  for (let z = Infinity; family.open.length > 0; family.close(separated)) {
    z = Math.min(z, family.critical(tail));
    const found = family.open.filter((p) => at(p).differs(z));
    if (found.length === 0) break;
    for (const p of found) separated[p] = 1;
  }
  return separated;
}

/** Marks what follows from the marks: above one that is above another is above that other too. */
function followChains(separated: Uint8Array, count: number): void {
  const startOf = (i: number): number => i * count - (i * (i + 3)) / 2 - 1;
  for (let i = count - 3; i >= 0; i--) {
    for (let j = i + 1, to = startOf(i); j < count; j++) {
      if (separated[to + j])
        for (let k = j + 1, from = startOf(j); k < count; k++) separated[to + k] |= separated[from + k];
    }
  }
}

/**
 * Ranks that hold for all the terms at once. A term is behind every one that is shown to be better, and ahead of every
 * one that is shown to be worse. The terms are given best first.
 *
 * @see Mogstad, Romano, Shaikh & Wilhelm (2024), "Inference for ranks with applications to mobility across
 * neighbourhoods and academic achievement across countries", *Review of Economic Studies* 91, 476–518.
 */
export function* rankSets(
  terms: readonly RunTerm[],
  names: readonly string[],
  level: number,
  withPairs: boolean,
): Steps<{ ranks: Ranks[]; pairs?: RankedPair[] }> {
  const differences = yield* differencesOf(terms);
  const { better, worse, columns, spreads, degrees, at } = differences;
  const family = new MaxT(columns, differences, spreads, degrees);
  // A pair's interval can miss by its width or by the stepdown's sign, so each gets half. One pair has no steps.
  const widest = family.critical((1 - level) / (terms.length > 2 ? 2 : 1));
  const separated = stepDown(differences, family, 1 - level);
  followChains(separated, terms.length);
  const ranks = terms.map(({ estimate }) => ({
    rank: 1 + terms.findIndex((other) => areTied(other.estimate, estimate)),
    rankLower: 1,
    rankUpper: terms.length,
  }));
  for (let p = 0; p < separated.length; p++) {
    ranks[worse[p]].rankLower += separated[p];
    ranks[better[p]].rankUpper -= separated[p];
  }
  if (!withPairs) return { ranks };
  const pairs = Array.from(separated, (apart, p): RankedPair => {
    const { estimate, ends } = at(p);
    const [low, high] = ends(widest);
    // The end toward zero stops there if the pair is separated, and reaches it if not.
    const lower = apart && estimate > 0 ? Math.max(0, low) : apart ? low : Math.min(0, low);
    const upper = apart && estimate < 0 ? Math.min(0, high) : apart ? high : Math.max(0, high);
    return { group: names[better[p]], baseline: names[worse[p]], estimate, lower, upper, separated: apart === 1 };
  });
  return { ranks, pairs };
}
