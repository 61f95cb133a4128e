// The correction of the network's outputs: a ridge regression of their errors on the network's own embedding.
import { type CalibrationFeatures, MIN_CALIBRATION_CAPTURES } from "../core/calibration.ts";
import { PAM_FORMATS, type Parameter } from "../core/parameters.ts";
import type { Interval } from "../core/result.ts";
import { computeVariance, mean } from "../dsp/statistics.ts";
import { BENCH_FEATURE_COUNT, SENSITIVE_HEADS } from "../inference/eye/heads.ts";
import { type Case, countGroups, getCaseConversion } from "./cases.ts";
import type { Axis } from "./coordinates.ts";
import { computeErrorScale, createDesignRow, getRegressionInputs, type Scaling } from "./inputs.ts";
import { shiftProbabilities } from "./pooling.ts";
import { fitRidge } from "./ridge.ts";

/** Keeps z-scores finite when all labeled captures are alike. The inputs have a scale of about 1. */
const VARIANCE_FLOOR = 0.01;
/** Relative to the noise. It is wide, since a constant bias is the likeliest error. */
const INTERCEPT_VARIANCE = 100;
/** With fewer distinct settings, no setting can be held out, and only an offset is fitted. */
const MIN_SETTING_COUNT = 3;

export function computeScaling(cases: Case[]): Scaling {
  const inputs = cases.map(({ features }) => getRegressionInputs(features));
  const columns = inputs[0].map((_, i) => inputs.map((row) => row[i]));
  return {
    means: Float32Array.from(columns, mean),
    deviations: Float32Array.from(columns, (column) => Math.sqrt(computeVariance(column) + VARIANCE_FLOOR)),
  };
}

/**
 * Candidate prior variances for the intercept and for each input's coefficient. They favor the sensitivities to the bench
 * parameters. Those have unit variance, so a standardized sensitivity's coefficient has that sensitivity's deviation.
 */
function createPriors(parameter: Parameter, { deviations }: Scaling, features: CalibrationFeatures): number[][] {
  if (features.kind === "coherent") {
    return [0.01, 1, 100].map((variance) => [INTERCEPT_VARIANCE, ...Array.from(deviations, () => variance)]);
  }
  const { headMeans, embedding } = features;
  const headIndex = SENSITIVE_HEADS.findIndex(({ name }) => name === parameter);
  const isSensitivity = (i: number) =>
    headIndex >= 0 && Math.floor((i - headMeans.length) / BENCH_FEATURE_COUNT) === headIndex;
  return (headIndex < 0 ? [0] : [0.05, 0.5, 2]).flatMap((sensitivityScale) =>
    [0.01, 0.2, 1, 5].map((otherScale) => [
      INTERCEPT_VARIANCE,
      ...Array.from(deviations, (deviation, i) =>
        isSensitivity(i)
          ? sensitivityScale * deviation * deviation
          : otherScale / (i < headMeans.length ? 20 : embedding.length),
      ),
    ]),
  );
}

/** Undefined if too few captures have this label. Each of `heldOut` is in the link's units. */
export function fitParameterCorrection(parameter: Axis, cases: Case[], scaling: Scaling) {
  const items = cases.flatMap((item) => {
    const [label, feature] = [item.labels[parameter], item.features.parameters[parameter]];
    const conversion = getCaseConversion(item, parameter);
    if (label === undefined || !feature || !conversion) return [];
    const truth = (label - conversion.offset) / conversion.gain;
    return [{ item, label, truth, ...feature, ...conversion, scale: computeErrorScale(feature.deviation) }];
  });
  if (items.length < MIN_CALIBRATION_CAPTURES) return undefined;

  const values = items.map(({ value }) => value);
  const hasSeveralSettings = countGroups(items.map(({ item }) => item)) >= MIN_SETTING_COUNT;
  // Nearly constant labels would fit a constant output that misses later changes, so they fit only the intercept.
  const hasVariedLabels =
    hasSeveralSettings && computeVariance(items.map(({ truth }) => truth)) > computeVariance(values) / 2;
  const priors = createPriors(parameter, scaling, cases[0].features);
  const meanScale = mean(items.map(({ scale }) => scale));
  const examples = items.map(({ item, truth, value, scale }, i) => ({
    row: createDesignRow(item.features, scaling),
    target: truth - value,
    weight: (meanScale / scale) ** 2,
    group: hasSeveralSettings ? item.group : i,
  }));
  const { coefficients, heldOutPredictions: shifts } = fitRidge(
    examples,
    hasVariedLabels ? priors : [priors[0].map((prior, i) => (i === 0 ? prior : 1e-9))],
  );
  const errorVariance = mean(items.map(({ scale }, i) => ((shifts[i] - examples[i].target) / scale) ** 2));
  const unitDeviation = Math.sqrt(errorVariance) + 1e-6;
  return {
    parameter,
    coefficients,
    unitDeviation,
    networkRange: [Math.min(...values), Math.max(...values)] as Interval,
    hasSeveralSettings,
    heldOut: items.map(({ item, label, value, deviation, gain, offset, scale }, i) => ({
      item,
      label,
      group: examples[i].group,
      uncalibrated: { mean: gain * value + offset, deviation: gain * deviation },
      corrected: { mean: gain * (value + shifts[i]) + offset, deviation: gain * unitDeviation * scale },
    })),
  };
}
export type ParameterCorrection = NonNullable<ReturnType<typeof fitParameterCorrection>>;

/** One-versus-rest regression on the residual of each format's probability. Undefined unless several formats occur. */
export function fitFormatCorrection(cases: Case[], scaling: Scaling) {
  const items = cases.flatMap((item) => {
    const trueIndex = PAM_FORMATS.findIndex((name) => name === item.labels.format);
    return item.features.kind === "eye" && trueIndex >= 0
      ? [{ item, trueIndex, uncalibrated: item.features.formatProbabilities }]
      : [];
  });
  if (items.length < MIN_CALIBRATION_CAPTURES || new Set(items.map(({ trueIndex }) => trueIndex)).size < 2) {
    return undefined;
  }
  // With few settings, holding one out would remove most examples of its format.
  const isGrouped = countGroups(items.map(({ item }) => item)) >= MIN_CALIBRATION_CAPTURES;
  const groups = items.map(({ item }, i) => (isGrouped ? item.group : i));
  const priors = createPriors("format", scaling, cases[0].features);
  const fits = PAM_FORMATS.map((_, index) =>
    fitRidge(
      items.map(({ item, trueIndex, uncalibrated }, i) => ({
        row: createDesignRow(item.features, scaling),
        target: Number(trueIndex === index) - uncalibrated[index],
        weight: 0.25 / (0.02 + uncalibrated[index] * (1 - uncalibrated[index])),
        group: groups[i],
      })),
      priors,
    ),
  );
  return {
    coefficients: fits.map((fit) => fit.coefficients),
    heldOut: items.map((entry, i) => ({
      ...entry,
      group: groups[i],
      corrected: shiftProbabilities(
        entry.uncalibrated,
        fits.map(({ heldOutPredictions }) => heldOutPredictions[i]),
      ),
    })),
  };
}
export type FormatCorrection = NonNullable<ReturnType<typeof fitFormatCorrection>>;
