import type { RgbaImage } from "../core/capture.ts";
import { getPackedPixels } from "./pixels.ts";

/** Only pixels with at least this alpha vote on the backdrop, so that premultiplication does not change their color. */
const MIN_SOLID_ALPHA = 224;
/** A pixel votes if the one this many rows above it is transparent, which skips the antialiased edge. */
const NEIGHBOR_DISTANCE_PX = 2;
/** A color this close to white or to black in every channel would be invisible on that backdrop. */
const MAX_INVISIBLE_DISTANCE = 60;

/**
 * Makes `image` opaque in place. The backdrop is white, unless that would hide more of the image's outlines than black, as for a
 * figure that was drawn for a dark slide.
 */
export function compositeOnBackdrop(image: RgbaImage, alphaMode: "premultiplied" | "straight"): RgbaImage {
  if (isOpaque(getPackedPixels(image))) return image;
  const { rgba } = image;
  const backdrop = selectBackdrop(image);
  for (let i = 0; i < rgba.length; i += 4) {
    const alpha = rgba[i + 3] / 255;
    const gain = alphaMode === "straight" ? alpha : 1;
    for (let channel = i; channel < i + 3; channel++) rgba[channel] = gain * rgba[channel] + (1 - alpha) * backdrop;
    rgba[i + 3] = 255;
  }
  return image;
}

function isOpaque(pixels: Int32Array): boolean {
  let commonBits = -1;
  for (let i = 0; i < pixels.length; i++) commonBits &= pixels[i];
  return commonBits >>> 24 === 255;
}

function selectBackdrop({ rgba, width }: RgbaImage): 0 | 255 {
  const neighborOffset = 4 * NEIGHBOR_DISTANCE_PX * width;
  let lightExcess = 0;
  for (let i = neighborOffset; i < rgba.length; i += 4) {
    if (rgba[i + 3] < MIN_SOLID_ALPHA || rgba[i + 3 - neighborOffset] > 255 - MIN_SOLID_ALPHA) continue;
    if (Math.min(rgba[i], rgba[i + 1], rgba[i + 2]) > 255 - MAX_INVISIBLE_DISTANCE) lightExcess++;
    if (Math.max(rgba[i], rgba[i + 1], rgba[i + 2]) < MAX_INVISIBLE_DISTANCE) lightExcess--;
  }
  return lightExcess > 0 ? 0 : 255;
}
