import type { CalibratedInference } from "../../calibration/apply.ts";
import { PAM_FORMATS, PAM_LEVELS, type PamFormat } from "../../core/parameters.ts";
import type { CandidateEstimates, FormatValue, NumericValue } from "../../core/result.ts";
import { sum } from "../../dsp/statistics.ts";
import { createFormatEstimate, createNormalEstimate } from "../../inference/estimates.ts";
import type { SymbolDetection } from "../../pam/symbols.ts";
import { getLineCodeProbability, splitReturnToZero } from "./lineCodes.ts";
import type { EyeObservation } from "./observation.ts";

const EQUALIZED_METHOD = "measured from the equalised levels";
const NRZ_SHAPING = createNormalEstimate("shapingRate", 1, 0, "1 for NRZ, by definition");

/** From this probability on, the equalized levels determine the format without the network. */
const MIN_CONFIDENT_PROBABILITY = 0.98;
const MIN_DUOBINARY_PROBABILITY = 0.9;
/** Added to each of the network's probabilities, so that a model trained on simulation excludes no format. */
const NETWORK_PROBABILITY_FLOOR = 0.02;
/** The exponent of the network's likelihood. It is below 1 because the network and the levels use the same symbols. */
const NETWORK_EXPONENT = 0.75;
/** The probability that is spread uniformly over all formats, with and without equalized levels. */
const UNIFORM_PROBABILITY = { withLevels: 0.002, withoutLevels: 0.15 };
/** The same for an image whose levels cannot be counted. The network knows only simulated eyes, and errs on such real ones. */
const UNCOUNTED_IMAGE_UNIFORM_PROBABILITY = 0.05;
/** Below this level contrast, overlap biases the levels' weights too much to give an entropy. */
const MIN_ENTROPY_CONTRAST = 0.2;

export interface CombinedEstimates {
  estimates: CandidateEstimates;
  /** The levels give a format that the network rejects, which invalidates the network's other outputs. */
  hasLevelConflict: boolean;
  /** `estimates.shapingRate` is measured from the levels or defined by the format, and is not the network's. */
  isShapingMeasured: boolean;
}

/** Resolves the network's format against the measured levels, and selects the source of the shaping rate. */
export function combineWithLevels(
  { estimates, correctedParameters, confirmedParameters }: CalibratedInference,
  observation: EyeObservation,
): CombinedEstimates {
  const isUncalibratedImage =
    observation.kind === "screenshot" && ![...correctedParameters, ...confirmedParameters].includes("format");
  const network = isUncalibratedImage
    ? discountUncountedFormat(estimates.format!, observation.levelCount)
    : estimates.format!;
  // The equalizer turns duobinary back into two levels, which do not contradict the three of its eye.
  const isDuobinary = getLineCodeProbability(observation.prediction, "duobinary") > MIN_DUOBINARY_PROBABILITY;
  const symbols = observation.kind === "pam" && !isDuobinary ? observation.symbols : undefined;
  const { format, hasLevelConflict } =
    observation.kind === "pam" ? fuseFormats(network, symbols) : checkLevelCount(network, observation.levelCount);
  const fromLevels = format.value === symbols?.format ? measureShapingRate(symbols) : undefined;
  const isNrz = !hasLevelConflict && (getConfidentFormat(symbols) ?? network.value) === "NRZ";
  const measuredShaping = fromLevels ?? (isNrz ? NRZ_SHAPING : undefined);
  return {
    estimates: {
      ...estimates,
      format: splitReturnToZero(format, observation.prediction),
      shapingRate: measuredShaping ?? estimates.shapingRate,
    },
    hasLevelConflict,
    isShapingMeasured: measuredShaping !== undefined,
  };
}

/** The estimates that the equalized levels give without a network. Empty unless they determine the format. */
export function estimateFromLevels(symbols: SymbolDetection): CandidateEstimates {
  if (!getConfidentFormat(symbols)) return {};
  return {
    format: normalizeFormatWeights(
      (name) => symbols.probabilities[name],
      UNIFORM_PROBABILITY.withLevels,
      EQUALIZED_METHOD,
    ),
    shapingRate: measureShapingRate(symbols),
  };
}

function getConfidentFormat(symbols?: SymbolDetection): PamFormat | undefined {
  return symbols && symbols.probabilities[symbols.format] >= MIN_CONFIDENT_PROBABILITY ? symbols.format : undefined;
}

function discountUncountedFormat(network: FormatValue, levelCount?: number): FormatValue {
  const { value, probabilities = {}, method } = network;
  if (levelCount === PAM_LEVELS[value as PamFormat]) return network;
  return normalizeFormatWeights((name) => probabilities[name], UNCOUNTED_IMAGE_UNIFORM_PROBABILITY, method);
}

/**
 * Four or more distinct, evenly spaced levels override a network that predicts more, as it does under strong ringing. A
 * larger count proves nothing, since intersymbol interference also splits a level evenly.
 */
function checkLevelCount(network: FormatValue, levelCount = 0) {
  const isOverestimated = levelCount >= PAM_LEVELS.PAM4 && levelCount < PAM_LEVELS[network.value as PamFormat];
  const counted = isOverestimated ? PAM_FORMATS.find((name) => PAM_LEVELS[name] === levelCount) : undefined;
  const format = counted ? { value: counted, method: "counted from the eye's levels" } : network;
  return { format, hasLevelConflict: counted !== undefined };
}

/** A weighted product of the network's and the equalized levels' probabilities (logarithmic opinion pool). */
function fuseFormats({ probabilities = {}, method }: FormatValue, symbols?: SymbolDetection) {
  if (!symbols) {
    const format = normalizeFormatWeights((name) => probabilities[name], UNIFORM_PROBABILITY.withoutLevels, method);
    return { format, hasLevelConflict: false };
  }
  const format = normalizeFormatWeights(
    (name) => symbols.probabilities[name] * (probabilities[name] + NETWORK_PROBABILITY_FLOOR) ** NETWORK_EXPONENT,
    UNIFORM_PROBABILITY.withLevels,
    getConfidentFormat(symbols) ? EQUALIZED_METHOD : `${method} and the equalised levels`,
  );
  return { format, hasLevelConflict: probabilities[format.value] < NETWORK_PROBABILITY_FLOOR };
}

function normalizeFormatWeights(getWeight: (format: PamFormat) => number, uniformProbability: number, method: string) {
  const total = sum(PAM_FORMATS.map(getWeight));
  const probabilities = PAM_FORMATS.map(
    (format) => ((1 - uniformProbability) * getWeight(format)) / total + uniformProbability / PAM_FORMATS.length,
  );
  return createFormatEstimate(PAM_FORMATS, probabilities, method);
}

/** The plug-in entropy of the levels' weights. Its variance is that of sampling, plus terms for bias and level overlap. */
function measureShapingRate({
  format,
  levels,
  contrast,
  fittedSymbolCount,
}: SymbolDetection): NumericValue | undefined {
  if (format === "NRZ") return NRZ_SHAPING;
  if (contrast < MIN_ENTROPY_CONTRAST) return undefined;
  const { weights } = levels;
  const computeMoment = (order: number) =>
    sum(weights.map((p) => p * (-Math.log(p) / Math.log(weights.length)) ** order));
  const rate = Math.min(1, computeMoment(1));
  const samplingVariance = Math.max(0, computeMoment(2) - rate ** 2) / fittedSymbolCount;
  const deviation = Math.sqrt(samplingVariance + (2 / fittedSymbolCount) ** 2 + (0.0015 / contrast) ** 2);
  return createNormalEstimate("shapingRate", rate, deviation, EQUALIZED_METHOD);
}
