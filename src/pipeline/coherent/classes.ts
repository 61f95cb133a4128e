import { NUMERIC_PARAMETER_NAMES } from "../../core/parameters.ts";
import type { NumericParameter } from "../../core/quantities.ts";
import type { Estimates, NumericValue } from "../../core/result.ts";
import { clamp, evaluateNormalCdf, Z90 } from "../../dsp/statistics.ts";
import { getPhysicalRange } from "../../inference/estimates.ts";

/** Coherent links span too wide a range for one list of classes, so the classes are the multiples of these steps. */
const CLASS_STEPS: Record<NumericParameter, number> = {
  baudGBd: 1,
  shapingRate: 0.05,
  rollOff: 0.05,
  osnrDb: 1,
  cdPsNm: 100,
};

/** The probabilities of the three classes nearest to `value`, and of "below" and "above". */
function computeProbabilities(parameter: NumericParameter, { value, interval: [low, high] }: NumericValue) {
  const step = CLASS_STEPS[parameter];
  const [min, max] = getPhysicalRange(parameter);
  const center = clamp(Math.round(value / step), min / step + 1, max / step - 1);
  // A two-piece normal distribution reproduces an asymmetric interval. The mass beyond the physical range is in its end class.
  const evaluateCdf = (edge: number) => {
    const margin = edge < value ? value - low : high - value;
    if (edge <= min || edge > max || !margin) return Number(edge > value);
    return evaluateNormalCdf((Z90 * (edge - value)) / margin);
  };
  const names = [-1, 0, 1].map((offset) => String(Number(((center + offset) * step).toFixed(2))));
  const cumulative = [0, ...[-1.5, -0.5, 0.5, 1.5].map((offset) => evaluateCdf((center + offset) * step)), 1];
  return Object.fromEntries(["below", ...names, "above"].map((name, i) => [name, cumulative[i + 1] - cumulative[i]]));
}

/** Replaces the first paper's classes, which cover only short direct-detection links. */
export function assignCoherentClasses(estimates: Estimates): Estimates {
  const classified = { ...estimates };
  for (const parameter of NUMERIC_PARAMETER_NAMES) {
    const estimate = estimates[parameter];
    if (estimate?.value == null) continue;
    classified[parameter] = { ...estimate, probabilities: computeProbabilities(parameter, estimate) };
  }
  return classified;
}
