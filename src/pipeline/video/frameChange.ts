import type { Box, RgbaImage } from "../../core/capture.ts";

/** Enough for about 1,000 samples in a plot that covers 2% of the frame. */
const SAMPLE_COUNT = 60_000;
/** A mouse pointer or a blinking marker covers less of a plot than this. */
const MIN_CHANGED_FRACTION = 0.01;
/** The noise is this quantile of the differences outside the plots, so a clock or a readout there does not raise it. */
const NOISE_QUANTILE = 0.9;
/** A sample has changed if a channel differs by more than this multiple of the noise, within `THRESHOLD_RANGE`. */
const NOISE_FACTOR = 3;
const THRESHOLD_RANGE = { min: 2, max: 48 };

/** A frame's pixels on a square grid. They are not averaged, since that would remove the shot noise of a live eye. */
export interface FrameSamples {
  width: number;
  height: number;
  step: number;
  /** Row-major RGB. */
  values: Uint8Array;
}

export function sampleFrame({ width, height, rgba }: RgbaImage): FrameSamples {
  const step = Math.ceil(Math.sqrt((width * height) / SAMPLE_COUNT));
  const values = new Uint8Array(3 * Math.ceil(width / step) * Math.ceil(height / step));
  for (let y = 0, index = 0; y < height; y += step) {
    for (let x = 0; x < width; x += step) {
      for (let channel = 0; channel < 3; channel++) values[index++] = rgba[4 * (y * width + x) + channel];
    }
  }
  return { width, height, step, values };
}

/** The fraction of the differences in `histogram` that exceed `level`. NaN if it is empty. */
function computeFractionAbove(histogram: Uint32Array, level: number): number {
  const count = (bins: Uint32Array) => bins.reduce((total, binCount) => total + binCount, 0);
  return count(histogram.subarray(level + 1)) / count(histogram);
}

/** Whether any of `boxes` differs by more than the noise of the source. With no boxes, the entire frame is compared. */
export function hasFrameChanged(previous: FrameSamples, current: FrameSamples, boxes: Box[]): boolean {
  const { width, height, step, values } = current;
  if (previous.width !== width || previous.height !== height) return true;
  const regions: Box[] = boxes.length ? boxes : [[0, 0, width, height]];
  const histograms = regions.map(() => new Uint32Array(256));
  const outsideHistogram = new Uint32Array(256);
  for (let y = 0, index = 0; y < height; y += step) {
    for (let x = 0; x < width; x += step) {
      let difference = 0;
      for (const end = index + 3; index < end; index++) {
        difference = Math.max(difference, Math.abs(values[index] - previous.values[index]));
      }
      let regionIndex = regions.length - 1;
      while (regionIndex >= 0 && !isInside(regions[regionIndex], x, y)) regionIndex--;
      (regionIndex < 0 ? outsideHistogram : histograms[regionIndex])[difference]++;
    }
  }
  let noise = 0;
  while (computeFractionAbove(outsideHistogram, noise) > 1 - NOISE_QUANTILE) noise++;
  const threshold = Math.min(THRESHOLD_RANGE.max, Math.max(THRESHOLD_RANGE.min, NOISE_FACTOR * noise));
  return histograms.some((histogram) => computeFractionAbove(histogram, threshold) > MIN_CHANGED_FRACTION);
}

function isInside(box: Box, x: number, y: number): boolean {
  return x >= box[0] && x < box[0] + box[2] && y >= box[1] && y < box[1] + box[3];
}
