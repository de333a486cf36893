import { Random } from "@redeal/core";
import { keyOf } from "@redeal/core/engine";
import { normalQuantile } from "@redeal/distributions";

/** Seeded uniform and normal numbers. */
export function source(seed) {
  const [random, block] = [new Random(keyOf(seed)), new Float64Array(1024)];
  let at = block.length;
  const uniform = () => {
    if (at === block.length) at = random.fill(block) && 0;
    return block[at++];
  };
  const normal = () => Math.sqrt(-2 * Math.log(1 - uniform())) * Math.cos(2 * Math.PI * uniform());
  return { uniform, normal };
}

/** Long data: each model's score on each item. A share `shared` of the variance is the item's own. */
export function scores({ normal }, { truth, items, shared = 0.5, binary = false, samples = 1 }) {
  const data = { model: [], item: [], score: [] };
  const cuts = binary ? truth.map(normalQuantile) : truth;
  for (let item = 0; item < items; item++) {
    const ease = Math.sqrt(shared) * normal();
    for (const [model, cut] of cuts.entries()) {
      for (let sample = 0; sample < samples; sample++) {
        const value = cut + ease + Math.sqrt(1 - shared) * normal();
        data.model.push(model);
        data.item.push(item);
        data.score.push(binary ? Number(value > 0) : value);
      }
    }
  }
  return data;
}

/** Battles between random players, whose expected points follow the ratings `truth`. */
export function battles({ uniform }, { truth, count, ties = 0.2 }) {
  const data = { a: [], b: [], winner: [] };
  for (let i = 0; i < count; i++) {
    const a = Math.floor(uniform() * truth.length);
    const b = (a + 1 + Math.floor(uniform() * (truth.length - 1))) % truth.length;
    const chance = 1 / (1 + 10 ** ((truth[b] - truth[a]) / 400));
    const [tie, luck] = [2 * ties * Math.min(chance, 1 - chance), uniform()];
    data.a.push(String(a));
    data.b.push(String(b));
    data.winner.push(luck < tie ? "tie" : luck < chance + tie / 2 ? "a" : "b");
  }
  return data;
}

/** Whether each group's range holds every rank that its truth shares with others. */
export function holds({ terms }, truth) {
  return terms.every(({ group, rankLower, rankUpper }) => {
    const own = truth[Number(group)];
    return rankLower <= 1 + truth.filter((x) => x > own).length && rankUpper >= truth.filter((x) => x >= own).length;
  });
}

export const meanWidth = (terms) => terms.reduce((sum, t) => sum + t.rankUpper - t.rankLower, 0) / terms.length;

/**
 * The mean width of the stepdown sets as Mogstad, Romano, Shaikh and Wilhelm give them and csranks computes them: normal
 * draws with the means' estimated covariance, over the ordered pairs. `data` has one row for each model and item.
 */
export function gaussianSets({ normal }, data, size, paired, draws = 1000) {
  const columns = Array.from({ length: size }, (_, k) => data.score.filter((_, row) => row % size === k));
  const n = columns[0].length;
  const means = columns.map((column) => column.reduce((a, b) => a + b) / n);
  const centred = columns.map((column, k) => column.map((value) => value - means[k]));
  const cov = centred.map((x, i) =>
    centred.map((y, j) => (paired || i === j ? x.reduce((sum, v, r) => sum + v * y[r], 0) / n / (n - 1) : 0)),
  );
  const root = cov.map(() => new Array(size).fill(0));
  for (let i = 0; i < size; i++) {
    for (let j = 0; j <= i; j++) {
      const left = cov[i][j] - root[i].slice(0, j).reduce((sum, v, k) => sum + v * root[j][k], 0);
      root[i][j] = i === j ? Math.sqrt(Math.max(0, left)) : root[j][j] > 1e-7 ? left / root[j][j] : 0;
    }
  }
  const zs = Array.from({ length: draws }, () => {
    const z = means.map(normal);
    return root.map((row) => row.reduce((sum, v, k) => sum + v * z[k], 0));
  });
  let open = means.flatMap((_, i) =>
    means.flatMap((_, j) =>
      i === j ? [] : { i, j, se: Math.sqrt(Math.max(1e-20, cov[i][i] + cov[j][j] - 2 * cov[i][j])) },
    ),
  );
  const terms = means.map((_, group) => ({ group, rankLower: 1, rankUpper: size }));
  for (;;) {
    const most = Float64Array.from(zs, (z) => open.reduce((m, { i, j, se }) => Math.max(m, (z[i] - z[j]) / se), 0));
    const critical = most.sort()[Math.floor(0.95 * draws)];
    const passes = ({ i, j, se }) => means[i] - means[j] > critical * se;
    if (!open.some(passes)) return { terms };
    for (const { i, j } of open.filter(passes)) {
      terms[i].rankUpper--;
      terms[j].rankLower++;
    }
    open = open.filter((pair) => !passes(pair));
  }
}
