// Canvas helpers that the scene painters share.
import type { SKRSContext2D } from "@napi-rs/canvas";
import type { Box } from "../../../../src/core/capture.ts";
import type { Random } from "../../../../src/dsp/random.ts";
import { mixColors, type Rgb } from "../../../../src/imaging/color.ts";
import { convertHsvToRgb } from "../../../../src/simulator/screen/style.ts";

export interface Painter {
  context: SKRSContext2D;
  random: Random;
}

export type Point = [x: number, y: number];

export const BLACK: Rgb = [0, 0, 0];
export const WHITE: Rgb = [255, 255, 255];

const MIN_FONT_SIZE_PX = 4;
const FONT_FAMILIES = ["Liberation Sans", "Liberation Serif", "DejaVu Sans", "DejaVu Sans Mono"];
const WORDS = `File Setup Measure Tools Help Trigger Timebase Channel Eye Mask Jitter Amplitude Time (ps) TDECQ ER=3.5dB
  NRZ PAM4 112 GBd 53.125 Gb/s (a) (b) (c) 0.25 -10 1550nm Current Minimum Maximum Results 8.33ps/div OMA Power 100G
  Frequency [GHz] SNR = 4.1 dB mV BER 0000 HHHH XOXO WWWW Lane1 Autoscale Run Stop`.split(/\s+/);

export function formatColor(color: Rgb, alpha = 1): string {
  return `rgba(${color.map(Math.round).join(",")},${alpha})`;
}

export function isLight(color: Rgb): boolean {
  return color[0] + color[1] + color[2] > 380;
}

export function getContrastColor(background: Rgb): Rgb {
  return isLight(background) ? BLACK : WHITE;
}

export function drawForegroundColor(background: Rgb, random: Random, grayProbability = 0.15): Rgb {
  if (random.bernoulli(grayProbability))
    return mixColors(getContrastColor(background), background, random.uniform(0, 0.3));
  return convertHsvToRgb(
    random.uniform(),
    random.uniform(0.55, 1),
    random.uniform(isLight(background) ? 120 : 190, 255),
  );
}

export function fillRect({ context }: Painter, box: Box, color: Rgb, alpha = 1): void {
  context.fillStyle = formatColor(color, alpha);
  context.fillRect(...box);
}

export function strokeRect({ context }: Painter, [x, y, width, height]: Box, color: Rgb, lineWidth = 1): void {
  context.strokeStyle = formatColor(color);
  context.lineWidth = lineWidth;
  context.strokeRect(x + 0.5, y + 0.5, width - 1, height - 1);
}

export function strokePath({ context }: Painter, points: Point[], color: Rgb, lineWidth = 1, alpha = 1): void {
  context.strokeStyle = formatColor(color, alpha);
  context.lineWidth = lineWidth;
  context.beginPath();
  for (const point of points) context.lineTo(...point);
  context.stroke();
}

export function fillPath({ context }: Painter, points: Point[], color: Rgb, alpha = 1): void {
  context.fillStyle = formatColor(color, alpha);
  context.beginPath();
  for (const point of points) context.lineTo(...point);
  context.fill();
}

/** One line of random words that fits into `box`, whose height is the font size. */
export function paintText({ context, random }: Painter, [x, y, width, height]: Box, color: Rgb): void {
  if (height < MIN_FONT_SIZE_PX) return;
  let text = random.pick(WORDS);
  while (0.55 * height * (text.length + 5) < width) text += ` ${random.pick(WORDS)}`;
  context.font = `${random.bernoulli(0.4) ? "bold " : ""}${Math.round(height)}px ${random.pick(FONT_FAMILIES)}`;
  context.fillStyle = formatColor(color);
  context.fillText(text, x, y + 0.85 * height, Math.max(1, width));
}

/** The part of `box` at the given fractions of its size. */
export function getSubBox([x, y, width, height]: Box, [left, top, partWidth, partHeight]: Box): Box {
  return [x + left * width, y + top * height, partWidth * width, partHeight * height].map(Math.round) as Box;
}

/** Maps fractions of `box`, with y upward, to pixels. */
export function toPixels([left, top, width, height]: Box, [x, y]: Point): Point {
  return [left + x * width, top + (1 - y) * height];
}

/** The cells of a grid over `box`, in row-major order. */
export function splitBox(box: Box, columnCount: number, rowCount: number): Box[] {
  return Array.from({ length: columnCount * rowCount }, (_, i) =>
    getSubBox(box, [
      (i % columnCount) / columnCount,
      Math.floor(i / columnCount) / rowCount,
      1 / columnCount,
      1 / rowCount,
    ]),
  );
}

export function paintGrid(painter: Painter, box: Box, background: Rgb): void {
  const { context, random } = painter;
  const color = mixColors(background, getContrastColor(background), random.logUniform(0.08, 0.7));
  const [columnCount, rowCount] = [random.pick([4, 5, 8, 10, 10]), random.pick([4, 6, 8, 10])];
  context.setLineDash(random.bernoulli(0.4) ? [1, random.integer(2, 4)] : []);
  for (let i = 1; i < columnCount; i++)
    strokePath(
      painter,
      [0, 1].map((y) => toPixels(box, [i / columnCount, y])),
      color,
    );
  for (let i = 1; i < rowCount; i++)
    strokePath(
      painter,
      [0, 1].map((x) => toPixels(box, [x, i / rowCount])),
      color,
    );
  context.setLineDash([]);
}
