import type { EyeHistogram } from "../../core/capture.ts";
import { InputError } from "../../core/errors.ts";
import { EYE_COLUMNS, type Fold } from "../../core/eye.ts";
import { mean, range, sum } from "../../dsp/statistics.ts";
import { computeColumnTotals } from "./fold.ts";

const EDGE_ROW_FRACTION = 0.02;
/** Relative to the mean over all rows. The tail of a noisy outer level stays far below it. */
const MAX_EDGE_DENSITY = 0.2;
/** In an opening, this fraction of the rows has at most this fraction of its mean density at some phase. */
const OPENING = { rowFraction: 0.15, maxDensity: 0.05 };
/** The limit on the relative amplitude of a tone in the column totals: a fixed part, and a multiple of the noise. */
const MAX_TONE = { fraction: 0.003, deviations: 2.5 };

/**
 * The fraction of the hits in the outermost 2% of the rows at both ends. Throws if the range cuts through the eye. Dense
 * edge rows alone do not show that, since a clean eye that is binned from its minimum to its maximum also has them.
 */
export function measureEdgeFraction(histogram: EyeHistogram, { hits }: Fold, periodColumns: number): number {
  const sliceEdges = (rowFraction: number) => {
    const length = EYE_COLUMNS * Math.ceil((rowFraction * hits.length) / EYE_COLUMNS);
    return [hits.subarray(0, length), hits.subarray(-length)];
  };
  const [edges, bands] = [sliceEdges(EDGE_ROW_FRACTION), sliceEdges(OPENING.rowFraction)];
  const cutIndex = edges.findIndex(
    (edge, i) =>
      mean(edge) > MAX_EDGE_DENSITY * mean(hits) && (hasOpening(bands[i]) || hasLostHits(histogram, periodColumns)),
  );
  if (cutIndex >= 0) {
    throw new InputError(
      "missing-samples",
      `The eye extends beyond the ${cutIndex === 0 ? "first" : "last"} amplitude bin, so a level may be missing. ` +
        "Check that the file is complete, or widen the amplitude range.",
    );
  }
  return sum(edges.map(sum)) / sum(hits);
}

/** A cut through the middle opening loses half of the hits at every phase, but the rows next to it are empty at the center. */
function hasOpening(band: Fold["hits"]): boolean {
  const totals = new Float64Array(EYE_COLUMNS);
  band.forEach((value, index) => (totals[index % EYE_COLUMNS] += value));
  return Math.min(...totals) < OPENING.maxDensity * mean(totals);
}

/** The number of hits outside the range depends on the phase, so the column totals then repeat with the unit interval. */
function hasLostHits(histogram: EyeHistogram, periodColumns: number): boolean {
  const totals = computeColumnTotals(histogram);
  const columns = range(0, totals.length).filter((column) => totals[column] > 0);
  const meanTotal = sum(totals) / columns.length;
  const excesses = columns.map((column) => totals[column] / meanTotal - 1);
  const noiseVariance = mean(excesses.slice(1).map((excess, i) => (excess - excesses[i]) ** 2)) / 2;
  const limit = MAX_TONE.fraction + MAX_TONE.deviations * 2 * Math.sqrt(noiseVariance / columns.length);
  return [1, 2].some((harmonic) => {
    const parts = [Math.cos, Math.sin].map((wave) =>
      mean(excesses.map((excess, i) => excess * wave((2 * Math.PI * harmonic * columns[i]) / periodColumns))),
    );
    return 2 * Math.hypot(...parts) > limit;
  });
}
