import { argMax, clamp, interpolatePeak, range } from "../../../dsp/statistics.ts";
import type { SummedImage } from "../../../imaging/boxFilter.ts";
import type { Rect } from "../../../imaging/rect.ts";
import type { Density } from "../../density/density.ts";
import type { Classification } from "../classification/classifyRegion.ts";
import { MAX_UNIT_INTERVALS } from "../classification/outputs.ts";
import { computeColorSeries } from "./colorSeries.ts";
import { computeGaussNewtonStep, measureToneSnr } from "./harmonics.ts";
import { computeHitSeries } from "./hitSeries.ts";

const MAX_COLUMN_COUNT = 160;
const MAX_HARMONIC_COUNT = 12;
const MAX_ITERATIONS = 6;
/** The largest power ratio of a harmonic to the fundamental of an eye, in the color series and in the hit series. */
const MAX_COLOR_HARMONIC_RATIO = 6;
const MAX_HIT_HARMONIC_RATIO = 1.8;
/** With fewer cycles, a region can match itself by chance. */
const MIN_RELIABLE_CYCLES = 1.9;
/** The relative deviation if nothing in the image indicates the period. */
const MAX_RELATIVE_DEVIATION = 0.3;
/** The relative deviation if two periods are plausible: too large for a symbol rate, but the eye can still be analyzed. */
const AMBIGUOUS_RELATIVE_DEVIATION = 0.15;
/** Factors on the fit's deviation, for residual overlays and pattern effects. They matter more with few or weak cycles. */
const DEVIATION_FACTORS = { strong: 1.3, weak: 2 };

/** The number of unit intervals across a trace, and its standard deviation. */
export interface Span {
  cycles: number;
  deviation: number;
}

/** Refines the classifier's `unitIntervals` by a harmonic fit. */
export function measureSpan(
  image: SummedImage,
  trace: Rect,
  { periodKind, unitIntervals }: Classification,
  density: Density,
): Span {
  const getHitSeries = () => computeHitSeries(density, Math.min(MAX_COLUMN_COUNT, density.width));
  if (periodKind === "closed") return measureClosedEyeSpan(getHitSeries(), unitIntervals);
  const colorSeries = computeColorSeries(image, trace, MAX_COLUMN_COUNT);
  if (periodKind === "single-interval") {
    const hitSeries = getHitSeries();
    return (
      findHiddenSpan(hitSeries, unitIntervals, MIN_RELIABLE_CYCLES) ??
      measureSingleIntervalSpan(hitSeries, colorSeries, unitIntervals)
    );
  }
  const initialCycles = correctSubharmonic(colorSeries, unitIntervals);
  const hiddenSpan = initialCycles < MIN_RELIABLE_CYCLES ? findHiddenSpan(getHitSeries(), initialCycles) : undefined;
  return hiddenSpan ?? refineSpan(colorSeries, initialCycles);
}

/** The colors may have the period of a caption or a mask. The hits contain neither, so a much stronger tone in them overrides it. */
function findHiddenSpan(hitSeries: Float64Array[], colorCycles: number, minCycles = 0): Span | undefined {
  const cycles = findStrongestTone(hitSeries, 1.5 * colorCycles);
  const isStronger =
    measureToneSnr(hitSeries, cycles) > MAX_HIT_HARMONIC_RATIO * measureToneSnr(hitSeries, colorCycles);
  return isStronger && cycles >= minCycles ? measureClosedEyeSpan(hitSeries, cycles) : undefined;
}

