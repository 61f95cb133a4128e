// Plots that are not eyes: the hard negatives.
import type { Box } from "../../../../src/core/capture.ts";
import type { Random } from "../../../../src/dsp/random.ts";
import { clamp, range, sum } from "../../../../src/dsp/statistics.ts";
import type { Rgb } from "../../../../src/imaging/color.ts";
import { drawPlotStyle } from "../../../../src/simulator/screen/style.ts";
import { paintAnnotations } from "./annotations.ts";
import {
  BLACK,
  drawForegroundColor,
  fillPath,
  fillRect,
  type Painter,
  paintGrid,
  type Point,
  strokePath,
  toPixels,
  WHITE,
} from "./drawing.ts";
import { createTruth, paintHits, type PanelTruth } from "./panel.ts";

/** A level from 0 to 1 for each position from 0 to 1. */
type Curve = (x: number) => number;

const evaluateGaussian = (offset: number, deviation: number) => Math.exp(-((offset / deviation) ** 2) / 2);

function drawWaveform(random: Random): Curve {
  const [cycles, phase] = [random.logUniform(1.5, random.bernoulli(0.7) ? 12 : 150), random.uniform()];
  const [gain, center] = [random.uniform(0.12, 0.45), random.normal(0.5, 0.04)];
  const sharpness = random.logUniform(1, 30);
  const levelCount = random.pick([2, 2, 4]);
  const symbols = range(0, 1000).map(() => (2 * random.integer(0, levelCount - 1)) / (levelCount - 1) - 1);
  const getSine = (x: number) => Math.sin(2 * Math.PI * (cycles * x + phase));
  const getData = (x: number) => {
    const position = 5 * cycles * x;
    const [from, to] = symbols.slice(Math.floor(position), Math.floor(position) + 2);
    return from + ((to - from) * (1 + Math.tanh(5 * ((position % 1) - 0.5)))) / 2;
  };
  const [burstCount, dutyCycle] = [random.uniform(1, 6), random.uniform(0.2, 0.8)];
  const shape = random.pickWeighted<Curve>(
    [getSine, 3],
    [(x) => Math.tanh(sharpness * getSine(x)), 3],
    [(x) => 2 * ((cycles * x + phase) % 1) - 1, 1],
    [getData, 4],
    [(x) => ((burstCount * x + phase) % 1 < dutyCycle ? Math.sign(random.normal()) : 0), 3],
    [(x) => Math.sin(400 * x) * (0.6 + 0.4 * Math.sin(9 * burstCount * x ** dutyCycle)), 1],
    [(x) => Math.exp(-4 * x) * getSine(x) + Math.tanh(40 * (x - phase)) / 2, 1],
    [(x) => 0.5 * Math.sin(3 * burstCount * x + 6 * phase) + random.normal(0, 0.25), 1],
  );
  const noise = random.logUniform(0.001, 0.025);
  return (x) => center + gain * shape(x) + random.normal(0, noise);
}

function drawSpectrum(random: Random): Curve {
  const [lobeCount, halfWidth, order] = [
    random.pick([1, 1, 1, 3, 5, 9, 30]),
    random.uniform(0.1, 0.45),
    random.pick([2, 4, 12]),
  ];
  const [floor, slope, noise] = [random.uniform(0.05, 0.4), random.normal(0, 0.2), random.logUniform(0.003, 0.08)];
  const shape = random.pickWeighted<Curve>(
    [(x) => floor + 0.5 * Math.exp(-((Math.abs(((lobeCount * x) % 1) - 0.5) / halfWidth) ** order)), 3],
    [(x) => 0.85 - 0.3 * x + 0.12 * Math.log(Math.abs(Math.sin(3 * lobeCount * x)) + 0.01), 1],
    [(x) => floor + slope * x + (random.bernoulli(0.02) ? random.uniform(0, 0.6) : 0), 1],
  );
  return (x) => shape(x) + random.normal(0, noise);
}

/** A jitter histogram, a bathtub curve, a frequency response or an error ratio curve. */
function drawSmoothCurve(kind: number, random: Random): Curve {
  const [center, deviation, level] = [
    random.normal(0.5, 0.08),
    random.logUniform(0.04, 0.25),
    random.uniform(0.5, 0.95),
  ];
  const curves: Curve[] = [
    (x) => level * evaluateGaussian(x - center, deviation),
    (x) => level * (1 - 1.3 * evaluateGaussian((x - 0.5) ** 2, deviation / 2)),
    (x) => level - (x / (center + 0.5)) ** 4 + 0.1 * evaluateGaussian(x - center, deviation),
    (x) => level - 3 * deviation * x - 0.3 * x * x,
  ];
  return curves[kind];
}

/** One or a few traces: waveforms, packets, spectra, jitter plots or curves. */
export function paintTraces(painter: Painter, box: Box): PanelTruth {
  const { random } = painter;
  const background = random.bernoulli(0.55) ? BLACK : WHITE;
  const family = random.pickWeighted(["waveform", 5], ["spectrum", 2], ["smooth", 3]);
  const smoothKind = random.integer(0, 3);
  const curveCount = family === "smooth" ? random.integer(1, 5) : random.pickWeighted([1, 7], [2, 2], [3, 1]);
  const isStacked = family === "waveform" && random.bernoulli(0.7);
  fillRect(painter, box, background);
  if (random.bernoulli(0.75)) paintGrid(painter, box, background);
  for (let index = 0; index < curveCount; index++) {
    const curve =
      family === "smooth"
        ? drawSmoothCurve(smoothKind, random)
        : (family === "waveform" ? drawWaveform : drawSpectrum)(random);
    const pointCount = family === "smooth" ? 60 : Math.round(box[2] * random.uniform(0.7, 2));
    const points = range(0, pointCount + 1).map((i) => {
      const level = clamp(curve(i / pointCount), 0, 1);
      return toPixels(box, [i / pointCount, isStacked ? (index + level) / curveCount : level]);
    });
    const color = drawForegroundColor(background, random);
    const isFilled = family !== "waveform" && random.bernoulli(0.3);
    if (isFilled)
      fillPath(painter, [toPixels(box, [0, 0]), ...points, toPixels(box, [1, 0])], color, random.uniform(0.6, 1));
    else strokePath(painter, points, color, family === "smooth" ? random.uniform(1, 3) : random.pick([1, 1, 1, 2]));
  }
  paintAnnotations(painter, box, background, random.integer(0, 1e9));
  return createTruth("single-trace", box, background);
}

