import { EYE_COLUMNS, type Fold } from "../../core/eye.ts";
import type { EyeHistogram } from "../../core/capture.ts";
import { range } from "../../dsp/statistics.ts";

/** The columns from the first to the last that has hits, each scaled to a sum of 1. Row 0 is the lowest amplitude. */
export interface ColumnDistributions {
  width: number;
  height: number;
  hits: Float32Array;
}

export function computeColumnTotals({ hits, columnCount }: EyeHistogram): Float64Array {
  const totals = new Float64Array(columnCount);
  for (let index = 0; index < hits.length; index++) totals[index % columnCount] += hits[index];
  return totals;
}

/** An empty column between others is interpolated linearly. */
export function normalizeColumns(histogram: EyeHistogram): ColumnDistributions {
  const { hits, columnCount, rowCount } = histogram;
  const totals = computeColumnTotals(histogram);
  const filled = range(0, columnCount).filter((column) => totals[column] > 0);
  const width = filled.at(-1)! - filled[0] + 1;
  const normalized = new Float32Array(width * rowCount);
  filled.forEach((left, i) => {
    const right = filled[i + 1] ?? left;
    for (let column = left; column === left || column < right; column++) {
      const fraction = (column - left) / (right - left || 1);
      for (let row = 0; row < rowCount; row++) {
        normalized[row * width + column - filled[0]] =
          ((1 - fraction) * hits[row * columnCount + left]) / totals[left] +
          (fraction * hits[row * columnCount + right]) / totals[right];
      }
    }
  });
  return { width, height: rowCount, hits: normalized };
}

/** Averages the unit intervals with a triangular kernel, as wide as a column of the coarser grid. Amplitudes are in rows. */
export function foldColumns({ width, height, hits }: ColumnDistributions, columnsPerUnitInterval: number): Fold {
  const scale = EYE_COLUMNS / columnsPerUnitInterval;
  const radius = Math.max(scale, 0.6);
  const folded = new Float32Array(height * EYE_COLUMNS);
  const weights = new Float64Array(EYE_COLUMNS);
  for (let column = 0; column < width; column++) {
    const center = EYE_COLUMNS + column * scale;
    for (let position = Math.ceil(center - radius); position < center + radius; position++) {
      // Rounding can make the outermost weight negative.
      const [target, weight] = [position % EYE_COLUMNS, Math.max(0, radius - Math.abs(position - center))];
      weights[target] += weight;
      for (let row = 0; row < height; row++) folded[row * EYE_COLUMNS + target] += weight * hits[row * width + column];
    }
  }
  return { hits: folded.map((value, index) => value / (weights[index % EYE_COLUMNS] || 1)), bottom: -0.5, step: 1 };
}
