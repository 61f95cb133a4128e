import { type Canvas, createCanvas } from "@napi-rs/canvas";
import type { Box, RgbaImage } from "../../../../src/core/capture.ts";
import { Random } from "../../../../src/dsp/random.ts";
import { mixColors, type Rgb } from "../../../../src/imaging/color.ts";
import { getImageBounds, toBox } from "../../../../src/imaging/rect.ts";
import type { Trace } from "../../../../src/simulator/direct/link.ts";
import { paintAxes } from "./annotations.ts";
import { paintConstellation, paintHeatMap, paintPersistentTrace, paintTraces } from "./charts.ts";
import { degradeImage } from "./degradation.ts";
import {
  BLACK,
  drawForegroundColor,
  fillRect,
  getContrastColor,
  getSubBox,
  type Painter,
  paintText,
  splitBox,
  strokeRect,
  WHITE,
} from "./drawing.ts";
import { drawEyeDesign, paintEye } from "./eyes.ts";
import { paintButtons, paintDescriptors, paintGraphic, paintTable } from "./graphics.ts";
import { createTruth, type PanelTruth } from "./panel.ts";
import { drawTrace } from "./signals.ts";

export interface DetectorScene {
  image: RgbaImage;
  panels: PanelTruth[];
}

/** Paints one panel and returns its ground truth. */
type PanelPainter = (box: Box) => PanelTruth;

/** Renders an instrument's screen, a figure or a crop, with eyes, other plots or both. */
export async function renderScene(seed: number): Promise<DetectorScene> {
  const random = new Random(seed);
  const renderLayout = random.pickWeighted([renderInstrumentScreen, 30], [renderFigure, 50], [renderCrop, 20]);
  const { canvas, panels } = renderLayout(random);
  const { image, convertColor } = await degradeImage(canvas, random);
  return { image, panels: panels.map((panel) => ({ ...panel, background: convertColor(panel.background) })) };
}

function createPage(width: number, height: number, page: Rgb, random: Random) {
  const canvas: Canvas = createCanvas(Math.round(width), Math.round(height));
  const painter: Painter = { context: canvas.getContext("2d"), random };
  const bounds = toBox(getImageBounds(canvas));
  fillRect(painter, bounds, page);
  return { canvas, painter, bounds, paintPanel: createPanelPainter(painter, page) };
}

/** The eyes of one image mostly share their design, and often their signal. */
function createPanelPainter(painter: Painter, page: Rgb): PanelPainter {
  const { random } = painter;
  const eyeProbability = random.pickWeighted([1, 46], [0.5, 28], [0, 26]);
  const drawOtherPainter = () =>
    random.pickWeighted(
      [paintTraces, 8],
      [paintConstellation, 4],
      [paintPersistentTrace, 3],
      [paintHeatMap, 4],
      [undefined, 7],
    );
  let design = drawEyeDesign(random, page === WHITE);
  let paintOther = drawOtherPainter();
  let trace: Trace | undefined;
  return (box) => {
    if (random.bernoulli(0.15)) design = drawEyeDesign(random, page === WHITE);
    if (random.bernoulli(0.4)) paintOther = drawOtherPainter();
    if (random.bernoulli(eyeProbability)) {
      if (!trace || random.bernoulli(0.6)) trace = drawTrace(random);
      return paintEye(painter, box, trace, design);
    }
    if (paintOther) return paintOther(painter, box);
    paintGraphic(painter, box, page);
    return createTruth("graphics", box, page);
  };
}

function renderCrop(random: Random) {
  const width = random.logUniform(170, 800);
  const page = random.pickWeighted([WHITE, 3], [BLACK, 1]);
  const { canvas, bounds, paintPanel } = createPage(width, width * random.uniform(0.35, 0.9), page, random);
  const inset = random.bernoulli(0.7) ? 0 : random.uniform(0.004, 0.03);
  return { canvas, panels: [paintPanel(getSubBox(bounds, [inset, inset, 1 - 2 * inset, 1 - 2 * inset]))] };
}

