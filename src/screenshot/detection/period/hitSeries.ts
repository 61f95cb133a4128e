import { addScaled, computeDotProduct, computeVariance, mean, sum } from "../../../dsp/statistics.ts";
import type { Density } from "../../density/density.ts";
import { subtractProjections } from "./harmonics.ts";

const ROW_COUNT = 64;
/** The rows span the mean amplitude plus and minus this many standard deviations. */
const HALF_SPAN = 4;
const MAX_ORDER = 24;

/**
 * Expands each column's amplitude distribution in orthogonal polynomials (Stieltjes procedure), and returns one series per
 * order, starting with the mean and the variance. The rows are weighted by their noise, so the weak modulation of a closed
 * eye is concentrated in a few series, and all series have the same noise variance.
 */
export function computeHitSeries(
  density: Pick<Density, "width" | "height" | "hits">,
  columnCount: number,
): Float64Array[] {
  const rows = resampleHits(density, columnCount);
  const means = rows.map(mean);
  const variances = rows.map(computeVariance);
  // A row with less variance than its hits imply is background or saturated, and must not get a high weight.
  const minVariancePerHit = (0.3 * sum(variances)) / (sum(means) || 1);
  const deviations = variances.map((variance, row) =>
    Math.sqrt(Math.max(variance, minVariancePerHit * means[row], 1e-12)),
  );
  const basis: Float64Array[] = [];
  let vector = Float64Array.from(means, (hits, row) => hits / deviations[row]);
  for (let order = 0; order <= MAX_ORDER; order++) {
    subtractProjections(vector, basis, order);
    const norm = Math.sqrt(computeDotProduct(vector, vector)) || 1;
    basis.push(vector.map((value) => value / norm));
    vector = basis[order].map((value, row) => value * (row - ROW_COUNT / 2));
  }
  const centeredRows = rows.map((hits, row) => hits.map((value) => value - means[row]));
  return basis.slice(1).map((weights) => {
    const series = new Float64Array(columnCount);
    centeredRows.forEach((values, row) => addScaled(series, values, weights[row] / deviations[row]));
    return series;
  });
}

/** Bins the hits into `ROW_COUNT` rows of `columnCount` columns. */
function resampleHits(
  { width, height, hits }: Pick<Density, "width" | "height" | "hits">,
  columnCount: number,
): Float64Array[] {
  const rowSums = Array.from({ length: height }, (_, y) => sum(hits.subarray(y * width, (y + 1) * width)));
  const computeExpectation = (f: (y: number) => number) =>
    sum(rowSums.map((total, y) => total * f(y))) / (sum(rowSums) || 1);
  const centerY = computeExpectation((y) => y);
  const binHeight = (2 * HALF_SPAN * Math.sqrt(computeExpectation((y) => (y - centerY) ** 2))) / ROW_COUNT || 1;
  const binnedRows = Array.from({ length: ROW_COUNT }, () => new Float64Array(width));
  for (let y = 0; y < height; y++) {
    const row = binnedRows[Math.floor((y - centerY) / binHeight + ROW_COUNT / 2)];
    if (row) for (let x = 0; x < width; x++) row[x] += hits[y * width + x];
  }
  return binnedRows.map((row) => {
    const output = new Float64Array(columnCount);
    for (let x = 0; x < width; x++) {
      const column = Math.floor((x * columnCount) / width);
      const fraction = Math.min(1, ((column + 1) * width) / columnCount - x);
      output[column] += fraction * row[x];
      if (fraction < 1) output[column + 1] += (1 - fraction) * row[x];
    }
    return output;
  });
}
