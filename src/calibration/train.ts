import {
  CALIBRATION_VERSION,
  type CalibrationFit,
  type EyeFeatures,
  MIN_CALIBRATION_CAPTURES,
  type TrainedCalibration,
} from "../core/calibration.ts";
import { InputError } from "../core/errors.ts";
import { appendUnit, formatNumber } from "../core/formatting.ts";
import { PAM_FORMATS } from "../core/parameters.ts";
import { getLabel, NUMERIC_PARAMETERS } from "../core/quantities.ts";
import { argMax, quantile } from "../dsp/statistics.ts";
import type { Example } from "../evaluation/metrics.ts";
import { computeModelId } from "../inference/network.ts";
import { designBenchModel, fitBenchModel, listLabeledEyes, MIN_BENCH_SETTINGS } from "./benchModel.ts";
import { createBenchPredictor } from "./benchPredictor.ts";
import { type Case, collectCases, countGroups, sampleCases } from "./cases.ts";
import { AXES } from "./coordinates.ts";
import { computeScaling, fitFormatCorrection, fitParameterCorrection } from "./correction.ts";
import { inferLink } from "./inversion.ts";
import { packFloats } from "./packing.ts";
import { type Posteriors, selectFormatMethod, selectParameterMethod } from "./selection.ts";
import { suggestCaptures } from "./suggestions.ts";
import { findFormatOutliers, findGrossErrors, findParameterOutliers, removeSuspectedLabels } from "./suspects.ts";

/** The correction and the cross-validated scores use at most this many captures. The bench model uses all. */
const MAX_SCORED_CAPTURES = 1200;
const FOLD_COUNT = 6;
/** Fewer mistyped labels barely change the held-out predictions, so the folds are not fitted again without them. */
const NEGLIGIBLE_OUTLIER_FRACTION = 0.015;
/** A misfit above this multiple of this quantile of the held-out misfits marks a capture as unlike the labeled ones. */
const MISFIT_LIMIT = { quantile: 0.95, factor: 3 };
/** The fraction of the progress at which the second pass, without the suspected labels, and the last fit start. */
const PROGRESS = { secondPass: 0.6, lastFit: 0.9 };

export interface TrainOptions {
  signal?: AbortSignal;
  /** Receives the completed fraction, from 0 to 1. */
  onProgress?(fraction: number): void;
}

type ReportProgress = (fraction: number) => Promise<void>;

/** Fits both methods to `cases`, and compares them on held-out settings. `knownPosteriors` replace the folds. */
async function crossValidate(cases: Case[], reportProgress: ReportProgress, knownPosteriors?: Posteriors) {
  const scored = sampleCases(cases, MAX_SCORED_CAPTURES);
  const labeledEyes = listLabeledEyes(cases);
  const design = designBenchModel(labeledEyes);
  const posteriors: Posteriors = knownPosteriors ?? new Map();
  const scoredIndices = new Set(scored.map(({ exampleIndex }) => exampleIndex));
  for (let fold = 0; design && !knownPosteriors && fold < FOLD_COUNT; fold++) {
    await reportProgress((fold + 1) / (FOLD_COUNT + 2));
    // The hash keeps a sweep whose length is a multiple of `FOLD_COUNT` from losing one whole level to each fold.
    const isHeldOut = ({ group }: Case) => Math.floor(((group * 0.618034) % 1) * FOLD_COUNT) === fold;
    const training = labeledEyes.eyes.filter((eye) => !isHeldOut(eye));
    const predictor = createBenchPredictor(fitBenchModel(design, training));
    for (const { exampleIndex, features } of labeledEyes.eyes.filter(isHeldOut)) {
      if (scoredIndices.has(exampleIndex)) posteriors.set(exampleIndex, inferLink(predictor, features as EyeFeatures));
    }
  }
  await reportProgress((FOLD_COUNT + 1) / (FOLD_COUNT + 2));

  const scaling = computeScaling(scored);
  const parameters = AXES.flatMap((axis, i) => {
    const correction = fitParameterCorrection(axis, scored, scaling);
    return correction ? [selectParameterMethod(correction, design?.axes[i].isFree ? posteriors : undefined)] : [];
  });
  const formatCorrection = fitFormatCorrection(scored, scaling);
  const format = formatCorrection && selectFormatMethod(formatCorrection, posteriors);
  return { scored, eyes: labeledEyes.eyes, design, posteriors, scaling, parameters, format };
}

type Validation = Awaited<ReturnType<typeof crossValidate>>;

