import type { Box, Corners } from "../../../core/capture.ts";
import type { Settings } from "../../../core/settings.ts";
import { clamp } from "../../../dsp/statistics.ts";
import {
  computeHomography,
  getBoxCorners,
  getCornerBounds,
  invertHomography,
  isConvexClockwise,
  transformCorners,
} from "../../../imaging/homography.ts";

// The geometry of the outline editor. All lengths are in image pixels.

export type Size = [width: number, height: number];
export type Point = [x: number, y: number];

export const MIN_SIDE_PX = 16;

/** `cornerIndices` are the corners that a handle moves. An edge moves only along `axis`. */
export interface Handle {
  name: string;
  cornerIndices: number[];
  axis?: 0 | 1;
}

export const HANDLES: Handle[] = [
  { name: "Top left corner", cornerIndices: [0] },
  { name: "Top right corner", cornerIndices: [1] },
  { name: "Bottom right corner", cornerIndices: [2] },
  { name: "Bottom left corner", cornerIndices: [3] },
  { name: "Left edge", cornerIndices: [3, 0], axis: 0 },
  { name: "Right edge", cornerIndices: [1, 2], axis: 0 },
  { name: "Top edge", cornerIndices: [0, 1], axis: 1 },
  { name: "Bottom edge", cornerIndices: [2, 3], axis: 1 },
];

export function getCorner(outline: Corners, index: number): Point {
  return [outline[2 * index], outline[2 * index + 1]];
}

export function getHandlePosition(outline: Corners, { cornerIndices }: Handle): Point {
  const [first, last] = [cornerIndices[0], cornerIndices.at(-1)!].map((index) => getCorner(outline, index));
  return [(first[0] + last[0]) / 2, (first[1] + last[1]) / 2];
}

function isValidOutline(outline: Corners): boolean {
  const sideLengths = [0, 1, 2, 3].map((index) => {
    const [from, to] = [getCorner(outline, index), getCorner(outline, (index + 1) % 4)];
    return Math.hypot(to[0] - from[0], to[1] - from[1]);
  });
  return isConvexClockwise(outline) && Math.min(...sideLengths) >= MIN_SIDE_PX;
}

/** Moves `handle` by `offset`, within the image. Undefined if the outline would become concave or too small. */
export function moveHandle(outline: Corners, { cornerIndices, axis }: Handle, offset: Point, size: Size) {
  const moved = outline.map((value, i) => {
    const isMoved = cornerIndices.includes(i >> 1) && (axis ?? i % 2) === i % 2;
    return clamp(Math.round(value + (isMoved ? offset[i % 2] : 0)), 0, size[i % 2]);
  }) as Corners;
  return isValidOutline(moved) ? moved : undefined;
}

/** The rectangle with the opposite corners `from` and `to`. Undefined if it is too small. */
export function createRectangle(from: Point, to: Point): Corners | undefined {
  const outline = getBoxCorners(getCornerBounds([...from, ...to, ...from, ...to]));
  return isValidOutline(outline) ? outline : undefined;
}

export function isRectangle(outline: Corners): boolean {
  return getBoxCorners(getCornerBounds(outline)).every((value, i) => value === Math.round(outline[i]));
}

/** `crop` for an upright rectangle, which needs no resampling, and `corners` for any other outline. */
export function toOutlineSettings(outline: Corners): Pick<Settings, "crop" | "corners"> {
  return isRectangle(outline) ? { crop: getCornerBounds(outline) } : { corners: outline };
}

export function getOutline({ box, corners }: { box?: Box; corners?: Corners }): Corners | undefined {
  return corners ?? (box && getBoxCorners(box));
}

/** The top and bottom end of the line at `offsetPx` from the left edge. `offsetPx` refers to the bounding box's width. */
export function getTimeLine(outline: Corners, offsetPx: number): [top: Point, bottom: Point] {
  const box = getCornerBounds(outline);
  const corners = transformCorners(computeHomography(box, outline), getBoxCorners([box[0], box[1], offsetPx, box[3]]));
  return [getCorner(corners, 1), getCorner(corners, 2)];
}

/** The inverse of `getTimeLine`: the `offsetPx` of the line through `point`. */
export function getTimeOffset(outline: Corners, point: Point): number {
  const box = getCornerBounds(outline);
  const toFrontal = invertHomography(computeHomography(box, outline));
  return transformCorners(toFrontal, [...point, ...point, ...point, ...point])[0] - box[0];
}
