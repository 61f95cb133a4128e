import * as tf from "@tensorflow/tfjs-core";
import type { Random } from "../../../src/dsp/random.ts";
import {
  OUTPUT_OFFSETS,
  PERIOD_KINDS,
  REGION_CLASSES,
} from "../../../src/screenshot/detection/classification/outputs.ts";
import { PATCH_SHAPE } from "../../../src/screenshot/detection/classification/patch.ts";
import { computeCrossEntropy } from "../crossEntropy.ts";
import type { Batch } from "../fit.ts";
import type { DetectorExample } from "./examples.ts";
import { computeLabels } from "./labels.ts";

/** Noise on the standardized features, so that the network does not rely on values that only rendered scenes have. */
const FEATURE_NOISE = 0.15;
/** Fit and period kind have labels for only a part of the examples. */
const SECONDARY_LOSS_WEIGHT = 2;

export interface FeatureScaling {
  means: number[];
  deviations: number[];
}

/** With `random`, each patch is flipped and scaled, and the features get noise. */
export function createInputs(
  examples: DetectorExample[],
  { means, deviations }: FeatureScaling,
  random?: Random,
): Float32Array[] {
  const [columnCount, rowCount, channelCount] = PATCH_SHAPE;
  const patches = new Float32Array(examples.length * columnCount * rowCount * channelCount);
  const features = new Float32Array(examples.length * means.length);
  let target = 0;
  examples.forEach((example, index) => {
    const { patch } = example;
    const [isMirrored, isInverted] = [random?.bernoulli(0.5), random?.bernoulli(0.5)];
    const [gain0, gain1] = [0, 1].map(() => (random?.uniform(0.85, 1.15) ?? 1) / 255);
    const step = isInverted ? -channelCount : channelCount;
    for (let x = 0; x < columnCount; x++) {
      let source = channelCount * ((isMirrored ? columnCount - 1 - x : x) * rowCount + (isInverted ? rowCount - 1 : 0));
      for (let y = 0; y < rowCount; y++, source += step) {
        patches[target++] = gain0 * patch[source];
        patches[target++] = gain1 * patch[source + 1];
        patches[target++] = gain1 * patch[source + 2];
      }
    }
    features.set(
      example.features.map((value, i) => (value - means[i]) / deviations[i]),
      index * means.length,
    );
  });
  return [patches, random?.addNoise(features, FEATURE_NOISE) ?? features];
}

export function createBatch(examples: DetectorExample[], scaling: FeatureScaling, random: Random): Batch {
  const labels = examples.map(computeLabels);
  const classTargets = labels.flatMap(({ classProbabilities }) =>
    REGION_CLASSES.map((name) => classProbabilities[name] ?? 0),
  );
  const kindTargets = labels.flatMap(({ periodKind }) =>
    PERIOD_KINDS.map((kind) => SECONDARY_LOSS_WEIGHT * +(kind === periodKind)),
  );
  // The fit is conditional on an eye, so that the class alone decides whether a region is accepted.
  const fitTargets = labels.flatMap(({ fit, classProbabilities: { eye = 0 } }) =>
    [fit, 1 - fit].map((value) => SECONDARY_LOSS_WEIGHT * eye * value),
  );
  return {
    inputs: createInputs(examples, scaling, random),
    computeLosses(outputs) {
      const sliceLogits = (offset: number, count: number) => tf.slice(outputs, [0, offset], [-1, count]);
      const fitLogits = tf.pad(sliceLogits(OUTPUT_OFFSETS.fit, 1), [
        [0, 0],
        [0, 1],
      ]);
      return [
        computeCrossEntropy(
          sliceLogits(OUTPUT_OFFSETS.regionClass, REGION_CLASSES.length),
          Float32Array.from(classTargets),
        ),
        computeCrossEntropy(
          sliceLogits(OUTPUT_OFFSETS.periodKind, PERIOD_KINDS.length),
          Float32Array.from(kindTargets),
        ),
        computeCrossEntropy(fitLogits, Float32Array.from(fitTargets)),
      ];
    },
  };
}
