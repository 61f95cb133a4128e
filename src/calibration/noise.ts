// The covariance of a descriptor's noise. Matrices of residuals have one row for each capture.
import { CholeskyDecomposition, inverse, Matrix, solve } from "ml-matrix";
import { computeDotProduct } from "../dsp/statistics.ts";

const MIN_VARIANCE = 1e-10;

/**
 * The second moments of `residuals`, shrunk by `shrinkage` toward a multiple of `prior`. The features that follow those of
 * `prior` are shrunk toward independence.
 */
export function estimateCovariance(residuals: Matrix, prior: Matrix, shrinkage: number): Matrix {
  const moments = residuals.transpose().mmul(residuals).div(residuals.rows);
  const last = prior.rows - 1;
  const scale = solve(prior, moments.subMatrix(0, last, 0, last)).trace() / prior.rows;
  const target = Matrix.diag(moments.diag()).setSubMatrix(Matrix.mul(prior, scale), 0, 0);
  return moments
    .mul(1 - shrinkage)
    .add(target.mul(shrinkage))
    .add(Matrix.eye(moments.rows, moments.rows, MIN_VARIANCE));
}

/** The inverse Cholesky factor. It is lower triangular, so its first rows also whiten the first features alone. */
export function computeWhitening(covariance: Matrix): Matrix {
  const symmetric = Matrix.add(covariance, covariance.transpose()).div(2);
  return inverse(new CholeskyDecomposition(symmetric).lowerTriangularMatrix);
}

export function multiplyRows(rows: ArrayLike<number>[], vector: ArrayLike<number>): Float64Array {
  const product = new Float64Array(rows.length);
  for (let row = 0; row < rows.length; row++) product[row] = computeDotProduct(rows[row], vector);
  return product;
}
