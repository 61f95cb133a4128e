// Selects each parameter's method and the width of its interval from the held-out predictions.
import { CALIBRATION_METHODS, type CalibrationScore, type FormatFit, type ParameterFit } from "../core/calibration.ts";
import { PAM_FORMATS, type Parameter } from "../core/parameters.ts";
import { argMax, computeVariance, mean, Z90 } from "../dsp/statistics.ts";
import type { FormatCorrection, ParameterCorrection } from "./correction.ts";
import type { Posterior } from "./inversion.ts";
import { packFloats, packRows } from "./packing.ts";
import { findWeightedQuantile, poolFormats, poolParameter } from "./pooling.ts";
import { listGroups } from "./ridge.ts";

/** With n settings, a gain must exceed 1 + `significance` / n standard errors, and intervals widen by `widening` / n. */
const SMALL_SET_TERMS = { significance: 16, widening: 5 };
/** The bench model is used only if it has a held-out prediction for this fraction of the labeled captures. */
const MIN_POSTERIOR_FRACTION = 0.7;

/** The held-out posteriors, by `exampleIndex`. */
export type Posteriors = Map<number, Posterior>;
type HeldOut = { item: { exampleIndex: number }; group: number };

/** The captures on which the methods are compared, and the methods that apply to them. */
function listContenders<T extends HeldOut>(heldOut: T[], posteriors?: Posteriors) {
  const entries = heldOut.map((entry) => ({ ...entry, posterior: posteriors?.get(entry.item.exampleIndex) }));
  const modeled = entries.filter(({ posterior }) => posterior);
  return modeled.length >= MIN_POSTERIOR_FRACTION * entries.length
    ? { entries: modeled, methods: CALIBRATION_METHODS }
    : { entries, methods: ["correction"] as const };
}

function scoreMethod(parameter: Parameter, entries: HeldOut[], before: number[], after: number[]): CalibrationScore {
  const gains = listGroups(entries).map((group) => mean(group.map((i) => before[i] - after[i])));
  const standardError = Math.sqrt(computeVariance(gains) / (gains.length - 1));
  const kept = mean(gains) > (1 + SMALL_SET_TERMS.significance / gains.length) * standardError;
  return { parameter, captures: entries.length, errorBefore: mean(before), errorAfter: mean(after), kept };
}

/** Conformal prediction, with each group as one observation: this multiple of the deviation covers a new setting. */
function computeIntervalScale(entries: HeldOut[], zScores: number[]): number {
  const groups = listGroups(entries);
  const weighted = groups.flatMap((group) =>
    group.map((i) => ({ mean: zScores[i], weight: 1 / (group.length * groups.length) })),
  );
  const conformal = findWeightedQuantile(weighted, (0.9 * (groups.length + 1)) / groups.length);
  return conformal * (1 + SMALL_SET_TERMS.widening / groups.length);
}

export function selectParameterMethod(correction: ParameterCorrection, posteriors?: Posteriors) {
  const { parameter, coefficients, unitDeviation, networkRange } = correction;
  const { entries, methods } = listContenders(correction.heldOut, posteriors);
  const candidates = methods.map((method) => {
    const estimates = entries.map(({ corrected, posterior }) => poolParameter(method, parameter, corrected, posterior));
    const errors = estimates.map(({ value }, i) => Math.abs(value - entries[i].label));
    const continuousError = mean(estimates.map(({ continuous }, i) => Math.abs(continuous.mean - entries[i].label)));
    return { method, estimates, errors, continuousError };
  });
  // On labeled levels the errors are mostly zero, and the continuous estimate, which sets the interval, breaks the tie.
  const losses = candidates.map(({ errors, continuousError }) => mean(errors) + continuousError / 4);
  const { method, estimates, errors, continuousError } = candidates[argMax(losses.map((loss) => -loss))];
  const zScores = estimates.map(
    ({ continuous }, i) => Math.abs(continuous.mean - entries[i].label) / continuous.deviation,
  );
  // Repeats of one setting do not show the error at any other, so the interval keeps the network's width.
  const minIntervalScale = correction.hasSeveralSettings
    ? 0
    : Z90 * mean(entries.map(({ uncalibrated, corrected }) => uncalibrated.deviation / corrected.deviation));
  const fit: ParameterFit = {
    method,
    coefficients: packFloats(coefficients),
    unitDeviation,
    intervalScale: Math.max(minIntervalScale, computeIntervalScale(entries, zScores)),
    networkRange,
  };
  const errorsBefore = entries.map(({ uncalibrated, label }) => Math.abs(uncalibrated.mean - label));
  return {
    parameter,
    fit,
    continuousError,
    score: scoreMethod(parameter, entries, errorsBefore, errors),
    heldOut: entries.map((entry, i) => ({ ...entry, value: estimates[i].value, error: errors[i], zScore: zScores[i] })),
  };
}
export type ParameterSelection = ReturnType<typeof selectParameterMethod>;

export function selectFormatMethod(correction: FormatCorrection, posteriors?: Posteriors) {
  const { entries, methods } = listContenders(correction.heldOut, posteriors);
  const computeBrierScores = (predictions: number[][]) =>
    predictions.map((probabilities, i) =>
      probabilities.reduce((total, value, index) => total + (value - Number(index === entries[i].trueIndex)) ** 2, 0),
    );
  const listErrors = (predictions: number[][]) =>
    predictions.map((probabilities, i) => Number(argMax(probabilities) !== entries[i].trueIndex));
  const candidates = methods.map((method) => ({
    method,
    predictions: entries.map(({ corrected, posterior }) => poolFormats(method, corrected, posterior)),
  }));
  const { method, predictions } =
    candidates[argMax(candidates.map((item) => -mean(computeBrierScores(item.predictions))))];
  const errors = listErrors(predictions);
  const uncalibrated = entries.map((entry) => entry.uncalibrated);
  const score = scoreMethod("format", entries, listErrors(uncalibrated), errors);
  // Wrong formats are too rare for a significant count, so the probabilities decide. The bench model needs no
  // significant gain, since its other estimates assume its own format.
  const brier = scoreMethod("format", entries, computeBrierScores(uncalibrated), computeBrierScores(predictions));
  const kept = method === "correction" ? brier.kept : brier.errorAfter < brier.errorBefore;
  const overconfidence = mean(predictions.map((probabilities, i) => Math.max(...probabilities) + errors[i] - 1));
  const uniformProbability = Math.min(1, Math.max(0, overconfidence) + 1 / listGroups(entries).length);
  const fit: FormatFit = { method, coefficients: packRows(correction.coefficients), uniformProbability };
  return {
    fit,
    score: { ...score, kept: kept && score.errorAfter <= score.errorBefore },
    heldOut: entries.map((entry, i) => ({
      ...entry,
      value: PAM_FORMATS[argMax(predictions[i])],
      labelProbability: predictions[i][entry.trueIndex],
    })),
  };
}
export type FormatSelection = ReturnType<typeof selectFormatMethod>;
