// Heuristic tests of where a trace ends horizontally. `periodPx` is omitted where the period is unreliable.
import { mean, median, range } from "../../../dsp/statistics.ts";
import { computeMeanColors, type SummedImage } from "../../../imaging/boxFilter.ts";
import { computeCellDistance, subtractBackground } from "../../../imaging/cells.ts";
import type { Rgb } from "../../../imaging/color.ts";
import {
  computeIntersectionArea,
  getArea,
  getHeight,
  getWidth,
  type Rect,
  replaceColumns,
} from "../../../imaging/rect.ts";
import { createRegion, FOREGROUND_THRESHOLD, type Region } from "../regions/region.ts";
import { countBelow, hasSeparator, isPanelEdge, type Strip, STRIP_ROWS, sumColumns } from "../regions/strip.ts";
import { MAX_OVERLAY_FRACTION } from "./frame.ts";

/** A grid line is narrower than this. */
const MAX_GAP_PX = 5;
/** Columns are compared as averages of this width, which suppresses shot noise and lines. */
const SLICE_WIDTH_PX = 8;
const SLICE_COUNT = 24;
/** An extension continues a trace if more than this fraction of its slices match it. */
const MIN_CONTINUATION_MATCH = 0.8;
/** An extension is unrelated to a trace if less than this fraction of its slices match it. */
const MAX_FOREIGN_MATCH = 0.4;

/**
 * Widens `trace` as far as it continues on both sides. Shot noise, a marker or a histogram can leave only a part of a trace
 * classified as an eye, but the time span refers to the full width.
 */
export function expandTrace(image: SummedImage, trace: Region, neighbors: Rect[], periodPx?: number): Region {
  const strip = createFullWidthStrip(image, trace, trace.background);
  const columnSums = sumColumns(strip.foreground);
  const minSum = 0.25 * median(columnSums.subarray(trace.left, trace.right));
  const findEnd = (start: number, direction: number) => {
    let end = start;
    for (let x = start; x >= 0 && x < image.width && Math.abs(x - end) <= MAX_GAP_PX; x += direction) {
      if (hasSeparator(strip.foreground, x, x + 1)) break;
      if (columnSums[x] > minSum && !isUniformColumn(strip, x)) end = x;
    }
    return end;
  };
  const leftExtension = replaceColumns(trace, findEnd(trace.left, -1), trace.left);
  const rightExtension = replaceColumns(trace, trace.right, findEnd(trace.right - 1, 1) + 1);
  const isPartOfPlot = (extension: Rect) =>
    hasSignificantWidth(extension, trace) &&
    neighbors.every((other) => computeIntersectionArea(other, extension) < 0.1 * getArea(extension)) &&
    (measureMatchFraction(image, trace, extension, periodPx) > MIN_CONTINUATION_MATCH ||
      isSideOverlay(image, trace, extension));
  const left = isPartOfPlot(leftExtension) ? leftExtension.left : trace.left;
  const right = isPartOfPlot(rightExtension) ? rightExtension.right : trace.right;
  return createRegion(left, trace.top, right, trace.bottom, trace.background);
}

/** Whether `outer` includes unrelated content, such as a toolbar, to the left or right of `trace`. */
export function hasForeignMargin(image: SummedImage, outer: Rect, trace: Region, periodPx: number): boolean {
  return [replaceColumns(trace, outer.left, trace.left), replaceColumns(trace, trace.right, outer.right)].some(
    (extension) =>
      hasSignificantWidth(extension, trace) &&
      measureMatchFraction(image, trace, extension, periodPx) < MAX_FOREIGN_MATCH &&
      !isSideOverlay(image, trace, extension),
  );
}

/** Whether `frame` has the width of its plot: it contains no panel edge, and the trace does not continue beyond its sides. */
export function isFrameComplete(
  image: SummedImage,
  frame: Rect,
  trace: Region,
  neighbors: Rect[],
  periodPx?: number,
): boolean {
  const strip = createFullWidthStrip(image, frame, trace.background);
  const margin = Math.max(2 * SLICE_WIDTH_PX, Math.round(0.03 * getWidth(frame)));
  const centerX = frame.left + getWidth(frame) / 2;
  const interiorColumns = range(frame.left + margin, frame.right - margin);
  if (interiorColumns.some((x) => isPanelEdge(strip, x, x < centerX ? -1 : 1))) return false;
  const columnSums = sumColumns(strip.foreground);
  const medianSum = median(columnSums.subarray(trace.left, trace.right));
  const hasBackground = (x: number, row: number) =>
    countBelow(strip.foreground, x * STRIP_ROWS + row, x * STRIP_ROWS + row + 3, 0.7 * FOREGROUND_THRESHOLD) > 0;
  const isPlotBoundary = (side: number, direction: number) => {
    const outside =
      direction < 0 ? replaceColumns(trace, side - margin, side) : replaceColumns(trace, side, side + margin);
    // Only the corners of the frame put its side inside the trace, and they are conclusive.
    if (Math.min(side - trace.left, trace.right - side) > margin) return true;
    if (outside.left < 0 || outside.right > image.width) return true;
    const measureFraction = (predicate: (x: number) => boolean) =>
      mean(range(outside.left, outside.right).map((x) => +predicate(x)));
    if (measureFraction((x) => columnSums[x] > 0.4 * medianSum && !isUniformColumn(strip, x)) < 0.7) return true;
    const step = computeSliceDistance(
      extractSlice(image, frame, side - 2 - SLICE_WIDTH_PX),
      extractSlice(image, frame, side + 2),
    );
    const hasStep = step > (0.4 * medianSum) / STRIP_ROWS;
    if (hasStep && measureFraction((x) => hasBackground(x, 0) && hasBackground(x, STRIP_ROWS - 3)) < 0.7) return true;
    // Panels may touch. If they are also in phase, they may be one plot that was split at a grid line.
    const neighbor = neighbors.find((other) => computeIntersectionArea(other, outside) > 0);
    if (!neighbor) return false;
    const extension = replaceColumns(trace, neighbor.left, neighbor.right);
    return measureMatchFraction(image, trace, extension, periodPx) <= MIN_CONTINUATION_MATCH;
  };
  return isPlotBoundary(frame.left, -1) && isPlotBoundary(frame.right, 1);
}

