// Finds labels that look mistyped. Every scale is a robust one, since the errors include those labels.
import type { SuspectedLabel } from "../core/calibration.ts";
import { NUMERIC_PARAMETER_NAMES } from "../core/parameters.ts";
import type { NumericParameter } from "../core/quantities.ts";
import { median, quantile } from "../dsp/statistics.ts";
import { type Case, getCaseConversion } from "./cases.ts";
import type { FormatSelection, ParameterSelection } from "./selection.ts";

/** A smaller error is an inaccurate label and not a mistyped one. */
const MIN_ERRORS: Record<NumericParameter, number> = {
  baudGBd: 0.5,
  shapingRate: 0.05,
  rollOff: 0.08,
  osnrDb: 1.5,
  cdPsNm: 30,
};
/** In robust deviations and in multiples of `MIN_ERRORS`, for the network's outputs and for held-out predictions. */
const THRESHOLDS = { gross: { zScore: 8, error: 4 }, heldOut: { zScore: 5.5, error: 1 } };
/** The 75% quantile of the magnitude of a standard normal variable. */
const NORMAL_QUARTILE = 1.15;
/** The quantile of n errors may be too small by about this over n. */
const QUARTILE_UNCERTAINTY = 8;
/** A format's label is suspected below these probabilities, if the other labels are mostly predicted. */
const FORMAT_THRESHOLDS = { heldOut: 0.002, network: 0.02, errorFraction: 0.1 };

function findOutlierThreshold(zScores: number[], deviationCount: number): number {
  return ((1 + QUARTILE_UNCERTAINTY / zScores.length) * deviationCount * quantile(zScores, 0.75)) / NORMAL_QUARTILE;
}

/**
 * Labels far from the uncalibrated estimate, less its median bias. They would distort the fit that finds the others. If the
 * estimate is also far from every other label, the network has more probably failed, and `isLabelSuspected` is false.
 */
export function findGrossErrors(cases: Case[]): (SuspectedLabel & { isLabelSuspected: boolean })[] {
  return NUMERIC_PARAMETER_NAMES.flatMap((parameter) => {
    const entries = cases.flatMap((item) => {
      const [label, feature] = [item.labels[parameter], item.features.parameters[parameter]];
      const conversion = getCaseConversion(item, parameter);
      if (label === undefined || !feature || !conversion) return [];
      const { gain, offset } = conversion;
      return [{ item, label, value: gain * feature.value + offset, deviation: gain * feature.deviation }];
    });
    if (!entries.length) return [];
    const bias = median(entries.map(({ value, label }) => value - label));
    const errors = entries.map(({ value, label }) => Math.abs(value - bias - label));
    // The symbol rate is measured, and has no held-out prediction.
    const { zScore, error } = THRESHOLDS[parameter === "baudGBd" ? "heldOut" : "gross"];
    const threshold = Math.max(findOutlierThreshold(errors, zScore), error * MIN_ERRORS[parameter]);
    const isPlausible = (expected: number) =>
      parameter === "baudGBd" || entries.some(({ label }) => Math.abs(label - expected) < threshold / 2);
    return entries.flatMap(({ item: { exampleIndex }, label, value, deviation }, i) =>
      errors[i] > Math.max(threshold, THRESHOLDS.heldOut.zScore * deviation)
        ? [{ exampleIndex, parameter, label, expected: value - bias, isLabelSuspected: isPlausible(value - bias) }]
        : [],
    );
  });
}

/** Labels that both the selected method and the corrected network contradict. */
export function findParameterOutliers({ parameter, heldOut }: ParameterSelection): SuspectedLabel[] {
  const threshold = findOutlierThreshold(
    heldOut.map(({ zScore }) => zScore),
    THRESHOLDS.heldOut.zScore,
  );
  return heldOut.flatMap(({ item: { exampleIndex }, label, value, error, zScore, corrected }) => {
    const isConfirmed = Math.abs(corrected.mean - value) < Math.abs(corrected.mean - label);
    return zScore > threshold && error > MIN_ERRORS[parameter] && isConfirmed
      ? [{ exampleIndex, parameter, label, expected: value }]
      : [];
  });
}

export function findFormatOutliers({ score, heldOut }: FormatSelection): SuspectedLabel[] {
  if (score.errorAfter > FORMAT_THRESHOLDS.errorFraction) return [];
  return heldOut.flatMap(({ item: { exampleIndex, labels }, value, labelProbability, uncalibrated, trueIndex }) =>
    labelProbability < FORMAT_THRESHOLDS.heldOut && uncalibrated[trueIndex] < FORMAT_THRESHOLDS.network
      ? [{ exampleIndex, parameter: "format" as const, label: labels.format!, expected: value }]
      : [],
  );
}

export function removeSuspectedLabels(cases: Case[], suspects: SuspectedLabel[]): Case[] {
  return cases.map((item) => {
    const removed = suspects.filter(({ exampleIndex }) => exampleIndex === item.exampleIndex);
    return {
      ...item,
      labels: { ...item.labels, ...Object.fromEntries(removed.map(({ parameter }) => [parameter, undefined])) },
    };
  });
}
