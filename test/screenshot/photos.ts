import type { Box, Corners, RgbaImage } from "../../src/core/capture.ts";
import { Random } from "../../src/dsp/random.ts";
import {
  computeHomography,
  getBoxCorners,
  invertHomography,
  transformCorners,
  warpImage,
} from "../../src/imaging/homography.ts";
import { fillBox } from "../../src/simulator/screen/overlays.ts";

const MARGIN_PX = 90;

/**
 * Photographs `screen` on a gray desk, with uneven illumination and sensor noise. `offsets` move its corners, in pixels.
 * Returns the photo, and a function that gives the corners of a box of the screen in it.
 */
export function photographScreen(screen: RgbaImage, offsets: number[]) {
  const [width, height] = [screen.width + 2 * MARGIN_PX, screen.height + 2 * MARGIN_PX];
  const frontal: RgbaImage = {
    kind: "image",
    width,
    height,
    rgba: new Uint8ClampedArray(4 * width * height).fill(255),
  };
  fillBox(frontal, 0, 0, width, height, [120, 116, 110]);
  for (let y = 0; y < screen.height; y++) {
    const row = screen.rgba.subarray(4 * y * screen.width, 4 * (y + 1) * screen.width);
    frontal.rgba.set(row, 4 * ((y + MARGIN_PX) * width + MARGIN_PX));
  }
  const screenBox: Box = [MARGIN_PX, MARGIN_PX, screen.width, screen.height];
  const toPhoto = computeHomography(
    screenBox,
    getBoxCorners(screenBox).map((value, i) => value + offsets[i]) as Corners,
  );
  const image = warpImage(frontal, invertHomography(toPhoto), width, height);
  const random = new Random(1);
  for (let i = 0; i < image.rgba.length; i += 4) {
    const gain = 0.8 + (0.15 * ((i / 4) % width)) / width;
    const offset = 12 + random.uniform(-4, 4);
    for (let channel = 0; channel < 3; channel++) image.rgba[i + channel] = offset + gain * image.rgba[i + channel];
  }
  const locateBox = ([x, y, ...size]: Box) =>
    transformCorners(toPhoto, getBoxCorners([x + MARGIN_PX, y + MARGIN_PX, ...size]));
  return { image, locateBox };
}
