import type { Channel } from "../../core/capture.ts";
import { InputError } from "../../core/errors.ts";

/** Times without a unit are read as seconds only below this step. Larger steps suggest ns, ps or a row counter. */
export const MAX_UNITLESS_INTERVAL_S = 1e-3;
/** The maximum ratio of a record's length after gap filling to its length before. */
const MAX_LENGTH_RATIO = 2;

interface TimeHints {
  /** Seconds per unit of the time axis, if the file specifies it. */
  unitS?: number;
  /** The sample interval in the file's header. It is used if the time axis agrees with it within rounding. */
  nominalIntervalS?: number;
}

/** Whether the values never decrease and often increase, which distinguishes a time axis from a signal. */
export function isMonotonicRamp({ codes, length, stride }: Channel): boolean {
  let increaseCount = 0;
  for (let index = stride; index < length * stride; index += stride) {
    if (!(codes[index] >= codes[index - stride])) return false;
    if (codes[index] > codes[index - stride]) increaseCount++;
  }
  return increaseCount >= Math.max(1, Math.min(32, length / 2));
}

/**
 * Sets `sampleIntervalS` from the non-decreasing `axis`. Missing rows become NaN samples, and a non-uniform axis is
 * resampled by linear interpolation. The thresholds are heuristics of this project.
 */
export function applyTimeAxis(
  channels: Channel[],
  axis: Channel,
  hints: TimeHints,
): { channels: Channel[]; notes: string[] } {
  const { codes, length, stride } = axis;
  const times =
    codes instanceof Float64Array && stride === 1
      ? codes.subarray(0, length)
      : Float64Array.from({ length }, (_, i) => codes[i * stride]);
  const duration = times[length - 1] - times[0];
  const notes: string[] = [];
  let step = duration / (length - 1);
  const roundingError = estimateRoundingError(times);
  const medianStepSize = computeMedianStep(times);
  const maxDeviation = computeMaxDeviation(times, step);
  // A missing row puts some time about half a step off the line.
  const gapCount = maxDeviation < step / 8 ? 0 : countGaps(times, medianStepSize);
  // Rounded times also produce steps that look like gaps, but in 1% of the rows or more.
  const hasMissingRows =
    gapCount !== undefined && gapCount > 0 && (gapCount < length / 100 || maxDeviation > roundingError);
  // Times accumulated in float32 drift from the line although each step is accurate. They count as uniform.
  const isNonUniform =
    maxDeviation > Math.max(step / 4, roundingError) &&
    computeMaxStepError(times, step) > Math.max(step / 20, roundingError);
  if (hasMissingRows || isNonUniform) {
    const gridLength = hasMissingRows ? Math.round(duration / medianStepSize) + 1 : length;
    if (gridLength > MAX_LENGTH_RATIO * length || step > MAX_LENGTH_RATIO * 4 * medianStepSize) {
      throw new InputError(
        "invalid-time-axis",
        "The gaps in the time axis are longer than the record. Save one continuous acquisition.",
      );
    }
    const gridIndices = hasMissingRows ? computeGridIndices(times, medianStepSize) : undefined;
    const count = gridIndices ? gridIndices[length - 1] + 1 : length;
    step = duration / (count - 1);
    channels = channels.map((channel) => {
      const resampled = gridIndices ? scatterSamples(channel, gridIndices) : interpolateLinear(channel, times, step);
      return { ...channel, codes: resampled, length: count, stride: 1 };
    });
    notes.push(
      gridIndices
        ? `The times skip ${count - length} sample${count - length > 1 ? "s" : ""}. Each is treated as a missing sample.`
        : "The times are unevenly spaced, so the samples were interpolated onto an even grid.",
    );
  }

  const { nominalIntervalS } = hints;
  const unitS = hints.unitS ?? (step < MAX_UNITLESS_INTERVAL_S ? 1 : undefined);
  const isConsistent = (intervalS: number) =>
    !unitS || Math.abs(intervalS / unitS / step - 1) <= Math.max(roundingError / duration, 1e-5);
  const sampleIntervalS = nominalIntervalS && isConsistent(nominalIntervalS) ? nominalIntervalS : unitS && step * unitS;
  if (!sampleIntervalS)
    notes.push("The first column is a row counter or has no time unit, so the sample rate is unknown.");
  return { channels: channels.map((channel) => ({ ...channel, sampleIntervalS })), notes };
}

