// The parts of TensorFlow.js that are used, so that the adapter need not import it.

/** The part of a tensor that is used. */
export interface Tensor {
  /** Its values, flattened. */
  data(): Promise<ArrayLike<number>>;
  /** Frees its memory. */
  dispose(): void;
}

/** The part of `tf` that is used. */
export interface TensorFlow {
  /** A tensor of that shape, from flat values. */
  tensor(values: number[], shape: number[]): Tensor;
  /** A matrix, from its rows. */
  tensor2d(values: number[][]): Tensor;
  /** Runs `work`, and frees the tensors that it made but did not return. */
  // biome-ignore lint/suspicious/noExplicitAny: It must accept the bound that tf puts on the result.
  tidy(work: () => any): any;
}

/** The part of a compiled `tf.LayersModel` that is used. */
export interface Network {
  /** Its layers, each with its kind and settings. */
  readonly layers: readonly { getClassName(): string; getConfig(): object }[];
  /** Its outputs, each with its shape. */
  readonly outputs: readonly { readonly shape: readonly (number | null)[] }[];
  /** The weights that fitting changes. */
  readonly trainableWeights: readonly { read(): Tensor }[];
  /** The optimizer that it was compiled with. */
  readonly optimizer: {
    /** Frees the optimizer's memory. */
    dispose(): void;
  };
  /** Gets tensors. The real methods take more kinds, and fit this type only if it names none. */
  fit(x: unknown, y: unknown, options: object): Promise<{ readonly history: Readonly<Record<string, unknown[]>> }>;
  /** The outputs for a tensor of rows. */
  predict(x: unknown): Tensor | Tensor[];
  /** Every layer's weights, in order. */
  getWeights(): Tensor[];
  /** Frees the model's memory. */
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
