import type { Box } from "../../core/capture.ts";
import { clamp, median, range } from "../../dsp/statistics.ts";
import { allocateThresholdInput, applyThreshold } from "../../imaging/bitMask.ts";
import { findComponentBounds } from "../../imaging/connectedComponents.ts";
import type { GrayImage } from "../../imaging/grayImage.ts";
import { getHeight, getWidth, type Rect, toBox } from "../../imaging/rect.ts";
import type { TextLine } from "./textLines.ts";

export type Side = "bottom" | "top" | "left" | "right";

export interface AxisLabels {
  ticks: TextLine[];
  /** The text beyond the ticks, which may name their unit. A vertical title is rotated to horizontal. */
  title?: TextLine;
}

const MIN_TICK_COUNT = 3;
const MAX_TICK_COUNT = 24;
const MIN_HEIGHT_PX = 6;
/** The width of a label with a unit, such as "50 mV", in multiples of its height. */
const MIN_UNIT_ASPECT = 2.8;
const MIN_CONTRAST = 60;
/** The search band extends into the plot by this fraction, in case its box includes the labels. */
const INNER_FRACTION = 0.04;

/** Finds a row or a column of short words along one side of `box`, by connected components. */
export function findAxisLabels(gray: GrayImage, box: Box, side: Side): AxisLabels | undefined {
  const isRow = side === "bottom" || side === "top";
  const band = getBand(gray, box, side);
  const maxGlyphPx = Math.max(24, 0.1 * Math.min(box[2], box[3]));
  const glyphs = findGlyphs(gray, band, maxGlyphPx);
  // Labels in a column have no horizontal neighbors, so a wider gap can join a number with its unit.
  const words = mergeGlyphs(glyphs, isRow ? 0.9 : 1.6).filter((word) => getHeight(word) >= MIN_HEIGHT_PX);
  const getDistance = (word: Rect) =>
    ({ bottom: word.top, top: -word.bottom, left: -word.right, right: word.left })[side];
  const isAligned = (a: Rect, b: Rect) =>
    Math.abs(getHeight(a) - getHeight(b)) <= 0.4 * getHeight(a) &&
    (isRow ? Math.abs(a.top - b.top) <= 0.35 * getHeight(a) : b.left < a.right && b.right > a.left);
  const candidates = words.filter(
    (word) => getWidth(word) > 0.3 * getHeight(word) && getWidth(word) < 8 * getHeight(word),
  );
  const ticks = candidates
    .toSorted((a, b) => getDistance(a) - getDistance(b))
    .map((word) => candidates.filter((other) => isAligned(word, other)))
    .find((group) => group.length >= MIN_TICK_COUNT && measureExtent(group, isRow) > 0.5 * box[isRow ? 2 : 3]);
  if (!ticks || ticks.length > MAX_TICK_COUNT) return undefined;
  const createLine = (rect: Rect): TextLine => ({ source: gray, sourceBox: toBox(rect), box: toBox(rect) });
  if (hasMultiplier(gray, box, side, ticks)) return undefined;
  const lines = ticks.sort((a, b) => (isRow ? a.left - b.left : a.top - b.top)).map(createLine);
  const extent = unite(ticks);
  const height = median(ticks.map(getHeight));
  // Without a title, labels are of use only if they are wide enough to include a unit.
  const untitled = median(ticks.map(getWidth)) > MIN_UNIT_ASPECT * height ? { ticks: lines } : undefined;
  if (
    !isEvenlySpaced(
      ticks.map((tick) => (isRow ? tick.left + tick.right : tick.top + tick.bottom) / 2),
      height,
    )
  )
    return undefined;
  if (side === "bottom") {
    const title = findTitle(
      glyphs.filter(({ top }) => top >= extent.bottom),
      height,
    );
    return title ? { ticks: lines, title: createLine(title) } : untitled;
  }
  if (side !== "left") return untitled;
  // Rotating clockwise maps (x, y) to (gray.height - y, x). The title then lies above the ticks.
  const rotatedGlyphs = glyphs
    .filter(({ right }) => right <= extent.left)
    .map(({ left, top, right, bottom }) => ({ left: -bottom, right: -top, top: -right, bottom: -left }));
  const title = findTitle(rotatedGlyphs, height);
  if (!title) return untitled;
  return {
    ticks: lines,
    title: rotateLine(gray, { left: -title.bottom, right: -title.top, top: -title.right, bottom: -title.left }),
  };
}

/**
 * Whether there is a word where MATLAB and Matplotlib print the factor of an axis, such as "1e-3": above the top left
 * corner, or below the last tick label. OCR does not read its exponent reliably.
 */
function hasMultiplier(gray: GrayImage, [x, y, width]: Box, side: Side, ticks: Rect[]): boolean {
  if (side !== "left" && side !== "bottom") return false;
  const height = median(ticks.map(getHeight));
  const { right, bottom } = unite(ticks);
  const edges =
    side === "left"
      ? [Math.max(right, x - height), y - 3 * height, x + 5 * height, y - 1]
      : [x + width - 5 * height, bottom + 1, x + width + height, bottom + 3 * height];
  const area = clampRect(gray, edges);
  // A centered title does not reach the corner.
  return mergeGlyphs(findGlyphs(gray, area, 2 * height), 0.9).some(
    (word) =>
      getHeight(word) >= 0.7 * height &&
      getWidth(word) >= 1.5 * height &&
      (side === "left" ? word.left < x + 1.5 * height : word.right > x + width - 1.5 * height),
  );
}

