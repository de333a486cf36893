import "@tensorflow/tfjs-backend-cpu";
import { tensorflow } from "@redeal/adapters/tensorflow";
import { regressAsync } from "@redeal/oob";
import { percentile } from "@redeal/percentile";
import * as tf from "@tensorflow/tfjs-core";
import { layers, sequential } from "@tensorflow/tfjs-layers";
import { expect, test } from "vitest";
import { thrown } from "../../tooling/fixtures.js";
import { expectClose, fit, steps } from "./helpers.js";

function network(shapes, optimizer = () => tf.train.sgd(0.3), loss = "meanSquaredError") {
  return (predictors) => {
    const model = sequential();
    for (const [k, shape] of shapes.entries())
      model.add(layers.dense(k === 0 ? { ...shape, inputShape: [predictors] } : shape));
    model.compile({ optimizer: optimizer(), loss });
    return model;
  };
}

const line = network([{ units: 1 }]);
const data = { x: steps(16), y: steps(16).map((x) => 3 + 2 * x + Math.sin(x)) };
const settings = { target: "y", interval: percentile(), resamples: 8, seed: 1 };

test("a dense unit reports its coefficients in the data's units, beyond what float32 could hold", async () => {
  const model = await fit(
    tensorflow(tf, line, { epochs: 40 }),
    steps(16, 1.7e9),
    steps(16).map((x) => 1e10 + 2 * x),
  );
  expectClose(model.coefficients, [1e10 - 3.4e9, 2], 1e-5);
  expect((await model.predict([[1.7e9 + 20]]))[0] - 1e10).toBeCloseTo(40, 3);
  model.dispose();
});

test("a constant predictor gives no slope", async () => {
  const model = await fit(
    tensorflow(tf, line, { epochs: 40 }),
    data.x.map((x) => [x, 0]),
    data.x.map((x) => 3 + 2 * x),
  );
  expectClose(model.coefficients, [3, 2, Number.NaN], 1e-4);
  model.dispose();
});

test.each([
  ["an optimiser of its own", () => tf.train.adam(0.05)],
  ["an optimiser by name", () => "adam"],
])("a network with %s follows the seed and leaks no tensors", async (_, optimizer) => {
  const [before, random] = [tf.memory().numTensors, Math.random];
  const model = tensorflow(tf, network([{ units: 3, activation: "tanh" }, { units: 1 }], optimizer), {
    epochs: 3,
    batchSize: 8,
  });
  const run = async (seed) => (await regressAsync(data, { ...settings, model, seed })).oob;
  const first = await run(1);
  expect(await run(1)).toEqual(first);
  expect(await run(2)).not.toEqual(first);
  expect([tf.memory().numTensors, Math.random]).toEqual([before, random]);
});

test("a line through regressAsync agrees with least squares", async () => {
  const run = async (model) =>
    (await regressAsync(data, { ...settings, model })).terms.flatMap(({ lower, upper }) => [lower, upper]);
  expectClose(await run(tensorflow(tf, line, { epochs: 30 })), await run(undefined), 1e-4);
});

test("a sigmoid unit is a logistic regression", async () => {
  const build = network([{ units: 1, activation: "sigmoid" }], () => tf.train.sgd(4), "binaryCrossentropy");
  const [x, y] = [
    [0, 0, 0, 0, 1, 1, 1, 1],
    [0, 0, 0, 1, 0, 1, 1, 1],
  ];
  const model = await fit(tensorflow(tf, build, { epochs: 60, task: "classification" }), x, y);
  expectClose(model.coefficients, [-Math.log(3), 2 * Math.log(3)], 1e-4);
  expectClose(await model.predict([[0], [1]]), [0.25, 0.75], 1e-4);
  model.dispose();
});

test("a model that cannot be used is refused, and freed", async () => {
  const before = tf.memory().numTensors;
  await expect(fit(tensorflow(tf, network([{ units: 2 }])), data.x, data.y)).rejects.toThrow(/one output/);
  expect(tf.memory().numTensors).toBe(before);
  await expect(
    fit(
      tensorflow(tf, () => sequential()),
      data.x,
      data.y,
    ),
  ).rejects.toThrow(/Compile/);
  expect(thrown(() => tensorflow(tf, sequential())).code).toBe("INVALID_OPTION");
});
