import { CholeskyDecomposition, Matrix } from "ml-matrix";
import { clamp, computeDotProduct } from "../dsp/statistics.ts";

/** A parameter with a normal prior, which also sets the scale of its finite differences, and with hard limits. */
export interface Unknown {
  start: number;
  mean: number;
  deviation: number;
  min: number;
  max: number;
}

const DIFFERENCE_STEP = 1e-3;
const STEP_FRACTIONS = [1, 0.4, 0.15];

/**
 * Minimizes the squared residuals plus the priors' squared z-scores, until an iteration gains less than `tolerance`.
 * `precision` is the Cholesky decomposition of the inverse covariance of the Laplace approximation.
 */
export function minimizeByGaussNewton(
  computeResiduals: (point: number[]) => Float64Array,
  unknowns: Unknown[],
  { maxIterations, tolerance }: { maxIterations: number; tolerance: number },
) {
  function evaluatePoint(point: number[]) {
    const residuals = computeResiduals(point);
    const zScores = unknowns.map(({ mean, deviation }, i) => (point[i] - mean) / deviation);
    const [squaredError, priorCost] = [computeDotProduct(residuals, residuals), computeDotProduct(zScores, zScores)];
    return { point, residuals, zScores, squaredError, priorCost, cost: squaredError + priorCost };
  }
  let best = evaluatePoint(unknowns.map(({ start }) => start));
  let precision: CholeskyDecomposition | undefined;
  for (let iteration = 0; iteration < maxIterations && unknowns.length; iteration++) {
    const { point, residuals, zScores, cost } = best;
    const jacobian = unknowns.map(({ deviation }, i) => {
      const step = DIFFERENCE_STEP * deviation;
      return computeResiduals(point.with(i, point[i] + step)).map((value, row) => (value - residuals[row]) / step);
    });
    const normal = jacobian.map((a, i) =>
      jacobian.map((b, j) => computeDotProduct(a, b) + (i === j ? unknowns[i].deviation ** -2 : 0)),
    );
    precision = new CholeskyDecomposition(normal);
    const gradient = jacobian.map(
      (column, i) => computeDotProduct(column, residuals) + zScores[i] / unknowns[i].deviation,
    );
    const step = precision.solve(Matrix.columnVector(gradient)).to1DArray();
    for (const fraction of STEP_FRACTIONS) {
      const trial = evaluatePoint(unknowns.map(({ min, max }, i) => clamp(point[i] - fraction * step[i], min, max)));
      if (!(trial.cost < cost)) continue;
      best = trial;
      break;
    }
    if (cost - best.cost < tolerance) break;
  }
  return { point: best.point, squaredError: best.squaredError, priorCost: best.priorCost, precision };
}
