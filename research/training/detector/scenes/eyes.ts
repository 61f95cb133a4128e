import type { Box } from "../../../../src/core/capture.ts";
import type { Random } from "../../../../src/dsp/random.ts";
import { clamp, quantile, range, sum } from "../../../../src/dsp/statistics.ts";
import type { Rgb } from "../../../../src/imaging/color.ts";
import { toRect } from "../../../../src/imaging/rect.ts";
import { MAX_UNIT_INTERVALS } from "../../../../src/screenshot/detection/classification/outputs.ts";
import { accumulateHits } from "../../../../src/simulator/direct/acquire.ts";
import type { Trace } from "../../../../src/simulator/direct/link.ts";
import { drawPlotStyle, type PlotStyle } from "../../../../src/simulator/screen/style.ts";
import { paintAnnotations, paintMask, paintSideHistogram } from "./annotations.ts";
import {
  BLACK,
  drawForegroundColor,
  fillRect,
  getSubBox,
  isLight,
  type Painter,
  paintGrid,
  strokePath,
  toPixels,
  WHITE,
} from "./drawing.ts";
import { paintHits, type PanelTruth } from "./panel.ts";

/** The fraction of the hits above and below the rows of `PanelTruth.trace`. */
const TAIL_FRACTION = 0.01;
/** Limits the rendering time. A larger plot is upscaled. */
const MAX_HIT_PIXELS = 110_000;

/** What the panels of one figure have in common. */
export interface EyeDesign {
  style: PlotStyle;
  /** Antialiased lines, as a plotting library draws, in place of a density. */
  isLinePlot: boolean;
  unitIntervals: number;
  phase?: number;
  headroom: number;
  hasMask: boolean;
  annotationSeed: number;
}

export function drawEyeDesign(random: Random, isWhitePage: boolean): EyeDesign {
  const unitIntervals = random.pickWeighted(
    [1, 7],
    [random.uniform(1, 1.7), 13],
    [2, 14],
    [random.uniform(1.7, 3.2), 42],
    [random.logUniform(3, MAX_UNIT_INTERVALS), 21],
    [random.uniform(MAX_UNIT_INTERVALS + 2, 16), 3],
  );
  const isLinePlot = random.bernoulli(isWhitePage ? 0.3 : 0.08);
  const style = drawPlotStyle(random);
  const background = isLinePlot ? (random.bernoulli(0.8) ? WHITE : BLACK) : style.background;
  const isCentered = random.bernoulli(unitIntervals < 1.7 ? 0.9 : 0.5);
  return {
    style: { ...style, background, overlays: style.overlays.filter(() => random.bernoulli(0.5)) },
    isLinePlot,
    unitIntervals,
    phase: isCentered ? 20 - unitIntervals / 2 + (random.bernoulli(0.2) ? 0.5 : 0) : undefined,
    headroom: random.bernoulli(0.8) ? random.uniform(0.85, 1.5) : random.uniform(1.4, 2.3),
    hasMask: random.bernoulli(unitIntervals < 2.1 ? 0.22 : 0.04),
    annotationSeed: random.integer(0, 1e9),
  };
}

export function paintEye(painter: Painter, box: Box, trace: Trace, design: EyeDesign): PanelTruth {
  const { random } = painter;
  const { style, unitIntervals, isLinePlot } = design;
  // Plotting libraries leave margins beside the data.
  const margin = random.bernoulli(isLinePlot ? 0.35 : 0.04) ? random.uniform(0.01, 0.05) : 0;
  const dataBox = getSubBox(box, [margin, 0, 1 - 2 * margin, 1]);
  fillRect(painter, box, style.background);
  if (isLinePlot && random.bernoulli(0.5)) paintGrid(painter, box, style.background);
  const [top, bottom] = (isLinePlot ? paintLines : paintDensity)(painter, dataBox, trace, design);
  const traceBox = getSubBox(dataBox, [0, top, 1, bottom - top]);
  if (design.hasMask) paintMask(painter, box, traceBox, unitIntervals, style.background);
  if (random.bernoulli(0.07)) paintSideHistogram(painter, traceBox, style.background);
  paintAnnotations(painter, box, style.background, design.annotationSeed);
  return {
    content: unitIntervals > MAX_UNIT_INTERVALS ? "too-many-periods" : "eye",
    frame: toRect(box),
    trace: toRect(traceBox),
    background: style.background,
    unitIntervals,
  };
}

