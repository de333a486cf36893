/**
 * The adapter for TensorFlow.js. It imports nothing: you pass the `tf` that you use.
 * @module
 */
import {
  checkInteger,
  checkOptions,
  Distribution,
  type Model,
  type Random,
  RedealError,
  type Regressor,
  show,
  type TrainingSet,
} from "@redeal/core";
import { Design } from "./basis.js";
import { checkTask, freshness, shuffled } from "./shared.js";

/** The part of a tensor that is used. */
export interface Tensor {
  data(): Promise<ArrayLike<number>>;
  dispose(): void;
}

/** The part of `tf` that is used. */
export interface TensorFlow {
  tensor2d(values: number[][]): Tensor;
}

/** The part of a compiled `tf.LayersModel` that is used. */
export interface Network {
  readonly layers: readonly { getClassName(): string; getConfig(): object }[];
  readonly optimizer: { dispose(): void };
  fit(x: Tensor, y: Tensor, options: object): Promise<unknown>;
  predict(x: Tensor): Tensor | Tensor[];
  getWeights(): Tensor[];
  dispose(): unknown;
}

/** The options of {@link tensorflow}. */
export interface TensorFlowOptions {
  /** Default: 100. */
  readonly epochs?: number;
  /** Default: 32. */
  readonly batchSize?: number;
  /** For `"classification"`, the one output is the probability of class 1. Default: `"regression"`. */
  readonly task?: Regressor["task"];
}

interface Scale {
  readonly mean: number;
  readonly sd: number;
}

function scaleOfColumn(values: readonly number[]): Scale {
  const { mean, sd } = new Distribution(Float64Array.from(values));
  return { mean, sd: sd || 1 };
}

/** An initialiser with no seed takes one from `Math.random`, so that is the run's stream while `build` runs. */
function seeded<T>(random: Random, build: () => T): T {
  const original = Math.random;
  Math.random = () => random.next();
  try {
    return build();
  } finally {
    Math.random = original;
  }
}

async function using<T>(tensors: Tensor[], work: (tensors: Tensor[]) => Promise<T>): Promise<T> {
  try {
    return await work(tensors);
  } finally {
    for (const tensor of tensors) tensor.dispose();
  }
}

async function train(
  tf: TensorFlow,
  network: Network,
  sample: TrainingSet,
  options: Required<TensorFlowOptions>,
): Promise<Model> {
  const { epochs, batchSize, task } = options;
  const layers = network.layers.filter((layer) => layer.getClassName() !== "InputLayer");
  const { activation = "linear", units = 1 } = layers[layers.length - 1].getConfig() as {
    activation?: string;
    units?: number;
  };
  if (units !== 1) throw new RedealError("INVALID_OPTION", `The model must have one output, but has ${units}.`);

  // Tensors hold seven digits, and gradient descent needs inputs near 1. A bounded output keeps the target as it is.
  const scales = sample.names.map((_, j) => scaleOfColumn(sample.x.map((row) => row[j])));
  const target = task === "regression" && activation === "linear" ? scaleOfColumn(sample.y) : { mean: 0, sd: 1 };
  const inputs = (rows: number[][]): Tensor =>
    tf.tensor2d(rows.map((row) => scales.map(({ mean, sd }, j) => (row[j] - mean) / sd)));
  const { x, y } = shuffled(sample);
  await using([inputs(x), tf.tensor2d(y.map((value) => [(value - target.mean) / target.sd]))], ([xs, ys]) =>
    network.fit(xs, ys, { epochs, batchSize, shuffle: false, verbose: 0, yieldEvery: "never" }),
  );

  async function predict(rows: number[][]): Promise<number[]> {
    if (rows.length === 0) return [];
    const values = await using([inputs(rows)], ([xs]) => using([network.predict(xs)].flat(), ([ys]) => ys.data()));
    return Array.from(values, (value) => target.mean + target.sd * value);
  }
  const link = task === "regression" ? "linear" : "sigmoid";
  if (layers.length > 1 || layers[0].getClassName() !== "Dense" || activation !== link) return { predict };
  const [kernel, bias] = await Promise.all(network.getWeights().map((weights) => weights.data()));
  const slopes = scales.map(({ sd }, j) => (target.sd * kernel[j]) / sd);
  const intercept = scales.reduce(
    (sum, { mean }, j) => sum - slopes[j] * mean,
    target.mean + target.sd * (bias?.[0] ?? 0),
  );
  return { predict, coefficients: new Design(x).identified([intercept, ...slopes]) };
}

/**
 * A TensorFlow.js model, for the asynchronous calls. `build` returns a new, compiled model with one output, given the
 * number of predictors. It is trained on standardised values, and a single dense unit reports its coefficients in the
 * data's own units. Initial weights and the order of rows follow the run's seed; dropout does not.
 */
export function tensorflow(
  tf: TensorFlow,
  build: (predictors: number) => Network,
  options: TensorFlowOptions = {},
): Regressor {
  if (typeof tf?.tensor2d !== "function" || typeof build !== "function") {
    throw new RedealError(
      "INVALID_OPTION",
      `tensorflow takes tf and a function that builds a new model for each fit, but got ${show(tf)} and ${show(build)}.`,
    );
  }
  checkOptions("tensorflow", options, ["epochs", "batchSize", "task"]);
  const settings = {
    epochs: checkInteger("epochs", options.epochs ?? 100, 1),
    batchSize: checkInteger("batchSize", options.batchSize ?? 32, 1),
    task: checkTask(options.task),
  };
  const checkFresh = freshness("tensorflow");
  return {
    name: "tensorflow",
    task: settings.task,
    async fit(sample) {
      const network = checkFresh(seeded(sample.random, () => build(sample.names.length)));
      const { optimizer } = network;
      if (!optimizer) throw new RedealError("INVALID_OPTION", "Compile the model before you return it.");
      checkFresh(optimizer);
      const dispose = (): void => {
        network.dispose();
        // A model frees its optimiser only if it made it from a name.
        optimizer.dispose();
      };
      try {
        return { ...(await train(tf, network, sample, settings)), dispose };
      } catch (error) {
        dispose();
        throw error;
      }
    },
  };
}
