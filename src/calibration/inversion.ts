// Bayesian inversion of the bench model: the links that explain a descriptor, as a mixture of Laplace approximations.
import { inverse, Matrix } from "ml-matrix";
import type { EyeFeatures } from "../core/calibration.ts";
import type { PamFormat } from "../core/parameters.ts";
import { argMax, computeDotProduct, median, range, sum } from "../dsp/statistics.ts";
import { getConversion } from "../inference/eye/grid.ts";
import type { BenchPredictor } from "./benchPredictor.ts";
import { AXES, fromCoordinate, type LinkPoint, toCoordinate } from "./coordinates.ts";
import { minimizeByGaussNewton } from "./gaussNewton.ts";
import { multiplyRows } from "./noise.ts";

/** The noise is Student-t with this many degrees of freedom, since its scale differs between open and closed eyes. */
const NOISE_DEGREES_OF_FREEDOM = 8;
/** As fractions of the labeled range: the search beyond its ends, the prior's deviation, and the trusted extrapolation. */
const RANGE_FRACTIONS = { search: 0.6, prior: 0.5, trusted: 0.15 };
/** The labeled levels are rejected if their best log likelihood is this far below that of the best continuous link. */
const MAX_LEVEL_LOSS = 18;
/** The combinations of levels that are evaluated exactly for each format. */
const EXACT_COMBINATION_COUNT = 10;

export interface Normal {
  mean: number;
  deviation: number;
}

export interface Hypothesis {
  format: PamFormat;
  logWeight: number;
  /** For each of `AXES`, in the link's units. A labeled level has no deviation. */
  values: Normal[];
}

export interface Posterior {
  /** One hypothesis for each format, with all parameters continuous. */
  continuous: Hypothesis[];
  /** Hypotheses on the labeled levels, or `continuous` if there are no levels or the eye contradicts them. */
  preferred: Hypothesis[];
  /** The mean squared whitened residual of the best link. */
  misfit: number;
  /** For each of `AXES`, whether the best link's 95% interval lies within the labeled range, outside it, or neither. */
  positions: ("inside" | "outside" | "undecided")[];
}

