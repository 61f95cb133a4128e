// A small network that predicts the descriptor of a Nyquist-shaped eye from its link and bench. It is evaluated thousands
// of times for single inputs, which plain loops do faster than a TensorFlow.js backend.
import { Matrix } from "ml-matrix";
import file from "../../models/emulator.json" with { type: "json" };
import { argMax } from "../dsp/statistics.ts";
import type { LinkPoint } from "./coordinates.ts";
import { SHAPE_FEATURE_COUNT } from "./descriptor.ts";
import { buildEmulatorInputs, EMULATOR_BENCH_PARAMETERS } from "./emulatorInputs.ts";
import { minimizeByGaussNewton } from "./gaussNewton.ts";
import { computeWhitening, estimateCovariance, multiplyRows } from "./noise.ts";
import { unpackFloats, unpackRows } from "./packing.ts";

const LAYERS = file.layers.map((layer) => {
  const bias = unpackFloats(layer.bias);
  return { bias, kernel: unpackRows(layer.kernel, unpackFloats(layer.kernel).length / bias.length) };
});

/** The covariance of the shape features' residuals on simulated eyes. */
export const SIMULATED_COVARIANCE = new Matrix(unpackRows(file.residualCovariance, SHAPE_FEATURE_COUNT));

/** The prior of a bench parameter. The limits permit some extrapolation beyond the training data. */
const BENCH_PRIOR = { mean: 0, deviation: 0.5, min: -1.6, max: 1.6 };
const COVARIANCE_SHRINKAGE = 0.3;

/** Returns the shape features, followed by the log of the eye's deviation over the mean optical power. */
export function emulateDescriptor(point: LinkPoint, bench: number[]): Float64Array {
  let values: Float64Array = Float64Array.from(buildEmulatorInputs(point, bench));
  for (const layer of LAYERS) {
    values = multiplyRows(layer.kernel, values);
    const isHidden = layer !== LAYERS.at(-1);
    for (let unit = 0; unit < values.length; unit++) {
      const value = values[unit] + layer.bias[unit];
      values[unit] = isHidden ? value / (1 + Math.exp(-value)) : value;
    }
  }
  return values;
}

/** Fits the emulator's bench parameters to labeled eyes, by generalized least squares with an estimated covariance. */
export function fitEmulatorBench(eyes: { point: LinkPoint; descriptor: number[] }[]): number[] {
  const computeResiduals = (bench: number[]) =>
    eyes.map(({ point, descriptor }) =>
      emulateDescriptor(point, bench)
        .subarray(0, SHAPE_FEATURE_COUNT)
        .map((value, i) => descriptor[i] - value),
    );
  // The first parameter is binary, and is not refined.
  function refineBench([driveScaling, ...start]: number[]) {
    const residuals = new Matrix(computeResiduals([driveScaling, ...start]));
    const whitening = computeWhitening(estimateCovariance(residuals, SIMULATED_COVARIANCE, COVARIANCE_SHRINKAGE));
    const rows = whitening.to2DArray().map((row) => Float64Array.from(row));
    const { point, squaredError } = minimizeByGaussNewton(
      (rest) => {
        const whitened = new Float64Array(eyes.length * SHAPE_FEATURE_COUNT);
        computeResiduals([driveScaling, ...rest]).forEach((residual, i) =>
          whitened.set(multiplyRows(rows, residual), i * SHAPE_FEATURE_COUNT),
        );
        return whitened;
      },
      start.map((value) => ({ ...BENCH_PRIOR, start: value })),
      { maxIterations: 3, tolerance: 3 },
    );
    const logDeterminant = whitening.diag().reduce((total, value) => total + Math.log(value), 0);
    const logLikelihood = logDeterminant - (SHAPE_FEATURE_COUNT / 2) * Math.log(squaredError);
    return { bench: [driveScaling, ...point], logLikelihood };
  }
  const fits = [-1, 1].map((driveScaling) =>
    refineBench(refineBench(EMULATOR_BENCH_PARAMETERS.map((_, i) => (i === 0 ? driveScaling : 0))).bench),
  );
  return refineBench(fits[argMax(fits.map(({ logLikelihood }) => logLikelihood))].bench).bench;
}
