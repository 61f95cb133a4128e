import * as tf from "@tensorflow/tfjs-core";
import { range } from "../../../src/dsp/statistics.ts";
import {
  BENCH_FEATURE_COUNT,
  EYE_GRIDS,
  type Head,
  HEAD_OUTPUTS,
  HEADS,
  SENSITIVE_HEADS,
  SENSITIVITY_COUNT,
} from "../../../src/inference/eye/heads.ts";
import type { EyeBatch } from "./batch.ts";

/** The heads that the product reports weigh more than those that describe the bench. */
const HEAD_WEIGHTS: Partial<Record<Head, number>> = {
  format: 2,
  lineCode: 1,
  pulse: 1,
  shapingRate: 1,
  rollOff: 1,
  osnrDb: 2,
  cdPsNm: 1.5,
};
const AUXILIARY_WEIGHT = 0.3;
const RANKED_SCORE_WEIGHT = 0.25;
/** Keeps the exponential of a logit within float32. */
const MAX_LOGIT = 60;

const stopGradient = tf.customGrad((x) => ({
  value: tf.clone(x as tf.Tensor),
  gradFunc: (gradient: tf.Tensor) => tf.zerosLike(gradient),
}));

/**
 * Returns a function that computes the weighted cross-entropy of all heads, the ranked probability score of
 * OSNR and dispersion, and the loss of the sensitivities. The heads
 * are normalized by matrix products, which keeps the number of operations low.
 */
export function createLossFunction(): (batch: EyeBatch, outputs: tf.Tensor2D) => tf.Scalar[] {
  const createMatrix = (getEntries: (name: Head, bin: number) => number[]) =>
    tf.tensor2d(HEADS.flatMap(({ name, size }) => range(0, size).map((bin) => getEntries(name, bin))));
  const membership = createMatrix((name) => HEADS.map((head) => Number(head.name === name)));
  const binWeights = tf.transpose(createMatrix((name) => [HEAD_WEIGHTS[name] ?? AUXILIARY_WEIGHT]));
  const [onGrid, gridValues] = [0, 1].map((exponent) =>
    createMatrix((name, bin) =>
      SENSITIVE_HEADS.map((head) => {
        const { step, size } = EYE_GRIDS[head.name];
        return head.name === name && bin < size ? ((bin * step) / head.unit) ** exponent : 0;
      }),
    ),
  );

  // Each column of `accumulator` sums the bins of one head up to one bin, and that of `scoredHeads` selects the head.
  const scoredBins = HEADS.filter(({ name }) => SENSITIVE_HEADS.some((head) => head.name === name)).flatMap(
    ({ name, size }) => range(0, size).map((bin) => ({ name, bin })),
  );
  const accumulator = createMatrix((name, bin) => scoredBins.map((end) => Number(end.name === name && bin <= end.bin)));
  const scoredHeads = createMatrix((name) => scoredBins.map((end) => Number(end.name === name)));

  return (batch, outputs) => {
    const [count] = outputs.shape;
    const targets = tf.tensor2d(batch.targets, [count, HEAD_OUTPUTS]);
    const weightedTargets = tf.mul(targets, binWeights);
    const logits = tf.clipByValue(tf.slice(outputs, [0, 0], [count, HEAD_OUTPUTS]), -MAX_LOGIT, MAX_LOGIT);
    const likelihoods = tf.exp(logits);
    const normalizers = tf.mul(tf.matMul(weightedTargets, membership), tf.log(tf.matMul(likelihoods, membership)));
    const crossEntropy = tf.sub(tf.sum(normalizers, 1), tf.sum(tf.mul(weightedTargets, logits), 1));

    // The ranked probability score (Epstein, 1969) is proper too, and unlike the cross-entropy it grows with the distance.
    const cdfs = tf.div(tf.matMul(likelihoods, accumulator), tf.matMul(likelihoods, scoredHeads));
    const cdfErrors = tf.sub(tf.mul(cdfs, tf.matMul(targets, scoredHeads)), tf.matMul(targets, accumulator));
    const rankedScore = tf.mul<tf.Scalar>(tf.sum(tf.square(cdfErrors)), RANKED_SCORE_WEIGHT / count);

    // The sensitivities, times the true bench features, predict the error of each head's mean.
    const means = tf.div(tf.matMul(likelihoods, gridValues), tf.matMul(likelihoods, onGrid));
    const errors = tf.sub(tf.matMul(targets, gridValues), stopGradient(means));
    const sensitivities = tf.slice(outputs, [0, HEAD_OUTPUTS], [count, SENSITIVITY_COUNT]);
    const features = tf.tensor3d(batch.benchFeatures, [count, 1, BENCH_FEATURE_COUNT]);
    const predicted = tf.sum(tf.mul(tf.reshape(sensitivities, [count, -1, BENCH_FEATURE_COUNT]), features), 2);
    const residuals = tf.sqrt(tf.add(tf.square(tf.sub(errors, predicted)), 0.25));
    return [tf.mean(crossEntropy), rankedScore, tf.mean(residuals)];
  };
}
