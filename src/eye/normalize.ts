import { type Eye, EYE_COLUMNS, EYE_HALF_SPAN, EYE_ROWS, type Fold } from "../core/eye.ts";

/** Standardizes the amplitude axis of `fold` and shifts the eye's center to the middle column. */
export function normalizeEye(fold: Fold): Eye {
  const { mean, deviation } = computeRowMoments(fold.hits);
  const firstRow = mean - EYE_HALF_SPAN * deviation;
  const rowScale = (2 * EYE_HALF_SPAN * deviation) / EYE_ROWS;
  const scaled = resampleRows(fold.hits, firstRow, rowScale);
  const shift = findCenterColumn(scaled) + EYE_COLUMNS / 2;
  const gain = scaled.length / (sumRange(scaled, 0, scaled.length) || 1);
  const density = new Float32Array(scaled.length);
  for (let index = 0; index < density.length; index += EYE_COLUMNS) {
    for (let column = 0; column < EYE_COLUMNS; column++) {
      density[index + column] = gain * scaled[index + ((column + shift) % EYE_COLUMNS)];
    }
  }
  return { density, bottom: fold.bottom + firstRow * fold.step, step: rowScale * fold.step };
}

function sumRange(hits: Float32Array, start: number, end: number): number {
  let total = 0;
  for (let index = start; index < end; index++) total += hits[index];
  return total;
}

function computeRowMoments(hits: Float32Array) {
  let total = 0;
  let sum = 0;
  let squares = 0;
  for (let start = 0; start < hits.length; start += EYE_COLUMNS) {
    const row = start / EYE_COLUMNS + 0.5;
    const rowHits = sumRange(hits, start, start + EYE_COLUMNS);
    total += rowHits;
    sum += rowHits * row;
    squares += rowHits * row * row;
  }
  const mean = sum / (total || 1);
  return { mean, deviation: Math.sqrt(Math.max(squares / (total || 1) - mean * mean, 1 / 12)) };
}

/** Resamples with a triangular kernel as wide as the coarser of the two grids, which avoids comb artifacts. */
function resampleRows(hits: Float32Array, firstRow: number, rowScale: number): Float32Array {
  const rows = hits.length / EYE_COLUMNS;
  const radius = Math.max(1, rowScale);
  const resampled = new Float32Array(EYE_ROWS * EYE_COLUMNS);
  for (let row = 0; row < EYE_ROWS; row++) {
    const center = firstRow + (row + 0.5) * rowScale - 0.5;
    const low = Math.ceil(center - radius);
    let total = 0;
    for (let sourceRow = low; sourceRow < center + radius; sourceRow++) total += radius - Math.abs(sourceRow - center);
    for (let sourceRow = Math.max(0, low); sourceRow < Math.min(rows, center + radius); sourceRow++) {
      // Rounding can make the outermost weight negative, and the square root of a negative count is NaN.
      const weight = Math.max(0, radius - Math.abs(sourceRow - center)) / total;
      for (let column = 0; column < EYE_COLUMNS; column++) {
        resampled[row * EYE_COLUMNS + column] += weight * hits[sourceRow * EYE_COLUMNS + column];
      }
    }
  }
  return resampled;
}

/**
 * Returns the circular mean of a per-column score that combines amplitude variance and level sharpness (a heuristic of
 * this project). Both peak at the eye's center, but neither suffices: a saturated display flattens the variance, and
 * the crossing of a clean NRZ eye is as sharp as its levels.
 */
function findCenterColumn(hits: Float32Array): number {
  const lag = 3 * EYE_COLUMNS;
  const spread = new Float64Array(EYE_COLUMNS);
  const sharpness = new Float64Array(EYE_COLUMNS);
  for (let index = 0; index < hits.length; index++) {
    spread[index % EYE_COLUMNS] += hits[index] * (Math.floor(index / EYE_COLUMNS) + 0.5 - EYE_ROWS / 2) ** 2;
    if (index >= lag) sharpness[index % EYE_COLUMNS] += (Math.sqrt(hits[index]) - Math.sqrt(hits[index - lag])) ** 2;
  }
  const [totalSpread, totalSharpness] = [spread, sharpness].map((score) =>
    score.reduce((sum, value) => sum + value, 1e-30),
  );
  let cos = 0;
  let sin = 0;
  for (let column = 0; column < EYE_COLUMNS; column++) {
    const score = (3 * spread[column]) / totalSpread + sharpness[column] / totalSharpness;
    cos += score * Math.cos((2 * Math.PI * column) / EYE_COLUMNS);
    sin += score * Math.sin((2 * Math.PI * column) / EYE_COLUMNS);
  }
  return (Math.round((Math.atan2(sin, cos) / (2 * Math.PI)) * EYE_COLUMNS) + EYE_COLUMNS) % EYE_COLUMNS;
}
