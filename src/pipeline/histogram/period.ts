import type { EyeHistogram } from "../../core/capture.ts";
import { type Eye, EYE_COLUMNS } from "../../core/eye.ts";
import { argMax, computeVariance, interpolatePeak, range, sum } from "../../dsp/statistics.ts";
import { computeGaussNewtonStep, measureToneSnr } from "../../screenshot/detection/period/harmonics.ts";
import { computeHitSeries } from "../../screenshot/detection/period/hitSeries.ts";
import type { Span } from "../../screenshot/detection/period/span.ts";
import type { ColumnDistributions } from "./fold.ts";

const MAX_SERIES_LENGTH = 200;
const MIN_LAG = 4;
/** A lag is tested only if it leaves this fraction of the columns to compare. */
const MIN_OVERLAP = 0.07;
/** With less overlap, a match must be nearly exact, and a harmonic series would fit any period. */
const MIN_RELIABLE_OVERLAP = 0.2;
const MIN_RELIABLE_CYCLES = 1 / (1 - MIN_RELIABLE_OVERLAP);
/** Limits on the normalized difference, which is 0 for equal columns and about 1 for unrelated ones. */
const MAX_DIFFERENCE = { reliableOverlap: 0.5, shortOverlap: 0.03, edges: 0.35 };
/** The shortest lag wins if its difference exceeds the lowest by at most this. Longer ones are its multiples. */
const MULTIPLE_TOLERANCE = 0.06;
/** The deviation of a span of one unit interval, whose edges also match if it is slightly less or more. */
const SINGLE_INTERVAL_DEVIATION = { open: 0.03, ambiguous: 0.15 };
const MAX_HARMONIC_COUNT = 12;
const ITERATION_COUNT = 3;
const COARSE_ROW_COUNT = 16;
/** Noise alone gives at most 32 on average, with a deviation of 8. The margin allows for correlated hits. */
const MIN_CHI_SQUARED = 100;
const MAX_CLOSED_CYCLES = 8;
const MIN_TONE_DOMINANCE = 2;
const MAX_STEP_CYCLES = 0.3;
/** Beyond this count, differences between columns are those of the instrument or of a short pattern. */
const MAX_INDEPENDENT_HITS = 2e6;

/**
 * The number of unit intervals across the columns, by the difference function of YIN (de Cheveigné and Kawahara, 2002)
 * and a harmonic fit. Undefined if the columns show no period.
 */
export function measureHistogramSpan(columns: ColumnDistributions): Span | undefined {
  const length = Math.min(MAX_SERIES_LENGTH, columns.width);
  const series = computeHitSeries(columns, length);
  const differences = computeDifferences(series);
  const dips = range(MIN_LAG, Math.floor((1 - MIN_OVERLAP) * length)).filter((lag) => {
    const limit = length - lag >= MIN_RELIABLE_OVERLAP * length ? "reliableOverlap" : "shortOverlap";
    const isMinimum = differences[lag] <= Math.min(differences[lag - 1], differences[lag + 1]);
    return isMinimum && differences[lag] < MAX_DIFFERENCE[limit] && Math.max(...differences.slice(0, lag)) > 1;
  });
  const isCyclic = differences[length - 1] < MAX_DIFFERENCE.edges && differences[1] < MAX_DIFFERENCE.edges;
  if (!dips.length)
    return isCyclic ? { cycles: 1, deviation: SINGLE_INTERVAL_DEVIATION.open } : measureClosedSpan(series);
  const lowest = differences[dips[argMax(dips.map((lag) => -differences[lag]))]];
  const first = dips.find((lag) => differences[lag] <= lowest + MULTIPLE_TOLERANCE)!;
  const nearby = dips.filter((lag) => lag >= first && lag < 1.25 * first);
  const lag = nearby[argMax(nearby.map((candidate) => -differences[candidate]))];
  const cycles = length / (lag + interpolatePeak(-differences[lag - 1], -differences[lag], -differences[lag + 1]));
  if (length - lag >= MIN_RELIABLE_OVERLAP * length) return refineSpan(series, cycles, MAX_HARMONIC_COUNT);
  return isCyclic ? { cycles: 1, deviation: SINGLE_INTERVAL_DEVIATION.ambiguous } : { cycles, deviation: cycles / lag };
}

