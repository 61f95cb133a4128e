import { evaluateLogNormalTail } from "../../dsp/normalTail.ts";
import { evaluateBesselThomson } from "../../dsp/responses.ts";
import { computeDotProduct, findRootByBisection, fromDb, range, sum, toDb } from "../../dsp/statistics.ts";
import { REFERENCE_BANDWIDTH } from "../receiver.ts";

/** The adjustable parts of the reference receiver. Amplitudes are relative to the mean power, in units of the OMA. */
export interface EqualizerSetting {
  /** The middle between the two histograms, relative to the clock's instants. */
  phaseUi: number;
  /** Symbol-spaced, in order of delay. They sum to 1. */
  taps: number[];
  thresholds: number[];
}

/** Blocks of at most `MAX_BLOCK_SYMBOLS` consecutive symbols. */
export interface Sampler {
  blockCount: number;
  /** Samples each symbol `phaseUi` after its instant, and returns the filled part of `buffer`. */
  sampleBlock(block: number, phaseUi: number, buffer: Float32Array): Float32Array;
}

export const MAX_BLOCK_SYMBOLS = 1024;
const createBlockBuffer = () => new Float32Array(MAX_BLOCK_SYMBOLS);
/** A search visits thousands of blocks, so they share these buffers. */
const INPUT_BUFFERS = [createBlockBuffer(), createBlockBuffer()];
const OUTPUT_BUFFERS = [createBlockBuffer(), createBlockBuffer()];
const SLOPE_BUFFER = createBlockBuffer();

const HISTOGRAM_CENTERS_UI = [-0.05, 0.05];
/** Two Gauss-Legendre nodes represent the 0.04 UI width of a histogram. */
const NODE_OFFSET_UI = 0.02 / Math.sqrt(3);
const BINS_PER_OMA = 1024;
/** The histograms span one OMA on each side of the mean power. */
const BIN_COUNT = 2 * BINS_PER_OMA;
/** An eye that tolerates less noise than this, a tenth of the ideal, is closed although few samples lie on a threshold. */
const MIN_DEVIATION = 1 / 200;
const MAX_DEVIATION = 1 / 4;
const MAX_TAP_COUNT = 64;
/** The exponent of the norm that replaces the maximum of the two error ratios, to make it differentiable. */
const NORM_EXPONENT = 24;
const TABLE_STEPS_PER_Z = 64;
const MAX_Z = 10;
const TAIL_TABLE = Float64Array.from({ length: MAX_Z * TABLE_STEPS_PER_Z + 1 }, (_, i) =>
  Math.exp(evaluateLogNormalTail(i / TABLE_STEPS_PER_Z)),
);

/** The normalized autocorrelation of white noise after the reference filter, at integer symbol lags. */
const NOISE_CORRELATION = (() => {
  const frequencies = range(0, 400).map((i) => (i + 0.5) / 100);
  const power = frequencies.map((f) => Math.hypot(...evaluateBesselThomson(f / REFERENCE_BANDWIDTH)) ** 2);
  return range(0, MAX_TAP_COUNT).map(
    (lag) => sum(power.map((p, i) => p * Math.cos(2 * Math.PI * frequencies[i] * lag))) / sum(power),
  );
})();

function correlateNoise(taps: number[]): number[] {
  return taps.map((_, i) => sum(taps.map((tap, j) => tap * NOISE_CORRELATION[Math.abs(i - j)])));
}

/** Ceq: the rms gain of `taps` for white noise that has passed the reference filter. */
export function computeNoiseGain(taps: number[]): number {
  return Math.sqrt(computeDotProduct(taps, correlateNoise(taps)));
}

/** The valid part of the convolution. Output i is aligned with `input[i + taps.length - 1]`. */
export function applySymbolTaps(
  input: Float32Array,
  taps: number[],
  output = new Float32Array(input.length - taps.length + 1),
): Float32Array {
  const weights = Float64Array.from(taps).reverse();
  // Four outputs share each pass over the taps, which is twice as fast. The last pass may repeat three.
  for (let next = 0; next < output.length; next += 4) {
    const i = Math.min(next, output.length - 4);
    let [a, b, c, d] = [0, 0, 0, 0];
    for (let j = 0; j < weights.length; j++) {
      const weight = weights[j];
      a += weight * input[i + j];
      b += weight * input[i + j + 1];
      c += weight * input[i + j + 2];
      d += weight * input[i + j + 3];
    }
    output[i] = a;
    output[i + 1] = b;
    output[i + 2] = c;
    output[i + 3] = d;
  }
  return output;
}

