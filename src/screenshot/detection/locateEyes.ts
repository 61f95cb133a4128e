import type { RgbaImage } from "../../core/capture.ts";
import type { SummedImage } from "../../imaging/boxFilter.ts";
import { getArea, getHeight, getImageBounds, getWidth, type Rect } from "../../imaging/rect.ts";
import { isEye } from "./classification/classifyRegion.ts";
import type { RejectionReason } from "./classification/outputs.ts";
import { findFrame } from "./extent/frame.ts";
import { expandTrace, isFrameComplete } from "./extent/traceExtent.ts";
import { type Candidate, getReliablePeriodPx, searchRegions, sortByScore } from "./searchRegions.ts";
import { selectCandidates } from "./selectCandidates.ts";

/** A user who specifies the plot and its period overrides the classifier for a region of this fraction of the width. */
const MIN_SPECIFIED_WIDTH_FRACTION = 0.8;
/** A trace with at least this fraction of its width inside the frame exceeds it only by the frame's own lines. */
const MIN_UNCLIPPED_FRACTION = 0.96;
const MIN_SPECIFIED_PROBABILITY = 0.1;
const OVERRIDABLE_REASONS: RejectionReason[] = ["partial-eye", "too-many-periods"];

export interface LocatedEye extends Candidate {
  frame: Rect;
  /** Whether the sides of `frame` are known to be those of the plot. */
  isComplete: boolean;
}

/** Returns the eyes of `image` in reading order, and the reason for rejecting the largest region if it was rejected. */
export function locateEyes(
  image: SummedImage,
  isPeriodSpecified: boolean,
): { eyes: LocatedEye[]; rejectionReason?: RejectionReason } {
  const candidates = searchRegions(image);
  const detected = selectCandidates(image, candidates);
  const selected = isPeriodSpecified && !detected.length ? selectRejectedEye(candidates, image.width) : detected;
  const expanded = selected.map((eye) => {
    const neighbors = selected.filter((other) => other !== eye).map(({ trace }) => trace);
    return { ...eye, extent: expandTrace(image, eye.trace, neighbors, getReliablePeriodPx(eye)) };
  });
  const extents = expanded.map(({ extent }) => extent);
  const eyes = expanded.map(({ extent, ...eye }) => {
    const frame = findFrame(image, extent, computeFrameLimits(extent, extents, image));
    const neighbors = extents.filter((other) => other !== extent);
    const isComplete = isFrameComplete(image, frame, extent, neighbors, getReliablePeriodPx(eye));
    return { ...clipToFrame(eye, frame), frame, isComplete };
  });
  const largest = candidates.sort((a, b) => getArea(b.trace) - getArea(a.trace)).at(0)?.classification;
  return {
    eyes: sortInReadingOrder(eyes),
    rejectionReason: largest && !isEye(largest) ? largest.rejectionReason : undefined,
  };
}

/** Removes the columns of a trace that lie outside its frame. */
function clipToFrame(eye: Candidate, frame: Rect): Candidate {
  const { trace, classification } = eye;
  const clipped = { ...trace, left: Math.max(trace.left, frame.left), right: Math.min(trace.right, frame.right) };
  const fraction = getWidth(clipped) / getWidth(trace);
  if (fraction > MIN_UNCLIPPED_FRACTION) return eye;
  return {
    trace: clipped,
    classification: { ...classification, unitIntervals: Math.max(1, fraction * classification.unitIntervals) },
  };
}

function selectRejectedEye(candidates: Candidate[], imageWidth: number): Candidate[] {
  return sortByScore(candidates)
    .filter(({ trace }) => getWidth(trace) > MIN_SPECIFIED_WIDTH_FRACTION * imageWidth)
    .filter(
      ({ classification }) =>
        classification.eyeProbability > MIN_SPECIFIED_PROBABILITY ||
        OVERRIDABLE_REASONS.includes(classification.rejectionReason),
    )
    .slice(0, 1);
}

/** The frame of `trace` may extend at most halfway to a trace above or below it. */
function computeFrameLimits(trace: Rect, traces: Rect[], image: RgbaImage): Rect {
  const limits = getImageBounds(image);
  for (const other of traces) {
    if (other.right <= trace.left || other.left >= trace.right) continue;
    if (other.top < trace.top) limits.top = Math.max(limits.top, Math.min(trace.top, (other.bottom + trace.top) >> 1));
    if (other.top > trace.top) {
      limits.bottom = Math.min(limits.bottom, Math.max(trace.bottom, (trace.bottom + other.top) >> 1));
    }
  }
  return limits;
}

function sortInReadingOrder(eyes: LocatedEye[]): LocatedEye[] {
  const rows: LocatedEye[][] = [];
  for (const eye of eyes.toSorted((a, b) => a.trace.top - b.trace.top)) {
    const row = rows.at(-1);
    if (row && eye.trace.top + getHeight(eye.trace) / 2 < row[0].frame.bottom) row.push(eye);
    else rows.push([eye]);
  }
  return rows.flatMap((row) => row.sort((a, b) => a.trace.left - b.trace.left));
}
