import type { RgbaImage } from "../../core/capture.ts";
import { median, range } from "../../dsp/statistics.ts";
import { allocateThresholdInput, applyThreshold } from "../../imaging/bitMask.ts";
import { findComponentBounds } from "../../imaging/connectedComponents.ts";
import { getHeight } from "../../imaging/rect.ts";

const PICOSECONDS = /(?<![a-z])ps/g;
const MIN_DARKNESS = 110;
const MAX_GAP_DARKNESS = 40;
const MIN_X_HEIGHT_PX = 8;

/**
 * The OCR model has no micro sign and often returns "ps" for "µs". This changes it to "us" if the row of `page` from
 * `top` to `bottom` has a glyph that descends below the baseline and is open at the top. So does a "y".
 */
export function correctMicroseconds(text: string, page: RgbaImage, top: number, bottom: number): string {
  if (!text.match(PICOSECONDS) || /[yµ]|u[VW]/i.test(text.replace(PICOSECONDS, ""))) return text;
  const { width, rgba } = page;
  const darkness = allocateThresholdInput(width * (bottom - top));
  for (let i = 0; i < width * (bottom - top); i++) darkness[i] = 255 - rgba[4 * (top * width + i)];
  const glyphs = findComponentBounds(applyThreshold(darkness, MIN_DARKNESS), width, bottom - top, 2);
  const baseline = median(glyphs.map((glyph) => glyph.bottom));
  // The lowest letter on the baseline, such as the "s", has the x-height.
  const xHeight = Math.min(
    ...glyphs
      .filter((glyph) => Math.abs(glyph.bottom - baseline) <= 1 && getHeight(glyph) >= MIN_X_HEIGHT_PX)
      .map(getHeight),
  );
  const scale = (fraction: number) => Math.round(fraction * xHeight);
  const hasMicroSign = glyphs.some(
    (glyph) =>
      glyph.bottom > baseline + scale(0.15) &&
      Math.abs(baseline - xHeight - glyph.top) < 0.25 * xHeight &&
      range(glyph.left + scale(0.3), glyph.left + scale(0.7)).some((x) =>
        range(glyph.top, glyph.top + scale(0.4)).every((y) => darkness[y * width + x] < MAX_GAP_DARKNESS),
      ),
  );
  return hasMicroSign ? text.replace(PICOSECONDS, "us") : text;
}