function clampRect({ width, height }: GrayImage, edges: number[]): Rect {
  const [left, top, right, bottom] = edges.map((edge, i) => clamp(Math.round(edge), 0, i % 2 ? height : width));
  return { left, top, right: Math.max(left, right), bottom: Math.max(top, bottom) };
}

/** Whether most gaps are the median gap. Three labels may be the limits of the axis and any value between them. */
function isEvenlySpaced(positions: number[], labelHeight: number): boolean {
  const gaps = positions.slice(1).map((position, i) => position - positions[i]);
  const typicalGap = median(gaps);
  const regularCount = gaps.filter((gap) => Math.abs(gap / typicalGap - 1) < 0.15).length;
  return typicalGap > 1.5 * labelHeight && (gaps.length <= MIN_TICK_COUNT || regularCount > gaps.length / 2);
}

function getBand(gray: GrayImage, [x, y, boxWidth, boxHeight]: Box, side: Side): Rect {
  const [marginX, marginY] = [Math.max(30, 0.1 * boxWidth), Math.max(12, 0.06 * boxHeight)];
  const [depthX, depthY] = [Math.max(90, 0.3 * boxWidth), Math.max(60, 0.25 * boxHeight)];
  const [innerX, innerY] = [INNER_FRACTION * boxWidth, INNER_FRACTION * boxHeight];
  const [right, bottom] = [x + boxWidth, y + boxHeight];
  const edges = {
    bottom: [x - marginX, bottom - innerY, right + marginX, bottom + depthY],
    top: [x - marginX, y - depthY / 2, right + marginX, y + innerY],
    left: [x - depthX, y - marginY, x + innerX, bottom + marginY],
    right: [right - innerX, y - marginY, right + depthX, bottom + marginY],
  }[side];
  return clampRect(gray, edges);
}

/** The components that differ from the band's median. Axis lines with their tick marks are too large to qualify. */
function findGlyphs({ width, values }: GrayImage, band: Rect, maxGlyphPx: number): Rect[] {
  const [bandWidth, bandHeight] = [getWidth(band), getHeight(band)];
  const pixels = new Uint8Array(bandWidth * bandHeight);
  for (const y of range(band.top, band.bottom)) {
    pixels.set(values.subarray(y * width + band.left, y * width + band.right), (y - band.top) * bandWidth);
  }
  if (!pixels.length) return [];
  const background = pixels.toSorted()[pixels.length >> 1];
  const contrasts = allocateThresholdInput(pixels.length);
  for (let i = 0; i < pixels.length; i++) contrasts[i] = Math.abs(pixels[i] - background);
  return findComponentBounds(applyThreshold(contrasts, MIN_CONTRAST), bandWidth, bandHeight)
    .filter((rect) => getHeight(rect) <= maxGlyphPx && getWidth(rect) <= 4 * maxGlyphPx)
    .map(({ left, top, right, bottom }) => ({
      left: left + band.left,
      top: top + band.top,
      right: right + band.left,
      bottom: bottom + band.top,
    }));
}

/** Joins glyphs that overlap vertically and are less than `maxGap` heights apart, with their signs and decimal points. */
function mergeGlyphs(glyphs: Rect[], maxGap: number): Rect[] {
  const words: Rect[] = [];
  for (const glyph of glyphs.toSorted((a, b) => a.left - b.left)) {
    const index = words.findLastIndex(
      (word) =>
        glyph.left - word.right < maxGap * Math.max(getHeight(word), getHeight(glyph)) &&
        glyph.top < word.bottom &&
        glyph.bottom > word.top,
    );
    if (index < 0) words.push(glyph);
    else words[index] = unite([words[index], glyph]);
  }
  return words;
}

/** The uppermost line of text that has about the height of the tick labels. */
function findTitle(glyphs: Rect[], tickHeight: number): Rect | undefined {
  return mergeGlyphs(glyphs, 1.5)
    .filter((line) => getHeight(line) >= 0.7 * tickHeight && getWidth(line) > 1.2 * getHeight(line))
    .sort((a, b) => a.top - b.top)[0];
}

/** Copies `rect` with a margin, rotated clockwise, so that text that runs upward runs to the right. */
function rotateLine(gray: GrayImage, rect: Rect): TextLine {
  const margin = Math.ceil(0.3 * getWidth(rect));
  const [width, height] = [getHeight(rect) + 2 * margin, getWidth(rect) + 2 * margin];
  const values = new Uint8Array(width * height).map((_, i) => {
    const x = clamp(rect.left - margin + Math.floor(i / width), 0, gray.width - 1);
    return gray.values[clamp(rect.bottom + margin - 1 - (i % width), 0, gray.height - 1) * gray.width + x];
  });
  return {
    source: { width, height, values },
    sourceBox: [margin, margin, getHeight(rect), getWidth(rect)],
    box: toBox(rect),
  };
}

function unite(rects: Rect[]): Rect {
  const [left, top] = (["left", "top"] as const).map((edge) => Math.min(...rects.map((rect) => rect[edge])));
  const [right, bottom] = (["right", "bottom"] as const).map((edge) => Math.max(...rects.map((rect) => rect[edge])));
  return { left, top, right, bottom };
}

function measureExtent(rects: Rect[], isRow: boolean): number {
  return (isRow ? getWidth : getHeight)(unite(rects));
}