function getBinIndex(amplitude: number): number {
  return Math.max(0, Math.min(BIN_COUNT - 1, ((amplitude + 1) * BINS_PER_OMA) | 0));
}

function addToHistogram(output: Float32Array, counts: Float64Array): void {
  for (let i = 0; i < output.length; i++) counts[getBinIndex(output[i])]++;
}

/** The results of `tabulateTail`, by bin. */
const TAIL_PROBABILITIES = new Float64Array(BIN_COUNT);
const TAIL_SLOPES = new Float64Array(BIN_COUNT);

const getBinCenter = (bin: number) => (bin + 0.5) / BINS_PER_OMA - 1;

/**
 * For each bin, the probability that Gaussian noise of rms `deviation` crosses `threshold`, and its slope by amplitude.
 * Returns the range of bins that it has written. The probability is negligible outside that range.
 */
function tabulateTail(threshold: number, deviation: number): [start: number, end: number] {
  const scale = TABLE_STEPS_PER_Z / deviation;
  const start = getBinIndex(threshold - (MAX_Z - 1) * deviation);
  const end = getBinIndex(threshold + (MAX_Z - 1) * deviation) + 1;
  for (let bin = start; bin < end; bin++) {
    const distance = getBinCenter(bin) - threshold;
    const position = Math.abs(distance) * scale;
    const index = position | 0;
    const step = TAIL_TABLE[index + 1] - TAIL_TABLE[index];
    TAIL_PROBABILITIES[bin] = TAIL_TABLE[index] + (position - index) * step;
    TAIL_SLOPES[bin] = distance < 0 ? -step * scale : step * scale;
  }
  return [start, end];
}

/** The expected number of crossings of `threshold`, and its slopes by the threshold and by the log of `deviation`. */
function countCrossings(counts: Float64Array, threshold: number, deviation: number) {
  const [start, end] = tabulateTail(threshold, deviation);
  let errorCount = 0;
  let thresholdSlope = 0;
  let logNoiseSlope = 0;
  for (let bin = start; bin < end; bin++) {
    const slope = counts[bin] * TAIL_SLOPES[bin];
    errorCount += counts[bin] * TAIL_PROBABILITIES[bin];
    thresholdSlope -= slope;
    logNoiseSlope -= slope * (getBinCenter(bin) - threshold);
  }
  return { errorCount, thresholdSlope, logNoiseSlope };
}

/** For each bin, the slope by amplitude of the probability of crossing any of `thresholds`. */
function tabulateSlopes(thresholds: number[], deviation: number): Float64Array {
  const slopes = new Float64Array(BIN_COUNT);
  for (const threshold of thresholds) {
    const [start, end] = tabulateTail(threshold, deviation);
    for (let bin = start; bin < end; bin++) slopes[bin] += TAIL_SLOPES[bin];
  }
  return slopes;
}

/**
 * The standard's sigmaG: the rms noise at the equalizer's input that brings the worse histogram to `targetSer`. It is 0
 * if the target is exceeded without noise.
 */
export function computeTolerableNoise(
  sampler: Sampler,
  { phaseUi, taps, thresholds }: EqualizerSetting,
  targetSer: number,
): number {
  const deviations = HISTOGRAM_CENTERS_UI.map((center) => {
    const counts = new Float64Array(BIN_COUNT);
    visitBlocks(sampler, phaseUi + center, taps, (_, outputs) =>
      outputs.forEach((output) => addToHistogram(output, counts)),
    );
    const maxErrorCount = targetSer * sum(counts);
    const computeExcessErrors = (deviation: number) =>
      sum(thresholds.map((threshold) => countCrossings(counts, threshold, deviation).errorCount)) - maxErrorCount;
    if (computeExcessErrors(MIN_DEVIATION) > 0) return 0;
    // Twelve steps on a log scale resolve 0.002 dB.
    const [low, high] = [MIN_DEVIATION, MAX_DEVIATION].map(toDb);
    return fromDb(findRootByBisection((db) => computeExcessErrors(fromDb(db)), low, high, 12));
  });
  return Math.min(...deviations) / computeNoiseGain(taps);
}

