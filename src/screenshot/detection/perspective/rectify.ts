import type { Box, Corners, RgbaImage } from "../../../core/capture.ts";
import { InputError } from "../../../core/errors.ts";
import type { Panel } from "../../../core/result.ts";
import { downsampleImage } from "../../../imaging/downsample.ts";
import {
  computeHomography,
  getBoxCorners,
  getCornerBounds,
  type Homography,
  invertHomography,
  isConvexClockwise,
  transformCorners,
  warpImage,
} from "../../../imaging/homography.ts";
import { getImageBounds } from "../../../imaging/rect.ts";

/** A larger photo is box-filtered first, which also suppresses its sensor noise and the display's pixel grid. */
const MAX_RECTIFIED_PIXELS = 2_500_000;

type PlotGeometry = Pick<Panel, "box" | "corners" | "unitIntervalPx">;

/** A frontal view of a quadrilateral. */
export interface RectifiedView {
  image: RgbaImage;
  corners: Corners;
  /** Maps the coordinates of `image` to those of the original image. */
  toSource: Homography;
}

/** Resamples the quadrilateral `corners` to the size of its bounding box, divided by an integer if that is very large. */
export function rectifyRegion(source: RgbaImage, corners: Corners): RectifiedView {
  const [, , width, height] = getCornerBounds(corners);
  const maxSourcePixels = (MAX_RECTIFIED_PIXELS * source.width * source.height) / (width * height);
  const { image, factor } = downsampleImage(source, getImageBounds(source), maxSourcePixels);
  const box: Box = [0, 0, Math.ceil(width / factor), Math.ceil(height / factor)];
  const toDownsampled = computeHomography(box, corners.map((value) => value / factor) as Corners);
  return { image: warpImage(image, toDownsampled, box[2], box[3]), corners, toSource: computeHomography(box, corners) };
}

/** Throws an `InputError` unless `corners` are inside the image and form a convex quadrilateral in clockwise order. */
export function validateCorners({ width, height }: RgbaImage, corners: Corners): void {
  const createError = (cause: string) => new InputError("invalid-crop", `The corners ${corners.join(",")} ${cause}.`);
  if (corners.some((value, i) => value > (i % 2 ? height : width) + 1)) {
    throw createError(`extend beyond the image, which is ${width} x ${height} pixels`);
  }
  if (!isConvexClockwise(corners)) {
    throw createError("are not a convex quadrilateral in the order top left, top right, bottom right, bottom left");
  }
}

/** A frontal view of all of `image`, and `plots` in its coordinates. Plots without `corners` need no rectification. */
export function rectifyScreen<T extends PlotGeometry>(image: RgbaImage, plots: T[]): { image: RgbaImage; plots: T[] } {
  const [{ box, corners }] = plots;
  if (!corners) return { image, plots };
  const toSource = computeHomography(box, corners);
  return {
    image: warpImage(image, toSource, image.width, image.height),
    plots: plots.map((plot) => {
      const frontalCorners = transformCorners(invertHomography(toSource), plot.corners ?? getBoxCorners(plot.box));
      const frontalBox = getCornerBounds(frontalCorners);
      return { ...plot, box: frontalBox, unitIntervalPx: (plot.unitIntervalPx * frontalBox[2]) / plot.box[2] };
    }),
  };
}
