import type { EyeKind } from "../../core/eye.ts";
import { createUnavailable, type UnavailableEstimate } from "../../core/result.ts";

const KIND_REMEDY = "If it is an unprocessed optical eye, set its kind to optical.";

export const MISSING_RATE: UnavailableEstimate = {
  ...createUnavailable(
    "missing-rate",
    "An eye's shape does not determine its symbol rate. Give the symbol rate, or the time span of the plot.",
  ),
  needsRate: true,
};

export const UNCLEAR_UNIT_INTERVAL: UnavailableEstimate = {
  ...createUnavailable(
    "unclear-unit-interval",
    "The unit interval cannot be measured to within 10%. Give the symbol rate.",
  ),
  needsRate: true,
};

export const UNCLEAR_PLOT_EDGES: UnavailableEstimate = {
  ...createUnavailable(
    "unclear-plot-edges",
    "The edges of the plot are unclear, so the time span does not determine the rate. Crop to the graticule, or give the symbol rate.",
  ),
  needsRate: true,
};

export const UNRESOLVED_EYE = createUnavailable(
  "unresolved-eye",
  "The eye is too closed to distinguish from a band of noise. Collect more hits, or give the unit interval.",
);

export const NO_LEVELS = createUnavailable(
  "no-levels",
  "No levels were detected, even after equalization. The signal is very noisy or distorted, or is not PAM.",
);

export const CLIPPED = createUnavailable(
  "clipped-samples",
  "The samples are clipped, which removes the noise of an outer level. Widen the vertical range.",
);

export const AMBIGUOUS_SHAPING = createUnavailable(
  "uncertain-eye-kind",
  "The outer levels appear rare, but intersymbol interference has the same effect in an eye of unknown kind. Set the kind of eye.",
);

export const EQUALIZED_PULSES = createUnavailable(
  "equalized-eye",
  "The eye may be equalized, and an equalizer changes the pulse shape.",
);

export const NOT_NYQUIST = createUnavailable(
  "not-nyquist",
  "No Nyquist pulse shaping was detected, and only such pulses have a roll-off.",
);

export function describeAmbiguousFormat(probabilities: Record<string, number>): UnavailableEstimate {
  const likeliest = Object.keys(probabilities)
    .sort((a, b) => probabilities[b] - probabilities[a])
    .slice(0, 2);
  return createUnavailable(
    "ambiguous-format",
    `No format fits the eye clearly; the closest are ${likeliest.join(" and ")}. Check the plot's box and unit interval, or collect more hits.`,
  );
}

export function describeLevelConflict(measuredFormat: string, predictedFormat: string): UnavailableEstimate {
  return createUnavailable(
    "level-conflict",
    `The levels are those of ${measuredFormat}, but the network predicted ${predictedFormat}, so its other outputs are not reliable.`,
  );
}

export function describeNoAse(lowerBound?: number): UnavailableEstimate {
  const reason = "The noise has no sign of ASE, and a link without an amplifier has no OSNR.";
  return { ...createUnavailable("no-ase", reason), lowerBound };
}

export function describeNoiseLimit(lowerBound?: number): UnavailableEstimate {
  const reason = "The receiver and the laser could account for all of the noise, so only a lower bound can be given.";
  return { ...createUnavailable("receiver-noise-limited", reason), lowerBound };
}

export function describeUnconfirmedFiber(upperBound?: number): UnavailableEstimate {
  const reason = `This may be an electrical or processed eye, so at most an upper bound can be given. ${KIND_REMEDY}`;
  return { ...createUnavailable("uncertain-eye-kind", reason), upperBound };
}

export function describeOutOfRange(side: "below" | "above", bound?: number): UnavailableEstimate {
  const reason = `The value may lie ${side} the range of the model, so only a bound can be given.`;
  return { ...createUnavailable("outside-range", reason), [side === "below" ? "upperBound" : "lowerBound"]: bound };
}

export function describeNonOpticalEye(kind: EyeKind, isSpecified: boolean): UnavailableEstimate {
  const name = kind === "equalised" ? "equalized" : kind;
  const effect = "does not show the noise and dispersion of the optical link.";
  return isSpecified
    ? createUnavailable("not-optical", `An ${name} eye ${effect}`)
    : createUnavailable("uncertain-eye-kind", `This may be an ${name} eye, which ${effect} ${KIND_REMEDY}`);
}