/** Gauss-Newton iteration, within 7% of `initialCycles`. */
function refineSpan(series: Float64Array[], initialCycles: number): Span {
  let cycles = initialCycles;
  let deviation = MAX_RELATIVE_DEVIATION * cycles;
  for (let iteration = 0; iteration < MAX_ITERATIONS; iteration++) {
    const fit = computeGaussNewtonStep(series, cycles, MAX_HARMONIC_COUNT);
    if (!fit.periodicSeries.length) break;
    cycles = clamp(cycles + fit.step, 0.93 * initialCycles, 1.07 * initialCycles);
    deviation = fit.deviation;
    series = fit.periodicSeries;
    if (Math.abs(fit.step) < Math.max(0.1 * deviation, 1e-4 * cycles)) break;
  }
  const factor = cycles < 1.4 ? DEVIATION_FACTORS.weak : DEVIATION_FACTORS.strong;
  return { cycles, deviation: Math.min(factor * deviation, MAX_RELATIVE_DEVIATION * cycles) };
}

/** A noisy trace can match itself best after two or three periods. It then has no tone at `cycles`, but one at a multiple. */
function correctSubharmonic(series: Float64Array[], cycles: number): number {
  const snr = measureToneSnr(series, cycles);
  const multiples = [2 * cycles, 3 * cycles].filter((multiple) => multiple <= MAX_UNIT_INTERVALS);
  return multiples.find((multiple) => measureToneSnr(series, multiple) > MAX_COLOR_HARMONIC_RATIO * snr) ?? cycles;
}

/**
 * With less than a quarter of a period of overlap, a harmonic series fits any period. One opening between flat sides looks
 * the same at any span up to 1.7, and only a tone in both the hits and the colors indicates more than `initialCycles`.
 */
function measureSingleIntervalSpan(
  hitSeries: Float64Array[],
  colorSeries: Float64Array[],
  initialCycles: number,
): Span {
  const tones = [hitSeries, colorSeries].map((series) => findStrongestTone(series, 0.8, 0.05));
  const lowerTone = Math.min(...tones);
  if (lowerTone < initialCycles + 0.22) return { cycles: initialCycles, deviation: 0.08 };
  // A narrow opening in one unit interval also has such a tone, but a lower one, and its sides may match exactly.
  const isToneReliable = lowerTone > 1.42 && Math.max(...tones) < lowerTone + 0.17 && initialCycles <= 1.01;
  const cycles = isToneReliable ? lowerTone : initialCycles;
  return { cycles, deviation: AMBIGUOUS_RELATIVE_DEVIATION * cycles };
}

/** Uses the strongest tone. Its deviation is the maximum unless it dominates every tone but its own second harmonic. */
function measureClosedEyeSpan(series: Float64Array[], initialCycles: number): Span {
  const trials = listTrialCycles(1.3, 0.1);
  const snrs = trials.map((cycles) => measureToneSnr(series, cycles));
  const peakIndex = argMax(snrs);
  const peakCycles = trials[peakIndex];
  const otherSnrs = snrs.filter((_, i) =>
    [1, 2].every((harmonic) => Math.abs(trials[i] - harmonic * peakCycles) > 0.9),
  );
  const isConfirmed = Math.abs(initialCycles / peakCycles - 1) < 0.12;
  // A maximum at the first trial may not be a peak: a slow drift also rises toward it.
  const isDominant = peakIndex > 0 && snrs[peakIndex] > (isConfirmed ? 1.8 : 4) * Math.max(...otherSnrs);
  const [before, peak, after] = [-0.1, 0, 0.1].map((offset) => measureToneSnr(series, peakCycles + offset));
  const cycles = peakCycles + 0.1 * interpolatePeak(before, peak, after);
  const fit = computeGaussNewtonStep(series, cycles, 2);
  const deviation = isDominant && fit.periodicSeries.length ? DEVIATION_FACTORS.weak * fit.deviation : Infinity;
  return { cycles, deviation: Math.min(deviation, MAX_RELATIVE_DEVIATION * cycles) };
}

function listTrialCycles(minCycles: number, step: number): number[] {
  return range(0, (MAX_UNIT_INTERVALS + 0.01 - minCycles) / step).map((i) => minCycles + i * step);
}

function findStrongestTone(series: Float64Array[], minCycles: number, step = 0.2): number {
  const trials = listTrialCycles(minCycles, step);
  return trials[argMax(trials.map((cycles) => measureToneSnr(series, cycles)))];
}
