import { createCanvas, ImageData } from "@napi-rs/canvas";
import type { Box } from "../../../../src/core/capture.ts";
import type { Rgb } from "../../../../src/imaging/color.ts";
import { type Rect, toRect } from "../../../../src/imaging/rect.ts";
import type { RegionClass } from "../../../../src/screenshot/detection/classification/outputs.ts";
import { renderPlot } from "../../../../src/simulator/screen/plot.ts";
import type { PlotStyle } from "../../../../src/simulator/screen/style.ts";
import type { Painter } from "./drawing.ts";

/** The ground truth of one painted panel. */
export interface PanelTruth {
  content: Exclude<RegionClass, "partial-eye">;
  frame: Rect;
  /** For an eye, its columns and the rows of nearly all of its hits. */
  trace: Rect;
  background: Rgb;
  unitIntervals?: number;
}

export function createTruth(content: PanelTruth["content"], box: Box, background: Rgb): PanelTruth {
  return { content, frame: toRect(box), trace: toRect(box), background };
}

/** Renders `hits`, which has `width` x `height` pixels, and scales it to `box`. */
export function paintHits(
  { context, random }: Painter,
  box: Box,
  { hits, width, height }: { hits: Float32Array; width: number; height: number },
  style: PlotStyle,
): void {
  const imageData = new ImageData(renderPlot(hits, width, height, style, random).rgba, width, height);
  const canvas = createCanvas(width, height);
  canvas.getContext("2d").putImageData(imageData, 0, 0);
  context.imageSmoothingQuality = "medium";
  context.drawImage(canvas, ...box);
}
