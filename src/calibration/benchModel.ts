// The bench model predicts an eye's descriptor from its link. `inversion.ts` finds the link that explains a descriptor.
import { Matrix } from "ml-matrix";
import type { BenchAxis, BenchModel } from "../core/calibration.ts";
import { NOMINAL_GBD, PAM_FORMATS } from "../core/parameters.ts";
import { argMax, clamp, median } from "../dsp/statistics.ts";
import { getConversion } from "../inference/eye/grid.ts";
import { type Case, countGroups, sampleCases } from "./cases.ts";
import { AXES, type LinkPoint, toCoordinate } from "./coordinates.ts";
import { emulateDescriptor, fitEmulatorBench, SIMULATED_COVARIANCE } from "./emulator.ts";
import { fitGaussianProcess } from "./gaussianProcess.ts";
import { embedPoint } from "./kernel.ts";
import { estimateCovariance } from "./noise.ts";
import { packFloats, packRows } from "./packing.ts";

/** With fewer distinct settings, the covariance of the descriptor cannot be estimated. */
export const MIN_BENCH_SETTINGS = 24;
/** A parameter that fewer captures have is treated as part of the noise. */
const MIN_LABELED_FRACTION = 0.7;
const MAX_LEVEL_COUNT = 8;
const MIN_SETTINGS_PER_LEVEL = 5;
/** The emulator was trained up to this roll-off. */
const MAX_EMULATED_ROLL_OFF = 0.75;
const MAX_EMULATOR_FIT_CAPTURES = 120;
/** The prior covariance of the noise has the weight of this many settings, within these limits. */
const COVARIANCE_PRIOR = { settingCount: 8, minShrinkage: 0.02, maxShrinkage: 0.4 };

export interface LabeledEye extends Case {
  point: LinkPoint;
  descriptor: number[];
}

/** The part of a bench model that all folds of the cross-validation share. */
export type BenchDesign = Pick<BenchModel, "formats" | "ratesGBd" | "axes" | "emulatorBench">;

/** The distinct `values` if they are few and each repeats, as the steps of a sweep do. */
function findLevels(values: number[], settingCount: number): number[] | undefined {
  const levels = [...new Set(values)].sort((a, b) => a - b);
  return levels.length <= Math.min(MAX_LEVEL_COUNT, settingCount / MIN_SETTINGS_PER_LEVEL) ? levels : undefined;
}

/** The cases that have all the commonly labeled parameters. Coordinates are rounded as they are stored. */
export function listLabeledEyes(cases: Case[]) {
  const isLabeled = AXES.map(
    (axis) => cases.filter(({ labels }) => labels[axis] !== undefined).length >= MIN_LABELED_FRACTION * cases.length,
  );
  const eyes = cases.flatMap((item): LabeledEye[] => {
    const { features, labels } = item;
    if (features.kind !== "eye" || !features.descriptor) return [];
    const formatName = labels.format ?? PAM_FORMATS[argMax(features.formatProbabilities)];
    const format = PAM_FORMATS.find((name) => name === formatName);
    const rate = labels.baudGBd ?? features.parameters.baudGBd?.value;
    const coordinates = AXES.map((axis, i) => {
      const conversion = getConversion(axis, rate, features.wavelengthNm);
      if (!isLabeled[i]) return 0;
      return conversion ? Math.fround(toCoordinate(axis, labels[axis] ?? NaN, conversion)) : NaN;
    });
    if (!format || !coordinates.every(Number.isFinite)) return [];
    const point = { format, baudGBd: Math.fround(rate ?? NOMINAL_GBD), coordinates };
    return [{ ...item, point, descriptor: features.descriptor }];
  });
  return { eyes, isLabeled };
}

/** Undefined if the labels are too few for a bench model. */
export function designBenchModel({ eyes, isLabeled }: ReturnType<typeof listLabeledEyes>): BenchDesign | undefined {
  const settingCount = countGroups(eyes);
  if (settingCount < MIN_BENCH_SETTINGS) return undefined;
  const axes = AXES.map((axis, i): BenchAxis => {
    if (!isLabeled[i]) return { range: [0, 0], isFree: false };
    const coordinates = Float64Array.from(eyes, ({ point }) => point.coordinates[i]).sort();
    const levels = findLevels(
      eyes.map(({ labels }) => labels[axis]!),
      settingCount,
    );
    return { range: [coordinates[0], coordinates.at(-1)!], isFree: levels?.length !== 1, ...(levels && { levels }) };
  });
  const rates = eyes.map(({ labels, point }) => labels.baudGBd ?? point.baudGBd);
  const isEmulated = isLabeled.every(Boolean) && axes[AXES.indexOf("rollOff")].range[1] <= MAX_EMULATED_ROLL_OFF;
  return {
    formats: PAM_FORMATS.filter((format) => eyes.some(({ point }) => point.format === format)),
    ratesGBd: findLevels(rates, settingCount) ?? [median(rates)],
    axes,
    ...(isEmulated && { emulatorBench: fitEmulatorBench(sampleCases(eyes, MAX_EMULATOR_FIT_CAPTURES)) }),
  };
}

/** Fits the Gaussian process to what the emulator leaves of the descriptors. */
export function fitBenchModel(design: BenchDesign, eyes: LabeledEye[]): BenchModel {
  const { emulatorBench } = design;
  const residuals = new Matrix(
    eyes.map(({ point, descriptor }) => {
      const emulated = emulatorBench && emulateDescriptor(point, emulatorBench);
      return descriptor.map((value, i) => value - (emulated?.[i] ?? 0));
    }),
  );
  const means = residuals.mean("column");
  const { settingCount, minShrinkage, maxShrinkage } = COVARIANCE_PRIOR;
  const shrinkage = clamp(settingCount / countGroups(eyes), minShrinkage, maxShrinkage);
  const { centerIndices, weights, whitening } = fitGaussianProcess(
    eyes.map(({ point }) => embedPoint(point, emulatorBench !== undefined)),
    residuals.subRowVector(means),
    (errors) => estimateCovariance(errors, SIMULATED_COVARIANCE, shrinkage),
  );
  const centers = centerIndices.map((index) => eyes[index].point);
  return {
    ...design,
    centers: packRows(centers.map((point) => [PAM_FORMATS.indexOf(point.format), point.baudGBd, ...point.coordinates])),
    weights: packFloats(weights.to1DArray()),
    means,
    whitening: packFloats(whitening.to1DArray()),
  };
}