/** Returns the first and the last row of the trace, as fractions of the height. */
function paintDensity(painter: Painter, box: Box, trace: Trace, design: EyeDesign): number[] {
  const { random } = painter;
  const { style, unitIntervals, phase, headroom } = design;
  const maxScale = Math.sqrt(MAX_HIT_PIXELS / (box[2] * box[3]));
  // A figure shows a downscaled screen.
  const scale =
    maxScale > 1.3 && random.bernoulli(0.6)
      ? random.uniform(1.2, Math.min(2.2, maxScale))
      : maxScale > 0.65
        ? 1
        : maxScale;
  const [width, height] = [Math.round(scale * box[2]), Math.round(scale * box[3])];
  const view = { width, height, unitIntervals, phase, headroom, center: random.normal(0.5, 0.03) };
  const sweeps = random.bernoulli(0.1) ? Math.round(random.logUniform(60, 500)) : undefined;
  const hits = accumulateHits(
    trace,
    { ...view, sweeps, hits: width * height * random.logUniform(0.25, random.bernoulli(0.85) ? 30 : 3000) },
    random,
  );
  paintHits(painter, box, { hits, width, height }, style);
  let cumulativeSum = 0;
  const cumulativeSums = range(0, height).map((y) => (cumulativeSum += sum(hits.subarray(y * width, (y + 1) * width))));
  return [TAIL_FRACTION, 1 - TAIL_FRACTION].map(
    (fraction) => cumulativeSums.findIndex((value) => value >= fraction * cumulativeSum) / height,
  );
}

function paintLines(painter: Painter, box: Box, trace: Trace, design: EyeDesign): number[] {
  const { random } = painter;
  const { samplesPerSymbol, jitter } = trace;
  const { unitIntervals, phase = random.uniform(), style } = design;
  const samples = random.bernoulli(0.5) ? trace.clean : trace.samples;
  const [low, high] = [TAIL_FRACTION, 1 - TAIL_FRACTION].map((fraction) =>
    quantile(samples.subarray(0, 3000), fraction),
  );
  const fill = 1 / clamp(1.1 * design.headroom, 1.08, 1.9);
  const pointCount = Math.ceil(unitIntervals * random.pick([6, 10, 14]));
  const sweepCount = random.logUniform(35, 1200 / (2 + unitIntervals));
  const alpha = random.bernoulli(0.6) ? 1 : random.uniform(0.15, 0.7);
  const lineWidth = random.pick([0.5, 0.8, 1, 1, 1, 2]);
  const colorCount = isLight(style.background) && random.bernoulli(0.15) ? 7 : 1;
  const colors: Rgb[] = range(0, colorCount).map(() => drawForegroundColor(style.background, random));
  for (let sweep = 1; sweep < sweepCount; sweep++) {
    const start = sweep + phase + random.normal(0, jitter);
    const points = range(0, pointCount + 1).map((i) => {
      const position = (start + (i * unitIntervals) / pointCount) * samplesPerSymbol;
      const [before, after] = [0, 1].map((step) => samples[(Math.floor(position) + step) % samples.length]);
      const level = (before + (position % 1) * (after - before) - low) / (high - low);
      return toPixels(box, [i / pointCount, clamp(0.5 + fill * (level - 0.5), 0, 1)]);
    });
    strokePath(painter, points, colors[sweep % colorCount], lineWidth, alpha);
  }
  return [0.5 - fill / 2, 0.5 + fill / 2];
}
