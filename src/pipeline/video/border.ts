import type { Box, RgbaImage } from "../../core/capture.ts";

const SEGMENT_COUNT = 8;
const THICKNESS_PX = 4;
/** A detected box may be this far inside the plot, where the colors depend on the eye. */
const GAP_PX = 4;
/** A segment has changed if the mean of a channel differs by more than this. */
const MAX_MEAN_DIFFERENCE = 8;
/** A pointer or an axis label changes fewer segments of one side. */
const MIN_CHANGED_SEGMENT_COUNT = 3;

/** For each side of a plot, the mean color of each segment of a strip just outside it. NaN outside the image. */
export type Border = number[][][];

function computeMeanColor({ width, height, rgba }: RgbaImage, [left, top, boxWidth, boxHeight]: Box): number[] {
  const sums = [0, 0, 0];
  let count = 0;
  for (let y = Math.max(0, Math.round(top)); y < Math.min(height, top + boxHeight); y++) {
    for (let x = Math.max(0, Math.round(left)); x < Math.min(width, left + boxWidth); x++, count++) {
      for (let channel = 0; channel < 3; channel++) sums[channel] += rgba[4 * (y * width + x) + channel];
    }
  }
  return sums.map((sum) => sum / count);
}

export function measureBorder(image: RgbaImage, [left, top, width, height]: Box): Border {
  const [segmentWidth, segmentHeight] = [width / SEGMENT_COUNT, height / SEGMENT_COUNT];
  const measureSide = (getSegment: (index: number) => Box) =>
    Array.from({ length: SEGMENT_COUNT }, (_, index) => computeMeanColor(image, getSegment(index)));
  return [
    ...[top - GAP_PX - THICKNESS_PX, top + height + GAP_PX].map((y) =>
      measureSide((i) => [left + i * segmentWidth, y, segmentWidth, THICKNESS_PX]),
    ),
    ...[left - GAP_PX - THICKNESS_PX, left + width + GAP_PX].map((x) =>
      measureSide((i) => [x, top + i * segmentHeight, THICKNESS_PX, segmentHeight]),
    ),
  ];
}

/** A plot that moves or grows enters the strip on one side, whatever its eye looks like. */
export function hasBorderChanged(before: Border, after: Border): boolean {
  return before.some((side, sideIndex) => {
    const changedSegments = side.filter((color, index) =>
      color.some((mean, channel) => Math.abs(mean - after[sideIndex][index][channel]) > MAX_MEAN_DIFFERENCE),
    );
    return changedSegments.length >= MIN_CHANGED_SEGMENT_COUNT;
  });
}
