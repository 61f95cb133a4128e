import {
  type BenchModel,
  type Calibration,
  type CalibrationFeatures,
  type CalibrationFit,
  needsRefit,
  type ParameterFit,
} from "../core/calibration.ts";
import type { CaptureKind } from "../core/capture.ts";
import { computeClassProbabilities, PAM_FORMATS, type Parameter } from "../core/parameters.ts";
import type { CandidateEstimates, NumericValue } from "../core/result.ts";
import { computeDotProduct, evaluateNormalCdf, sum, Z90 } from "../dsp/statistics.ts";
import { clipInterval, createFormatEstimate, getPhysicalRange } from "../inference/estimates.ts";
import type { Inference } from "../inference/estimator.ts";
import {
  checkNetworkOutputs,
  findChangedSetting,
  getUnlabeledProbabilities,
  matchBenchModel,
} from "./applicability.ts";
import { type BenchPredictor, createBenchPredictor } from "./benchPredictor.ts";
import { AXES, type Axis } from "./coordinates.ts";
import { computeErrorScale, createDesignRow } from "./inputs.ts";
import { countPackedFloats, unpackFloats, unpackRows } from "./packing.ts";
import { type PooledEstimate, poolFormats, poolParameter, shiftProbabilities } from "./pooling.ts";

const METHOD = "calibrated on this bench";

export interface CalibratedInference extends Inference {
  /** The parameters whose estimates come from the calibration. */
  correctedParameters: Parameter[];
  /** Those for which the bench model explains the eye within the labeled range, whatever the network doubts. */
  confirmedParameters: Parameter[];
  /** Why a calibration was not applied, or only in part. */
  notes: string[];
}

function formatSkipNote(cause: string): string {
  return `The profile's calibration is not applied: ${cause}`;
}

/** A note if `calibration` was fitted to another kind of capture, to another model, or by another version. */
export function checkCalibrationTarget(
  kind: CaptureKind,
  modelId: string | undefined,
  calibration?: Calibration,
): string[] {
  if (!calibration) return [];
  if (calibration.kind !== kind) return [formatSkipNote("it is for another kind of capture.")];
  if (calibration.model !== modelId) {
    return [formatSkipNote(`it was fitted to the model ${calibration.model}, and needs refitting for this one.`)];
  }
  return needsRefit(calibration)
    ? [formatSkipNote("it is from another version of Lightbench, and needs refitting.")]
    : [];
}

/** Unpacking takes about 0.1 s, and a batch or a watch uses one calibration. */
let cached: { key: string; predictor: BenchPredictor } | undefined;

function getPredictor(model: BenchModel): BenchPredictor {
  const key = JSON.stringify(model);
  if (cached?.key !== key) cached = { key, predictor: createBenchPredictor(model) };
  return cached.predictor;
}

