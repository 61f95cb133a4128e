import type { Box, RgbaImage } from "../../core/capture.ts";
import { argMax, clamp, mean, quantile, range, sum } from "../../dsp/statistics.ts";

/** The numbers of divisions that oscilloscopes use. */
const TIME_DIVISION_RANGE = [7, 15];
const AMPLITUDE_DIVISION_COUNTS = [8, 10];
const MIN_VISIBLE_FRACTION = 0.85;
/** The step of the searched pitch and phase moves the outermost line by this much. */
const SEARCH_STEP_PX = 0.5;
const SAMPLE_COUNT = 150;

/**
 * The distance between the vertical graticule lines in `box`, if at least 85% of them are visible. The search does not
 * assume that the sides of `box` lie on the graticule.
 */
export function measureDivisionWidth(image: RgbaImage, box: Box): number | undefined {
  const ridges = measureRidges(image, box, "vertical");
  const threshold = computeThreshold(ridges);
  const tolerancePx = Math.ceil(ridges.length / 1000);
  const isLine = ridges.map(
    (_, x) => Math.max(...ridges.slice(Math.max(0, x - tolerancePx), x + tolerancePx + 1)) > threshold,
  );
  // The frame is stronger than the lines, and may lie just outside the box.
  const marginPx = 0.02 * ridges.length;
  const [minCount, maxCount] = TIME_DIVISION_RANGE;
  let best = { score: 0, pitch: 0, first: 0 };
  for (let pitch = ridges.length / maxCount; pitch < ridges.length / minCount; pitch += SEARCH_STEP_PX / maxCount) {
    for (let first = marginPx; first < marginPx + pitch; first += SEARCH_STEP_PX) {
      let [lineCount, visibleCount, score] = [0, 0, 0];
      for (let x = first; x < ridges.length - marginPx && lineCount - visibleCount < 3; x += pitch, lineCount++) {
        visibleCount += Number(isLine[Math.round(x)]);
        score += Math.min(ridges[Math.round(x)], 3 * threshold);
      }
      if (visibleCount >= MIN_VISIBLE_FRACTION * lineCount && lineCount >= minCount - 1 && score > best.score) {
        best = { score, pitch, first };
      }
    }
  }
  if (!best.score) return undefined;
  const lines = range(0, (ridges.length - marginPx - best.first) / best.pitch)
    .map((index) => ({ index, x: Math.round(best.first + index * best.pitch) }))
    .filter(({ x }) => isLine[x])
    .map(({ index, x }) => {
      const start = Math.max(0, x - tolerancePx);
      return { index, x: start + argMax(ridges.slice(start, x + tolerancePx + 1)) };
    });
  // The least-squares slope of the lines' positions.
  const meanIndex = mean(lines.map(({ index }) => index));
  return (
    sum(lines.map(({ index, x }) => (index - meanIndex) * x)) / sum(lines.map(({ index }) => (index - meanIndex) ** 2))
  );
}

/**
 * The number of amplitude divisions of `box`. A trace hides the inner horizontal lines, so two lines off the center
 * suffice if they favor one count.
 */
export function countAmplitudeDivisions(image: RgbaImage, box: Box): number | undefined {
  const ridges = measureRidges(image, box, "horizontal");
  const threshold = computeThreshold(ridges);
  const tolerancePx = 1.5 + 0.004 * ridges.length;
  const hasLine = (y: number) =>
    Math.max(...ridges.slice(Math.max(0, Math.round(y - tolerancePx)), y + tolerancePx + 1)) > threshold;
  const lineCounts = AMPLITUDE_DIVISION_COUNTS.map(
    (count) => range(1, count).filter((line) => 2 * line !== count && hasLine((ridges.length * line) / count)).length,
  );
  const isDistinct = Math.max(...lineCounts) >= Math.min(...lineCounts) + 2;
  return isDistinct ? AMPLITUDE_DIVISION_COUNTS[argMax(lineCounts)] : undefined;
}

function computeThreshold(ridges: number[]): number {
  return 1.5 * quantile(ridges, 0.8) + 0.5;
}

/** The mean contrast of each column or row of the box with its neighbors, in the green channel. */
function measureRidges(image: RgbaImage, [left, top, width, height]: Box, direction: "vertical" | "horizontal") {
  const isVertical = direction === "vertical";
  const [start, length, crossStart, crossLength] = isVertical ? [left, width, top, height] : [top, height, left, width];
  const radius = Math.max(2, Math.round(width / 400));
  const getGreen = (position: number, cross: number) => {
    const [x, y] = isVertical ? [position, cross] : [cross, position];
    return image.rgba[4 * (clamp(y, 0, image.height - 1) * image.width + clamp(x, 0, image.width - 1)) + 1];
  };
  // The golden-ratio sequence does not alias with dotted lines.
  const crossings = range(0, SAMPLE_COUNT).map((i) => Math.round(crossStart + crossLength * ((i * 0.618034) % 1)));
  return range(0, Math.round(length)).map((i) => {
    const position = Math.round(start) + i;
    const contrasts = crossings.map((cross) => {
      const [before, after] = [getGreen(position - radius, cross), getGreen(position + radius, cross)];
      // Requiring equal neighbors excludes the trace.
      return Math.abs(before - after) < 8 ? clamp(getGreen(position, cross) - (before + after) / 2, -30, 30) : 0;
    });
    return Math.abs(mean(contrasts));
  });
}