/** Paints the hit counts that `accumulate` adds to a small grid, in a random display style. */
function paintHistogram(
  painter: Painter,
  box: Box,
  accumulate: (hits: Float32Array, width: number, height: number) => void,
): Rgb {
  const scale = Math.min(1, 260 / Math.max(box[2], box[3]));
  const [width, height] = [Math.ceil(scale * box[2]), Math.ceil(scale * box[3])];
  const hits = new Float32Array(width * height);
  accumulate(hits, width, height);
  const style = { ...drawPlotStyle(painter.random), overlays: [] };
  paintHits(painter, box, { hits, width, height }, style);
  return style.background;
}

function paintPoints(painter: Painter, box: Box, pointCount: number, drawPoint: () => Point): Rgb {
  return paintHistogram(painter, box, (hits, width, height) => {
    for (let i = 0; i < pointCount; i++) {
      const [x, y] = drawPoint();
      if (Math.min(x, y) >= 0 && Math.max(x, y) < 1)
        hits[Math.floor((1 - y) * height) * width + Math.floor(x * width)]++;
    }
  });
}

/** Square QAM, rings from a rotating carrier, or PSK. */
export function paintConstellation(painter: Painter, box: Box): PanelTruth {
  const { random } = painter;
  const size = random.pick([1, 2, 2, 3, 4, 4, 4, 6, 8]);
  const [span, noise] = [
    random.uniform(0.6, 1),
    random.logUniform(0.06, size > 1 ? 0.4 : 0.22) + (size > 1 ? 0 : 0.06),
  ];
  const rotation = random.pickWeighted(
    [() => 0, 6],
    [() => random.normal(0, 0.08), 1],
    [() => random.uniform(0, 7), 2],
    [() => (random.integer(0, 1) * Math.PI) / 4, 1],
  );
  const drawCoordinate = () => (span * (random.integer(0, size - 1) + 0.5 + random.normal(0, noise) - size / 2)) / size;
  const background = paintPoints(painter, box, random.logUniform(3000, 50_000), () => {
    const [x, y, angle] = [drawCoordinate(), drawCoordinate(), rotation()];
    return [0.5 + x * Math.cos(angle) - y * Math.sin(angle), 0.5 + x * Math.sin(angle) + y * Math.cos(angle)];
  });
  return createTruth("gaps", box, background);
}

/** One waveform or spectrum on a display with persistence. */
export function paintPersistentTrace(painter: Painter, box: Box): PanelTruth {
  const { random } = painter;
  const curve = random.bernoulli(0.6) ? drawWaveform(random) : drawSpectrum(random);
  const noise = random.logUniform(0.004, 0.07);
  const background = paintPoints(painter, box, 25_000, () => {
    const x = random.uniform();
    return [x, curve(x) + random.normal(0, noise)];
  });
  return createTruth("single-trace", box, background);
}

/** A spectrogram, an error ratio contour or a smooth field. */
export function paintHeatMap(painter: Painter, box: Box): PanelTruth {
  const { random } = painter;
  const waves = range(0, 4).map(() => [random.normal(0, 9), random.normal(0, 9), random.uniform(0, 7)]);
  const [halfWidth, halfHeight, order] = [random.uniform(0.2, 0.45), random.uniform(0.15, 0.45), random.uniform(1, 3)];
  const [lineCount, noise] = [random.logUniform(1, 12), random.logUniform(0.005, 0.3)];
  const getContour = (x: number, y: number) =>
    (Math.abs(x - 0.5) / halfWidth) ** order + (Math.abs(y - 0.5) / halfHeight) ** order;
  const getField = random.pick<(x: number, y: number) => number>([
    (x, y) => Math.min(1, getContour(x, y)) ** (1 / order),
    (x, y) => 0.01 + Math.max(0, 1 - getContour(x, y)),
    (x, y) => random.uniform() + evaluateGaussian(y - 2 * halfHeight - 0.1, 0.02) * (1 + Math.sin(lineCount * x)),
    (x, y) => Math.min(1, getContour(x, y)) ** 3,
    (x, y) => Math.exp(sum(waves.map(([a, b, phase]) => Math.sin(a * x + b * y + phase))) / 2),
    (x, y) => 0.2 + evaluateGaussian(((lineCount * y + waves[0][0] * x * x * 0.1 + 99) % 1) - 0.5, 0.05),
    (x) => 0.2 + evaluateGaussian(((lineCount * x) % 1) - 0.5, 0.15),
  ]);
  const background = paintHistogram(painter, box, (hits, width, height) => {
    for (let i = 0; i < hits.length; i++) {
      hits[i] = 100 * getField((i % width) / width, i / hits.length) * (1 + noise * random.uniform(-1, 1)) + 1 / height;
    }
  });
  return createTruth("graphics", box, background);
}
