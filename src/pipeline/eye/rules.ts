import type { CalibratedInference } from "../../calibration/apply.ts";
import { PAM_LEVELS, type PamFormat, type Parameter, PARAMETER_NAMES } from "../../core/parameters.ts";
import type { Settings } from "../../core/settings.ts";
import { sum } from "../../dsp/statistics.ts";
import { EYE_PARAMETERS, type EyeParameter } from "../../inference/eye/estimator.ts";
import { computeGridQuantile, getConversion } from "../../inference/eye/grid.ts";
import { EYE_GRIDS } from "../../inference/eye/heads.ts";
import { getGridProbabilities } from "../../inference/eye/prediction.ts";
import type { ValidityRule } from "../validate.ts";
import type { CombinedEstimates } from "./levels.ts";
import type { EyeObservation } from "./observation.ts";
import * as reasons from "./reasons.ts";
import { computeSignalProbabilities, type SignalClass } from "./signalClasses.ts";

/** The probability from which an eye counts as Nyquist-shaped. */
const MIN_NYQUIST_PROBABILITY = 0.7;
const MIN_UNCONFIRMED_FORMAT_PROBABILITY = 0.8;
/** Below this probability, the format of an image or a histogram is more often wrong than right. */
const MIN_IMAGE_FORMAT_PROBABILITY = 0.6;
/** A parameter gets a value only if the eye has that parameter with at least this probability. */
const MIN_EXISTENCE_PROBABILITY = 0.75;
/** From this probability on, the reason states that the eye has no ASE, or is equalized or averaged. */
const MIN_STATED_PROBABILITY = 0.5;
/** With more probability in an open end class, a parameter gets a bound in place of a value. */
const MAX_END_PROBABILITY = 0.15;
/** With more clipped samples, an outer level loses much of its noise. */
const MAX_CLIPPED_FRACTION = 0.02;
/** The probability that the true value violates a bound. */
const BOUND_RISK = 0.01;

const LINK_PARAMETERS: Parameter[] = ["osnrDb", "cdPsNm"];
const ALL_BUT_RATE = PARAMETER_NAMES.filter((parameter) => parameter !== "baudGBd");

/** The outputs of the earlier stages. */
export interface EyeStages {
  observation: EyeObservation;
  calibrated: CalibratedInference;
  combined: CombinedEstimates;
  /** Absent if the rate is unknown or too uncertain to use. */
  baudGBd?: number;
  settings: Settings;
}

/** All validity rules of an eye, in order of precedence. */
export function listEyeRules(stages: EyeStages): ValidityRule[] {
  const { observation, calibrated, combined, baudGBd, settings } = stages;
  const { eyeKind } = settings;
  const isOpticalBench =
    settings.extinctionRatioDb !== undefined ||
    calibrated.correctedParameters.some((parameter) => LINK_PARAMETERS.includes(parameter));
  const signal = computeSignalProbabilities(observation.prediction, { eyeKind, baudGBd, isOpticalBench });
  const isProcessed = signal.equalised + signal.averaged > MIN_STATED_PROBABILITY;
  const processedKind = signal.equalised > signal.averaged ? "equalised" : "averaged";
  const isNyquist = observation.prediction.heads.pulse[1] > MIN_NYQUIST_PROBABILITY;
  const isShaped = !combined.isShapingMeasured && combined.estimates.shapingRate!.interval[1] < 1;
  // The network's doubt yields to a bench model that explains the eye.
  const omitConfirmed = ([parameters, ...rest]: ValidityRule): ValidityRule => [
    parameters.filter((parameter) => !calibrated.confirmedParameters.includes(parameter)),
    ...rest,
  ];
  const processedRule: ValidityRule = [
    LINK_PARAMETERS,
    isProcessed,
    reasons.describeNonOpticalEye(processedKind, eyeKind !== undefined),
  ];
  const networkRules: ValidityRule[] = [
    [["rollOff"], signal.equalised > 1 - MIN_EXISTENCE_PROBABILITY, reasons.EQUALIZED_PULSES],
    [["rollOff"], !isNyquist, reasons.NOT_NYQUIST],
    ...(baudGBd === undefined ? [] : listLinkRules(stages, signal, isOpticalBench || eyeKind === "optical")),
    [["shapingRate"], isShaped && isProcessed && !eyeKind, reasons.AMBIGUOUS_SHAPING],
    ...(combined.isShapingMeasured ? [] : [createRangeRule(stages, "shapingRate", "below")]),
  ];
  return [
    ...listLevelRules(stages),
    [LINK_PARAMETERS, eyeKind === "electrical", reasons.describeNonOpticalEye("electrical", true)],
    eyeKind ? processedRule : omitConfirmed(processedRule),
    [
      LINK_PARAMETERS,
      observation.kind !== "screenshot" && observation.clippedFraction > MAX_CLIPPED_FRACTION,
      reasons.CLIPPED,
    ],
    [["baudGBd", ...LINK_PARAMETERS], baudGBd === undefined, getRateReason(observation)],
    ...networkRules.map(omitConfirmed),
  ];
}

