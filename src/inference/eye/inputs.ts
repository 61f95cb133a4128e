import { EYE_COLUMNS, EYE_ROWS } from "../../core/eye.ts";
import { clamp } from "../../dsp/statistics.ts";

const QUANTILE_LEVELS = [0.002, 0.01, 0.03, 0.08, 0.16, 0.26, 0.38, 0.5, 0.62, 0.74, 0.84, 0.92, 0.97, 0.99, 0.998];
const PHASES = EYE_COLUMNS / 2;
export const DENSITY_SUMMARY_SIZE = 1 + (PHASES + 1) * QUANTILE_LEVELS.length;
/** The length of the output of `computeWaveformStatistics`. These inputs are zero for an image. */
export const WAVEFORM_STATISTICS = 196;
export const HINT_INPUTS = 7;
export const SUMMARY_SIZE = DENSITY_SUMMARY_SIZE + WAVEFORM_STATISTICS + HINT_INPUTS;
export const IMAGE_SIZE = 2 * EYE_ROWS * EYE_COLUMNS;

/** What the user or the file knows about the bench. */
export interface BenchHints {
  extinctionRatioDb?: number;
  /** In units of the symbol rate. */
  receiverBandwidth?: number;
}

/**
 * The eye network's inputs. In a nearly closed eye, links differ only by a small variation along the unit
 * interval, so both inputs amplify that variation: the image as a second channel, and the summary as quantiles.
 */
export function buildEyeInputs(
  density: Float32Array,
  { statistics, hints = {} }: { statistics?: Float32Array; hints?: BenchHints } = {},
  image: Float32Array = new Float32Array(IMAGE_SIZE),
  summary: Float32Array = new Float32Array(SUMMARY_SIZE),
): Float32Array[] {
  let sumOfSquares = 0;
  for (let start = 0; start < density.length; start += EYE_COLUMNS) {
    let rowMean = 0;
    for (let index = start; index < start + EYE_COLUMNS; index++)
      rowMean += image[2 * index] = Math.sqrt(density[index]);
    rowMean /= EYE_COLUMNS;
    for (let index = start; index < start + EYE_COLUMNS; index++)
      sumOfSquares += (image[2 * index + 1] = image[2 * index] - rowMean) ** 2;
  }
  const contrast = Math.sqrt(sumOfSquares / density.length) + 0.01;
  for (let index = 0; index < IMAGE_SIZE; index += 2) {
    image[index] = 1.5 * (image[index] - 0.7);
    image[index + 1] /= contrast;
  }
  summary[0] = Math.log(contrast) + 2;
  writeQuantiles(density, summary.subarray(1));
  if (statistics) summary.set(statistics, DENSITY_SUMMARY_SIZE);
  summary.set(encodeHints(hints), SUMMARY_SIZE - HINT_INPUTS);
  return [image, summary];
}

/** For each hint, a flag and its value. The scale is larger than that of the other inputs, which are far more numerous. */
function encodeHints({ extinctionRatioDb, receiverBandwidth }: BenchHints): number[] {
  const ratioDb = extinctionRatioDb && clamp(extinctionRatioDb, 1.5, 25);
  const octaves = receiverBandwidth ? Math.log2(clamp(receiverBandwidth, 0.3, 5)) : undefined;
  return [
    ...(ratioDb
      ? [2, (ratioDb - 8) / 2, 4 * Math.log(ratioDb / 7), 8 * Math.log(Math.tanh(ratioDb / 8.686) / 0.65)]
      : [0, 0, 0, 0]),
    ...(octaves === undefined ? [0, 0, 0] : [2, 4 * (octaves + 0.15), 4 * Math.tanh(2 * (octaves + 0.5))]),
  ];
}

/** Each phase's quantiles minus their mean over the phases, and then those means minus a straight line. */
function writeQuantiles(density: Float32Array, out: Float32Array): void {
  const getHits = (row: number, phase: number) =>
    density[row * EYE_COLUMNS + 2 * phase] + density[row * EYE_COLUMNS + 2 * phase + 1] + 1e-6;
  for (let phase = 0; phase < PHASES; phase++) {
    let total = 0;
    for (let row = 0; row < EYE_ROWS; row++) total += getHits(row, phase);
    for (let row = 0, cumulative = 0, level = 0; row < EYE_ROWS && level < QUANTILE_LEVELS.length; row++) {
      const hits = getHits(row, phase) / total;
      for (; level < QUANTILE_LEVELS.length && cumulative + hits >= QUANTILE_LEVELS[level]; level++) {
        out[phase * QUANTILE_LEVELS.length + level] = row + (QUANTILE_LEVELS[level] - cumulative) / hits;
      }
      cumulative += hits;
    }
  }
  for (let level = 0; level < QUANTILE_LEVELS.length; level++) {
    let mean = 0;
    for (let phase = 0; phase < PHASES; phase++) mean += out[phase * QUANTILE_LEVELS.length + level] / PHASES;
    for (let index = level; index < PHASES * QUANTILE_LEVELS.length; index += QUANTILE_LEVELS.length)
      out[index] = Math.asinh(out[index] - mean) / 1.5;
    out[PHASES * QUANTILE_LEVELS.length + level] =
      (mean - EYE_ROWS / 2 - 6.6 * (level - (QUANTILE_LEVELS.length - 1) / 2)) / 2;
  }
}
