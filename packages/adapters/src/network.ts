// The parts of TensorFlow.js that are used, so that the adapter need not import it.

/** The part of a tensor that is used. */
export interface Tensor {
  data(): Promise<ArrayLike<number>>;
  dispose(): void;
}

/** The part of `tf` that is used. */
export interface TensorFlow {
  tensor(values: number[], shape: number[]): Tensor;
  tensor2d(values: number[][]): Tensor;
  // biome-ignore lint/suspicious/noExplicitAny: It must accept the bound that tf puts on the result.
  tidy(work: () => any): any;
}

/** The part of a compiled `tf.LayersModel` that is used. */
export interface Network {
  readonly layers: readonly { getClassName(): string; getConfig(): object }[];
  readonly outputs: readonly { readonly shape: readonly (number | null)[] }[];
  readonly trainableWeights: readonly { read(): Tensor }[];
  readonly optimizer: { dispose(): void };
  /** Gets tensors. The real methods take more kinds, and fit this type only if it names none. */
  fit(x: unknown, y: unknown, options: object): Promise<{ readonly history: Readonly<Record<string, unknown[]>> }>;
  predict(x: unknown): Tensor | Tensor[];
  getWeights(): Tensor[];
  dispose(): unknown;
}

/** A tensor of weights, which can be changed in place. */
export interface Variable extends Tensor {
  readonly shape: number[];
  assign(values: Tensor): void;
}

/** Frees `tensors` once `work` is done with them. */
export async function using<T>(tensors: Tensor[], work: (tensors: Tensor[]) => T | Promise<T>): Promise<T> {
  try {
    return await work(tensors);
  } finally {
    for (const tensor of tensors) tensor.dispose();
  }
}

const read = (tensors: Tensor | Tensor[]): Promise<number[]> =>
  using([tensors].flat(), async ([first]) => Array.from(await first.data()));

/** The network's output for each row. */
export function outputsOf(tf: TensorFlow, network: Network, rows: number[][]): Promise<number[]> {
  return using([tf.tensor2d(rows)], ([x]) => read(network.predict(x)));
}

/** The loss that the network was compiled with, summed over some targets and their predictions. */
export async function lossOf(tf: TensorFlow, network: Network, y: number[], predicted: number[]): Promise<number> {
  type Compiled = { model?: Compiled; lossFunctions: ((y: Tensor, predicted: Tensor) => Tensor)[] };
  // A sequential model compiles an inner one.
  const compiled = network as unknown as Compiled;
  const [loss] = (compiled.model ?? compiled).lossFunctions;
  const columns = [y, predicted].map((values) => tf.tensor(values, [values.length, 1]));
  const losses = await using(columns, ([a, b]) => read(tf.tidy(() => loss(a, b))));
  return losses.reduce((sum, value) => sum + value, 0);
}

/** Overwrites a tensor of weights. */
export function assign(tf: TensorFlow, variable: Variable, values: number[]): void {
  const tensor = tf.tensor(values, variable.shape);
  variable.assign(tensor);
  tensor.dispose();
}
