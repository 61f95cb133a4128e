import type { RgbaImage } from "../core/capture.ts";
import type { Rgb } from "./color.ts";
import { getWidth, type Rect } from "./rect.ts";

/** Selects red and blue of a packed pixel, so that one addition sums both, in the two 16-bit halves of a word. */
export const RED_BLUE_MASK = 0xff00ff;
export const GREEN_MASK = 0xff00;
export const OPAQUE_ALPHA = 255 << 24;

/** A view with one 32-bit word per pixel, and red in the lowest byte. */
export function getPackedPixels({ rgba }: RgbaImage): Int32Array {
  return new Int32Array(rgba.buffer, rgba.byteOffset, rgba.length / 4);
}

/** The Chebyshev distance (largest channel difference) between the pixel at byte `offset` and `color`. */
export function computeDistanceToColor(rgba: Uint8ClampedArray, offset: number, color: Rgb): number {
  return Math.max(
    Math.abs(rgba[offset] - color[0]),
    Math.abs(rgba[offset + 1] - color[1]),
    Math.abs(rgba[offset + 2] - color[2]),
  );
}

/** The Chebyshev distance between the pixels at two byte offsets. */
export function computePixelDistance(rgba: Uint8ClampedArray, offsetA: number, offsetB: number): number {
  return Math.max(
    Math.abs(rgba[offsetA] - rgba[offsetB]),
    Math.abs(rgba[offsetA + 1] - rgba[offsetB + 1]),
    Math.abs(rgba[offsetA + 2] - rgba[offsetB + 2]),
  );
}

/**
 * The fraction of row `y`, within the columns of `rect`, whose Chebyshev distance from `color` exceeds `threshold`.
 * It is estimated from at least `sampleCount` pixels, or from all if there are fewer.
 */
export function measureDistantFraction(
  image: RgbaImage,
  rect: Rect,
  y: number,
  color: Rgb,
  threshold: number,
  sampleCount = 64,
): number {
  const { rgba } = image;
  const red = color[0] | 0;
  const green = color[1] | 0;
  const blue = color[2] | 0;
  const stride = Math.max(1, Math.floor(getWidth(rect) / sampleCount));
  // The start depends on `y`, so that a vertical line is not sampled in every row or in none.
  const start = 4 * (y * image.width + rect.left + (y % stride));
  const end = 4 * (y * image.width + rect.right);
  let distantCount = 0;
  let count = 0;
  for (let offset = start; offset < end; offset += 4 * stride, count++) {
    // The sign bit is set if any channel exceeds the threshold.
    distantCount +=
      ((threshold - Math.abs(rgba[offset] - red)) |
        (threshold - Math.abs(rgba[offset + 1] - green)) |
        (threshold - Math.abs(rgba[offset + 2] - blue))) >>>
      31;
  }
  return distantCount / count;
}