/** Rules under which the network's outputs as a whole are invalid. */
function listLevelRules({ observation, calibrated, combined }: EyeStages): ValidityRule[] {
  const predictedFormat = calibrated.estimates.format!.value as PamFormat;
  const { value: format, probabilities = {} } = combined.estimates.format!;
  const isWeakGuess = observation.kind !== "pam" && probabilities[format] < MIN_IMAGE_FORMAT_PROBABILITY;
  const isUnresolved = observation.kind !== "pam" && !observation.isResolved;
  const isRateMeasured = observation.rate.status === "known" && observation.rate.isFromPeriod;
  // The equalizer recovers four or fewer levels unless the eye is very noisy, and the network must then be confident.
  const isUnconfirmed = observation.kind === "pam" && !observation.symbols && PAM_LEVELS[predictedFormat] <= 4;
  const hasNoLevels =
    isUnconfirmed && Math.max(...observation.prediction.heads.format) < MIN_UNCONFIRMED_FORMAT_PROBABILITY;
  return [
    [isRateMeasured ? PARAMETER_NAMES : ALL_BUT_RATE, isUnresolved, reasons.UNRESOLVED_EYE],
    [ALL_BUT_RATE, hasNoLevels, reasons.NO_LEVELS],
    [["format", "shapingRate"], isWeakGuess, reasons.describeAmbiguousFormat(probabilities)],
    [
      listNetworkParameters(combined),
      combined.hasLevelConflict,
      reasons.describeLevelConflict(format, predictedFormat),
    ],
  ];
}

/** Where the OSNR or the dispersion may not exist, or may lie outside the model's range, it gets a bound. */
function listLinkRules(
  stages: EyeStages,
  signal: Record<SignalClass, number>,
  isKnownOptical: boolean,
): ValidityRule[] {
  const optical = signal.amplified + signal.unamplified;
  // The bound is on the OSNR of an optical eye. That includes the class after the grid, whose OSNR is infinite.
  const [head, { size }] = [stages.observation.prediction.heads.osnrDb, EYE_GRIDS.osnrDb];
  const gridRisk = BOUND_RISK * (1 + head[size] / (sum(head.slice(0, size)) + 1e-30));
  const osnrBound = computeBound(stages, "osnrDb", "lower", Math.min(0.499, gridRisk));
  // With neither ASE nor dispersion, nothing distinguishes an optical eye from a distorted electrical one.
  const hasOpticalEvidence =
    isKnownOptical || signal.amplified > MIN_STATED_PROBABILITY || computeQuantile(stages, "cdPsNm", 0.05) > 0;
  return [
    [["osnrDb"], signal.unamplified + signal.electrical > MIN_STATED_PROBABILITY, reasons.describeNoAse(osnrBound)],
    [["osnrDb"], signal.amplified < MIN_EXISTENCE_PROBABILITY, reasons.describeNoiseLimit(osnrBound)],
    createRangeRule(stages, "osnrDb", "below"),
    createRangeRule(stages, "osnrDb", "above"),
    [
      ["cdPsNm"],
      optical < MIN_EXISTENCE_PROBABILITY || !hasOpticalEvidence,
      reasons.describeUnconfirmedFiber(computeBound(stages, "cdPsNm", "upper")),
    ],
    createRangeRule(stages, "cdPsNm", "above"),
  ];
}

function createRangeRule(stages: EyeStages, parameter: EyeParameter, side: "below" | "above"): ValidityRule {
  const endProbability = getGridProbabilities(stages.observation.prediction.heads, parameter).at(
    side === "below" ? 0 : -1,
  )!;
  const bound = computeBound(stages, parameter, side === "below" ? "upper" : "lower");
  return [[parameter], endProbability > MAX_END_PROBABILITY, reasons.describeOutOfRange(side, bound)];
}

/**
 * A bound that the true value violates with the probability `risk`. Undefined if the open end class on that side has
 * more than this probability. A calibration's correction may loosen the bound, but does not tighten it.
 */
function computeBound(stages: EyeStages, parameter: EyeParameter, side: "lower" | "upper", risk = BOUND_RISK) {
  const probabilities = getGridProbabilities(stages.observation.prediction.heads, parameter);
  if (probabilities.at(side === "lower" ? 0 : -1)! > risk) return undefined;
  const { correctedParameters, estimates } = stages.calibrated;
  const shift = correctedParameters.includes(parameter)
    ? estimates[parameter]!.value - computeQuantile(stages, parameter, 0.5)
    : 0;
  return side === "lower"
    ? computeQuantile(stages, parameter, risk) + Math.min(0, shift)
    : computeQuantile(stages, parameter, 1 - risk) + Math.max(0, shift);
}

/** A quantile of a head, in the link's units. The symbol rate must be known if `parameter` depends on it. */
function computeQuantile({ observation, baudGBd, settings }: EyeStages, parameter: EyeParameter, fraction: number) {
  const { gain, offset } = getConversion(parameter, baudGBd, settings.wavelengthNm)!;
  const probabilities = getGridProbabilities(observation.prediction.heads, parameter);
  return gain * computeGridQuantile(EYE_GRIDS[parameter], probabilities, fraction) + offset;
}

/** The numeric parameters whose candidate estimate comes from the network. */
function listNetworkParameters({ isShapingMeasured }: CombinedEstimates): EyeParameter[] {
  return EYE_PARAMETERS.filter((parameter) => parameter !== "shapingRate" || !isShapingMeasured);
}

function getRateReason({ rate }: EyeObservation) {
  if (rate.status === "known") return reasons.UNCLEAR_UNIT_INTERVAL;
  return rate.status === "missing" ? reasons.MISSING_RATE : reasons.UNCLEAR_PLOT_EDGES;
}
