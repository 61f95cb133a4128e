import type { CalibrationFeatures, ParameterFeature } from "../core/calibration.ts";
import type { NumericValue } from "../core/result.ts";
import type { Settings } from "../core/settings.ts";
import { fromDb, Z90 } from "../dsp/statistics.ts";
import type { Inference } from "../inference/estimator.ts";

/** The settings that change a network's outputs, for each kind of features. */
const CONDITION_SETTINGS = {
  eye: ["extinctionRatioDb", "receiverBandwidthHz", "wavelengthNm", "zeroLevel"],
  coherent: ["noiseReference"],
} as const;
/** Near this OSNR, a transceiver's own noise begins to bend the coherent estimate. */
const TRANSCEIVER_OSNR_DB = 30;

export interface Scaling {
  means: ArrayLike<number>;
  deviations: ArrayLike<number>;
}

/** Adds what a calibration needs beside the network's outputs to the features of `inference`. */
export function completeFeatures(
  inference: Inference,
  settings: Settings,
  { baudGBd, descriptor }: { baudGBd?: NumericValue; descriptor?: number[] },
): Inference {
  const features = inference.calibrationFeatures!;
  const conditions = CONDITION_SETTINGS[features.kind].map((name) => [name, JSON.stringify(settings[name] ?? null)]);
  const rate: ParameterFeature | undefined = baudGBd && {
    value: baudGBd.value,
    deviation: (baudGBd.interval[1] - baudGBd.interval[0]) / (2 * Z90),
    conversion: { gain: 1, offset: 0 },
  };
  const calibrationFeatures = {
    ...features,
    parameters: { ...features.parameters, ...(rate && { baudGBd: rate }) },
    conditions: Object.fromEntries(conditions),
    ...(descriptor && { descriptor }),
  } as CalibrationFeatures;
  return { ...inference, calibrationFeatures };
}

/** The inputs of the correction, at a scale of about 1. */
export function getRegressionInputs(features: CalibrationFeatures): number[] {
  if (features.kind === "eye") return [...features.headMeans, ...features.embedding];
  const { osnrDb, baudGBd } = features.parameters;
  return [osnrDb.value / 10, fromDb(osnrDb.value - TRANSCEIVER_OSNR_DB), 4 * Math.log(baudGBd?.value ?? 1)];
}

/** One row of the design matrix: 1 for the intercept, followed by the z-score of each input. */
export function createDesignRow(features: CalibrationFeatures, { means, deviations }: Scaling): number[] {
  return [1, ...getRegressionInputs(features).map((input, i) => (input - means[i]) / deviations[i])];
}

/** The error after a correction grows with the model's own `deviation`, but less than proportionally. */
export function computeErrorScale(deviation: number): number {
  return deviation ** 0.6;
}