/** Calls `visit` with each block's equalizer inputs and outputs at the two nodes of the histogram at `phaseUi`. */
function visitBlocks(
  sampler: Sampler,
  phaseUi: number,
  taps: number[],
  visit: (inputs: Float32Array[], outputs: Float32Array[]) => void,
) {
  for (let block = 0; block < sampler.blockCount; block++) {
    const inputs = [-NODE_OFFSET_UI, NODE_OFFSET_UI].map((node, i) =>
      sampler.sampleBlock(block, phaseUi + node, INPUT_BUFFERS[i]),
    );
    visit(
      inputs,
      inputs.map((input, i) =>
        applySymbolTaps(input, taps, OUTPUT_BUFFERS[i].subarray(0, input.length - taps.length + 1)),
      ),
    );
  }
}

/**
 * The log of the worse histogram's error count with the rms `noise` at the equalizer's input, and its gradient in the
 * order phase, taps, thresholds.
 */
export function computeLogErrors(sampler: Sampler, setting: EqualizerSetting, noise: number) {
  const [left, right] = HISTOGRAM_CENTERS_UI.map((center) =>
    countExpectedErrors(sampler, { ...setting, phaseUi: setting.phaseUi + center }, noise),
  );
  const [worse, better] = left.errorCount > right.errorCount ? [left, right] : [right, left];
  const weight = (better.errorCount / worse.errorCount) ** NORM_EXPONENT;
  return {
    value: Math.log(worse.errorCount) + Math.log1p(weight) / NORM_EXPONENT,
    gradient: worse.gradient.map(
      (slope, i) => (slope / worse.errorCount + (weight * better.gradient[i]) / better.errorCount) / (1 + weight),
    ),
  };
}

function countExpectedErrors(sampler: Sampler, { phaseUi, taps, thresholds }: EqualizerSetting, noise: number) {
  const noiseGain = computeNoiseGain(taps);
  const deviation = noise * noiseGain;
  const slopesByBin = tabulateSlopes(thresholds, deviation);

  const counts = new Float64Array(BIN_COUNT);
  const tapSlopes = taps.map(() => 0);
  let phaseSlope = 0;
  visitBlocks(sampler, phaseUi, taps, (inputs, [early, late]) =>
    [early, late].forEach((output, node) => {
      const slopes = countAndLookUp(output, counts, slopesByBin);
      phaseSlope += (correlateAtOffset(slopes, late, 0) - correlateAtOffset(slopes, early, 0)) / (2 * NODE_OFFSET_UI);
      taps.forEach((_, tap) => (tapSlopes[tap] += correlateAtOffset(slopes, inputs[node], taps.length - 1 - tap)));
    }),
  );

  const crossings = thresholds.map((threshold) => countCrossings(counts, threshold, deviation));
  const logNoiseSlope = sum(crossings.map((crossing) => crossing.logNoiseSlope));
  const noiseSlopes = correlateNoise(taps).map((term) => (logNoiseSlope * term) / noiseGain ** 2);
  return {
    errorCount: Number.MIN_VALUE + sum(crossings.map(({ errorCount }) => errorCount)),
    gradient: [
      phaseSlope,
      ...tapSlopes.map((slope, tap) => slope + noiseSlopes[tap]),
      ...crossings.map(({ thresholdSlope }) => thresholdSlope),
    ],
  };
}

/** Adds `output` to `counts`, and returns the entry of `table` for each of its samples. */
function countAndLookUp(output: Float32Array, counts: Float64Array, table: Float64Array): Float32Array {
  const entries = SLOPE_BUFFER.subarray(0, output.length);
  for (let i = 0; i < output.length; i++) {
    const bin = getBinIndex(output[i]);
    counts[bin]++;
    entries[i] = table[bin];
  }
  return entries;
}

/** Unlike `computeDotProduct`, it receives only Float32Array, which keeps the loop monomorphic. */
function correlateAtOffset(a: Float32Array, b: Float32Array, offset: number): number {
  let even = a.length % 2 ? a[a.length - 1] * b[a.length - 1 + offset] : 0;
  let odd = 0;
  for (let i = 1; i < a.length; i += 2) {
    even += a[i - 1] * b[i - 1 + offset];
    odd += a[i] * b[i + offset];
  }
  return even + odd;
}
