// What instruments and authors draw on and around a plot.
import type { Box } from "../../../../src/core/capture.ts";
import { Random } from "../../../../src/dsp/random.ts";
import { range, sum } from "../../../../src/dsp/statistics.ts";
import type { Rgb } from "../../../../src/imaging/color.ts";
import {
  drawForegroundColor,
  fillPath,
  fillRect,
  getContrastColor,
  getSubBox,
  type Painter,
  paintText,
  type Point,
  strokePath,
  strokeRect,
  toPixels,
} from "./drawing.ts";

/** A hexagon or a diamond in the central opening, and often bars above and below the trace. */
export function paintMask(painter: Painter, frame: Box, trace: Box, unitIntervals: number, background: Rgb): void {
  const { random } = painter;
  const color: Rgb = random.bernoulli(0.35) ? [255, 0, 0] : drawForegroundColor(background, random, 0.25);
  const alpha = random.bernoulli(0.7) ? 1 : random.uniform(0.4, 0.8);
  const [halfWidth, halfHeight] = [random.uniform(0.15, 0.4) / unitIntervals, random.uniform(0.1, 0.28)];
  const shoulder = random.bernoulli(0.3) ? 0 : random.uniform(0.2, 0.6);
  const upperHalf: Point[] = [
    [-1, 0],
    [-shoulder, 1],
    [shoulder, 1],
  ];
  const outline = [1, -1].flatMap((sign) =>
    upperHalf.map(([x, y]) => toPixels(trace, [0.5 + sign * x * halfWidth, 0.5 + sign * y * halfHeight])),
  );
  fillPath(painter, outline, color, alpha);
  if (random.bernoulli(0.3)) return;
  const barHeight = Math.max(0.02, (random.uniform(0.2, 0.9) * (trace[1] - frame[1])) / frame[3]);
  for (const top of [0, 1 - barHeight]) fillRect(painter, getSubBox(frame, [0, top, 1, barHeight]), color, alpha);
}

/** An amplitude histogram that points outward from the right side of `trace`, or inward from any column. */
export function paintSideHistogram(painter: Painter, trace: Box, background: Rgb): void {
  const { random } = painter;
  const levelCount = random.integer(2, 4);
  const baseline = random.pick([0, 1, 1, random.uniform(0.2, 0.7)]);
  const [height, deviation] = [random.uniform(0.05, 0.2), random.uniform(0.1, 0.3) / levelCount];
  const outline = range(0, 61).map((i): Point => {
    const y = i / 60;
    const peaks = range(0, levelCount).map((level) => 0.08 + (0.84 * level) / (levelCount - 1));
    return [baseline + height * sum(peaks.map((peak) => Math.exp(-(((y - peak) / deviation) ** 2) / 2))), y];
  });
  const points = [[baseline, 0] as Point, ...outline, [baseline, 1] as Point].map((point) => toPixels(trace, point));
  (random.bernoulli(0.7) ? fillPath : strokePath)(painter, points, drawForegroundColor(background, random));
}

/** Captions, a scale bar and arrows inside `box`. Panels with the same `seed` have them at the same positions. */
export function paintAnnotations(painter: Painter, box: Box, background: Rgb, seed: number): void {
  const layout = new Random(seed);
  const color = drawForegroundColor(background, layout, 0.75);
  const textHeight = Math.min(0.2, layout.uniform(8, 24) / box[3]);
  for (const top of [0.02, 0.97 - textHeight]) {
    const width = layout.uniform(0.15, 0.95);
    const captionBox = getSubBox(box, [layout.uniform(0, 1 - width), top, width, textHeight]);
    if (layout.bernoulli(0.35)) paintText(painter, captionBox, color);
  }
  if (layout.bernoulli(0.15)) fillRect(painter, getSubBox(box, [0.75, 0.88, 0.15, 0.025]), color);
  if (!layout.bernoulli(0.12)) return;
  for (let i = layout.integer(1, 3); i > 0; i--) {
    const [x, y] = [layout.uniform(0.1, 0.8), layout.uniform(0.2, 0.8)];
    const labelBox = getSubBox(box, [x, y, layout.uniform(0.08, 0.2), 0.7 * textHeight]);
    if (layout.bernoulli(0.4)) fillRect(painter, labelBox, background);
    paintText(painter, labelBox, drawForegroundColor(background, layout, 0.5));
    strokePath(painter, [toPixels(box, [x - 0.1, y]), toPixels(box, [x + 0.2, y])], color, 1.5);
  }
}

/** A frame, tick labels and titles around `box`, within `marginPx` of it. */
export function paintAxes(painter: Painter, box: Box, page: Rgb, marginPx: number): void {
  const { random } = painter;
  const [x, y, width, height] = box;
  const color = getContrastColor(page);
  const size = Math.min(0.4 * marginPx, random.uniform(8, 15));
  if (random.bernoulli(0.85))
    strokeRect(painter, [x - 1, y - 1, width + 2, height + 2], color, random.pick([0.6, 1, 1, 2]));
  if (size < 5) return;
  for (let tickCount = random.integer(2, 6), i = 0; i <= tickCount; i++) {
    paintText(painter, [x + (i * width) / tickCount - size, y + height + 3, 2 * size, size], color);
    paintText(painter, [x - 2 * size - 3, y + (i * height) / tickCount - size / 2, 2 * size, size], color);
  }
  if (random.bernoulli(0.7)) paintText(painter, [x + 0.3 * width, y + height + size + 5, 0.4 * width, size], color);
  if (random.bernoulli(0.5)) paintText(painter, [x + 0.15 * width, y - 1.3 * size - 2, 0.7 * width, 1.1 * size], color);
}
