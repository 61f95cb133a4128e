import { writeFileSync } from "node:fs";
import * as tf from "@tensorflow/tfjs-core";
import { covariance, EigenvalueDecomposition, inverse, Matrix } from "ml-matrix";
import { SHAPE_FEATURE_COUNT } from "../../../src/calibration/descriptor.ts";
import { packFloats } from "../../../src/calibration/packing.ts";
import { Random } from "../../../src/dsp/random.ts";
import { range } from "../../../src/dsp/statistics.ts";
import { concatArrays } from "../../../src/inference/batching.ts";
import { applyDense } from "../../../src/inference/layers.ts";
import type { Network } from "../../../src/inference/network.ts";
import { loadOrCompute } from "../cache.ts";
import { logProgress, trainModel } from "../fit.ts";
import { TrainableModel } from "../trainableModel.ts";
import { simulateExample } from "./examples.ts";

const SHARD_COUNT = 24;
const SHARD_EXAMPLES = 1000;
const BATCH_SIZE = 256;
const HIDDEN_LAYERS = ["hidden1", "hidden2", "hidden3"];
const HIDDEN_UNITS = 72;
/** Relative to the largest eigenvalue. It limits the weight of the directions that hold only the simulation's noise. */
const WHITENING_FLOOR = 1e-3;

function createNetwork(inputCount: number, outputCount: number): Network {
  return {
    name: "emulator",
    inputs: [[inputCount]],
    forward([inputs], weight) {
      const applyHidden = (x: tf.Tensor2D, name: string) => applyDense(x, weight, name, HIDDEN_UNITS, 0.7, "swish");
      return applyDense(HIDDEN_LAYERS.reduce(applyHidden, inputs as tf.Tensor2D), weight, "output", outputCount, 0.5);
    },
  };
}

/** Trains the network that predicts an eye's descriptor from its link and bench, and writes `models/emulator.json`. */
export async function trainEmulator({ steps = 20_000 }: { steps?: number }): Promise<void> {
  const shards = range(0, SHARD_COUNT).map((shard) =>
    loadOrCompute(`.training/emulator/${shard}`, () =>
      range(shard * SHARD_EXAMPLES, (shard + 1) * SHARD_EXAMPLES).map(simulateExample),
    ),
  );
  const examples = (await Promise.all(shards)).flat();
  const outputs = new Matrix(examples.map((example) => example.outputs));
  const means = outputs.mean("column");
  const { realEigenvalues, eigenvectorMatrix } = new EigenvalueDecomposition(covariance(outputs), {
    assumeSymmetric: true,
  });
  const floor = WHITENING_FLOOR * Math.max(...realEigenvalues);
  const whitening = eigenvectorMatrix.divRowVector(realEigenvalues.map((value) => Math.sqrt(value + floor)));
  const targets = outputs.subRowVector(means).mmul(whitening);
  const rows = examples.map(({ inputs }, i) => ({
    inputs: Float32Array.from(inputs),
    targets: Float32Array.from(targets.getRow(i)),
  }));
  const [heldOut, training] = [rows.slice(0, SHARD_EXAMPLES), rows.slice(SHARD_EXAMPLES)];

  const model = new TrainableModel(createNetwork(rows[0].inputs.length, means.length));
  const computeResiduals = () =>
    Matrix.from1DArray(heldOut.length, means.length, [
      ...model.predict([concatArrays(heldOut.map(({ inputs }) => inputs))]),
    ]).sub(heldOut.map((row) => [...row.targets]));
  const random = new Random(1);
  await trainModel(model, {
    length: ["steps", steps],
    checkpointCount: 5,
    learningRate: 8e-3,
    weightDecay: 0.02,
    createBatch() {
      const batch = Array.from({ length: BATCH_SIZE }, () => random.pick(training));
      return {
        inputs: [concatArrays(batch.map(({ inputs }) => inputs))],
        computeLosses(predictions) {
          const expected = tf.tensor2d(concatArrays(batch.map((row) => row.targets)), predictions.shape);
          // The root limits the effect of the few closed eyes whose center is found half a unit interval off.
          return [tf.mean(tf.sqrt(tf.add(tf.mean(tf.squaredDifference(predictions, expected), 1), 0.003)))];
        },
      };
    },
    report: (losses) =>
      logProgress(model, losses, `held out: rms ${computeResiduals().standardDeviation().toFixed(3)}`),
  });

  const frozen = await model.freeze();
  const readWeight = (name: string) => {
    const { shape, values } = frozen.get(name)!;
    return Matrix.from1DArray(values.length / shape.at(-1)!, shape.at(-1)!, [...values]);
  };
  const coloring = inverse(whitening);
  const layers = [
    ...HIDDEN_LAYERS.map((name) => [readWeight(`${name}/kernel`), readWeight(`${name}/bias`)]),
    [readWeight("output/kernel").mmul(coloring), readWeight("output/bias").mmul(coloring).addRowVector(means)],
  ];
  const shapeIndices = range(0, SHAPE_FEATURE_COUNT);
  const file = {
    layers: layers.map(([kernel, bias]) => ({
      kernel: packFloats(kernel.transpose().to1DArray()),
      bias: packFloats(bias.to1DArray()),
    })),
    residualCovariance: packFloats(
      covariance(computeResiduals().mmul(coloring)).selection(shapeIndices, shapeIndices).to1DArray(),
    ),
  };
  writeFileSync("models/emulator.json", `${JSON.stringify(file)}\n`);
}