/** Uses the first `featureCount` features of the descriptor, or all. */
export function inferLink(predictor: BenchPredictor, features: EyeFeatures, featureCount?: number): Posterior {
  const { axes, formats } = predictor.model;
  const observed = predictor.whitenDescriptor(features.descriptor!).subarray(0, featureCount);
  const computeResiduals = (prediction: Float64Array) => observed.map((value, i) => value - prediction[i]);
  const freeAxes = range(0, AXES.length).filter((axis) => axes[axis].isFree);
  const baudGBd = selectRate(predictor.model.ratesGBd, features);
  const conversions = AXES.map((axis) => getConversion(axis, baudGBd, features.wavelengthNm)!);
  const getLevelCoordinate = (axis: number, level: number) => toCoordinate(AXES[axis], level, conversions[axis]);

  /** Optimizes `varied`, and holds each axis that has an entry in `levels` there. */
  function fitLink(start: Omit<LinkPoint, "baudGBd">, varied: number[], levels: (number | undefined)[]) {
    const { format } = start;
    const fixed = levels.map((level, axis) =>
      level === undefined ? start.coordinates[axis] : getLevelCoordinate(axis, level),
    );
    const toCoordinates = (point: number[]) => fixed.map((value, axis) => point[varied.indexOf(axis)] ?? value);
    const unknowns = varied.map((axis) => {
      const [low, high] = axes[axis].range;
      const margin = RANGE_FRACTIONS.search * (high - low);
      const deviation = RANGE_FRACTIONS.prior * (high - low);
      return { start: fixed[axis], mean: (low + high) / 2, deviation, min: low - margin, max: high + margin };
    });
    const { point, squaredError, priorCost, precision } = minimizeByGaussNewton(
      (point) => computeResiduals(predictor.predictWhitened({ format, baudGBd, coordinates: toCoordinates(point) })),
      unknowns,
      { maxIterations: 6, tolerance: 0.3 },
    );
    const coordinates = toCoordinates(point);
    const degrees = NOISE_DEGREES_OF_FREEDOM + observed.length;
    const noiseVariance = (NOISE_DEGREES_OF_FREEDOM + squaredError) / degrees;
    const covariance = precision?.solve(Matrix.eye(varied.length)).mul(noiseVariance);
    const deviations = coordinates.map((_, axis) => Math.sqrt(covariance?.diag()[varied.indexOf(axis)] ?? 0));
    const values = coordinates.map((coordinate, axis) => {
      const convert = (offset: number) => fromCoordinate(AXES[axis], coordinate + offset, conversions[axis]);
      return {
        mean: levels[axis] ?? convert(0),
        deviation: (convert(deviations[axis]) - convert(-deviations[axis])) / 2,
      };
    });
    const logLikelihood = (-degrees / 2) * Math.log(noiseVariance);
    const logVolume = -sum(precision?.lowerTriangularMatrix.diag().map(Math.log) ?? []);
    const logWeight = logLikelihood + logVolume - priorCost / 2;
    return { format, coordinates, covariance, deviations, values, squaredError, logLikelihood, logWeight };
  }

  const constantLevels = axes.map(({ isFree, levels }) => (isFree ? undefined : levels?.[0]));
  const continuous = formats.flatMap((format) => {
    const centers = predictor.centers.filter(({ point }) => point.format === format);
    const distances = centers.map(({ prediction }) => -Math.hypot(...computeResiduals(prediction)));
    if (!centers.length) return [];
    return [fitLink(centers[argMax(distances)].point, freeAxes, constantLevels)];
  });
  const best = continuous[argMax(continuous.map(({ logLikelihood }) => logLikelihood))];

  const discreteAxes = freeAxes.filter((axis) => axes[axis].levels);
  const continuousAxes = freeAxes.filter((axis) => !axes[axis].levels);
  /** Ranks all combinations of levels by the Laplace approximation of `fit`, and evaluates the best exactly. */
  function fitLevels(fit: typeof best) {
    const indices = discreteAxes.map((axis) => freeAxes.indexOf(axis));
    const precision = inverse(fit.covariance!.selection(indices, indices)).to2DArray();
    const combinations = discreteAxes.reduce(
      (partial, axis) => partial.flatMap((levels) => axes[axis].levels!.map((level) => levels.with(axis, level))),
      [constantLevels],
    );
    const candidates = combinations.map((levels) => {
      const offsets = discreteAxes.map((axis) => getLevelCoordinate(axis, levels[axis]!) - fit.coordinates[axis]);
      return { levels, cost: computeDotProduct(offsets, multiplyRows(precision, offsets)) };
    });
    return candidates
      .sort((a, b) => a.cost - b.cost)
      .slice(0, EXACT_COMBINATION_COUNT)
      .map(({ levels }) => fitLink(fit, continuousAxes, levels));
  }
  const isPlausible = (losses: number) => (fit: typeof best) =>
    fit.logLikelihood > best.logLikelihood - losses * MAX_LEVEL_LOSS;
  const discrete = discreteAxes.length ? continuous.filter(isPlausible(1.5)).flatMap(fitLevels) : [];

  return {
    continuous,
    preferred: discrete.some(isPlausible(1)) ? discrete : continuous,
    misfit: best.squaredError / observed.length,
    positions: axes.map(({ isFree, range: [low, high] }, axis) => {
      const excess =
        Math.abs(best.coordinates[axis] - (low + high) / 2) - (0.5 + RANGE_FRACTIONS.trusted) * (high - low);
      if (!isFree || Math.abs(excess) < 2 * best.deviations[axis]) return "undecided";
      return excess < 0 ? "inside" : "outside";
    }),
  };
}

/** The nearest labeled rate if it is within three deviations of the measured one, which is less precise. */
function selectRate(ratesGBd: number[], { parameters: { baudGBd: measured } }: EyeFeatures): number {
  if (!measured) return median(ratesGBd);
  const nearest = ratesGBd[argMax(ratesGBd.map((rate) => -Math.abs(rate - measured.value)))];
  return Math.abs(nearest - measured.value) <= 3 * measured.deviation ? nearest : measured.value;
}
