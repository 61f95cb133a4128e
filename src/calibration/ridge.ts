import { CholeskyDecomposition, Matrix, solve } from "ml-matrix";
import { argMax, sum } from "../dsp/statistics.ts";

export interface RidgeExample {
  row: number[];
  target: number;
  weight: number;
  /** The examples of one group are held out together. */
  group: number;
}

export interface RidgeFit {
  coefficients: number[];
  /** Each example's prediction by the fit to all other groups. */
  heldOutPredictions: number[];
}

/** The indices of the items of each group. */
export function listGroups(items: { group: number }[]): number[][] {
  const groups = new Map<number, number[]>();
  items.forEach(({ group }, index) => groups.get(group)?.push(index) ?? groups.set(group, [index]));
  return [...groups.values()];
}

/**
 * Weighted ridge regression (Hoerl and Kennard, 1970). Each of `priors` gives every coefficient's variance relative to
 * the noise, and the one with the largest marginal likelihood is used. That selection does not use the held-out errors,
 * which follow in closed form from the hat matrix. A group counts as one example, since its errors are correlated.
 */
export function fitRidge(examples: RidgeExample[], priors: number[][]): RidgeFit {
  const groups = listGroups(examples);
  const weightRoots = Array<number>(examples.length);
  for (const group of groups) for (const i of group) weightRoots[i] = Math.sqrt(examples[i].weight / group.length);
  const x = new Matrix(examples.map(({ row }) => row)).mulColumnVector(weightRoots);
  const y = Matrix.columnVector(examples.map(({ target }) => target)).mulColumnVector(weightRoots);
  const gram = x.transpose().mmul(x);
  const moment = x.transpose().mmul(y);
  const candidates = priors.map((prior) => {
    const factor = new CholeskyDecomposition(Matrix.diag(prior.map((variance) => 1 / variance)).add(gram));
    const coefficients = factor.solve(moment);
    const residual = Math.max(1e-12, y.dot(y) - moment.dot(coefficients));
    const complexity = sum(factor.lowerTriangularMatrix.diag().map((root, i) => Math.log(root * root * prior[i])));
    return { factor, coefficients, likelihood: -groups.length * Math.log(residual) - complexity };
  });
  const { factor, coefficients } = candidates[argMax(candidates.map(({ likelihood }) => likelihood))];
  const influences = factor.solve(x.transpose());
  const residuals = y.clone().sub(x.mmul(coefficients));
  const heldOutPredictions = Array<number>(examples.length);
  for (const group of groups) {
    const hat = x.subMatrixRow(group).mmul(influences.subMatrixColumn(group));
    const errors = solve(Matrix.eye(group.length).sub(hat), residuals.subMatrixRow(group));
    group.forEach((index, i) => {
      heldOutPredictions[index] = examples[index].target - errors.get(i, 0) / weightRoots[index];
    });
  }
  return { coefficients: coefficients.to1DArray(), heldOutPredictions };
}
