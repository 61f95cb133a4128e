// Content that is not a plot: text, tables, logos, block diagrams, buttons and textures.
import type { Box } from "../../../../src/core/capture.ts";
import { range } from "../../../../src/dsp/statistics.ts";
import { mixColors, type Rgb } from "../../../../src/imaging/color.ts";
import {
  drawForegroundColor,
  fillPath,
  fillRect,
  formatColor,
  getContrastColor,
  getSubBox,
  type Painter,
  paintText,
  splitBox,
  strokePath,
  strokeRect,
  toPixels,
  WHITE,
} from "./drawing.ts";

type GraphicPainter = (painter: Painter, box: Box, background: Rgb) => void;

const paintParagraph: GraphicPainter = (painter, box, background) => {
  const { random } = painter;
  const lineCount = Math.min(14, Math.ceil(box[3] / random.logUniform(12, 110)));
  const color = drawForegroundColor(background, random, 0.7);
  for (const line of splitBox(box, 1, lineCount))
    paintText(painter, getSubBox(line, [0, 0.1, random.uniform(0.6, 1), 0.8]), color);
};

export const paintTable: GraphicPainter = (painter, box, background) => {
  const { random } = painter;
  const fill = random.bernoulli(0.5)
    ? WHITE
    : mixColors(background, getContrastColor(background), random.uniform(0, 0.15));
  const [isRuled, color] = [random.bernoulli(0.6), getContrastColor(fill)];
  fillRect(painter, box, fill);
  for (const cell of splitBox(box, random.integer(2, 7), Math.min(7, Math.ceil(box[3] / random.uniform(13, 30))))) {
    if (isRuled) strokeRect(painter, cell, mixColors(fill, color, 0.4));
    if (random.bernoulli(0.7))
      paintText(painter, [cell[0] + 3, cell[1] + 2, 0.7 * cell[2], Math.min(12, 0.7 * cell[3])], color);
  }
};

function paintShape(painter: Painter, box: Box, color: Rgb): void {
  const { context, random } = painter;
  const [x, y, width, height] = box;
  const kind = random.pick(["ellipse", "ring", "polygon", "rectangle", "outline"]);
  if (kind === "rectangle") return fillRect(painter, box, color);
  if (kind === "outline") return strokeRect(painter, box, color, 2);
  if (kind === "polygon") {
    return fillPath(
      painter,
      range(0, random.integer(3, 7)).map(() => toPixels(box, [random.uniform(), random.uniform()])),
      color,
    );
  }
  context.beginPath();
  context.ellipse(x + width / 2, y + height / 2, width / 2, height / 2, 0, 0, 2 * Math.PI);
  context.fillStyle = context.strokeStyle = formatColor(color);
  context.lineWidth = Math.max(1, random.uniform(0.02, 0.15) * height);
  if (kind === "ring") context.stroke();
  else context.fill();
}

/** Equal tiles with a symbol each, which are as periodic as an eye. */
export const paintButtons: GraphicPainter = (painter, box, background) => {
  const { random } = painter;
  const pitch = Math.max(14, Math.min(box[2], box[3]) / random.pick([1, 1, 1, 2]));
  const face = mixColors(background, drawForegroundColor(background, random, 0.5), random.uniform(0, 0.8));
  const color = drawForegroundColor(face, random, 0.5);
  const columnCount = Math.ceil(box[2] / pitch / random.uniform(1, 2));
  for (const cell of splitBox(box, columnCount, Math.ceil(box[3] / pitch)).slice(0, 24)) {
    fillRect(painter, getSubBox(cell, [0.06, 0.08, 0.88, 0.84]), face);
    if (random.bernoulli(0.4)) paintText(painter, getSubBox(cell, [0.15, 0.35, 0.7, 0.3]), color);
    else paintShape(painter, getSubBox(cell, [0.2, 0.25, 0.6, 0.5]), color);
  }
};

/** A row of shapes, often with a name: a logo or a block diagram. */
const paintLogo: GraphicPainter = (painter, box, background) => {
  const { random } = painter;
  const [color, overlap] = [drawForegroundColor(background, random), random.uniform(-0.25, 0.15)];
  for (const cell of splitBox(getSubBox(box, [0.05, 0.1, 0.9, 0.6]), random.integer(1, 6), random.pick([1, 1, 2]))) {
    const shapeColor = random.bernoulli(0.5) ? color : drawForegroundColor(background, random);
    paintShape(painter, getSubBox(cell, [-overlap, 0.1, 1 + 2 * overlap, 0.8]), shapeColor);
    if (overlap < -0.1) strokePath(painter, [toPixels(cell, [0, 0.5]), toPixels(cell, [1, 0.5])], color, 2);
  }
  if (random.bernoulli(0.6)) paintText(painter, getSubBox(box, [0.05, 0.7, 0.9, random.uniform(0.1, 0.3)]), color);
};

