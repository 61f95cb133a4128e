import type { Box, Corners, RgbaImage } from "../core/capture.ts";
import { clamp } from "../dsp/statistics.ts";
import { getPackedPixels, GREEN_MASK, OPAQUE_ALPHA, RED_BLUE_MASK } from "./pixels.ts";

/** A projective transform of the plane, as a row-major 3 x 3 matrix. Pixel (0, 0) covers the unit square. */
export type Homography = number[];

/** The transform that maps the corners of `box` to `corners` (Heckbert, 1989). */
export function computeHomography([left, top, width, height]: Box, corners: Corners): Homography {
  const [x0, y0, x1, y1, x2, y2, x3, y3] = corners;
  const [skewX, skewY] = [x0 - x1 + x2 - x3, y0 - y1 + y2 - y3];
  const determinant = (x1 - x2) * (y3 - y2) - (x3 - x2) * (y1 - y2);
  const g = (skewX * (y3 - y2) - skewY * (x3 - x2)) / determinant;
  const h = (skewY * (x1 - x2) - skewX * (y1 - y2)) / determinant;
  const fromUnitSquare = [
    [x1 - x0 + g * x1, x3 - x0 + h * x3, x0],
    [y1 - y0 + g * y1, y3 - y0 + h * y3, y0],
    [g, h, 1],
  ];
  return fromUnitSquare.flatMap(([a, b, c]) => [a / width, b / height, c - (a * left) / width - (b * top) / height]);
}

/** The adjugate matrix, which is the inverse up to a scale factor. */
export function invertHomography([a, b, c, d, e, f, g, h, i]: Homography): Homography {
  return [
    [e * i - f * h, c * h - b * i, b * f - c * e],
    [f * g - d * i, a * i - c * g, c * d - a * f],
    [d * h - e * g, b * g - a * h, a * e - b * d],
  ].flat();
}

export function transformPoint([a, b, c, d, e, f, g, h, i]: Homography, x: number, y: number): [x: number, y: number] {
  const weight = g * x + h * y + i;
  return [(a * x + b * y + c) / weight, (d * x + e * y + f) / weight];
}

export function transformCorners(homography: Homography, corners: Corners): Corners {
  return [0, 2, 4, 6].flatMap((offset) => transformPoint(homography, corners[offset], corners[offset + 1])) as Corners;
}

export function getBoxCorners([x, y, width, height]: Box): Corners {
  return [x, y, x + width, y, x + width, y + height, x, y + height];
}

/** The bounding box of `corners`, with its edges rounded to whole pixels. */
export function getCornerBounds(corners: Corners): Box {
  const [xs, ys] = [0, 1].map((axis) => corners.filter((_, i) => i % 2 === axis).map(Math.round));
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  return [left, top, Math.max(...xs) - left, Math.max(...ys) - top];
}

/** Whether `corners` form a convex quadrilateral in clockwise order, with y downward. */
export function isConvexClockwise(corners: Corners): boolean {
  return [0, 2, 4, 6].every((offset) => {
    const [x0, y0, x1, y1, x2, y2] = [...corners, ...corners].slice(offset);
    return (x1 - x0) * (y2 - y1) > (y1 - y0) * (x2 - x1);
  });
}

/** Bilinear resampling with edge replication. `toSource` maps the coordinates of the output to those of `source`. */
export function warpImage(source: RgbaImage, toSource: Homography, width: number, height: number): RgbaImage {
  const image: RgbaImage = { kind: "image", width, height, rgba: new Uint8ClampedArray(4 * width * height) };
  const output = getPackedPixels(image);
  for (let y = 0; y < height; y++) warpRow(source, toSource, y + 0.5, output.subarray(y * width, (y + 1) * width));
  return image;
}

function warpRow(source: RgbaImage, [a, b, c, d, e, f, g, h, i]: Homography, y: number, row: Int32Array): void {
  const input = getPackedPixels(source);
  const { width, height } = source;
  for (let column = 0, x = 0.5; column < row.length; column++, x++) {
    const gain = 1 / (g * x + h * y + i);
    // Fixed point with 8 fractional bits, limited so that the next pixel exists.
    const sourceX = clamp(256 * gain * (a * x + b * y + c) - 127.5, 0, 256 * (width - 1) - 1) | 0;
    const sourceY = clamp(256 * gain * (d * x + e * y + f) - 127.5, 0, 256 * (height - 1) - 1) | 0;
    const index = (sourceY >> 8) * width + (sourceX >> 8);
    const upper = mixPixels(input[index], input[index + 1], sourceX & 255);
    const lower = mixPixels(input[index + width], input[index + width + 1], sourceX & 255);
    row[column] = mixPixels(upper, lower, sourceY & 255) | OPAQUE_ALPHA;
  }
}

/** Linear interpolation of packed pixels: `from` at `weight` 0 and `to` at 256. */
function mixPixels(from: number, to: number, weight: number): number {
  const redBlue = Math.imul(from & RED_BLUE_MASK, 256 - weight) + Math.imul(to & RED_BLUE_MASK, weight) + 0x800080;
  const green = (from & GREEN_MASK) * (256 - weight) + (to & GREEN_MASK) * weight + 0x8000;
  return ((redBlue >> 8) & RED_BLUE_MASK) | ((green >> 8) & GREEN_MASK);
}
