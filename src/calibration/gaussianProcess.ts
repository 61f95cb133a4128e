// Gaussian process regression with several correlated outputs, on inducing points. Its time is linear in the example count.
import { CholeskyDecomposition, EigenvalueDecomposition, inverse, Matrix } from "ml-matrix";
import { addScaled, argMax, computeDotProduct, range } from "../dsp/statistics.ts";
import { evaluateKernel } from "./kernel.ts";
import { computeWhitening, multiplyRows } from "./noise.ts";

const MAX_CENTER_COUNT = 400;
/** An input with less conditional variance is determined by the inducing points before it. */
const MIN_PIVOT_VARIANCE = 1e-6;
/** Candidate ratios of the noise's variance to the kernel's. */
const NOISE_RATIOS = range(-12, 6).map((exponent) => 10 ** (exponent / 2));

/** Pivoted Cholesky factorization of the kernel matrix (Fine and Scheinberg, 2001). The pivots are the inducing points. */
function factorizeKernel(inputs: Float64Array[]) {
  const variances = new Float64Array(inputs.length).fill(1);
  const columns: Float64Array[] = [];
  const pivots: number[] = [];
  for (
    let pivot = 0;
    pivots.length < MAX_CENTER_COUNT && variances[pivot] > MIN_PIVOT_VARIANCE;
    pivot = argMax(variances)
  ) {
    const column = Float64Array.from(inputs, (input) => evaluateKernel(input, inputs[pivot]));
    for (const previous of columns) addScaled(column, previous, -previous[pivot]);
    const root = Math.sqrt(variances[pivot]);
    for (let i = 0; i < column.length; i++) variances[i] -= (column[i] /= root) ** 2;
    columns.push(column);
    pivots.push(pivot);
  }
  return { pivots, columns };
}

function combineColumns(columns: Float64Array[], gains: ArrayLike<number>): Float64Array {
  const combination = new Float64Array(columns[0].length);
  columns.forEach((column, i) => addScaled(combination, column, gains[i]));
  return combination;
}

/** Returns a regression for one output, which selects its noise ratio by the marginal likelihood. */
function createRegression(columns: Float64Array[]) {
  const gram = new Matrix(columns.length, columns.length);
  columns.forEach((a, i) => {
    for (let j = 0; j <= i; j++) gram.set(i, j, computeDotProduct(a, columns[j])).set(j, i, gram.get(i, j));
  });
  const { realEigenvalues: eigenvalues, eigenvectorMatrix } = new EigenvalueDecomposition(gram, {
    assumeSymmetric: true,
  });
  const eigenvectors = eigenvalues.map((_, i) => Float64Array.from(eigenvectorMatrix.getColumn(i)));
  const basis = eigenvectors.map((eigenvector) => combineColumns(columns, eigenvector));
  const squaredBasis = basis.map((column) => column.map((value) => value * value));
  return (targets: Float64Array) => {
    const projections = multiplyRows(basis, targets);
    const energy = computeDotProduct(targets, targets);
    const likelihoods = NOISE_RATIOS.map((ratio) => {
      const explained = projections.reduce((total, value, i) => total + value ** 2 / (eigenvalues[i] + ratio), 0);
      const complexity = eigenvalues.reduce((total, eigenvalue) => total + Math.log1p(eigenvalue / ratio), 0);
      return -targets.length * Math.log(Math.max(energy - explained, 1e-30)) - complexity;
    });
    const gains = eigenvalues.map((eigenvalue) => 1 / (eigenvalue + NOISE_RATIOS[argMax(likelihoods)]));
    const coefficients = projections.map((projection, i) => projection * gains[i]);
    const leverages = combineColumns(squaredBasis, gains);
    return {
      weights: combineColumns(eigenvectors, coefficients),
      leaveOneOutErrors: combineColumns(basis, coefficients).map(
        (value, i) => (targets[i] - value) / (1 - leverages[i]),
      ),
    };
  };
}

/**
 * Fits the columns of `outputs`, which have zero mean. They are first rotated into uncorrelated components that range from
 * mostly signal to mostly noise, so that each gets its own smoothing. `weights` has a row for each output.
 */
export function fitGaussianProcess(
  inputs: Float64Array[],
  outputs: Matrix,
  estimateNoise: (errors: Matrix) => Matrix,
): { centerIndices: number[]; weights: Matrix; whitening: Matrix } {
  const { pivots, columns } = factorizeKernel(inputs);
  const regress = createRegression(columns);
  function fitComponents(rotation: Matrix) {
    const components = outputs.mmul(rotation);
    const fits = range(0, outputs.columns).map((i) => regress(Float64Array.from(components.getColumn(i))));
    const unrotation = inverse(rotation);
    const errors = new Matrix(fits.map((fit) => fit.leaveOneOutErrors)).transpose().mmul(unrotation);
    return {
      weights: unrotation.transpose().mmul(new Matrix(fits.map((fit) => fit.weights))),
      whitening: computeWhitening(estimateNoise(errors)),
    };
  }
  const { whitening } = fitComponents(Matrix.eye(outputs.columns));
  const whitened = outputs.mmul(whitening.transpose());
  const { eigenvectorMatrix } = new EigenvalueDecomposition(whitened.transpose().mmul(whitened), {
    assumeSymmetric: true,
  });
  return { centerIndices: pivots, ...fitComponents(whitening.transpose().mmul(eigenvectorMatrix)) };
}

/** `weights` refer to the Cholesky factor of the kernel matrix, in which basis they survive rounding to float32. */
export function createProcessPredictor(centers: Float64Array[], weights: Float64Array[]) {
  const kernel = new Matrix(centers.map((a) => centers.map((b) => evaluateKernel(a, b))));
  const factor = new CholeskyDecomposition(kernel);
  const coefficients = factor.solve(factor.lowerTriangularMatrix.mmul(new Matrix(weights).transpose()));
  const rows = weights.map((_, output) => Float64Array.from(coefficients.getColumn(output)));
  const similarities = new Float64Array(centers.length);
  return (input: Float64Array) => {
    for (let i = 0; i < centers.length; i++) similarities[i] = evaluateKernel(input, centers[i]);
    return multiplyRows(rows, similarities);
  };
}
