import type { RgbaImage } from "../../core/capture.ts";
import { clamp } from "../../dsp/statistics.ts";
import { evaluateBSpline, interpolateCatmullRom, resampleBicubic } from "../../imaging/bicubic.ts";
import type { TextLine } from "./textLines.ts";

const MARGIN_PX = 12;
const MAX_LINE_WIDTH_PX = 2000;

export interface PageLayout {
  textHeightPx: number;
  /** The padding at each end of a line, in multiples of its height. */
  horizontalPadding: number;
}

/** Stacks `lines` vertically at a common height, dark on white, which is the input that OCR reads best. */
export function composePage(lines: TextLine[], layout: PageLayout): { image: RgbaImage; rowBottoms: number[] } {
  const strips = lines.map((line) => normalizeLine(line, layout));
  const width = 2 * MARGIN_PX + Math.max(...strips.map((strip) => strip.width));
  const height = strips.reduce((sum, strip) => sum + strip.height + MARGIN_PX, MARGIN_PX);
  const rgba = new Uint8ClampedArray(4 * width * height).fill(255);
  const rowBottoms: number[] = [];
  let top = MARGIN_PX;
  for (const strip of strips) {
    for (let y = 0, index = 0; y < strip.height; y++) {
      for (let x = 0, offset = 4 * ((top + y) * width + MARGIN_PX); x < strip.width; x++, offset += 4) {
        rgba[offset] = rgba[offset + 1] = rgba[offset + 2] = strip.values[index++];
      }
    }
    top += strip.height + MARGIN_PX;
    rowBottoms.push(top - MARGIN_PX / 2);
  }
  return { image: { kind: "image", width, height, rgba }, rowBottoms };
}

/** Resamples a line to `textHeightPx`, and maps its foreground to 0 and its background to above 255. */
function normalizeLine(
  { source, sourceBox: [x, y, lineWidth, lineHeight] }: TextLine,
  { textHeightPx, horizontalPadding }: PageLayout,
) {
  const [paddingX, paddingY] = [Math.round(horizontalPadding * lineHeight), Math.round(0.3 * lineHeight)];
  const [width, height] = [lineWidth + 2 * paddingX, lineHeight + 2 * paddingY];
  const values = new Float32Array(width * height).map((_, i) => {
    const row = clamp(y - paddingY + Math.floor(i / width), 0, source.height - 1);
    return source.values[row * source.width + clamp(x - paddingX + (i % width), 0, source.width - 1)];
  });
  const sorted = values.toSorted();
  const [dark, background, light] = [0.02, 0.5, 0.98].map((fraction) => sorted[Math.floor(fraction * sorted.length)]);
  const foreground = light - background > background - dark ? light : dark;
  // The B-spline smooths the steps of a dot-matrix font, but would blur small text.
  const kernel = lineHeight >= 10 ? evaluateBSpline : interpolateCatmullRom;
  const strip = resampleBicubic({ width, height, values }, textHeightPx / lineHeight, kernel, MAX_LINE_WIDTH_PX);
  for (let i = 0; i < strip.values.length; i++) {
    strip.values[i] = 275 - (275 * (strip.values[i] - background)) / (foreground - background || 1);
  }
  return strip;
}
