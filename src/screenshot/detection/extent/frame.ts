import type { RgbaImage } from "../../../core/capture.ts";
import { median, quantile, range } from "../../../dsp/statistics.ts";
import { computeDistanceToColor, computePixelDistance, measureDistantFraction } from "../../../imaging/pixels.ts";
import { getHeight, getWidth, type Rect, replaceColumns } from "../../../imaging/rect.ts";
import { FOREGROUND_THRESHOLD, type Region } from "../regions/region.ts";

/** The smallest color step that counts as a line. */
const MIN_LINE_CONTRAST = 9;
/** The largest distance from the end of a trace to its frame, as a fraction of the width. */
const MAX_MARGIN_FRACTION = 0.12;

/** The largest height of a trace's dim tail, as a fraction of the trace's height. */
const MAX_TAIL_FRACTION = 0.2;
/** The largest fraction of a plot's width that a histogram at its side covers. */
export const MAX_OVERLAY_FRACTION = 0.25;

/** -1 is left and 1 is right. */
type Direction = 1 | -1;

/**
 * Finds the graticule around `trace`, within the rows of `limits`. Its sides are the vertical lines or edges at or slightly
 * beyond the ends of the trace, and its top and bottom are where they end. Without sides, it adds a margin of background. Heuristic.
 */
export function findFrame(image: RgbaImage, trace: Region, limits: Rect): Rect {
  const radius = Math.round(Math.max(1.5 * getHeight(trace), 0.25 * getWidth(trace)));
  const minRow = findLastOpenRow(image, trace, trace.top, Math.max(limits.top, trace.top - radius));
  const maxRow = findLastOpenRow(image, trace, trace.bottom - 1, Math.min(limits.bottom, trace.bottom + radius) - 1);
  const marginHeight = Math.max(6, Math.round(0.04 * getHeight(trace)));
  const margins = [
    range(Math.max(minRow, trace.top - marginHeight), trace.top),
    range(trace.bottom, Math.min(maxRow + 1, trace.bottom + marginHeight)),
  ].filter((rows) => rows.length >= 4);
  const [left, right] = rejectWindowSides(
    trace,
    findSide(image, trace, margins, -1),
    findSide(image, trace, margins, 1),
  );
  const sides = [left, right].filter((x) => x !== undefined);
  const isCropped = trace.left <= 3 && trace.right >= image.width - 3;
  const findFrameRow = (start: number, limit: number) => {
    if (sides.length) return trackSides(image, sides, start, limit);
    return isCropped ? limit : findMarginEnd(image, trace, start, limit);
  };
  const frame = {
    left: left ?? (trace.left <= 3 ? 0 : trace.left),
    top: findFrameRow(trace.top, minRow),
    right: right ?? (trace.right >= image.width - 3 ? image.width : trace.right),
    bottom: findFrameRow(trace.bottom - 1, maxRow) + 1,
  };
  const findColumn = (side: number | undefined, direction: Direction) =>
    (side === undefined ? findInnerCorner(image, frame, trace, direction) : undefined) ??
    findCornerColumn(image, frame, trace, direction);
  return replaceColumns(frame, findColumn(left, -1), findColumn(right, 1));
}

function getForeground(image: RgbaImage, trace: Region, x: number, y: number): number {
  return computeDistanceToColor(image.rgba, 4 * (y * image.width + x), trace.background);
}

/** Whether row `y` is foreground over nearly the full width of `trace`. */
function isFilledRow(image: RgbaImage, trace: Region, y: number): boolean {
  return measureDistantFraction(image, trace, y, trace.background, Math.round(0.7 * FOREGROUND_THRESHOLD)) > 0.85;
}

/** The last row from `start` toward `limit` before a horizontal bar that is thicker than a line. */
function findLastOpenRow(image: RgbaImage, trace: Region, start: number, limit: number): number {
  const maxLineWidth = Math.max(3, 0.008 * getWidth(trace));
  let openRow = findTailEnd(image, trace, start, limit);
  for (let y = openRow; y !== limit && Math.abs(y - openRow) <= maxLineWidth;) {
    y += Math.sign(limit - start);
    if (!isFilledRow(image, trace, y)) openRow = y;
  }
  return openRow;
}

