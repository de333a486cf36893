import type { Random } from "@redeal/core";

/** The Poisson counts fall short of the total by this many standard deviations, on average. */
const SHORTFALL = 2;

/** A Poisson law as an alias table: slot `k` gives `least + k` with chance `chances[k]`, and otherwise `others[k]`. */
function aliasTable(mean: number): { least: number; chances: Float64Array; others: Float64Array } {
  // Under 10⁻¹⁸ of the law lies further out.
  const reach = Math.ceil(9 * Math.sqrt(mean)) + 15;
  const [mode, least] = [Math.floor(mean), Math.max(0, Math.floor(mean) - reach)];
  const masses = new Float64Array(mode + reach - least + 1);
  masses[mode - least] = 1;
  for (let k = mode + 1; k <= mode + reach; k++) masses[k - least] = (masses[k - least - 1] * mean) / k;
  for (let k = mode; k > least; k--) masses[k - least - 1] = (masses[k - least] * k) / mean;
  const even = masses.reduce((sum, mass) => sum + mass) / masses.length;
  const [chances, others] = [masses.map((mass) => mass / even), masses.map((_, k) => least + k)];
  const [small, large] = [true, false].map((side) => [...chances.keys()].filter((k) => chances[k] < 1 === side));
  while (small.length > 0 && large.length > 0) {
    const [poor, rich] = [small.pop() as number, large.pop() as number];
    others[poor] = least + rich;
    chances[rich] -= 1 - chances[poor];
    (chances[rich] < 1 ? small : large).push(rich);
  }
  return { least, chances, others };
}

/**
 * A function that writes how often each cell comes up when all the rows are drawn with replacement. Independent Poisson
 * counts are multinomial given their total, so it draws those from tables, a little short, and then the remaining rows one
 * by one. That is the exact law, at one look-up a cell where a binomial draw costs ten times as much.
 */
export function multinomial(cells: Int32Array, size: number): (random: Random, out: Float64Array) => void {
  const n = cells.length;
  const sizes = new Int32Array(size);
  for (let row = 0; row < n; row++) sizes[cells[row]]++;
  const bySize = new Map<number, number[]>();
  for (const [cell, rows] of sizes.entries()) {
    if (rows > 0 && !bySize.get(rows)?.push(cell)) bySize.set(rows, [cell]);
  }
  const share = 1 - SHORTFALL / Math.sqrt(n);
  const kinds = Array.from(bySize, ([rows, own]) => ({ members: Int32Array.from(own), ...aliasTable(rows * share) }));
  const uniforms = new Float64Array(kinds.reduce((sum, { members }) => sum + members.length, 0));
  const spare = new Float64Array(512);
  const poissons = (random: Random, out: Float64Array): number => {
    random.fill(uniforms);
    let total = 0;
    let at = 0;
    for (let k = 0; k < kinds.length; k++) {
      const { members, least, chances, others } = kinds[k];
      for (let m = 0; m < members.length; m++) {
        const place = uniforms[at++] * chances.length;
        const slot = place | 0;
        // A product, since a branch here is guessed wrong half the time.
        const count = others[slot] + Number(place - slot < chances[slot]) * (least + slot - others[slot]);
        out[members[m]] = count;
        total += count;
      }
    }
    return total;
  };
  return (random, out) => {
    let left = -1;
    while (left < 0) left = n - poissons(random, out.fill(0));
    for (; left > 0; left -= spare.length) {
      random.fill(spare);
      for (let i = Math.min(left, spare.length) - 1; i >= 0; i--) out[cells[(spare[i] * n) | 0]]++;
    }
  };
}
