// Standardising must not change which fit is best. Each case has a best fit that is known, and that it would change.
import "@tensorflow/tfjs-backend-cpu";
import { tensorflow } from "@redeal/adapters/tensorflow";
import * as tf from "@tensorflow/tfjs-core";
import { model as functional, input, layers, sequential } from "@tensorflow/tfjs-layers";
import { expect, test } from "vitest";
import { expectClose, fit, steps } from "./helpers.js";

const unit = (options) => layers.dense({ units: 1, inputShape: [1], ...options });
const stack = (...all) => sequential({ layers: all });
// A positive bias keeps a rectifier switched on at the start.
const lit = (options) => unit({ kernelInitializer: "zeros", biasInitializer: "ones", ...options });

async function trained(make, { loss = "meanSquaredError", rate = 0.3, epochs = 60 }, x, y) {
  const build = () => {
    const network = make();
    network.compile({ optimizer: tf.train.sgd(rate), loss });
    return network;
  };
  const before = tf.memory().numTensors;
  const model = await fit(tensorflow(tf, build, { epochs }), x, y);
  const predictions = await model.predict(x.map((value) => [value]));
  model.dispose();
  return { predictions, coefficients: model.coefficients, leaked: tf.memory().numTensors - before };
}

const x = steps(20);
const line = x.map((value) => 100 + 5 * value);

test.each([
  ["a reLU layer", () => stack(lit(), layers.reLU())],
  ["a relu activation", () => stack(lit({ activation: "relu" }))],
  ["a leaky reLU layer", () => stack(lit(), layers.leakyReLU())],
  ["an elu layer", () => stack(lit(), layers.elu())],
  ["softplus and then a reshape", () => stack(lit({ activation: "softplus" }), layers.reshape({ targetShape: [1] }))],
  ["a reLU layer in a nested model", () => stack(stack(lit(), layers.reLU()))],
])("a network that ends in %s fits 100 + 5x", async (_, make) => {
  expectClose((await trained(make, {}, x, line)).predictions, line, 1e-4);
});

function wideAndDeep() {
  const from = input({ shape: [1] });
  return functional({ inputs: from, outputs: layers.add().apply([unit().apply(from), unit().apply(from)]) });
}

test.each([
  ["a nested model", () => stack(stack(unit()))],
  ["a unit and then a reshape", () => stack(unit(), layers.reshape({ targetShape: [1] }))],
  ["a sum of two branches", wideAndDeep],
  ["a unit that starts at 0", () => stack(unit({ kernelInitializer: "zeros" }))],
])("%s is standardised, and so keeps digits that float32 lacks", async (_, make) => {
  const { predictions } = await trained(
    make,
    {},
    x,
    line.map((value) => 1e12 + value),
  );
  expectClose(
    predictions.map((value) => value - 1e12),
    line,
    1e-4,
  );
});

test("a unit without a bias is the least-squares line through the origin", async () => {
  const { coefficients } = await trained(() => stack(unit({ useBias: false })), {}, x, line);
  // Σx = 190 and Σx² = 2470.
  expectClose(coefficients, [0, 5 + (100 * 190) / 2470], 1e-4);
});

test("the Poisson loss fits 100 + 5x", async () => {
  const { coefficients, leaked } = await trained(() => stack(unit()), { loss: "poisson", rate: 50 }, x, line);
  expectClose(coefficients, [100, 5], 1e-4);
  expect(leaked).toBe(0);
});

// Two groups, so that a line can reach the best value for each.
const groups = [0, 0, 0, 1, 1, 1];
const skewed = [10, 10, 40, 20, 20, 80];
const relative = (y, predicted) => tf.mean(tf.div(tf.squaredDifference(y, predicted), tf.square(y)));

test.each([
  ["the log error", "meanSquaredLogarithmicError", 200, [Math.cbrt(11 * 11 * 41) - 1, Math.cbrt(21 * 21 * 81) - 1]],
  // Two errors of 1/2 balance the one that is capped at 1.
  ["Huber's loss", tf.losses.huberLoss, 1, [10.5, 20.5]],
  ["log cosh", "logcosh", 1, [10 + Math.atanh(0.5), 20 + Math.atanh(0.5)]],
  // Σ(1/y) / Σ(1/y²).
  ["a relative error of your own", relative, 0.05, [120 / 11, 240 / 11]],
])("%s is least where it is in the data's units", async (_, loss, rate, expected) => {
  const { predictions } = await trained(() => stack(unit()), { loss, rate, epochs: 200 }, groups, skewed);
  expectClose([predictions[0], predictions[3]], expected, 1e-3);
});

test("a fit whose loss is not a number has failed", async () => {
  const falling = line.map((value) => -value);
  const { predictions, coefficients } = await trained(() => stack(unit()), { loss: "poisson", epochs: 2 }, x, falling);
  expect(new Set([...predictions, ...coefficients])).toEqual(new Set([Number.NaN]));
});
