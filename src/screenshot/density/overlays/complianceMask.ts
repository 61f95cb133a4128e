import type { RgbaImage } from "../../../core/capture.ts";
import { computeColorDistance, type Rgb } from "../../../imaging/color.ts";
import {
  decodeRgb444,
  decodeRgb565,
  encodeRgb565,
  type Raster,
  RGB444_CODE_COUNT,
  toRgb444,
} from "../../../imaging/raster.ts";
import { createColorScale, ScaleProjection } from "../palette/colorScale.ts";
import { findBarredMaskColor } from "./maskBars.ts";

const SAMPLED_COLUMN_COUNT = 48;
/** Outlines and JPEG ringing extend this far from a mask. */
const HALO_PX = 3;
/** A color closer to the background is the background of a color map. */
const MIN_MASK_CONTRAST = 40;

/**
 * Overwrites a compliance mask with the background. A mask is one uniform color in long vertical runs that end at the
 * background, with a trace of another color around it. Call this before selecting the palette, since the mask may have the
 * most frequent color. Heuristic.
 */
export function eraseComplianceMask(image: RgbaImage, raster: Raster, background: Rgb): void {
  const maskColor = findMaskColor(image, raster, background);
  if (!maskColor) return;
  const { width, height, codes } = raster;
  const maskBins = new Uint8Array(RGB444_CODE_COUNT).map(
    (_, bin) => +(computeColorDistance(decodeRgb444(bin), maskColor) < 36),
  );
  const backgroundCode = encodeRgb565(...background);
  for (let x = 0; x < width; x++) {
    for (let y = 0, runStart = 0; y <= height; y++) {
      if (y < height && maskBins[toRgb444(codes[y * width + x])]) continue;
      if (y - runStart >= HALO_PX) {
        const end = Math.min(height, y + HALO_PX);
        for (let row = Math.max(0, runStart - HALO_PX); row < end; row++) {
          if (row < y || !maskBins[toRgb444(codes[row * width + x])]) codes[row * width + x] = backgroundCode;
        }
      }
      runStart = y + 1;
    }
  }
}

function findMaskColor(image: RgbaImage, raster: Raster, background: Rgb): Rgb | undefined {
  const step = Math.ceil(raster.width / SAMPLED_COLUMN_COUNT);
  return [findBarredMaskColor(image, raster), findIsolatedRunColor(raster, background, step)].find(
    (color) =>
      color &&
      computeColorDistance(color, background) > MIN_MASK_CONTRAST &&
      hasTraceOfOtherColor(raster, background, color, step),
  );
}

function findIsolatedRunColor(raster: Raster, background: Rgb, step: number): Rgb | undefined {
  const totalCounts = new Float32Array(RGB444_CODE_COUNT);
  const maskCounts = new Float32Array(RGB444_CODE_COUNT);
  for (let x = step >> 1; x < raster.width - 2 * HALO_PX; x += step)
    countColumnRuns(raster, background, x, totalCounts, maskCounts);
  const bin = findMaskBin(totalCounts, maskCounts, (0.008 * raster.codes.length) / step);
  return bin < 0 ? undefined : decodeRgb444(bin);
}

/** Adds the pixels of column `x` to `totalCounts` by RGB444 bin, and those in mask-like runs also to `maskCounts`. */
function countColumnRuns(
  raster: Raster,
  background: Rgb,
  x: number,
  totalCounts: Float32Array,
  maskCounts: Float32Array,
): void {
  const { width, height, codes } = raster;
  const minRunLength = Math.max(8, 0.07 * height);
  for (let start = 0, y = 1; y <= height; y++) {
    const runCode = codes[start * width + x];
    const runLength = y - start;
    if (y < height && isSimilarCode(runCode, codes[y * width + x])) continue;
    // Graticule lines cross masks.
    if (runLength > HALO_PX && y + HALO_PX < height && isSimilarCode(runCode, codes[(y + HALO_PX) * width + x]))
      continue;
    totalCounts[toRgb444(runCode)] += runLength;
    const isBorderBar = runLength > HALO_PX && (start <= HALO_PX || y >= height - HALO_PX);
    if ((runLength >= minRunLength || isBorderBar) && isIsolatedRun(raster, background, x, start, y)) {
      maskCounts[toRgb444(runCode)] += runLength;
    }
    start = y;
  }
}

/** Whether a run is foreground, is wider than a line, and has background at one end. */
function isIsolatedRun(
  { width, height, codes }: Raster,
  background: Rgb,
  x: number,
  start: number,
  end: number,
): boolean {
  const isBackground = (y: number) =>
    y < 0 || y >= height || computeColorDistance(decodeRgb565(codes[y * width + x]), background) < 60;
  const isWide = isSimilarCode(codes[start * width + x], codes[((start + end) >> 1) * width + x + 2 * HALO_PX]);
  return isWide && !isBackground(start) && [start - 2 * HALO_PX, end + 2 * HALO_PX].some(isBackground);
}

/** The bin with the largest fraction of its pixels in mask-like runs: at least half, and at least `minCount`. Otherwise -1. */
function findMaskBin(totalCounts: Float32Array, maskCounts: Float32Array, minCount: number): number {
  let bestBin = -1;
  for (let bin = 0, maxFraction = 0.5; bin < RGB444_CODE_COUNT; bin++) {
    if (maskCounts[bin] < minCount || maskCounts[bin] < maxFraction * totalCounts[bin]) continue;
    bestBin = bin;
    maxFraction = maskCounts[bin] / totalCounts[bin];
  }
  return bestBin;
}

/** Whether two RGB565 codes are within an L1 distance of 2, at 5 bits per channel. */
function isSimilarCode(a: number, b: number): boolean {
  return (
    a === b ||
    Math.abs((a >> 11) - (b >> 11)) + Math.abs(((a >> 6) & 31) - ((b >> 6) & 31)) + Math.abs((a & 31) - (b & 31)) <= 2
  );
}

/** The thick levels of a line plot resemble a mask, but most of its columns contain no other color. */
function hasTraceOfOtherColor(
  { width, height, codes }: Raster,
  background: Rgb,
  maskColor: Rgb,
  step: number,
): boolean {
  const blendScale = createColorScale(background, [maskColor], [1], 0);
  const projection = new ScaleProjection();
  let traceColumnCount = 0;
  for (let x = step >> 1; x < width; x += step) {
    let traceWeight = 0;
    for (let y = 0; y < height; y++) {
      const color = decodeRgb565(codes[y * width + x]);
      const { level, distance } = projection.projectColor(blendScale, color);
      const isGray = Math.max(...color) - Math.min(...color) < 30;
      // Gray may be graticule, so it has a lower weight.
      if (distance > 60 || (distance > 35 && level < 0.5 && !isGray)) traceWeight += isGray ? 0.6 : 1;
    }
    if (traceWeight > 0.025 * height) traceColumnCount++;
  }
  return traceColumnCount > (0.8 * width) / step;
}