function buildFit(validation: Validation, cases: Case[]): CalibrationFit {
  const { eyes, design, posteriors, scaling, parameters, format } = validation;
  const keptParameters = parameters.filter(({ score }) => score.kept);
  const keptFormat = format?.score.kept ? format : undefined;
  const usesBenchModel = [...keptParameters, keptFormat ?? []].flat().some(({ fit }) => fit.method !== "correction");
  const misfits = [...posteriors.values()].map(({ misfit }) => misfit);
  const formats = cases.flatMap(({ features, labels }) =>
    features.kind === "eye" ? [labels.format, PAM_FORMATS[argMax(features.formatProbabilities)]] : [],
  );
  const conditions = Object.entries(cases[0].features.conditions!).filter(([name, value]) =>
    cases.every(({ features }) => features.conditions![name] === value),
  );
  return {
    version: CALIBRATION_VERSION,
    conditions: Object.fromEntries(conditions),
    scaling: { means: packFloats(scaling.means), deviations: packFloats(scaling.deviations) },
    formats: PAM_FORMATS.filter((name) => formats.includes(name)),
    parameters: Object.fromEntries(keptParameters.map(({ parameter, fit }) => [parameter, fit])),
    ...(keptFormat && { format: keptFormat.fit }),
    ...(usesBenchModel && {
      bench: {
        model: fitBenchModel(design!, eyes),
        maxMisfit: MISFIT_LIMIT.factor * quantile(misfits, MISFIT_LIMIT.quantile),
      },
    }),
  };
}

/** A score on labeled levels is often zero, which says nothing about a link between them. */
function describeLevelErrors({ design, parameters }: Validation): string[] {
  const errors = parameters.flatMap(({ parameter, fit, score, continuousError }) =>
    score.kept && fit.method !== "correction" && design!.axes[AXES.indexOf(parameter)].levels
      ? `${getLabel(parameter)} ${appendUnit(formatNumber(continuousError, 2), NUMERIC_PARAMETERS[parameter].unit)}`
      : [],
  );
  if (!errors.length) return [];
  return [`The errors are for links at the labeled values. Between those, expect at least: ${errors.join(", ")}.`];
}

/** Fits a calibration to labeled results of one bench. `docs/calibration.md` describes the method. */
export async function trainCalibration(examples: Example[], options: TrainOptions = {}): Promise<TrainedCalibration> {
  const trackProgress = (start: number, end: number) => async (fraction: number) => {
    options.onProgress?.(start + fraction * (end - start));
    // A macrotask lets the abort event arrive.
    await new Promise((resolve) => setTimeout(resolve));
    options.signal?.throwIfAborted();
  };
  await trackProgress(0, 0)(0);
  const { kind, model, cases: allCases, notes } = collectCases(examples);
  const grossErrors = findGrossErrors(allCases);
  let cases = removeSuspectedLabels(allCases, grossErrors);
  let validation = await crossValidate(cases, trackProgress(0, PROGRESS.secondPass));
  const outliers = [
    ...(validation.format ? findFormatOutliers(validation.format) : []),
    ...validation.parameters.flatMap(findParameterOutliers),
  ];
  if (outliers.length) {
    cases = removeSuspectedLabels(cases, outliers);
    const knownPosteriors = outliers.length < NEGLIGIBLE_OUTLIER_FRACTION * cases.length ? validation.posteriors : undefined;
    validation = await crossValidate(cases, trackProgress(PROGRESS.secondPass, PROGRESS.lastFit), knownPosteriors);
  }
  const mistyped = grossErrors.flatMap(({ isLabelSuspected, ...suspect }) => (isLabelSuspected ? [suspect] : []));
  const failureCount = grossErrors.length - mistyped.length;
  if (failureCount)
    notes.push(`Labels whose uncalibrated estimate is implausible, which are not used: ${failureCount}.`);
  const suspectedLabels = [...mistyped, ...outliers].sort((a, b) => a.exampleIndex - b.exampleIndex);
  const scores = [validation.format ?? [], validation.parameters].flat().map(({ score }) => score);
  if (!scores.length) {
    throw new InputError(
      "too-few-labels",
      `No parameter that can be calibrated has ${MIN_CALIBRATION_CAPTURES} labels` +
        (suspectedLabels.length ? `, not counting ${suspectedLabels.length} that look mistyped.` : ".") +
        " An eye's OSNR and dispersion also need its symbol rate.",
    );
  }

  await trackProgress(PROGRESS.lastFit, 1)(0);
  const fit = buildFit(validation, cases);
  const id = await computeModelId("calibration", new TextEncoder().encode(JSON.stringify(fit)));
  notes.push(...describeLevelErrors(validation));
  if (kind !== "coherent" && !validation.design) {
    notes.push(
      `These labels have ${countGroups(validation.eyes)} distinct, complete settings. From ${MIN_BENCH_SETTINGS} on, a model of the bench is fitted too, which is usually more accurate.`,
    );
  }
  const suggestions = suggestCaptures(sampleCases(cases, 2 * MAX_SCORED_CAPTURES), validation.parameters);
  options.onProgress?.(1);
  return { calibration: { id, kind, model, scores, fit }, suspectedLabels, suggestions, notes };
}
