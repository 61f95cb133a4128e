import type { Rgb } from "../../../imaging/color.ts";
import type { Rect } from "../../../imaging/rect.ts";

/** A candidate region: foreground that is continuous from left to right, as the trace of an eye is. */
export interface Region extends Rect {
  background: Rgb;
}

/** A pixel is foreground if a channel differs from the background by more than this. */
export const FOREGROUND_THRESHOLD = 26;

export const MIN_WIDTH_PX = 40;
export const MIN_HEIGHT_PX = 20;

export function createRegion(left: number, top: number, right: number, bottom: number, background: Rgb): Region {
  return { left, top, right, bottom, background };
}
