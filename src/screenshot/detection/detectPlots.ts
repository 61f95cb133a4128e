import type { Box, Corners, RgbaImage } from "../../core/capture.ts";
import { InputError } from "../../core/errors.ts";
import type { Eye } from "../../core/eye.ts";
import { clamp } from "../../dsp/statistics.ts";
import { normalizeEye } from "../../eye/normalize.ts";
import { createSummedImage } from "../../imaging/boxFilter.ts";
import { downsampleImage } from "../../imaging/downsample.ts";
import { getBoxCorners, getCornerBounds, transformCorners } from "../../imaging/homography.ts";
import {
  getArea,
  getHeight,
  getImageBounds,
  getWidth,
  type Rect,
  replaceColumns,
  scaleRect,
  toBox,
  toRect,
} from "../../imaging/rect.ts";
import { computeCountEye } from "../countEye.ts";
import { type Density, recoverDensity } from "../density/density.ts";
import { foldDensity } from "../density/fold.ts";
import { MAX_UNIT_INTERVALS, type RejectionReason } from "./classification/outputs.ts";
import { locateEyes } from "./locateEyes.ts";
import { measureSpan, type Span } from "./period/span.ts";
import { findTiltedScreen } from "./perspective/findTiltedScreen.ts";
import { type RectifiedView, rectifyRegion, validateCorners } from "./perspective/rectify.ts";
import { MIN_HEIGHT_PX, MIN_WIDTH_PX } from "./regions/region.ts";

/** A larger image is downsampled for the search. */
const MAX_SEARCH_PIXELS = 800_000;
/** One standard deviation. Each side of a box may be the inner or the outer edge of the graticule's line. */
const BOX_WIDTH_ERROR_PX = 2;
/** A plot with a corner farther than this beside the image is cut off. */
const MAX_CORNER_OVERHANG_PX = 2;

export interface PlotHints {
  /** Used as the graticule. */
  crop?: Box;
  /** The graticule of a tilted plot. It overrides `crop`. */
  corners?: Corners;
  unitIntervalPx?: number;
}

/** Plain data that can be structured-cloned and stored: it has no functions and no references to the image. */
export interface DetectedPlot {
  /** The graticule. */
  box: Box;
  /** See `Panel`. */
  corners?: Corners;
  /** The part of the plot that has the trace, in the coordinates of `view` if that is set. */
  traceBox: Box;
  /** The quadrilateral that was rectified, and the width of one of its pixels in the unit of `unitIntervalPx`. */
  view?: { corners: Corners; scale: number };
  /** False if `box` may be narrower or wider than the graticule. A time span then does not determine the symbol rate. */
  isComplete: boolean;
  unitIntervalPx: number;
  /** One standard deviation. It includes the uncertainty of the width of `box`, so it also applies to the symbol rate. */
  unitIntervalErrorPx: number;
  eye: Eye;
  /** The input of a calibration. */
  countEye: Eye;
}

const REJECTION_MESSAGES: Record<RejectionReason | "blank", string> = {
  blank: "the image is blank, or contains only thin lines and text",
  gaps: "the plot leaves parts of the time axis empty, as a constellation or a spectrum does",
  "single-trace": "the plot shows a single trace, such as a waveform or a spectrum, and not many overlaid traces",
  graphics: "the image contains only text, panels, drawings or photos",
  "too-many-periods": `the pattern repeats more than ${MAX_UNIT_INTERVALS} times across the plot; set a shorter time span`,
  "partial-eye": "no plot has a complete trace that repeats from one unit interval to the next",
};

/** Detects every eye diagram in `image`, in reading order. Throws an `InputError` that names the cause if there is none. */
export function detectPlots(image: RgbaImage, hints: PlotHints = {}): DetectedPlot[] {
  if (hints.corners) return detectWithinCorners(image, hints.corners, hints);
  const screenCorners = hints.crop ? undefined : findTiltedScreen(image);
  if (!screenCorners) return detectFrontalPlots(image, hints);
  const view = rectifyRegion(image, screenCorners);
  return detectFrontalPlots(view.image, {}).flatMap((frontalPlot) => {
    const plot = mapToSource(frontalPlot, view, image);
    // A specified unit interval refers to the width of the plot's box, which is known only now.
    return hints.unitIntervalPx ? detectWithinCorners(image, plot.corners, hints) : [plot];
  });
}

/** Repeats the density step of `plot` on `image`, which must show the plot at the same position. */
export function recoverPlotDensity(image: RgbaImage, { traceBox, view }: DetectedPlot): Density {
  if (!view) return recoverDensity(image, traceBox);
  const density = recoverDensity(rectifyRegion(image, view.corners).image, traceBox);
  return { ...density, stepX: view.scale * density.stepX };
}

function detectWithinCorners(image: RgbaImage, corners: Corners, hints: PlotHints): DetectedPlot[] {
  validateCorners(image, corners);
  const box = getCornerBounds(corners);
  validateSize(toRect(box), true);
  const view = rectifyRegion(image, corners);
  const { width, height } = view.image;
  const unitIntervalPx = hints.unitIntervalPx && (hints.unitIntervalPx * width) / box[2];
  return detectFrontalPlots(view.image, { crop: [0, 0, width, height], unitIntervalPx }).map((plot) =>
    mapToSource(plot, view, image),
  );
}

