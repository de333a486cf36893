/**
 * The adapter for TensorFlow.js. It imports nothing: you pass the `tf` that you use.
 * @module
 */

import {
  checkInteger,
  checkOptions,
  type Model,
  type Random,
  RedealError,
  type Regressor,
  show,
  type TrainingSet,
} from "@redeal/core";
import { Design } from "./basis.js";
import { freedomOf } from "./freedom.js";
import { assign, lossOf, type Network, outputsOf, type Tensor, type TensorFlow, using } from "./network.js";
import { checkSurplus, checkTask, freshness, shuffled } from "./shared.js";
import { AS_GIVEN, standard, targetUnits, type Units, uncentred } from "./standardise.js";

export type { Network, Tensor, TensorFlow };

/** The options of {@link tensorflow}. */
export interface TensorFlowOptions {
  /** Default: 100. */
  readonly epochs?: number;
  /** Default: 32. */
  readonly batchSize?: number;
  /** For `"classification"`, the one output is the probability of class 1. Default: `"regression"`. */
  readonly task?: Regressor["task"];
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

/** The units that the network is trained in. */
interface Scales {
  readonly predictors: readonly Units[];
  readonly target: Units;
}

/** Chooses the units, and starts the intercept of a target that cannot be centred at its mean. */
async function prepare(tf: TensorFlow, network: Network, { x, y, names }: TrainingSet, task: string): Promise<Scales> {
  const freedom = await freedomOf(tf, network, names.length);
  const centred = names.map((_, j) => standard(x.map((row) => row[j])));
  const predictors = freedom.pinned ? centred.map(uncentred) : centred;
  if (task !== "regression") return { predictors, target: AS_GIVEN };
  const given = standard(y);
  const target = await targetUnits(given, freedom, (values, predicted) => lossOf(tf, network, values, predicted));
  // From 0, the first predictions can lie where such a loss is not defined.
  if (freedom.intercept && target.origin !== given.origin) assign(tf, freedom.intercept, [given.origin / target.unit]);
  return { predictors, target };
}

/** The intercept and slopes in the data's units, if the network is one dense unit with the task's usual link. */
async function coefficientsOf(
  network: Network,
  { predictors, target }: Scales,
  task: string,
): Promise<number[] | undefined> {
  const layers = network.layers.filter((layer) => layer.getClassName() !== "InputLayer");
  if (layers.length > 1 || layers[0].getClassName() !== "Dense") return undefined;
  const { activation } = layers[0].getConfig() as { activation: string };
  if (activation !== (task === "regression" ? "linear" : "sigmoid")) return undefined;
  const [kernel, bias] = await Promise.all(network.getWeights().map((weights) => weights.data()));
  const slopes = predictors.map(({ unit }, j) => (target.unit * kernel[j]) / unit);
  const height = target.origin + target.unit * (bias?.[0] ?? 0);
  return [predictors.reduce((sum, { origin }, j) => sum - slopes[j] * origin, height), ...slopes];
}

async function train(
  tf: TensorFlow,
  network: Network,
  sample: TrainingSet,
  { epochs, batchSize, task }: Required<TensorFlowOptions>,
): Promise<Model> {
  const sizes = network.outputs.map(({ shape }) => shape.reduce((size: number, length) => size * (length ?? 1), 1));
  const outputs = sizes.reduce((sum, size) => sum + size);
  if (outputs !== 1) throw new RedealError("INVALID_OPTION", `The model must have one output, but has ${outputs}.`);

  const scales = await prepare(tf, network, sample, task);
  const { predictors, target } = scales;
  const inputs = (rows: number[][]): number[][] =>
    rows.map((row) => predictors.map(({ origin, unit }, j) => (row[j] - origin) / unit));
  const { x, y } = shuffled(sample);
  const tensors = [inputs(x), y.map((value) => [(value - target.origin) / target.unit])].map((rows) =>
    tf.tensor2d(rows),
  );
  const { history } = await using(tensors, ([xs, ys]) =>
    network.fit(xs, ys, { epochs, batchSize, shuffle: false, verbose: 0, yieldEvery: "never" }),
  );
  // Weights can stay finite where the loss is not, and are then no fit.
  const sound = (value: number): number => (Number.isFinite(history.loss.at(-1)) ? value : Number.NaN);

  async function predict(rows: number[][]): Promise<number[]> {
    if (rows.length === 0) return [];
    return (await outputsOf(tf, network, inputs(rows))).map((value) => sound(target.origin + target.unit * value));
  }
  const coefficients = await coefficientsOf(network, scales, task);
  return { predict, coefficients: coefficients && new Design(x).identified(coefficients.map(sound)) };
}

/**
 * A TensorFlow.js model, for the asynchronous calls. `build` returns a new, compiled model with one output, given the
 * number of predictors. It is trained on standardised values as far as that leaves the best fit the same, and a single
 * dense unit reports its coefficients in the data's own units. Initial weights and the order of rows follow the run's
 * seed; dropout does not.
 */
export function tensorflow(
  tf: TensorFlow,
  build: (predictors: number) => Network,
  options: TensorFlowOptions = {},
  ...surplus: []
): Regressor {
  if (typeof tf?.tensor2d !== "function" || typeof build !== "function") {
    throw new RedealError(
      "INVALID_OPTION",
      `tensorflow takes tf and a function that builds a new model for each fit, but got ${show(tf)} and ${show(build)}.`,
    );
  }
  checkOptions("tensorflow", options, ["epochs", "batchSize", "task"]);
  checkSurplus("tensorflow(tf, build, options)", surplus);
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