/** The calibrate stage: replaces the estimates if `calibration` applies to this capture. */
export function applyCalibration(
  inference: Inference,
  kind: CaptureKind,
  calibration?: Calibration,
): CalibratedInference {
  const { modelId, calibrationFeatures: features } = inference;
  const skip = (notes: string[]) => ({ ...inference, correctedParameters: [], confirmedParameters: [], notes });
  const notes = checkCalibrationTarget(kind, modelId, calibration);
  if (!calibration?.fit || !features || notes.length) return skip(notes);

  const { fit } = calibration;
  if (!fit.format && !Object.keys(fit.parameters).length) return skip([]);
  const { means, deviations } = fit.scaling;
  const row = createDesignRow(features, { means: unpackFloats(means), deviations: unpackFloats(deviations) });
  if (!hasConsistentSizes(fit, features, row)) {
    return skip([formatSkipNote("its coefficients are invalid. Calibrate again.")]);
  }
  const changedSetting = findChangedSetting(fit, features);
  if (changedSetting) return skip([formatSkipNote(changedSetting)]);
  const { posterior, cause, note } =
    fit.bench && features.kind === "eye"
      ? matchBenchModel(getPredictor(fit.bench.model), fit.bench.maxMisfit, features)
      : { cause: checkNetworkOutputs(fit, features, row) };
  if (cause) return skip([formatSkipNote(cause)]);

  const calibrated: CandidateEstimates = {};
  if (features.kind === "eye" && fit.format) {
    const { method, coefficients, uniformProbability } = fit.format;
    const shifts = unpackRows(coefficients, row.length).map((weights) => computeDotProduct(row, weights));
    // The formats that the bench model cannot try keep the network's probability.
    const unlabeled = fit.bench ? getUnlabeledProbabilities(fit.bench.model, features) : PAM_FORMATS.map(() => 0);
    const probabilities = poolFormats(method, shiftProbabilities(features.formatProbabilities, shifts), posterior)
      .map((probability, i) => (1 - sum(unlabeled)) * probability + unlabeled[i])
      .map((probability) => (1 - uniformProbability) * probability + uniformProbability / PAM_FORMATS.length);
    calibrated.format = createFormatEstimate(PAM_FORMATS, probabilities, METHOD);
  }
  for (const axis of AXES) {
    const [feature, parameterFit] = [features.parameters[axis], fit.parameters[axis]];
    if (!feature || !parameterFit) continue;
    // Without a symbol rate the estimate does not exist, but the bench is still known to have this parameter.
    calibrated[axis] = undefined;
    if (!feature.conversion) continue;
    const { gain, offset } = feature.conversion;
    const corrected = {
      mean: gain * (feature.value + computeDotProduct(row, unpackFloats(parameterFit.coefficients))) + offset,
      deviation: gain * parameterFit.unitDeviation * computeErrorScale(feature.deviation),
    };
    calibrated[axis] = buildEstimate(
      axis,
      poolParameter(parameterFit.method, axis, corrected, posterior),
      parameterFit,
    );
  }
  const correctedParameters = Object.keys(calibrated) as Parameter[];
  const isConfirmed = (parameter: Parameter) =>
    parameter === "format" ? posterior : posterior?.positions[AXES.indexOf(parameter as Axis)] === "inside";
  // The noise saturates toward a high OSNR, so a link above the labeled range resembles one at its end.
  const [osnrDb, networkOsnrDb] = [calibrated.osnrDb, inference.estimates.osnrDb];
  if (posterior && osnrDb && networkOsnrDb && !isConfirmed("osnrDb")) {
    osnrDb.interval = [osnrDb.interval[0], Math.max(osnrDb.interval[1], networkOsnrDb.interval[1])];
  }
  return {
    ...inference,
    estimates: { ...inference.estimates, ...calibrated },
    correctedParameters,
    confirmedParameters: correctedParameters.filter(isConfirmed),
    notes: note ? [note] : [],
  };
}

/** False for an edited profile whose arrays have other lengths than the features, which would give NaN estimates. */
function hasConsistentSizes(
  { parameters, format, bench }: CalibrationFit,
  features: CalibrationFeatures,
  row: number[],
) {
  const featureCount = (features.kind === "eye" && features.descriptor?.length) || 0;
  const centerCount = bench ? countPackedFloats(bench.model.centers) / (2 + AXES.length) : 0;
  const isBenchValid =
    bench &&
    Number.isInteger(centerCount) &&
    centerCount > 0 &&
    bench.model.means.length === featureCount &&
    countPackedFloats(bench.model.weights) === centerCount * featureCount &&
    countPackedFloats(bench.model.whitening) === featureCount ** 2;
  const fits = [...Object.values(parameters), format ?? []].flat();
  return (
    row.every(Number.isFinite) &&
    fits.every(
      (item) => countPackedFloats(item.coefficients) === row.length * (item === format ? PAM_FORMATS.length : 1),
    ) &&
    (bench ? isBenchValid : fits.every(({ method }) => method === "correction"))
  );
}

function buildEstimate(axis: Axis, { value, components, continuous }: PooledEstimate, fit: ParameterFit): NumericValue {
  const [min, max] = getPhysicalRange(axis);
  const halfWidth = fit.intervalScale * continuous.deviation;
  const computeCdf = (edge: number) =>
    sum(
      components.map(({ weight, mean, deviation }) =>
        deviation
          ? weight * evaluateNormalCdf((Z90 * (edge - mean)) / (fit.intervalScale * deviation))
          : weight * Number(edge > mean),
      ),
    );
  return {
    value,
    interval: clipInterval(axis, [
      Math.min(value, continuous.mean - halfWidth),
      Math.max(value, continuous.mean + halfWidth),
    ]),
    probabilities: computeClassProbabilities(axis, (edge) => (edge <= min ? 0 : edge > max ? 1 : computeCdf(edge))),
    method: METHOD,
  };
}