function hasSignificantWidth(extension: Rect, trace: Rect): boolean {
  return getWidth(extension) > Math.max(SLICE_WIDTH_PX, 0.02 * getWidth(trace));
}

function isUniformColumn({ cells }: Strip, x: number): boolean {
  const start = x * STRIP_ROWS;
  for (let i = start; i < start + STRIP_ROWS; i++) if (computeCellDistance(cells, 3 * i, 3 * start) > 12) return false;
  return true;
}

/** The fraction of slices of `extension` that match `trace` an integer number of periods away, or anywhere without `periodPx`. */
function measureMatchFraction(image: SummedImage, trace: Region, extension: Rect, periodPx?: number): number {
  const getSlice = (x: number) => extractSlice(image, trace, x);
  const listPositions = (rect: Rect) =>
    range(0, SLICE_COUNT).map(
      (i) => rect.left + Math.floor((i * (getWidth(rect) - SLICE_WIDTH_PX)) / (SLICE_COUNT - 1)),
    );
  const traceSlices = listPositions(trace).map(getSlice);
  const listReferenceSlices = (x: number) => {
    if (!periodPx) return traceSlices;
    const minShift = Math.ceil((trace.left - x) / periodPx);
    const maxShift = Math.floor((trace.right - SLICE_WIDTH_PX - x) / periodPx);
    return range(minShift, maxShift + 1).map((shift) => getSlice(Math.round(x + shift * periodPx)));
  };
  const maxDistance = 0.3 * mean(traceSlices.map((slice) => mean(subtractBackground(slice, trace.background))));
  const hasMatch = (x: number) => {
    const slice = getSlice(x);
    return listReferenceSlices(x).some((reference) => computeSliceDistance(slice, reference) < maxDistance);
  };
  return mean(listPositions(extension).map((x) => +hasMatch(x)));
}

/** Whether `extension` is narrow, and has the background of `trace` both above and below it. */
function isSideOverlay(image: SummedImage, trace: Region, extension: Rect): boolean {
  if (getWidth(extension) > MAX_OVERLAY_FRACTION * (getWidth(extension) + getWidth(trace))) return false;
  const rowCount = Math.ceil(0.04 * getHeight(trace));
  const isBackground = (top: number) => {
    const bottom = top + rowCount;
    if (top < 0 || bottom > image.height) return false;
    const measureForeground = ({ left, right }: Rect) =>
      subtractBackground(computeMeanColors(image, { left, top, right, bottom }, SLICE_WIDTH_PX, 1), trace.background);
    const baseline = median(measureForeground(trace));
    return (
      baseline < FOREGROUND_THRESHOLD &&
      Math.max(...measureForeground(extension)) < baseline + 0.6 * FOREGROUND_THRESHOLD
    );
  };
  return (
    [1, 3, 6].some((distance) => isBackground(trace.top - distance * rowCount)) &&
    [0, 2, 5].some((distance) => isBackground(trace.bottom + distance * rowCount))
  );
}

function extractSlice(image: SummedImage, rows: Rect, x: number): Float32Array {
  return computeMeanColors(image, replaceColumns(rows, x, x + SLICE_WIDTH_PX), 1, STRIP_ROWS);
}

/** The mean Chebyshev distance between corresponding cells. */
function computeSliceDistance(a: Float32Array, b: Float32Array): number {
  const differences = a.map((value, i) => value - b[i]);
  return mean(subtractBackground(differences, [0, 0, 0]));
}

function createFullWidthStrip(image: SummedImage, rows: Rect, background: Rgb): Strip {
  const cells = computeMeanColors(image, replaceColumns(rows, 0, image.width), image.width, STRIP_ROWS);
  return { cells, foreground: subtractBackground(cells, background) };
}