/** The first open row after a dim tail of the trace, which fills its rows as a bar does, but fades. Otherwise `start`. */
function findTailEnd(image: RgbaImage, trace: Region, start: number, limit: number): number {
  for (let y = start; y !== limit && Math.abs(y - start) < MAX_TAIL_FRACTION * getHeight(trace);) {
    y += Math.sign(limit - start);
    if (!isFilledRow(image, trace, y)) return y;
    if (measureDistantFraction(image, trace, y, trace.background, FOREGROUND_THRESHOLD) > 0.5) break;
  }
  return start;
}

/** The row a fifth of the trace's height from `start` toward `limit`, or the first horizontal line before it. */
function findMarginEnd(image: RgbaImage, trace: Region, start: number, limit: number): number {
  let y = start;
  while (y !== limit && Math.abs(y - start) < 0.2 * getHeight(trace)) {
    y += Math.sign(limit - start);
    if (isFilledRow(image, trace, y)) break;
  }
  return y;
}

/** The column of the first vertical line or edge from the end of `trace` outward. At the end itself, only `margins` show it. */
function findSide(image: RgbaImage, trace: Region, margins: number[][], direction: Direction): number | undefined {
  const traceEnd = direction < 0 ? trace.left : trace.right - 1;
  const tolerance = Math.max(3, Math.round(0.005 * getWidth(trace)));
  const isInImage = (x: number) => x >= 0 && x < image.width;
  const listColumns = (start: number, end: number) =>
    range(start, end)
      .map((i) => traceEnd + i * direction)
      .filter(isInImage);
  const measureEdge = (x: number, rows: number[]) =>
    Math.max(...[0, 1, 2].map((channel) => measureConsistentStep(image, 4 * x + channel, 8 * direction, rows)));
  const findLineCenter = (start: number, rows: number[]) => {
    const measureColumn = (x: number) => median(rows.map((y) => getForeground(image, trace, x, y)));
    let x = start;
    while (
      Math.abs(x - start) < 2 &&
      isInImage(x + direction) &&
      measureColumn(x + direction) > 1.3 * measureColumn(x)
    ) {
      x += direction;
    }
    return x;
  };

  const traceRows = range(0, 24).map((i) => trace.top + Math.floor((i * getHeight(trace)) / 24));
  const endColumns = listColumns(-tolerance, tolerance + 3);
  for (const rows of margins.length ? [margins.flat(), ...margins] : [traceRows]) {
    const steps = endColumns.map((x) => measureEdge(x, rows));
    const minStep = Math.max(MIN_LINE_CONTRAST, 0.35 * Math.max(...steps));
    const index = steps.findIndex((step) => step >= minStep);
    if (index >= 0) return findLineCenter(endColumns[index], rows);
  }
  const outerColumns = listColumns(tolerance + 3, Math.round(MAX_MARGIN_FRACTION * getWidth(trace)));
  const side = outerColumns.find((x) => measureEdge(x, traceRows) >= MIN_LINE_CONTRAST);
  return side === undefined ? undefined : findLineCenter(side, traceRows);
}

/** The step from byte `offset - distance` to byte `offset` of a row that three quarters of `rows` reach with the same sign. */
function measureConsistentStep({ rgba, width }: RgbaImage, offset: number, distance: number, rows: number[]): number {
  const steps = new Float32Array(rows.length);
  for (let i = 0; i < rows.length; i++) {
    const index = 4 * rows[i] * width + offset;
    steps[i] = rgba[index] - rgba[index - distance];
  }
  return Math.max(quantile(steps, 0.25), -quantile(steps, 0.75));
}

/**
 * An instrument's trace touches both sides, so a line farther out belongs to its window. Plotting programs leave equal
 * margins, or on a white background extend the axis to a round number.
 */
