import WEIGHTS from "../../../../models/detector/model.json" with { type: "json" };
import { argMax, sum } from "../../../dsp/statistics.ts";
import type { SummedImage } from "../../../imaging/boxFilter.ts";
import type { Region } from "../regions/region.ts";
import { computeClassifierInputs } from "./inputs.ts";
import { createClassifier } from "./network.ts";
import {
  MAX_UNIT_INTERVALS,
  OUTPUT_OFFSETS,
  PERIOD_KINDS,
  type PeriodKind,
  REJECTION_REASONS,
  type RejectionReason,
} from "./outputs.ts";
import { MAX_RELIABLE_LAG, type PeriodFeatures } from "./periodFeatures.ts";

const MIN_EYE_PROBABILITY = 0.5;
/** Without a period as evidence, noise and photos resemble an eye, so the region must also have this expected fit. */
const MIN_APERIODIC_SCORE = 0.42;
/** Noise, or the graticule on a closed eye, matches itself this well. */
const MIN_PERIODICITY = 0.35;
/** A short or faint part of a trace can match itself this well by chance. */
const MIN_RELIABLE_PERIODICITY = 0.7;
/** The error of the initial estimate at `MAX_UNIT_INTERVALS`. */
const UNIT_INTERVAL_TOLERANCE = 0.6;

let computeLogits: ReturnType<typeof createClassifier> | undefined;

export interface ClassifierOutputs {
  eyeProbability: number;
  /** The most probable of the other classes. */
  rejectionReason: RejectionReason;
  periodKind: PeriodKind;
  /** From 0 to 1: how well the region's bounds match the trace, if it is an eye. */
  fit: number;
}

export interface Classification extends ClassifierOutputs {
  /** The initial estimate of the width over the period. */
  unitIntervals: number;
  /** See `PeriodFeatures`. */
  periodicity: number;
}

/** Runs the trained classifier of `models/detector` on one region. */
export function classifyRegion(image: SummedImage, region: Region): Classification {
  const inputs = computeClassifierInputs(image, region);
  return applyPeriodRules(decodeOutputs((computeLogits ??= createClassifier(WEIGHTS))(inputs)), inputs.period);
}

/** The rules that beat the network, because they follow from the measured period alone. */
function applyPeriodRules(outputs: ClassifierOutputs, { unitIntervals, periodicity }: PeriodFeatures): Classification {
  const classification = { ...outputs, unitIntervals, periodicity };
  // Within a single unit interval, a match at a short lag is chance.
  if (outputs.periodKind === "single-interval") {
    return unitIntervals < 1 / MAX_RELIABLE_LAG ? classification : { ...classification, unitIntervals: 1 };
  }
  if (outputs.periodKind === "closed" || periodicity < MIN_PERIODICITY)
    return { ...classification, periodKind: "closed" };
  if (unitIntervals <= MAX_UNIT_INTERVALS + UNIT_INTERVAL_TOLERANCE) return classification;
  return { ...classification, eyeProbability: 0, ...(isEye(outputs) && { rejectionReason: "too-many-periods" }) };
}

export function hasReliablePeriod({ periodKind, periodicity }: Classification): boolean {
  return periodKind === "periodic" && periodicity > MIN_RELIABLE_PERIODICITY;
}

export function decodeOutputs(logits: Float32Array): ClassifierOutputs {
  const { regionClass, periodKind, fit } = OUTPUT_OFFSETS;
  const classLogits = logits.subarray(regionClass, periodKind);
  return {
    eyeProbability: 1 / sum(classLogits.map((logit) => Math.exp(logit - classLogits[0]))),
    rejectionReason: REJECTION_REASONS[argMax(classLogits.subarray(1))],
    periodKind: PERIOD_KINDS[argMax(logits.subarray(periodKind, fit))],
    fit: 1 / (1 + Math.exp(-logits[fit])),
  };
}

/** The expected fit of a region to a trace, which is 0 if it is not an eye. */
export function getScore({ eyeProbability, fit }: ClassifierOutputs): number {
  return eyeProbability * fit;
}

export function isEye(outputs: ClassifierOutputs): boolean {
  const hasEvidence = outputs.periodKind === "periodic" || getScore(outputs) >= MIN_APERIODIC_SCORE;
  return outputs.eyeProbability >= MIN_EYE_PROBABILITY && hasEvidence;
}
