import type { RgbaImage } from "../../../core/capture.ts";
import { computePixelDistance, measureDistantFraction } from "../../../imaging/pixels.ts";
import { getHeight, getWidth } from "../../../imaging/rect.ts";
import { createRegion, FOREGROUND_THRESHOLD, type Region } from "./region.ts";

/** The largest ratio between the heights of two levels of one eye. */
const MAX_LEVEL_HEIGHT_RATIO = 2.5;

/**
 * Splits `region` at the empty rows of its horizontal projection profile. Each part loses its sparse outer rows, and grows
 * where the foreground continues beyond `region`.
 */
export function splitByRows(image: RgbaImage, region: Region): Region[] {
  const { left, right, background } = region;
  const profile = computeRowProfile(image, region);
  const profileTop = region.top - 1;
  const parts: Region[] = [];
  for (let y = region.top; y < region.bottom; y++) {
    const start = y;
    y = findNextEmptyRow(image, region, profile, start);
    if (y - start < 4) continue;
    const dense = findDenseRows(profile, start - profileTop, y - profileTop);
    // In a plot of thin lines only the signal levels are dense, so no rows are trimmed.
    const shouldTrim = dense.count > 0.3 * (y - start);
    const top = expandVertically(image, region, shouldTrim ? profileTop + dense.first : start, -1);
    const bottom = expandVertically(image, region, shouldTrim ? profileTop + dense.last : y - 1, 1) + 1;
    parts.push(createRegion(left, top, right, bottom, background));
  }
  // Fast transitions can be invisible, which separates the levels of one eye.
  const heights = parts.map(getHeight);
  const mayBeLevels = parts.length > 1 && Math.max(...heights) < MAX_LEVEL_HEIGHT_RATIO * Math.min(...heights);
  return mayBeLevels ? [...parts, createRegion(left, parts[0].top, right, parts.at(-1)!.bottom, background)] : parts;
}

/** The foreground fraction of each row, from the row above `region` to the row below it. */
function computeRowProfile(image: RgbaImage, region: Region): Float32Array {
  const profile = new Float32Array(getHeight(region) + 2);
  for (let i = 0; i < profile.length; i++) profile[i] = measureForegroundFraction(image, region, region.top - 1 + i);
  return profile;
}

function findNextEmptyRow(image: RgbaImage, region: Region, profile: Float32Array, start: number): number {
  for (let y = start, i = y - region.top + 1; y < region.bottom; y++, i++) {
    if (profile[i] + profile[i + 1] <= 0.02 && measureForegroundFraction(image, region, y, image.width) <= 0.008)
      return y;
  }
  return region.bottom;
}

/** The count and the first and last index of the rows that, like both neighbors, have over 15% foreground. */
function findDenseRows(profile: Float32Array, start: number, end: number) {
  const dense = { count: 0, first: 0, last: 0 };
  for (let i = start; i < end; i++) {
    if (profile[i - 1] <= 0.15 || profile[i] <= 0.15 || profile[i + 1] <= 0.15) continue;
    if (!dense.count++) dense.first = i;
    dense.last = i;
  }
  return dense;
}

/** The last foreground row from `start` in `direction`. It stops at a horizontal edge, except that of a thin signal level. */
function expandVertically(image: RgbaImage, region: Region, start: number, direction: number): number {
  const isThinLevel = measureForegroundFraction(image, region, start + 5 * direction) < 0.25;
  let y = start;
  while (Math.abs(y - start) < getHeight(region) && measureForegroundFraction(image, region, y + direction) > 0.25) {
    if (!(isThinLevel && Math.abs(y - start) < 3) && isHorizontalEdge(image, region, y + direction)) break;
    y += direction;
  }
  return y;
}

function measureForegroundFraction(image: RgbaImage, region: Region, y: number, sampleCount = 64): number {
  if (y < 0 || y >= image.height) return 0;
  return measureDistantFraction(image, region, y, region.background, FOREGROUND_THRESHOLD, sampleCount);
}

/** Whether the rows above and below `y` differ in at least 45 of 48 sampled columns. */
function isHorizontalEdge({ rgba, width, height }: RgbaImage, region: Region, y: number): boolean {
  if (y < 1 || y >= height - 1) return false;
  let gapCount = 0;
  for (let i = 0; i < 48 && gapCount < 4; i++) {
    const offset = 4 * (y * width + region.left + Math.floor((i * getWidth(region)) / 48));
    if (computePixelDistance(rgba, offset - 4 * width, offset + 4 * width) <= FOREGROUND_THRESHOLD) gapCount++;
  }
  return gapCount < 4;
}
