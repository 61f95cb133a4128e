import type { MeasurementValues } from "../core/measurements.ts";
import { createUnavailable } from "../core/result.ts";
import { evaluateLogNormalTail, invertLogNormalTail, logSumExp } from "../dsp/normalTail.ts";
import { toDb } from "../dsp/statistics.ts";
import type { LevelMixture } from "../eye/levels.ts";
import type { SymbolDetection } from "./symbols.ts";

/** The BER that IEEE 802.3 allows before the RS(544,514) code. */
const KP4_THRESHOLD = 2.4e-4;
/** A smaller count has a relative standard error above 30%. */
const MIN_COUNTED_ERRORS = 10;
/** With no error in n bits, the BER is below this over n at 95% confidence. */
const ZERO_ERROR_BOUND = 3;
/** Just above the smallest deviation that the level fit returns, in standard deviations of the signal. */
const MIN_RESOLVED_DEVIATION = 0.014;

const ESTIMATED_NOTE =
  "Estimated from the level statistics after a blind equalizer, assuming Gaussian noise; not counted.";
const LOCK_LOST = createUnavailable(
  "pattern-lock-lost",
  "A part of the capture does not follow the pattern, as after a cycle slip, a burst of errors or a splice.",
);

/** The symbol and bit error ratios, counted against the pattern or else estimated, and the margin to KP4. */
export function measureErrorRatios({ levels, pattern }: SymbolDetection): MeasurementValues {
  const bitsPerSymbol = Math.log2(levels.means.length);
  const logSer = estimateLogSer(levels);
  // With Gray labels, an error to an adjacent level is one bit error.
  const logBer = logSer - Math.log(bitsPerSymbol);
  const isUnresolved = Math.min(...levels.deviations) < MIN_RESOLVED_DEVIATION;
  const marginNote = isUnresolved
    ? "A lower bound: the noise is below the resolution of the level histogram."
    : ESTIMATED_NOTE;
  const estimatedMargin = { value: computeKp4MarginDb(logBer), note: marginNote };
  if (!pattern) {
    const [ser, ber] = [logSer, logBer].map((log) => ({ value: Math.exp(log), note: ESTIMATED_NOTE }));
    return { ser, ber, kp4MarginDb: estimatedMargin };
  }
  if (!pattern.errors) return { symbolErrorCount: LOCK_LOST, ser: LOCK_LOST, ber: LOCK_LOST, kp4MarginDb: LOCK_LOST };

  const { symbolErrorCount, bitErrorCount } = pattern.errors;
  const bitCount = pattern.symbolCount * bitsPerSymbol;
  const bound = bitErrorCount
    ? ""
    : ` The BER is below ${(ZERO_ERROR_BOUND / bitCount).toExponential(1)} at 95% confidence.`;
  const note = `Counted in ${pattern.symbolCount.toLocaleString("en")} symbols after a blind equalizer.${bound}`;
  const ber = bitErrorCount / bitCount;
  const createRatio = (errorCount: number, totalCount: number) => ({
    value: errorCount / totalCount,
    ...(!errorCount && { upperBound: ZERO_ERROR_BOUND / totalCount }),
    note,
  });
  // A few errors where the statistics predict none show a tail that is not Gaussian.
  const isCountDecisive = bitErrorCount >= MIN_COUNTED_ERRORS || ber > MIN_COUNTED_ERRORS * Math.exp(logBer);
  return {
    symbolErrorCount: { value: symbolErrorCount, note },
    ser: createRatio(symbolErrorCount, pattern.symbolCount),
    ber: createRatio(bitErrorCount, bitCount),
    kp4MarginDb: isCountDecisive ? { value: computeKp4MarginDb(Math.log(ber)), note } : estimatedMargin,
  };
}

/** The sum of the Gaussian tails beyond thresholds midway between the levels. */
function estimateLogSer({ means, deviations, weights }: LevelMixture): number {
  return logSumExp(
    means.flatMap((level, i) =>
      [means[i - 1], means[i + 1]]
        .filter((neighbor) => neighbor !== undefined)
        .map(
          (neighbor) => Math.log(weights[i]) + evaluateLogNormalTail(Math.abs(neighbor - level) / 2 / deviations[i]),
        ),
    ),
  );
}

/** 20 log10 of the ratio of the Q factors that are equivalent to the BER and to the threshold. */
function computeKp4MarginDb(logBer: number): number {
  return 2 * toDb(invertLogNormalTail(logBer) / invertLogNormalTail(Math.log(KP4_THRESHOLD)));
}