/** Converts a plot of `view.image` to the coordinates of `source`. */
function mapToSource(plot: DetectedPlot, view: RectifiedView, source: RgbaImage): DetectedPlot & { corners: Corners } {
  const exactCorners = transformCorners(view.toSource, getBoxCorners(plot.box));
  const corners = exactCorners.map((value, i) =>
    clamp(Math.round(100 * value) / 100, 0, i % 2 ? source.height : source.width),
  ) as Corners;
  const isCutOff = corners.some(
    (value, i) => i % 2 === 0 && Math.abs(value - exactCorners[i]) > MAX_CORNER_OVERHANG_PX,
  );
  const box = getCornerBounds(corners);
  const scale = box[2] / plot.box[2];
  return {
    ...plot,
    box,
    corners,
    view: { corners: view.corners, scale },
    isComplete: plot.isComplete && !isCutOff,
    unitIntervalPx: scale * plot.unitIntervalPx,
    unitIntervalErrorPx: scale * plot.unitIntervalErrorPx,
  };
}

function validateSize(bounds: Rect, isCrop: boolean): void {
  if (getWidth(bounds) >= MIN_WIDTH_PX && getHeight(bounds) >= MIN_HEIGHT_PX) return;
  throw new InputError(
    isCrop ? "invalid-crop" : "image-too-small",
    `The ${isCrop ? "crop" : "image"} covers ${getWidth(bounds)} x ${getHeight(bounds)} pixels, too few for an eye diagram: the minimum is ${MIN_WIDTH_PX} x ${MIN_HEIGHT_PX}.`,
  );
}

function detectFrontalPlots(image: RgbaImage, hints: PlotHints): DetectedPlot[] {
  const bounds = hints.crop ? validateCrop(image, hints.crop) : getImageBounds(image);
  validateSize(bounds, Boolean(hints.crop));
  const { image: downsampled, factor } = downsampleImage(image, bounds, MAX_SEARCH_PIXELS);
  const searchImage = createSummedImage(downsampled);
  const { eyes, rejectionReason } = locateEyes(searchImage, Boolean(hints.crop && hints.unitIntervalPx));
  if (!eyes.length) {
    throw new InputError(
      "no-eye-detected",
      `No eye diagram found: ${REJECTION_MESSAGES[rejectionReason ?? "blank"]}. If there is one, crop to its graticule and specify the unit interval.`,
    );
  }
  const toImageRect = (rect: Rect) => scaleRect(rect, factor, bounds.left, bounds.top);
  const selected = hints.crop ? eyes.toSorted((a, b) => getArea(b.trace) - getArea(a.trace)).slice(0, 1) : eyes;
  return selected.map((located) => {
    const trace = toImageRect(located.trace);
    const frame = hints.crop ? bounds : toImageRect(located.frame);
    const traceBox = toBox(replaceColumns(frame, trace.left, trace.right));
    const density = recoverDensity(image, traceBox);
    const span = hints.unitIntervalPx
      ? computeSpecifiedSpan(getWidth(trace), hints.unitIntervalPx)
      : measureSpan(searchImage, located.trace, located.classification, density);
    const unitIntervalPx = hints.unitIntervalPx ?? getWidth(trace) / span.cycles;
    const relativeError = Math.hypot(span.deviation / span.cycles, (BOX_WIDTH_ERROR_PX * factor) / getWidth(frame));
    return {
      box: toBox(frame),
      traceBox,
      isComplete: Boolean(hints.crop) || located.isComplete,
      unitIntervalPx,
      unitIntervalErrorPx: relativeError * unitIntervalPx,
      eye: normalizeEye(foldDensity(density, unitIntervalPx)),
      countEye: computeCountEye(density, density.levels, unitIntervalPx),
    };
  });
}

/** Returns `crop` rounded and clipped to the image. */
function validateCrop({ width, height }: RgbaImage, crop: Box): Rect {
  const [x, y, cropWidth, cropHeight] = crop.map(Math.round);
  const rect = {
    left: Math.max(0, x),
    top: Math.max(0, y),
    right: Math.min(width, x + cropWidth),
    bottom: Math.min(height, y + cropHeight),
  };
  const createError = (relation: string) =>
    new InputError(
      "invalid-crop",
      `The crop ${crop.join(",")} ${relation} the image, which is ${width} x ${height} pixels.`,
    );
  if (getWidth(rect) <= 0 || getHeight(rect) <= 0) throw createError("lies outside");
  // A time span refers to the full width of the crop, so clipping more than the rounding error would bias the symbol rate.
  if (getWidth(rect) < cropWidth - 1) throw createError("extends past the side of");
  return rect;
}

function computeSpecifiedSpan(widthPx: number, unitIntervalPx: number): Span {
  const cycles = widthPx / unitIntervalPx;
  if (cycles >= 0.8 && cycles <= 4 * MAX_UNIT_INTERVALS) return { cycles, deviation: cycles / unitIntervalPx };
  throw new InputError(
    "invalid-unit-interval",
    `A unit interval of ${unitIntervalPx} pixels does not fit a trace that is ${widthPx} pixels wide.`,
  );
}