function renderFigure(random: Random) {
  const [columnCount, rowCount] = random.pickWeighted(
    [[1, 1], 22],
    [[2, 1], 16],
    [[3, 1], 9],
    [[4, 1], 6],
    [[1, 2], 8],
    [[1, 3], 5],
    [[2, 2], 14],
    [[3, 2], 9],
    [[4, 2], 6],
    [[4, 4], 2],
    [[8, 3], 2],
  );
  const hasAxes = random.bernoulli(columnCount * rowCount === 1 ? 0.85 : columnCount < 4 ? 0.35 : 0);
  const plotWidth = random.logUniform(Math.max(85, 220 / columnCount), Math.min(600, 950 / columnCount));
  const plotHeight = Math.min(
    640 / rowCount,
    plotWidth * (hasAxes ? random.uniform(0.4, 1.05) : random.uniform(0.3, 0.85)),
  );
  const drawGap = () =>
    hasAxes
      ? random.uniform(0.18, 0.35) * plotWidth
      : random.bernoulli(0.12)
        ? 0
        : random.logUniform(2, 0.25 * plotWidth);
  const [gapX, gapY] = [drawGap(), drawGap()];
  const page = random.pickWeighted<Rgb>([WHITE, 16], [BLACK, 2], [[240, 240, 240], 2], [drawWindowColor(random), 1]);
  const [gridWidth, gridHeight] = [columnCount * (plotWidth + gapX), rowCount * (plotHeight + gapY)];
  const sideWidth = random.bernoulli(0.2) ? Math.min(250, random.uniform(0.2, 0.7) * gridWidth) : 0;
  const footerHeight = random.bernoulli(0.3) ? random.uniform(15, 120) : 0;
  const { canvas, painter, paintPanel } = createPage(sideWidth + gridWidth, gridHeight + footerHeight, page, random);
  if (sideWidth) paintGraphic(painter, [4, 4, sideWidth - 8, gridHeight - 8], page);
  if (footerHeight) paintGraphic(painter, [4, gridHeight + 4, sideWidth + gridWidth - 8, footerHeight - 6], page);
  const hasCaptions = !hasAxes && gapY > 14 && random.bernoulli(0.6);
  const panels = splitBox([sideWidth, 0, gridWidth, gridHeight], columnCount, rowCount).flatMap(
    ([x, y, width, height]) => {
      const box = [x + gapX / 2, y + gapY / 2, width - gapX, height - gapY].map(Math.round) as Box;
      const truth = paintPanel(box);
      if (hasAxes) paintAxes(painter, box, page, Math.min(gapX, gapY) / 2);
      const captionBox: Box = [
        box[0] + 0.2 * box[2],
        box[1] + box[3] + 2,
        random.uniform(0.1, 0.7) * box[2],
        Math.min(18, 0.6 * gapY),
      ];
      if (hasCaptions) paintText(painter, captionBox, getContrastColor(page));
      return truth;
    },
  );
  return { canvas, panels };
}

function drawWindowColor(random: Random): Rgb {
  const gray = random.pickWeighted(
    [random.uniform(0, 25), 3],
    [random.uniform(25, 100), 5],
    [random.uniform(170, 245), 3],
  );
  return mixColors(
    [gray, gray, gray],
    drawForegroundColor(BLACK, random),
    random.bernoulli(0.7) ? 0 : random.uniform(0, 0.3),
  );
}

function renderInstrumentScreen(random: Random) {
  const width = random.logUniform(300, 950);
  const page = drawWindowColor(random);
  const { canvas, painter, bounds, paintPanel } = createPage(width, width * random.uniform(0.52, 0.82), page, random);
  const drawMargin = (probability: number, max: number) =>
    random.bernoulli(probability) ? random.uniform(0.06, max) : random.uniform(0, 0.03);
  const [left, right, top, bottom] = [
    drawMargin(0.65, 0.16),
    drawMargin(0.3, 0.28),
    drawMargin(0.85, 0.2),
    drawMargin(0.85, 0.38),
  ];
  const paintBar = (fractions: Box, paint: typeof paintButtons) => {
    if (Math.min(fractions[2], fractions[3]) > 0.03) paint(painter, getSubBox(bounds, fractions), page);
  };
  paintText(
    painter,
    getSubBox(bounds, [0.02, 0.005, random.uniform(0.2, 0.7), Math.min(0.025, top)]),
    getContrastColor(page),
  );
  paintBar([random.uniform(0, 0.4), 0.04, 0.6, top - 0.05], paintButtons);
  paintBar([0.005, top, random.uniform(0.6, 0.93) * left, 1 - top - bottom / 2], paintButtons);
  paintBar([1.01 - right, top, right - 0.02, 1 - top - bottom], random.pick([paintButtons, paintTable]));
  paintBar(
    [left, 1.015 - bottom, 1 - left - right, bottom - 0.03],
    random.pick([paintTable, paintTable, paintButtons, paintDescriptors]),
  );
  const [columnCount, rowCount] =
    width < 450 ? [1, 1] : random.pickWeighted([[1, 1], 12], [[2, 1], 2], [[1, 2], 1], [[2, 2], 3], [[4, 2], 1]);
  const gap = columnCount * rowCount > 1 ? random.integer(0, 10) : 0;
  const borderColor = random.bernoulli(0.6)
    ? mixColors(page, getContrastColor(page), random.uniform(0.15, 0.7))
    : undefined;
  const plotArea = getSubBox(bounds, [left, top, 1 - left - right, 1 - top - bottom]);
  const panels = splitBox(plotArea, columnCount, rowCount).map(([x, y, cellWidth, cellHeight]) => {
    const box: Box = [x, y, cellWidth - gap, cellHeight - gap];
    const truth = paintPanel(box);
    if (borderColor) strokeRect(painter, box, borderColor);
    return truth;
  });
  return { canvas, panels };
}
