import type { SummedImage } from "../../imaging/boxFilter.ts";
import {
  computeIntersectionArea,
  getArea,
  getWidth,
  isSimilarRect,
  type Rect,
  replaceColumns,
} from "../../imaging/rect.ts";
import { hasReliablePeriod, isEye } from "./classification/classifyRegion.ts";
import { hasForeignMargin } from "./extent/traceExtent.ts";
import { type Candidate, getReliablePeriodPx, isIconSized, sortByScore } from "./searchRegions.ts";

/** Two regions belong to one plot if more than this fraction of the smaller one overlaps the other. */
const MAX_OVERLAP_FRACTION = 0.1;
/** A band of noise resembles a closed eye, and a small drawing any eye without a period. Both need this probability. */
const MIN_DOUBTFUL_PROBABILITY = 0.9;
const MAX_SMALL_WIDTH_FRACTION = 0.3;
/** A candidate is compared with those that cover at least this fraction of it. */
const MIN_MAIN_PART_FRACTION = 0.6;
/** Narrower eyes than this fraction of the image are plots only if they form a row, as in a figure. A toolbar is a column. */
const MIN_ISOLATED_WIDTH_FRACTION = 0.13;
/** The panels of a row have the same bounds within this relative tolerance. */
const PANEL_ROW_TOLERANCE = 0.2;

/** Selects one candidate per plot by greedy non-maximum suppression, and drops icons. */
export function selectCandidates(image: SummedImage, candidates: Candidate[]): Candidate[] {
  const accepted = sortByScore(candidates).filter(
    (candidate) => isEye(candidate.classification) && !isDoubtful(candidate, image.width),
  );
  const eyes: Candidate[] = [];
  for (const candidate of accepted) {
    if (eyes.some(({ trace }) => isSamePlot(trace, candidate.trace))) continue;
    if (!accepted.some((inner) => addsForeignContent(image, candidate, inner))) eyes.push(candidate);
  }
  const [largest] = eyes.map(({ trace }) => trace).sort((a, b) => getArea(b) - getArea(a));
  const plots = eyes.filter(({ trace }) => !isIconSized(trace, largest));
  const isAllSmall = plots.every(({ trace }) => getWidth(trace) < MIN_ISOLATED_WIDTH_FRACTION * image.width);
  const hasPanelRow = plots.some((a) => plots.some((b) => isNextPanelInRow(a.trace, b.trace)));
  return isAllSmall && !hasPanelRow ? [] : plots;
}

function isDoubtful({ trace, classification }: Candidate, imageWidth: number): boolean {
  const isSmall = getWidth(trace) < MAX_SMALL_WIDTH_FRACTION * imageWidth;
  const lacksEvidence = classification.periodKind === "closed" || (isSmall && !hasReliablePeriod(classification));
  return lacksEvidence && classification.eyeProbability < MIN_DOUBTFUL_PROBABILITY;
}

/** Whether `outer` is the eye of `inner` plus a toolbar. At the classifier's resolution, a dim one looks like the trace. */
function addsForeignContent(image: SummedImage, outer: Candidate, inner: Candidate): boolean {
  const periodPx = getReliablePeriodPx(inner);
  return (
    periodPx !== undefined &&
    inner.classification.periodicity > outer.classification.periodicity &&
    computeIntersectionArea(inner.trace, outer.trace) > MIN_MAIN_PART_FRACTION * getArea(outer.trace) &&
    hasForeignMargin(image, outer.trace, inner.trace, periodPx)
  );
}

function isSamePlot(a: Rect, b: Rect): boolean {
  return computeIntersectionArea(a, b) > MAX_OVERLAP_FRACTION * Math.min(getArea(a), getArea(b));
}

/** Whether `b` is to the right of `a`, with a similar width and similar rows. */
function isNextPanelInRow(a: Rect, b: Rect): boolean {
  return a.right <= b.left && isSimilarRect(a, replaceColumns(b, a.left, a.left + getWidth(b)), PANEL_ROW_TOLERANCE);
}
