import { applyCalibration } from "../../calibration/apply.ts";
import { completeFeatures } from "../../calibration/inputs.ts";
import type { FittedLink } from "../../core/fittedLink.ts";
import { createMeasurements } from "../../core/measurements.ts";
import { PAM_FORMATS, type PamFormat } from "../../core/parameters.ts";
import type { Result } from "../../core/result.ts";
import type { Settings } from "../../core/settings.ts";
import { createNormalEstimate } from "../../inference/estimates.ts";
import { eyeEstimator } from "../../inference/eye/estimator.ts";
import { type ValidatedInference, validateEstimates } from "../validate.ts";
import { buildFittedLink } from "./fittedLink.ts";
import { combineWithLevels } from "./levels.ts";
import { listThreeLevelCodes } from "./lineCodes.ts";
import type { EyeObservation, SymbolRate } from "./observation.ts";
import { listEyeRules } from "./rules.ts";

/** A measured symbol rate with a larger relative standard deviation is not used. */
const MAX_RELATIVE_RATE_ERROR = 0.1;
const RZ_NOTE = "The eye and transmitter measurements are not defined for return-to-zero pulses.";

export function estimateBaud(rate: SymbolRate) {
  if (rate.status !== "known" || !(rate.errorHz < MAX_RELATIVE_RATE_ERROR * rate.baudHz)) return undefined;
  return createNormalEstimate("baudGBd", rate.baudHz / 1e9, rate.errorHz / 1e9, rate.method);
}

/** The stages after the network, for screenshots and PAM waveforms: convert, calibrate, combine with the levels, validate. */
export function estimateEyeParameters(
  observation: EyeObservation,
  settings: Settings,
): { baseline: ValidatedInference; fittedLink?: FittedLink; measurements?: Result["measurements"] } {
  const baudGBd = estimateBaud(observation.rate);
  const conditions = { baudGBd: baudGBd?.value, wavelengthNm: settings.wavelengthNm };
  const { prediction, descriptor } = observation;
  const inference = completeFeatures(eyeEstimator.estimate(prediction, conditions), settings, { baudGBd, descriptor });
  const calibrated = applyCalibration(inference, observation.kind, settings.calibration);
  // Dispersion can merge eight levels into four even ones, which the bench model knows and the level count does not.
  const isFormatConfirmed = calibrated.confirmedParameters.includes("format");
  const combined = combineWithLevels(calibrated, {
    ...observation,
    ...(isFormatConfirmed && { levelCount: undefined }),
  });
  const candidates = { ...combined.estimates, baudGBd };
  const rules = listEyeRules({ observation, calibrated, combined, baudGBd: baudGBd?.value, settings });
  const estimates = validateEstimates(candidates, rules);
  if (observation.kind !== "pam" && !observation.isResolved) return { baseline: { estimates, notes: [] } };

  const { calibrationFeatures } = inference;
  const format = estimates.format?.value;
  const codes = format === "PAM3" ? listThreeLevelCodes(observation) : [];
  const notes = [...calibrated.notes, ...(format === "RZ" ? [RZ_NOTE] : [])];
  return {
    measurements: createMeasurements(codes.length ? { lineCode: { value: codes.join(" or ") } } : {}),
    baseline: { estimates, notes, model: inference.modelId, calibrationFeatures },
    fittedLink: combined.hasLevelConflict ? undefined : buildFittedLink(estimates, prediction, conditions, codes[0]),
  };
}

/** Undefined if the format is unavailable or is RZ, to which the PAM measurements do not apply. */
export function getPamFormat({ estimates }: ValidatedInference): PamFormat | undefined {
  return PAM_FORMATS.find((format) => format === estimates.format?.value);
}