/** Estimates the rounding error of a time from the last printed digit of the largest times, or from float32. */
function estimateRoundingError(times: Float64Array): number {
  const max = Math.max(-times[0], times[times.length - 1]);
  const endTimes = [...times.subarray(0, 64), ...times.subarray(-64)];
  const decade = 10 ** Math.floor(Math.log10(max * (1 - 1e-3)));
  const topDecadeTimes = endTimes.filter((time) => Math.abs(time) >= decade);
  let resolution = decade;
  while (
    resolution > max * 1e-12 &&
    topDecadeTimes.some((time) => Math.abs(time / resolution - Math.round(time / resolution)) > 1e-3)
  )
    resolution /= 10;
  const isFloat32 = endTimes.every((time) => Math.abs(Math.fround(time) - time) <= Math.abs(time) * 1e-8);
  return 1.001 * Math.max(resolution, isFloat32 ? max * 2 ** -22 : 0);
}

function computeMedianStep(times: Float64Array): number {
  const count = Math.min(times.length - 1, 1001);
  const steps = Float64Array.from({ length: count }, (_, k) => {
    const i = Math.floor((k * (times.length - 1)) / count);
    return times[i + 1] - times[i];
  });
  return steps.sort()[(count - 1) >> 1];
}

/** Counts the steps longer than `medianStepSize`. Returns undefined unless all are integer multiples of it. */
function countGaps(times: Float64Array, medianStepSize: number): number | undefined {
  let gapCount = 0;
  for (let i = 1; i < times.length; i++) {
    const steps = (times[i] - times[i - 1]) / medianStepSize;
    if (steps > 0.85 && steps < 1.15) continue;
    if (!(steps > 1.5 && Math.abs(steps - Math.round(steps)) < 0.15 + steps / 100)) return undefined;
    gapCount++;
  }
  return gapCount;
}

function computeMaxDeviation(times: Float64Array, step: number): number {
  let max = 0;
  for (let i = 0, start = times[0]; i < times.length; i++) {
    const deviation = Math.abs(times[i] - start - i * step);
    if (deviation > max) max = deviation;
  }
  return max;
}

function computeMaxStepError(times: Float64Array, step: number): number {
  let max = 0;
  for (let i = 1; i < times.length; i++) max = Math.max(max, Math.abs(times[i] - times[i - 1] - step));
  return max;
}

function computeGridIndices(times: Float64Array, medianStepSize: number): Uint32Array {
  // `medianStepSize` is one rounded difference. Counting the samples in a long gap needs the mean of all single steps.
  let sum = 0;
  let count = 0;
  for (let i = 1; i < times.length; i++) {
    if (times[i] - times[i - 1] > 1.5 * medianStepSize) continue;
    sum += times[i] - times[i - 1];
    count++;
  }
  const gridIndices = new Uint32Array(times.length);
  for (let i = 1; i < times.length; i++)
    gridIndices[i] = gridIndices[i - 1] + Math.round(((times[i] - times[i - 1]) * count) / sum);
  return gridIndices;
}

function scatterSamples({ codes, stride }: Channel, gridIndices: Uint32Array): Float64Array {
  const out = new Float64Array(gridIndices[gridIndices.length - 1] + 1).fill(NaN);
  for (let i = 0; i < gridIndices.length; i++) out[gridIndices[i]] = codes[i * stride];
  return out;
}

function interpolateLinear({ codes, stride }: Channel, times: Float64Array, step: number): Float64Array {
  const out = new Float64Array(times.length);
  for (let i = 0, sourceIndex = 0; i < out.length; i++) {
    const time = times[0] + i * step;
    while (sourceIndex < times.length - 2 && times[sourceIndex + 1] <= time) sourceIndex++;
    const fraction = (time - times[sourceIndex]) / (times[sourceIndex + 1] - times[sourceIndex] || 1);
    out[i] = codes[sourceIndex * stride] * (1 - fraction) + codes[(sourceIndex + 1) * stride] * fraction;
  }
  return out;
}
