import type { SummedImage } from "../../imaging/boxFilter.ts";
import { computeIntersectionArea, getArea, getHeight, getWidth, type Rect, replaceRows } from "../../imaging/rect.ts";
import { type Classification, classifyRegion, getScore, hasReliablePeriod } from "./classification/classifyRegion.ts";
import { proposeRegions } from "./regions/proposeRegions.ts";
import type { Region } from "./regions/region.ts";

/** An eye with at least this score ends the search inside it, which only saves time. */
const MIN_CONFIRMED_SCORE = 0.8;
/** A plot has at least these fractions of the size of the largest one. Anything smaller is an icon or a thumbnail. */
const MIN_RELATIVE_SIZE = { width: 1 / 3, height: 1 / 5 };
/** An eye with at least this probability sets that size during the search. */
const MIN_REFERENCE_PROBABILITY = 0.97;
/** A blob inside a confirmed eye and below both fractions of its size is a highlight or an opening. */
const MAX_INNER_BLOB_SIZE = { width: 0.9, height: 0.8 };
const MIN_INNER_AREA_FRACTION = 0.9;
/** In a shorter span, less than half of the trace confirms the period. */
const MIN_REFERENCE_UNIT_INTERVALS = 1.5;

export interface Candidate {
  trace: Region;
  classification: Classification;
}

/** Proposes the regions of `image` and classifies each. */
export function searchRegions(image: SummedImage): Candidate[] {
  const candidates: Candidate[] = [];
  const isIcon = (rect: Rect) =>
    candidates.some(
      ({ trace, classification }) =>
        classification.eyeProbability >= MIN_REFERENCE_PROBABILITY && isIconSized(rect, trace),
    );
  const isInsideEye = (rect: Rect) =>
    candidates.some(
      ({ trace, classification }) => getScore(classification) >= MIN_CONFIRMED_SCORE && isInnerPart(rect, trace),
    );
  // A blob that is only too flat may be one level of a trace, and grows into a region.
  const shouldSkipBlob = (blob: Rect) =>
    isInsideEye(blob) || isIcon(replaceRows(blob, blob.top, blob.top + getWidth(blob)));
  for (const trace of proposeRegions(image, shouldSkipBlob)) {
    if (!isIcon(trace) && !isInsideEye(trace)) candidates.push({ trace, classification: classifyRegion(image, trace) });
  }
  return candidates;
}

export function sortByScore(candidates: Candidate[]): Candidate[] {
  return candidates.toSorted((a, b) => getScore(b.classification) - getScore(a.classification));
}

/** The period of a candidate, if it is certain enough to predict how the trace continues. */
export function getReliablePeriodPx({ trace, classification }: Candidate): number | undefined {
  const { unitIntervals } = classification;
  return hasReliablePeriod(classification) && unitIntervals > MIN_REFERENCE_UNIT_INTERVALS
    ? getWidth(trace) / unitIntervals
    : undefined;
}

export function isIconSized(rect: Rect, plot: Rect): boolean {
  return (
    getWidth(rect) < MIN_RELATIVE_SIZE.width * getWidth(plot) ||
    getHeight(rect) < MIN_RELATIVE_SIZE.height * getHeight(plot)
  );
}

function isInnerPart(rect: Rect, eye: Rect): boolean {
  return (
    computeIntersectionArea(eye, rect) > MIN_INNER_AREA_FRACTION * getArea(rect) &&
    getWidth(rect) < MAX_INNER_BLOB_SIZE.width * getWidth(eye) &&
    getHeight(rect) < MAX_INNER_BLOB_SIZE.height * getHeight(eye)
  );
}