const paintBars: GraphicPainter = (painter, box, background) => {
  const { random } = painter;
  const color = drawForegroundColor(background, random);
  for (const cell of splitBox(box, random.integer(3, 20), 1)) {
    const height = random.uniform(0.3, 1);
    fillRect(painter, getSubBox(cell, [0.15, 1 - height, 0.7, height]), color);
  }
};

/** Overlapping shapes of all sizes, whose statistics resemble those of a photo (the dead leaves model; Matheron, 1968). */
const paintTexture: GraphicPainter = (painter, box, background) => {
  const { random } = painter;
  const tint = drawForegroundColor(background, random);
  fillRect(painter, box, mixColors(tint, [90, 90, 90], random.uniform()));
  const [maxSize, gamma] = [random.uniform(0.2, 0.7), random.logUniform(0.5, 3)];
  for (let i = 0; i < 120; i++) {
    const [width, height] = [random.logUniform(0.03, maxSize), random.logUniform(0.03, maxSize)];
    const gray = 255 * random.uniform() ** gamma;
    const part = getSubBox(box, [random.uniform(0, 1 - width), random.uniform(0, 1 - height), width, height]);
    paintShape(painter, part, mixColors([gray, gray, gray], tint, random.uniform(0, 0.6)));
  }
};

/** A row of framed boxes with a title bar and lines of text, as an instrument's channel descriptors. */
export const paintDescriptors: GraphicPainter = (painter, box, background) => {
  const { random } = painter;
  const face = mixColors(background, drawForegroundColor(background, random, 0.7), random.uniform(0.2, 0.9));
  const row = getSubBox(box, [0, 0, random.uniform(0.4, 1), Math.min(1, random.uniform(22, 70) / box[3])]);
  for (const cell of splitBox(row, Math.min(8, Math.ceil(row[2] / row[3] / random.uniform(1, 2))), 1)) {
    fillRect(painter, getSubBox(cell, [0.02, 0, 0.96, 1]), face);
    fillRect(painter, getSubBox(cell, [0.02, 0, 0.4, 0.25]), drawForegroundColor(face, random));
    for (const line of splitBox(getSubBox(cell, [0.2, 0.28, 0.72, 0.7]), 1, 3))
      paintText(painter, line, getContrastColor(face));
  }
};

/** Labelled components and curved connections, as in the drawing of a setup. */
const paintSchematic: GraphicPainter = (painter, box, background) => {
  const { random } = painter;
  const colors = range(0, 3).map(() => drawForegroundColor(background, random, 0.4));
  if (random.bernoulli(0.3)) fillRect(painter, box, mixColors(background, colors[0], random.uniform(0.1, 0.5)));
  for (let i = random.integer(3, 12); i > 0; i--) {
    const [x, y, width, height] = [
      random.uniform(0, 0.7),
      random.uniform(0, 0.8),
      random.uniform(0.1, 0.3),
      random.uniform(0.08, 0.2),
    ];
    const [startY, endY] = [random.uniform(), random.uniform()];
    const link = range(0, 13).map((step) =>
      toPixels(box, [step / 12, startY + ((endY - startY) * (1 + Math.tanh(step - 12 * x))) / 2]),
    );
    if (random.bernoulli(0.4)) strokePath(painter, link, random.pick(colors), random.uniform(1, 3));
    paintShape(painter, getSubBox(box, [x, y, width, height]), random.pick(colors));
    paintText(painter, getSubBox(box, [x, y + 0.2 * height, width, 0.5 * height]), getContrastColor(background));
  }
};

export const paintGraphic: GraphicPainter = (painter, box, background) => {
  const paint = painter.random.pickWeighted(
    [paintParagraph, 3],
    [paintTable, 2],
    [paintButtons, 2],
    [paintLogo, 3],
    [paintBars, 1],
    [paintTexture, 3],
    [paintSchematic, 3],
    [paintDescriptors, 1],
  );
  paint(painter, box, background);
};
