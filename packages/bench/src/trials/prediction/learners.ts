/** Models as another library would give them, which memorise their rows. */
import type { Regressor } from "redeal";

type Task = Regressor["task"];

/** The mean target of the `k` nearest rows. */
export function neighbours(k: number, task?: Task): Regressor {
  return {
    name: `${k} nearest`,
    task,
    fit: ({ x, y }) => ({
      predict: (rows) =>
        rows.map((row) => {
          const [distances, targets] = [Array(k).fill(Infinity), Array(k).fill(0)];
          for (let i = 0; i < x.length; i++) {
            let distance = 0;
            for (let j = 0; j < row.length; j++) distance += (row[j] - x[i][j]) * (row[j] - x[i][j]);
            let at = k;
            for (; at > 0 && distance < distances[at - 1]; at--) {
              if (at < k) [distances[at], targets[at]] = [distances[at - 1], targets[at - 1]];
            }
            if (at < k) [distances[at], targets[at]] = [distance, y[i]];
          }
          return targets.reduce((sum, value) => sum + value) / k;
        }),
    }),
  };
}

function grow(x: number[][], y: number[], rows: number[], leaf: number): (row: number[]) => number {
  const total = rows.reduce((sum, i) => sum + y[i], 0);
  let best = { gain: total ** 2 / rows.length + 1e-9, column: -1, cut: 0 };
  for (let column = 0; column < x[0].length && rows.length >= 2 * leaf; column++) {
    rows.sort((a, b) => x[a][column] - x[b][column]);
    for (let size = 1, left = 0; size <= rows.length - leaf; size++) {
      left += y[rows[size - 1]];
      const [below, above] = [x[rows[size - 1]][column], x[rows[size]][column]];
      const gain = left ** 2 / size + (total - left) ** 2 / (rows.length - size);
      if (size >= leaf && below < above && gain > best.gain) best = { gain, column, cut: (below + above) / 2 };
    }
  }
  const { column, cut } = best;
  if (column < 0) return () => total / rows.length;
  const [low, high] = [true, false].map((side) =>
    grow(
      x,
      y,
      rows.filter((i) => x[i][column] < cut === side),
      leaf,
    ),
  );
  return (row) => (row[column] < cut ? low(row) : high(row));
}

/** A least-squares tree, grown until a split would leave fewer than `leaf` rows. */
export function tree(leaf: number, task?: Task): Regressor {
  return {
    name: "tree",
    task,
    fit({ x, y }) {
      const predict = grow(x, y, [...y.keys()], leaf);
      return { predict: (rows) => rows.map(predict) };
    },
  };
}
