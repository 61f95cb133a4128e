import { createMeasurements } from "../core/measurements.ts";
import type { Measurement } from "../core/result.ts";
import { toDb } from "../dsp/statistics.ts";

const NOTE = "From the outer levels at the eye's center, since an eye does not show runs of equal symbols.";
/** Closer to zero than this fraction of the OMA, the error of the lowest level dominates the extinction ratio. */
const MIN_LOW_LEVEL = 0.08;

/** The outer OMA of `levels`, which must be in a physical unit, and the extinction ratio if `zeroLevel` is known. */
export function measureOuterLevels({ value, unit }: Measurement, zeroLevel?: number): Record<string, Measurement> {
  if (!Array.isArray(value)) return {};
  const [low, high] = [value[0], value.at(-1)!].map((level) => level - (zeroLevel ?? 0));
  const hasRatio = zeroLevel !== undefined && low > MIN_LOW_LEVEL * (high - low);
  return createMeasurements(
    {
      outerOma: { value: high - low, note: NOTE },
      extinctionRatioDb: hasRatio ? { value: toDb(high / low), note: NOTE } : undefined,
    },
    unit,
  );
}