function rejectWindowSides(trace: Region, left?: number, right?: number): (number | undefined)[] {
  const gaps = [trace.left - (left ?? trace.left), (right ?? trace.right) - trace.right];
  const tolerance = Math.max(4, 0.008 * getWidth(trace));
  const hasEqualMargins = Math.abs(gaps[0] - gaps[1]) <= tolerance;
  const hasExtendedAxis = Math.min(...trace.background) > 225 && left !== undefined && gaps[0] <= tolerance;
  return [left, right].map((x, i) => (hasEqualMargins || hasExtendedAxis || gaps[i] <= tolerance ? x : undefined));
}

/** The last row from `start` toward `limit` in which all `sides` are visible. Gaps of up to 2 rows are ignored. */
function trackSides(image: RgbaImage, sides: number[], start: number, limit: number): number {
  const hasEdge = (x: number, y: number) => {
    const rowOffset = 4 * y * image.width;
    const [first, last] = [Math.max(0, x - 3), Math.min(image.width - 1, x + 3)];
    return range(first, last).some(
      (column) => computePixelDistance(image.rgba, rowOffset + 4 * column, rowOffset + 4 * last) >= MIN_LINE_CONTRAST,
    );
  };
  let lastRow = start;
  for (let y = start; y !== limit && Math.abs(y - lastRow) < 3;) {
    y += Math.sign(limit - start);
    if (sides.every((x) => hasEdge(x, y))) lastRow = y;
  }
  return lastRow;
}

/** Whether there is a line within 2 rows of row `y` in column `x`. */
function isNearLine(image: RgbaImage, trace: Region, x: number, y: number, minContrast: number): boolean {
  const rows = range(Math.max(0, y - 2), Math.min(image.height, y + 3));
  return rows.some((row) => getForeground(image, trace, x, row) > minContrast);
}

/**
 * The column at which the top and bottom lines of `frame` both end, if `trace` extends beyond it. What lies beyond is a histogram
 * or a label at the side of the plot.
 */
function findInnerCorner(image: RgbaImage, frame: Rect, trace: Region, direction: Direction): number | undefined {
  if (frame.top > trace.top - 3 || frame.bottom < trace.bottom + 3) return undefined;
  const traceEnd = direction < 0 ? trace.left : trace.right - 1;
  const [topEnd, bottomEnd] = [frame.top, frame.bottom - 1].map((y) => {
    let x = (trace.left + trace.right) >> 1;
    while (x !== traceEnd && isNearLine(image, trace, x + direction, y, FOREGROUND_THRESHOLD)) x += direction;
    return x;
  });
  const overhang = Math.abs(traceEnd - topEnd);
  const isCorner =
    Math.abs(topEnd - bottomEnd) <= 2 && overhang > 3 && overhang < MAX_OVERLAY_FRACTION * getWidth(trace);
  return isCorner ? topEnd : undefined;
}

/** If the top and bottom lines of `frame` continue past its side, that side is a grid line: returns the next vertical line. */
function findCornerColumn(image: RgbaImage, frame: Rect, trace: Region, direction: Direction): number {
  const side = direction < 0 ? frame.left : frame.right;
  const isForeground = (x: number, y: number) => getForeground(image, trace, x, y) > 2 * FOREGROUND_THRESHOLD;
  const rows = range(1, 20).map((i) => frame.top + Math.floor((i * getHeight(frame)) / 20.5));
  const hasLines = (x: number) =>
    [frame.top, frame.bottom - 1].every((y) => isNearLine(image, trace, x, y, 2 * FOREGROUND_THRESHOLD));
  for (let distance = 3; distance < MAX_MARGIN_FRACTION * getWidth(frame); distance++) {
    const x = side + distance * direction;
    if (x < 0 || x >= image.width || !hasLines(x)) break;
    const foregroundFraction = rows.filter((y) => isForeground(x, y)).length / rows.length;
    if (distance < 6 && foregroundFraction > 0.4) break;
    if (foregroundFraction > 0.8) return x;
  }
  return side;
}