/** The columns of a closed eye differ mostly by noise, but they still have a tone at the symbol rate. */
function measureClosedSpan(series: Float64Array[]): Span | undefined {
  const maxCycles = Math.min(MAX_CLOSED_CYCLES, series[0].length / (2 * MIN_LAG));
  const trials = range(8, 10 * maxCycles).map((tenths) => tenths / 10);
  const snrs = trials.map((cycles) => measureToneSnr(series, cycles));
  const peakCycles = trials[argMax(snrs)];
  const otherSnrs = snrs.filter((_, i) =>
    [1, 2].every((harmonic) => Math.abs(trials[i] - harmonic * peakCycles) > 0.9),
  );
  if (!(Math.max(...snrs) > MIN_TONE_DOMINANCE * Math.max(0, ...otherSnrs))) return undefined;
  // A lower tone may be the difference between the symbols that each unit interval shows.
  return peakCycles >= MIN_RELIABLE_CYCLES ? refineSpan(series, peakCycles, 2) : undefined;
}

function refineSpan(series: Float64Array[], initialCycles: number, harmonicCount: number): Span | undefined {
  let span = { cycles: initialCycles, deviation: 0 };
  for (let iteration = 0; iteration < ITERATION_COUNT; iteration++) {
    const { periodicSeries, step, deviation } = computeGaussNewtonStep(series, span.cycles, harmonicCount);
    if (!periodicSeries.length || !(Math.abs(step) < MAX_STEP_CYCLES)) return undefined;
    // Adjacent columns share their traces, so their noise is correlated.
    span = { cycles: span.cycles + step, deviation: Math.hypot(2 * deviation, step) };
  }
  return span.cycles >= MIN_RELIABLE_CYCLES ? span : { cycles: 1, deviation: SINGLE_INTERVAL_DEVIATION.ambiguous };
}

/**
 * Whether the amplitude distribution varies along the unit interval by more than counting noise. This is a chi-squared
 * test of the first two harmonics of each coarse row.
 */
export function isModulated({ density }: Eye, { hits }: EyeHistogram): boolean {
  const rows = range(0, COARSE_ROW_COUNT).map(() => new Float64Array(EYE_COLUMNS));
  density.forEach((value, index) => {
    rows[Math.floor((index * COARSE_ROW_COUNT) / density.length)][index % EYE_COLUMNS] += value / density.length;
  });
  // The file may hold scaled counts, whose lowest positive value is then one hit.
  const oneHit = hits.reduce((min, value) => (value > 0 && value < min ? value : min), Infinity);
  const hitCount = Math.min(sum(hits) / oneHit, MAX_INDEPENDENT_HITS);
  const computePower = (row: Float64Array, harmonic: number) => {
    const [real, imaginary] = [Math.cos, Math.sin].map((wave) =>
      sum(row.map((value, column) => value * wave((2 * Math.PI * harmonic * column) / EYE_COLUMNS))),
    );
    return (2 * hitCount * (real ** 2 + imaginary ** 2)) / (sum(row) || 1);
  };
  return [1, 2].some((harmonic) => sum(rows.map((row) => computePower(row, harmonic))) > MIN_CHI_SQUARED);
}

/** The mean squared difference at each lag. All series have equal noise, so each is weighted by its variance. */
function computeDifferences(series: Float64Array[]): number[] {
  const { length } = series[0];
  const differences = range(0, length).fill(0);
  let expected = 1e-30;
  for (const values of series) {
    const variance = computeVariance(values);
    expected += 2 * variance ** 2;
    for (let lag = 1; lag < length; lag++) {
      let squares = 0;
      for (let x = lag; x < length; x++) squares += (values[x] - values[x - lag]) ** 2;
      differences[lag] += (variance * squares) / (length - lag);
    }
  }
  return differences.map((difference) => difference / expected);
}
