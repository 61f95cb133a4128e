export const MAX_UNIT_INTERVALS = 8;

/** Why a region is not an eye. */
export const REJECTION_REASONS = ["partial-eye", "too-many-periods", "gaps", "single-trace", "graphics"] as const;
export type RejectionReason = (typeof REJECTION_REASONS)[number];

/** "partial-eye" is a small part of an eye, several eyes, or an eye with other content. "gaps" is a constellation. */
export const REGION_CLASSES = ["eye", ...REJECTION_REASONS] as const;
export type RegionClass = (typeof REGION_CLASSES)[number];

/**
 * How an eye's period is to be measured. "periodic": `PeriodFeatures.unitIntervals` is right. "single-interval": the eye is too
 * short to repeat. "closed": neither, as in a closed or a noisy eye, so the period must be searched for in the hits.
 */
export const PERIOD_KINDS = ["periodic", "single-interval", "closed"] as const;
export type PeriodKind = (typeof PERIOD_KINDS)[number];

/** The logits of the classes, of the period kinds, and of how well the region's bounds fit the trace. */
export const OUTPUT_OFFSETS = {
  regionClass: 0,
  periodKind: REGION_CLASSES.length,
  fit: REGION_CLASSES.length + PERIOD_KINDS.length,
};
