import { type Eye, EYE_COLUMNS } from "../core/eye.ts";
import { createMeasurements } from "../core/measurements.ts";
import { PAM_LEVELS, type PamFormat } from "../core/parameters.ts";
import { createUnavailable, type Measurement } from "../core/result.ts";
import { argMax, sum } from "../dsp/statistics.ts";
import {
  MIN_DISTINCT_CONTRAST,
  fitLevels,
  computeLevelContrast,
  computeRlm,
  type LevelMixture,
  refineLevels,
} from "./levels.ts";

/**
 * The fraction of hits allowed inside an opening. For Gaussian noise its edges are then 3 standard deviations from the
 * levels.
 */
const TAIL_PROBABILITY = 0.0027;
/**
 * Overlapping tails still leave a narrow range with few hits. Below this fraction of the level spacing the opening is
 * 0.
 */
const MIN_OPENING_FRACTION = 0.08;
/** The search range for the sampling instant, in columns from the middle. */
const CENTER_SEARCH_RADIUS = 6;
/** Crossings are counted within this fraction of the level spacing from a threshold. */
const SLICE_HALF_WIDTH = 0.02;

export const LEVELS_OVERLAP = createUnavailable("levels-overlap", "The eye is closed, and its levels overlap.");
const CLOSED_EYE = createUnavailable("closed-eye", "The eye is closed: it has no opening between its levels.");

/**
 * Measures the levels, their spacing, RLM, and the height and width of each opening. `eye` may have any number of rows.
 * Without `unit`, as for an image, amplitudes are percentages of the distance between the outer levels.
 */
export function measureEye(eye: Eye, format: PamFormat, unit?: string): Record<string, Measurement> {
  const { column, histogram, levels, contrast } = findSamplingInstant(eye, PAM_LEVELS[format]);
  const { means, weights } = levels;
  const amplitudePerRow = unit === undefined ? 100 / (means.at(-1)! - means[0]) : eye.step;
  const amplitudeOffset = unit === undefined ? -means[0] * amplitudePerRow : eye.bottom + eye.step / 2;
  const gaps = means.slice(1).map((level, i) => level - means[i]);

  const heights = gaps.map((gap, i) => {
    const maxHits = (TAIL_PROBABILITY * sum(histogram) * (weights[i] + weights[i + 1])) / 2;
    const { low, high } = findWidestGap(histogram, means[i] + 0.5, means[i + 1] + 0.5, maxHits);
    return { rows: high - low >= MIN_OPENING_FRACTION * gap ? high - low : 0, middle: (low + high) / 2 };
  });
  const widths = heights.map(({ rows, middle }, i) =>
    rows ? measureEyeWidth(eye, middle, SLICE_HALF_WIDTH * gaps[i], column) : 0,
  );

  // In an image, levels this uneven are a fit to an overlay or to the outline of a saturated trace.
  const isMisfit = unit === undefined && computeRlm(means) <= 0;
  const levelsUnavailable = contrast >= MIN_DISTINCT_CONTRAST && !isMisfit ? undefined : LEVELS_OVERLAP;
  const openingsUnavailable = levelsUnavailable ?? (heights.some(({ rows }) => rows) ? undefined : CLOSED_EYE);
  const note = unit === undefined ? { note: "Approximate, because an image does not preserve exact hit counts." } : {};
  const toAmplitudes = (rows: number[], offset = 0) => ({
    value: rows.map((row) => offset + row * amplitudePerRow),
    ...note,
  });
  return createMeasurements(
    {
      levels: levelsUnavailable ?? toAmplitudes(means, amplitudeOffset),
      ...(format !== "NRZ" && {
        levelSpacing: levelsUnavailable ?? toAmplitudes(gaps),
        rlm: levelsUnavailable ?? { value: computeRlm(means), ...note },
      }),
      eyeHeights: openingsUnavailable ?? toAmplitudes(heights.map(({ rows }) => rows)),
      eyeWidths: openingsUnavailable ?? { value: widths, ...note },
    },
    unit ?? "%",
  );
}

/** Finds the two adjacent columns near the middle, `column` and `column + 1`, that have the highest level contrast. */
export function findSamplingInstant({ density }: Pick<Eye, "density">, count: number) {
  const evaluateColumn = (column: number, fit: (histogram: Float64Array) => LevelMixture) => {
    const histogram = extractHistogram(density, column);
    const levels = fit(histogram);
    return { column, histogram, levels, contrast: computeLevelContrast(histogram, levels) };
  };
  const middle = fitLevels(extractHistogram(density, EYE_COLUMNS / 2), count);
  const instants = Array.from({ length: 2 * CENTER_SEARCH_RADIUS }, (_, i) =>
    evaluateColumn(EYE_COLUMNS / 2 - CENTER_SEARCH_RADIUS + i, (histogram) => refineLevels(histogram, middle, 4)),
  );
  // Rectangular pulses have equal contrast in all columns, so the penalty breaks ties toward the middle.
  const scores = instants.map(({ column, contrast }) => contrast - 0.002 * Math.abs(column + 0.5 - EYE_COLUMNS / 2));
  return evaluateColumn(instants[argMax(scores)].column, (histogram) => fitLevels(histogram, count, 60));
}

function extractHistogram(density: Float32Array, column: number): Float64Array {
  const histogram = new Float64Array(density.length / EYE_COLUMNS);
  for (let row = 0, index = column; row < histogram.length; row++, index += EYE_COLUMNS) {
    histogram[row] = density[index] + density[index + 1];
  }
  return histogram;
}

/**
 * The time between the crossings of one threshold, in unit intervals. `row` is measured from the lower edge of row 0.
 */
function measureEyeWidth({ density }: Eye, row: number, halfWidth: number, centerColumn: number): number {
  // Two unit intervals, so that an opening can wrap around the eye's edge.
  const crossings = new Float64Array(2 * EYE_COLUMNS);
  for (let index = Math.floor(row - halfWidth); index <= row + halfWidth; index++) {
    for (let i = 0; i < crossings.length; i++)
      crossings[i] += density[index * EYE_COLUMNS + ((centerColumn + 1 + i) % EYE_COLUMNS)];
  }
  const { low, high } = findWidestGap(
    crossings,
    0,
    crossings.length,
    (TAIL_PROBABILITY * sum(crossings)) / 2,
    EYE_COLUMNS,
  );
  return Math.min(1, (high - low) / EYE_COLUMNS);
}

/**
 * Finds, with a sliding window, the longest interval between `from` and `to` that contains at most `maxHits` and
 * includes `requiredPosition`. Bin i spans i to i + 1.
 */
function findWidestGap(counts: Float64Array, from: number, to: number, maxHits: number, requiredPosition?: number) {
  const subdivisions = 16;
  const getSubdivisionHits = (index: number) => counts[Math.floor(index / subdivisions)] / subdivisions;
  let best = { low: from, high: from };
  let enclosedHits = 0;
  for (let low = Math.ceil(from * subdivisions), high = low; high < to * subdivisions;) {
    enclosedHits += getSubdivisionHits(high++);
    while (enclosedHits > maxHits + 1e-9 && low < high) enclosedHits -= getSubdivisionHits(low++);
    const containsRequired =
      requiredPosition === undefined ||
      (low <= requiredPosition * subdivisions && high >= requiredPosition * subdivisions);
    if (containsRequired && (high - low) / subdivisions > best.high - best.low)
      best = { low: low / subdivisions, high: high / subdivisions };
  }
  return best;
}
