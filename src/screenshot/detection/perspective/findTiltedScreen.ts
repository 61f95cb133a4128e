import type { Corners, RgbaImage } from "../../../core/capture.ts";
import { sum } from "../../../dsp/statistics.ts";
import { downsampleImage } from "../../../imaging/downsample.ts";
import { convertToGray, type GrayImage } from "../../../imaging/grayImage.ts";
import {
  getBoxCorners,
  getCornerBounds,
  invertHomography,
  isConvexClockwise,
  transformCorners,
  transformPoint,
} from "../../../imaging/homography.ts";
import { findLineSegments, type LineSegment, type Orientation } from "../../../imaging/lineSegments.ts";
import { getImageBounds } from "../../../imaging/rect.ts";

/** A larger image is downsampled. */
const MAX_PIXELS = 600_000;
/** The shortest segment, in pixels and as a fraction of the image. Shorter ones are text, or the edges of a trace. */
const MIN_LENGTH = { pixels: 32, fraction: 0.08 };
/** A segment belongs to a pencil if its ends are within this distance of the pencil's line through its middle. */
const MAX_END_ERROR_PX = 0.6;
/** Pencils are tried through each pair of this many longest segments. */
const HYPOTHESIS_SEGMENT_COUNT = 14;
/** As a fraction of the image. The slope of a shorter segment is too uncertain to show a slight tilt. */
const MIN_HYPOTHESIS_LENGTH = 0.15;
/** Two lines locate a vanishing point only if they are this fraction of the image apart. */
const MIN_SEPARATION = 0.15;
/** The rising edges of an eye also form a pencil, but the falling edges then leave it at most half of the support. */
const MIN_SUPPORT_FRACTION = 0.55;
/** The image is frontal if exactly horizontal and vertical lines each have this fraction of their pencil's support. */
const MIN_FRONTAL_SUPPORT = 0.5;
/** A camera is rarely exact in one axis, so if one pencil is frontal, the other needs a slope that no rail of an eye has. */
const MIN_ONE_AXIS_SLOPE = 0.02;
/** The margin around the straight edges that is rectified with them, as a fraction of their extent. */
const MARGIN_FRACTION = 0.06;

/** The lines through one vanishing point: those whose slope is `slope` + `convergence` * intercept. */
interface Pencil {
  slope: number;
  convergence: number;
}

const PARALLEL_PENCIL: Pencil = { slope: 0, convergence: 0 };

/**
 * Finds the two vanishing points of a photographed or rotated screen from its straight edges, and returns a quadrilateral around
 * those edges that is a rectangle on the screen. Undefined if the image is frontal, or has too few straight edges.
 */
export function findTiltedScreen(source: RgbaImage): Corners | undefined {
  const { image, factor } = downsampleImage(source, getImageBounds(source), MAX_PIXELS);
  const gray = convertToGray(image, 1);
  const vertical = findPencil(gray, "vertical");
  const horizontal = vertical && findPencil(gray, "horizontal");
  if (!horizontal) return undefined;
  const [frontalPencils, tiltedPencils] = [true, false].map((isFrontal) =>
    [vertical, horizontal].filter((pencil) => pencil.isFrontal === isFrontal),
  );
  const hasClearTilt = tiltedPencils.some(({ inliers }) =>
    inliers.some(({ slope }) => Math.abs(slope) > MIN_ONE_AXIS_SLOPE),
  );
  if (frontalPencils.length && !hasClearTilt) return undefined;
  // The columns are the two vanishing points and the origin, in homogeneous coordinates.
  const toCentered = [1, vertical.slope, 0, horizontal.slope, 1, 0, -horizontal.convergence, -vertical.convergence, 1];
  const endPoints = [
    ...vertical.inliers.flatMap(({ intercept, slope, start, end }) =>
      [start, end].map((y) => [intercept + slope * y, y]),
    ),
    ...horizontal.inliers.flatMap(({ intercept, slope, start, end }) =>
      [start, end].map((x) => [x, intercept + slope * x]),
    ),
  ].map(([x, y]) => transformPoint(invertHomography(toCentered), x, y));
  const [[left, width], [top, height]] = [0, 1].map((axis) => {
    const positions = endPoints.map((point) => point[axis]);
    const [min, max] = [Math.min(...positions), Math.max(...positions)];
    return [min - MARGIN_FRACTION * (max - min), (1 + 2 * MARGIN_FRACTION) * (max - min)];
  });
  const corners = transformCorners(toCentered, getBoxCorners([left, top, width, height])).map(
    (value, i) => factor * (value + (i % 2 ? image.height : image.width) / 2),
  ) as Corners;
  // A vanishing point near the image gives a quadrilateral that is unbounded or crosses itself.
  const [, , boundsWidth, boundsHeight] = getCornerBounds(corners);
  return isConvexClockwise(corners) && boundsWidth < 2 * source.width && boundsHeight < 2 * source.height
    ? corners
    : undefined;
}

/** The dominant pencil of one orientation, by exhaustive sample consensus and weighted least squares. */
function findPencil(image: GrayImage, orientation: Orientation) {
  const [size, extent] = orientation === "vertical" ? [image.width, image.height] : [image.height, image.width];
  const segments = findLineSegments(image, orientation, Math.max(MIN_LENGTH.pixels, MIN_LENGTH.fraction * extent));
  const longest = segments
    .filter((segment) => getLength(segment) >= MIN_HYPOTHESIS_LENGTH * extent)
    .sort((a, b) => getLength(b) - getLength(a))
    .slice(0, HYPOTHESIS_SEGMENT_COUNT);
  const selectInliers = (pencil: Pencil) => segments.filter((segment) => isInlier(segment, pencil));
  const [consensus] = longest
    .flatMap((a) => longest.filter((b) => b.intercept - a.intercept > MIN_SEPARATION * size).map((b) => [a, b]))
    .map((pair) => selectInliers(fitPencil(pair)))
    .sort((a, b) => measureSupport(b) - measureSupport(a));
  if (!consensus || measureSupport(consensus) < MIN_SUPPORT_FRACTION * measureSupport(segments)) return undefined;
  const isFrontal = measureSupport(selectInliers(PARALLEL_PENCIL)) > MIN_FRONTAL_SUPPORT * measureSupport(consensus);
  return { ...fitPencil(consensus), inliers: consensus, isFrontal };
}

function getLength({ start, end }: LineSegment): number {
  return end - start;
}

/** The squared length favors the lines of the frame over the many short edges of a trace. */
function measureSupport(segments: LineSegment[]): number {
  return sum(segments.map((segment) => getLength(segment) ** 2));
}

function isInlier(segment: LineSegment, { slope, convergence }: Pencil): boolean {
  return Math.abs(segment.slope - slope - convergence * segment.intercept) * getLength(segment) < 2 * MAX_END_ERROR_PX;
}

/** Regresses the slopes on the intercepts. The variance of a segment's slope falls with the cube of its length. */
function fitPencil(segments: LineSegment[]): Pencil {
  const sumWeighted = (getValue: (segment: LineSegment) => number) =>
    sum(segments.map((segment) => getLength(segment) ** 3 * getValue(segment)));
  const totalWeight = sumWeighted(() => 1);
  const meanIntercept = sumWeighted(({ intercept }) => intercept) / totalWeight;
  const convergence =
    sumWeighted(({ intercept, slope }) => (intercept - meanIntercept) * slope) /
    sumWeighted(({ intercept }) => (intercept - meanIntercept) ** 2);
  return { slope: sumWeighted(({ slope }) => slope) / totalWeight - convergence * meanIntercept, convergence };
}
