// Combines the corrected network with the bench model. Cross-validation and `applyCalibration` both run this code.
import type { CalibrationMethod } from "../core/calibration.ts";
import { PAM_FORMATS } from "../core/parameters.ts";
import { logSumExp } from "../dsp/normalTail.ts";
import { clamp, sum } from "../dsp/statistics.ts";
import { getPhysicalRange } from "../inference/estimates.ts";
import { AXES, type Axis } from "./coordinates.ts";
import type { Hypothesis, Normal, Posterior } from "./inversion.ts";

/** The exponent of the bench model's likelihood. It is below 1 because its covariance is itself an estimate. */
const BENCH_EXPONENT = 0.7;
/** The correction's errors are Student-t with this many degrees of freedom. */
const CORRECTION_DEGREES_OF_FREEDOM = 5;
/** Added to the network's probability of each format, so that it excludes none. */
const FORMAT_PROBABILITY_FLOOR = 0.02;

export type WeightedNormal = Normal & { weight: number };

export interface PooledEstimate {
  /** The median of `components`. */
  value: number;
  /** The distribution if the link may be on the labeled levels. */
  components: WeightedNormal[];
  /** The distribution without that assumption. The interval comes from it, so that it also covers links between levels. */
  continuous: Normal;
}

function normalizeLogWeights(logWeights: number[]): number[] {
  const total = logSumExp(logWeights);
  return logWeights.map((logWeight) => Math.exp(logWeight - total));
}

/** The marginal of `hypotheses` for one axis, multiplied by the distribution of the correction if there is one. */
function marginalize(hypotheses: Hypothesis[], axis: Axis, corrected?: Normal): WeightedNormal[] {
  const terms = hypotheses.map(({ values, logWeight }) => {
    const { mean, deviation } = values[AXES.indexOf(axis)];
    if (!corrected) return { mean, deviation, logWeight: BENCH_EXPONENT * logWeight };
    const variance = deviation ** 2 + corrected.deviation ** 2;
    const gain = deviation ** 2 / variance;
    const degrees = CORRECTION_DEGREES_OF_FREEDOM;
    const logAgreement = (-(degrees + 1) / 2) * Math.log1p((corrected.mean - mean) ** 2 / variance / (degrees - 2));
    return {
      mean: mean + gain * (corrected.mean - mean),
      deviation: deviation * Math.sqrt(1 - gain),
      logWeight: BENCH_EXPONENT * logWeight + logAgreement,
    };
  });
  const weights = normalizeLogWeights(terms.map(({ logWeight }) => logWeight));
  return terms.map(({ mean, deviation }, i) => ({ mean, deviation, weight: weights[i] }));
}

/** The weighted `fraction` quantile of `entries`, whose weights sum to 1. */
export function findWeightedQuantile(entries: { mean: number; weight: number }[], fraction: number): number {
  const sorted = entries.toSorted((a, b) => a.mean - b.mean);
  let cumulative = 0;
  return (sorted.find(({ weight }) => (cumulative += weight) >= fraction) ?? sorted.at(-1)!).mean;
}

/** `posterior` is required unless `method` is "correction". */
export function poolParameter(
  method: CalibrationMethod,
  axis: Axis,
  corrected: Normal,
  posterior?: Posterior,
): PooledEstimate {
  const getComponents = (kind: "preferred" | "continuous") =>
    method === "correction"
      ? [{ ...corrected, weight: 1 }]
      : marginalize(posterior![kind], axis, method === "pooled" ? corrected : undefined);
  const [components, mixture] = [getComponents("preferred"), getComponents("continuous")];
  const mean = sum(mixture.map((term) => term.weight * term.mean));
  const variance = sum(mixture.map((term) => term.weight * (term.deviation ** 2 + (term.mean - mean) ** 2)));
  return {
    value: clamp(findWeightedQuantile(components, 0.5), ...getPhysicalRange(axis)),
    components,
    continuous: { mean, deviation: Math.sqrt(variance) + 1e-4 },
  };
}

/** The probability of each of `PAM_FORMATS`. `posterior` is required unless `method` is "correction". */
export function poolFormats(method: CalibrationMethod, corrected: number[], posterior?: Posterior): number[] {
  if (method === "correction") return corrected;
  return normalizeLogWeights(
    PAM_FORMATS.map((format, i) => {
      const hypotheses = posterior!.preferred.filter((hypothesis) => hypothesis.format === format);
      const logPrior = method === "pooled" ? Math.log(corrected[i] + FORMAT_PROBABILITY_FLOOR) : 0;
      return logPrior + logSumExp(hypotheses.map(({ logWeight }) => BENCH_EXPONENT * logWeight));
    }),
  );
}

/** Adds `shifts` and renormalizes. No probability falls below 1/20 of its value, so that all stay positive. */
export function shiftProbabilities(probabilities: number[], shifts: number[]): number[] {
  const shifted = probabilities.map((probability, i) => Math.max(probability / 20, probability + shifts[i]));
  return shifted.map((probability) => probability / sum(shifted));
}
