import * as tf from "@tensorflow/tfjs-core";
import type { Network } from "../../../src/inference/network.ts";
import {
  readWindow,
  WINDOW_SAMPLES,
  WINDOW_SIZE,
  decodeOsnrDb,
  extractWindows,
  encodeOsnrDb,
} from "../../../src/inference/papers/windowInput.ts";
import type { Predict } from "../../../src/inference/network.ts";
import type { Experiment } from "../experiment.ts";
import { CAPTURE_SAMPLES, CAPTURE_WINDOWS, readCaptures, type LabeledCapture } from "./captures.ts";
import {
  averageWindows,
  computeErrorsDb,
  computeMeanAbsolute,
  computeMeanSquare,
  VALIDATION,
  type OsnrPredictions,
} from "./scores.ts";

/** All inference batches have this size. */
const INFERENCE_BATCH_WINDOWS = 128;

async function predictWindows(
  predict: Predict,
  captures: LabeledCapture[],
  windowCount: number,
): Promise<Float32Array> {
  const predictionsDb = new Float32Array(captures.length * windowCount);
  const capturesPerBatch = INFERENCE_BATCH_WINDOWS / windowCount;
  for (let first = 0; first < captures.length; first += capturesPerBatch) {
    const batchCaptures = captures.slice(first, first + capturesPerBatch);
    const input = new Float32Array(INFERENCE_BATCH_WINDOWS * WINDOW_SIZE);
    batchCaptures.forEach(({ channels }, i) =>
      input.set(extractWindows(channels, windowCount), i * windowCount * WINDOW_SIZE),
    );
    const outputs = await predict([input]);
    predictionsDb.set(outputs.subarray(0, batchCaptures.length * windowCount).map(decodeOsnrDb), first * windowCount);
  }
  return predictionsDb;
}

/** Trains a network of the OSNR paper's type: raw sample windows as input, and the OSNR's mean square error as loss. */
export function createWindowedExperiment(
  network: Network,
  batchSize: number,
  learningRates: number[],
): Experiment<OsnrPredictions> {
  const training = readCaptures("training");
  const validation = readCaptures("validation").slice(0, VALIDATION.captures);
  return {
    network,
    learningRates,
    weightDecay: 0.01,
    createBatch(random) {
      const input = new Float32Array(batchSize * WINDOW_SIZE);
      const targets = Float32Array.from({ length: batchSize }, (_, i) => {
        const { channels, link } = random.pick(training);
        readWindow(channels, random.integer(0, CAPTURE_SAMPLES - WINDOW_SAMPLES), input.subarray(i * WINDOW_SIZE));
        return encodeOsnrDb(link.osnrDb);
      });
      return {
        inputs: [input],
        computeLosses: (outputs) => [
          tf.mean<tf.Scalar>(tf.square(tf.sub(outputs, tf.tensor2d(targets, [batchSize, 1])))),
        ],
      };
    },
    async validate(predict) {
      const links = validation.map(({ link }) => link);
      const errors = computeErrorsDb(await predictWindows(predict, validation, VALIDATION.windows), links);
      return { error: computeMeanAbsolute(errors), loss: computeMeanSquare(errors) };
    },
    async test(predict) {
      const predictSet = async (set: keyof OsnrPredictions) =>
        averageWindows(await predictWindows(predict, readCaptures(set), CAPTURE_WINDOWS));
      return { test: await predictSet("test"), unseen: await predictSet("unseen") };
    },
  };
}
