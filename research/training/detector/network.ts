import * as tf from "@tensorflow/tfjs-core";
import { applyConvolution, applyDense, applyDenseRelu, flattenExamples } from "../../../src/inference/layers.ts";
import type { Network } from "../../../src/inference/network.ts";
import { OUTPUT_OFFSETS } from "../../../src/screenshot/detection/classification/outputs.ts";
import { PATCH_SHAPE } from "../../../src/screenshot/detection/classification/patch.ts";

const FILTER_COUNTS = [8, 16, 32];

/**
 * The trainable form of the classifier. The product evaluates the same layers in `classification/network.ts`, since detection is
 * synchronous and does not depend on TensorFlow.js; a test compares the two.
 */
export function createDetectorNetwork(featureCount: number): Network {
  return {
    name: "detector",
    inputs: [PATCH_SHAPE, [featureCount]],
    forward([patch, features], getWeight, normalize) {
      const convolved = FILTER_COUNTS.reduce(
        (x, filters, i) =>
          applyConvolution(x, getWeight, `conv${i}`, {
            filters,
            size: [3, 3],
            stride: 2,
            activation: "relu",
            normalize,
          }),
        patch as tf.Tensor4D,
      );
      const joined = tf.concat2d(
        [
          applyDenseRelu(flattenExamples(convolved), getWeight, "patch", 32),
          applyDenseRelu(features as tf.Tensor2D, getWeight, "features", 48),
        ],
        1,
      );
      return applyDense(
        applyDenseRelu(joined, getWeight, "hidden", 64),
        getWeight,
        "output",
        OUTPUT_OFFSETS.fit + 1,
        0.3,
      );
    },
  };
}
