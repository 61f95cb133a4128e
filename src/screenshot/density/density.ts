import type { Box, RgbaImage } from "../../core/capture.ts";
import { createRaster } from "../../imaging/raster.ts";
import { estimateBackground } from "./background.ts";
import { computeLevelMap, findUpperQuantile, MAX_LEVEL } from "./levels.ts";
import { eraseComplianceMask } from "./overlays/complianceMask.ts";
import { interpolateOccludedPixels } from "./overlays/interpolation.ts";
import { eraseLines } from "./overlays/lines.ts";
import { eraseMarginContent } from "./overlays/margins.ts";
import { markBrightStrokes } from "./overlays/strokes.ts";
import { hasColoredTrace, sampleColors } from "./palette/colorSample.ts";
import { selectPalette } from "./palette/selectPalette.ts";
import { recoverExactCounts } from "./tone/exactCounts.ts";
import { estimateToneCurve } from "./tone/toneCurve.ts";

/** A larger plot is decimated, not averaged: the mean of two palette colors is rarely on the palette. */
const MAX_WIDTH = 840;
const MAX_HEIGHT = 480;

/** The hit density that a plot displays. */
export interface Density {
  width: number;
  height: number;
  /** Image pixels per column and per row: 1, unless the plot was decimated. */
  stepX: number;
  stepY: number;
  /** Row-major from the top left; about 1 at the peaks. */
  hits: Float32Array;
  /** Each pixel's position on the palette, before the tone curve is inverted. */
  levels: Uint8Array;
  /** 0 where an overlay occludes the trace and `hits` is interpolated, otherwise 1. */
  visibility: Uint8Array;
  /** The name of the palette that was inverted; see `PaletteFit`. */
  palette: string;
}

/** Inverts the palette and the tone curve of the plot in `box`, and removes its overlays. */
export function recoverDensity(image: RgbaImage, box: Box): Density {
  const raster = createRaster(image, box, MAX_WIDTH, MAX_HEIGHT);
  const background = estimateBackground(raster);
  eraseComplianceMask(image, raster, background);
  const sample = sampleColors(raster, background);
  const isColored = hasColoredTrace(sample);
  const fit = selectPalette(sample, isColored);
  const levels = computeLevelMap(raster, background, fit, isColored);
  const exactCounts = recoverExactCounts(image, raster, levels);

  const brightLevel = findUpperQuantile(levels, 0.25);
  // Gray lines are already removed by color, but white lines map to the top of a palette that ends in white.
  const isTopWhite = Math.min(...fit.scale.colors[fit.scale.colors.length - 1]) > 200;
  eraseLines(levels, brightLevel, [
    isColored ? 0.45 * brightLevel : Infinity,
    isTopWhite ? 0.93 * MAX_LEVEL : Infinity,
  ]);
  eraseMarginContent(levels, brightLevel);
  markBrightStrokes(levels, findUpperQuantile(levels, 0.005));
  const visibility = interpolateOccludedPixels(levels);

  const peakLevel = findUpperQuantile(levels, 0.004);
  const hitsByLevel =
    exactCounts?.map((count) => count / exactCounts[peakLevel]) ?? estimateToneCurve(levels, visibility, peakLevel);
  const { width, height, stepX, stepY } = raster;
  return {
    width,
    height,
    stepX,
    stepY,
    hits: applyLookupTable(levels.values, hitsByLevel),
    levels: levels.values,
    visibility,
    palette: fit.name,
  };
}

function applyLookupTable(values: Uint8Array, table: Float32Array): Float32Array {
  const output = new Float32Array(values.length);
  for (let i = 0; i < output.length; i++) output[i] = table[values[i]];
  return output;
}
