import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import * as tf from "@tensorflow/tfjs";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { Random } from "../../src/dsp/random.ts";
import { applyDense, flattenExamples } from "../../src/inference/layers.ts";
import { createLayers } from "../../src/inference/papers/architecture.ts";
import { trainModel } from "../training/fit.ts";
import { runWithFrozenWeights } from "../training/frozen.ts";
import { TrainableModel } from "../training/trainableModel.ts";

const directory = mkdtempSync(join(tmpdir(), "lightbench-fit-"));
beforeAll(() => {
  tf.enableProdMode();
  return tf.setBackend("cpu");
});
afterAll(() => rmSync(directory, { recursive: true }));

const line = { name: "line", inputs: [[2]], forward: ([x], getWeight) => applyDense(x, getWeight, "line", 1) };

function createLineBatch(step) {
  const x = new Random(step).addNoise(new Float32Array(32), 1);
  const y = Array.from({ length: 16 }, (_, i) => [3 * x[2 * i] - x[2 * i + 1] + 0.5]);
  return { inputs: [x], computeLosses: (outputs) => [tf.losses.meanSquaredError(y, outputs)] };
}

const schedule = {
  length: ["steps", 300],
  learningRate: 0.1,
  weightDecay: 0,
  checkpointCount: 3,
  createBatch: createLineBatch,
};

describe("trainModel", () => {
  it("resumes from the last checkpoint, converges, and leaks no tensor", async () => {
    const path = join(directory, "line");
    const stopped = new TrainableModel(line, path);
    const interruptRun = () => (stopped.progress.steps > 100 ? Promise.reject(new Error("stopped")) : undefined);
    await expect(trainModel(stopped, { ...schedule, report: interruptRun })).rejects.toThrow("stopped");

    const model = new TrainableModel(line, path);
    const tensorCount = tf.memory().numTensors;
    const reported = [];
    await trainModel(model, { ...schedule, report: () => void reported.push(model.progress.steps) });
    expect(reported).toEqual([200, 300]);
    expect([...model.flatWeights.dataSync()]).toEqual([3, -1, 0.5].map((value) => expect.closeTo(value, 2)));
    expect(tf.memory().numTensors).toBe(tensorCount);
  });

  it("moves each weight by the learning rate against the gradient's sign in the first step", async () => {
    const model = new TrainableModel(line);
    const before = model.flatWeights.dataSync().slice();
    const createBatch = () => ({ inputs: [Float32Array.of(5, -0.01)], computeLosses: (outputs) => [tf.sum(outputs)] });
    await trainModel(model, { ...schedule, length: ["steps", 1], learningRate: 10, createBatch, report() {} });
    // The warm-up's first step has a hundredth of the rate.
    const deltas = [...model.flatWeights.dataSync()].map((value, i) => value - before[i]);
    expect(deltas).toEqual([-0.1, 0.1, -0.1].map((delta) => expect.closeTo(delta, 4)));
  });
});

/** Has one layer of each kind, stride and activation. */
const probeNetwork: Network = {
  name: "probe",
  inputs: [[9, 12, 3]],
  forward([image], getWeight, normalize) {
    const { applyConvBlock } = createLayers(getWeight, normalize);
    let x = applyConvBlock(image as tf.Tensor4D, "a", 12, { size: [3, 3], activation: "hardSwish" });
    x = applyConvBlock(x, "b", 8, { size: [2, 5], stride: [1, 2], activation: "swish" });
    x = applyConvBlock(x, "c", "depthwise", { size: [3, 3], stride: 2, activation: "leaky" });
    x = applyConvBlock(x, "d", 4, { size: [2, 2], pad: "valid" });
    return flattenExamples(applyConvBlock(x, "e", 4, { activation: "linear" }));
  },
};

describe("TrainableModel.freeze", () => {
  it("folds batch normalization into the convolutions without changing the outputs", async () => {
    const random = new Random(3);
    const model = new TrainableModel(probeNetwork);
    model.flatWeights.assign(tf.tensor(random.addNoise(model.flatWeights.dataSync().slice(), 0.2)));
    const inputs = [random.addNoise(new Float32Array(6 * 9 * 12 * 3).fill(1), 1)];
    const folded = await runWithFrozenWeights(probeNetwork, await model.freeze([inputs, inputs]), (predict) =>
      predict(inputs),
    );
    expect([...folded]).toEqual([...model.predict(inputs)].map((value) => expect.closeTo(value, 3)));
  });
});
