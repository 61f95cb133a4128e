import type { Eye } from "../core/eye.ts";
import { normalizeEye } from "../eye/normalize.ts";
import type { Density } from "./density/density.ts";
import { foldDensity } from "./density/fold.ts";

const LEVEL_COUNT = 256;
/** E|a - b| of the square roots of two Poisson counts with the same mean. Each root has a deviation of 1/2. */
const MEAN_ROOT_DIFFERENCE = 1 / Math.sqrt(Math.PI);
/** The highest level has no upper threshold, so its width is limited to this multiple of the previous width. */
const MAX_TOP_WIDTH_RATIO = 1.5;

/**
 * The hit count that each palette level represents, under any tone curve. Adjacent pixels have nearly the same mean, and
 * the root of a Poisson count has a constant deviation. So the number of adjacent pairs that straddle a threshold is
 * proportional to the pixels per unit of that root, and a level's pixel count over that number is its width.
 */
export function estimateLevelCounts(levels: Uint8Array, width: number): Float32Array {
  const pixelCounts = new Float64Array(LEVEL_COUNT);
  const straddleSteps = new Float64Array(LEVEL_COUNT);
  for (let start = 0; start < levels.length; start += width) {
    for (let index = start + 1; index < start + width; index++) {
      pixelCounts[levels[index]]++;
      straddleSteps[Math.min(levels[index], levels[index - 1])]++;
      straddleSteps[Math.max(levels[index], levels[index - 1])]--;
    }
  }
  const hitCounts = new Float32Array(LEVEL_COUNT);
  const topLevel = pixelCounts.findLastIndex((count) => count > 0);
  let root = Math.SQRT1_2;
  let previousWidth = Infinity;
  for (let level = 1, straddlesBelow = straddleSteps[0]; level <= topLevel; level++) {
    const straddlesAbove = straddlesBelow + straddleSteps[level];
    const rootWidth = Math.min(
      (MEAN_ROOT_DIFFERENCE * pixelCounts[level]) / ((straddlesBelow + straddlesAbove) / 2 + 1),
      level === topLevel ? MAX_TOP_WIDTH_RATIO * previousWidth : Infinity,
    );
    hitCounts[level] = (root + rootWidth / 2) ** 2;
    root += rootWidth;
    previousWidth = rootWidth || previousWidth;
    straddlesBelow = straddlesAbove;
  }
  return hitCounts;
}

/**
 * The eye of `estimateLevelCounts`, with its amplitudes as fractions of the plot's height. On one screen it varies far less
 * between captures than the eye of `density.hits`, whose tone curve is selected anew for each image.
 */
export function computeCountEye(density: Density, levels: Uint8Array, unitIntervalPx: number): Eye {
  const hitCounts = estimateLevelCounts(levels, density.width);
  const hits = new Float32Array(levels.length);
  for (let index = 0; index < hits.length; index++) hits[index] = hitCounts[levels[index]];
  return normalizeEye({ ...foldDensity({ ...density, hits }, unitIntervalPx), step: 1 / density.height });
}
