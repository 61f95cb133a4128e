import type { Box } from "../../core/capture.ts";
import type { GrayImage } from "../../imaging/grayImage.ts";
import { type AxisFit, type Direction, fitAxis } from "./axisFit.ts";
import { findAxisLabels, type Side } from "./axisLabels.ts";
import type { PageLayout } from "./page.ts";
import { type OcrHost, recognizeLines } from "./recognize.ts";

const SIDES: Record<Direction, Side[]> = { time: ["bottom", "top"], amplitude: ["left", "right"] };
/** OCR errors rarely repeat at another size. The padding excludes adjacent labels and tick marks. */
const PASSES: PageLayout[] = [
  { textHeightPx: 22, horizontalPadding: 0.3 },
  { textHeightPx: 31, horizontalPadding: 0.3 },
];
/** By unit. A longer axis has a factor that was not detected. */
const MAX_SPANS: Record<string, number> = { s: 1e-5, W: 0.2, V: 20 };
/** The two passes must agree within this fraction of the axis. */
const TOLERANCE = 0.02;

/** Reads the tick labels beside `box`. Undefined unless both passes give the same unit and line. */
export async function readAxis(
  gray: GrayImage,
  box: Box,
  direction: Direction,
  host: OcrHost,
): Promise<AxisFit | undefined> {
  for (const side of SIDES[direction]) {
    const labels = findAxisLabels(gray, box, side);
    if (!labels) continue;
    const runPass = async (layout: PageLayout) => {
      const lines = await recognizeLines([...labels.ticks, ...(labels.title ? [labels.title] : [])], layout, host);
      return fitAxis(lines.slice(0, labels.ticks.length), lines[labels.ticks.length]?.text ?? "", direction);
    };
    const first = await runPass(PASSES[0]);
    const second = first && (await runPass(PASSES[1]));
    if (!first || !second) continue;
    const [start, length] = direction === "time" ? [box[0], box[2]] : [box[1], box[3]];
    const getDifference = (px: number) => (first.slope - second.slope) * px + first.intercept - second.intercept;
    const isRepeated = [start, start + length].every(
      (px) => Math.abs(getDifference(px) / first.slope) < TOLERANCE * length,
    );
    const isPlausible = Math.abs(first.slope) * length <= MAX_SPANS[first.unit];
    if (isRepeated && isPlausible && first.unit === second.unit) return first;
  }
  return undefined;
}
