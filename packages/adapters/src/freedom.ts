import { assign, type Network, outputsOf, type TensorFlow, type Variable } from "./network.js";

/** What training can do to a network's output. */
export interface Freedom {
  /** The one weight that adds any constant to every output, if there is one. */
  readonly intercept?: Variable;
  /** Whether some weights multiply every output by any constant. */
  readonly stretches: boolean;
  /** Whether no weight moves the output for predictors of 0, as in a model without biases. */
  readonly pinned: boolean;
}

/** Far enough, both ways, to meet any bound on an output. */
const FAR = [2 ** 20, -(2 ** 20)];

/** Equal as far as float32 can tell, relative to the largest. False for NaN. */
export function agree(actual: readonly number[], expected: readonly number[]): boolean {
  const size = Math.max(...expected.map(Math.abs));
  return actual.every((value, i) => Math.abs(value - expected[i]) <= 1e-4 * size);
}

/**
 * Finds a network's freedom by changing its weights and watching its output, so it holds for any layers, nested or your
 * own. The weights are then put back.
 */
export async function freedomOf(tf: TensorFlow, network: Network, predictors: number): Promise<Freedom> {
  const variables = network.trainableWeights.map((weight) => weight.read() as Variable).reverse();
  const initial = await Promise.all(variables.map(async (variable) => Array.from(await variable.data())));
  // Initial weights are often 0, or leave a unit switched off, and would hide what the network can do.
  const trial = initial.map((values, k) =>
    values.map((_, i) => (1 + Math.sin(1 + i + 7 * k) / 2) / values.length ** 0.5),
  );
  const rows = [0, 1, -1, 2].map((size) => Array.from({ length: predictors }, (_, j) => size * (1 + Math.cos(j) / 2)));

  function outputsWith(change: (weight: number, k: number) => number): Promise<number[]> {
    for (const [k, variable] of variables.entries())
      assign(
        tf,
        variable,
        trial[k].map((weight) => change(weight, k)),
      );
    return outputsOf(tf, network, rows);
  }
  const base = await outputsWith((weight) => weight);

  async function follows(
    chosen: readonly number[],
    change: (weight: number, by: number) => number,
    expected: (by: number, row: number) => number,
  ): Promise<boolean> {
    for (const by of FAR) {
      const outputs = await outputsWith((weight, k) => (chosen.includes(k) ? change(weight, by) : weight));
      if (
        !agree(
          outputs,
          base.map((_, row) => expected(by, row)),
        )
      )
        return false;
    }
    return true;
  }

  async function findIntercept(): Promise<Variable | undefined> {
    for (const [k, { length }] of trial.entries()) {
      if (
        length === 1 &&
        (await follows(
          [k],
          (weight, by) => weight + by,
          (by, row) => base[row] + by,
        ))
      )
        return variables[k];
    }
    return undefined;
  }

  /** From the output back, gathers the weights that the output is linear in, until nothing is left without them. */
  async function findStretch(): Promise<boolean> {
    let linear: number[] = [];
    for (const k of variables.keys()) {
      const chosen = [...linear, k];
      const rest = await outputsWith((weight, j) => (chosen.includes(j) ? 0 : weight));
      const line = (by: number, row: number): number => rest[row] + by * (base[row] - rest[row]);
      if (!(await follows(chosen, (weight, by) => weight * by, line))) continue;
      if (rest.every((value) => value === 0)) return true;
      linear = chosen;
    }
    return false;
  }

  const [atZero] = await outputsWith(() => 0);
  const freedom = { intercept: await findIntercept(), stretches: await findStretch(), pinned: atZero === base[0] };
  for (const [k, variable] of variables.entries()) assign(tf, variable, initial[k]);
  return freedom;
}
