import { type Eye, EYE_COLUMNS, type Fold } from "../core/eye.ts";
import { parseMask, type Point, type Polygon } from "../core/mask.ts";
import { createMeasurements } from "../core/measurements.ts";
import { PAM_LEVELS, type PamFormat } from "../core/parameters.ts";
import { createUnavailable, type Measurement, type MeasurementValue, type Plots } from "../core/result.ts";
import { MEASUREMENT_DEFAULTS, type Settings } from "../core/settings.ts";
import { clamp, findRootByBisection, range, sum } from "../dsp/statistics.ts";
import { MIN_DISTINCT_CONTRAST } from "./levels.ts";
import { findSamplingInstant, LEVELS_OVERLAP } from "./measurements.ts";

/** The position of the mask's coordinates in a histogram. */
interface MaskFrame {
  /** The row of each level. Row r spans r - 0.5 to r + 0.5. */
  levelRows: number[];
  /** The mean crossing time, which is x = 0, in UI from column 0. */
  crossingUi: number;
}

/** The hits at one phase. `cumulative[r]` is the fraction of all hits in the rows below r. */
interface Slice {
  x: number;
  cumulative: Float64Array;
}

/** Crossings are counted within this fraction of the level spacing from the middle of an opening. */
const CROSSING_HALF_WIDTH = 0.1;
/** At -100% a polygon has shrunk to its center, so the search ends before that. */
const MIN_MARGIN = -0.99;
const IMAGE_NOTE =
  "An image does not show rare hits, so the true result can be worse. It can fail a limit, but not pass one.";
const MARGIN_OUT_OF_RANGE = createUnavailable(
  "mask-margin-out-of-range",
  "The mask fails even when it is shrunk by 100%, so the margin is below -100%.",
);

/**
 * Tests `settings.mask`, and returns undefined without one. A waveform passes `createFolds`, whose folds divide each
 * column evenly in time. An image is tested on `eye` itself.
 */
export function measureMask(
  eye: Eye,
  format: PamFormat,
  { mask, maskName, maskHitRatio = MEASUREMENT_DEFAULTS.maskHitRatio }: Settings,
  createFolds?: () => Fold[],
): { measurements: Record<string, Measurement>; plots?: Plots } | undefined {
  if (mask === undefined) return undefined;
  const polygons = parseMask(mask) as Polygon[];
  const name = maskName ? { maskName: { value: maskName } } : {};
  const histograms = createFolds?.().map(({ hits }) => hits) ?? [eye.density];
  const [frame, eyeFrame] = [histograms[0], eye.density].map((density) => locateFrame(density, format));
  if (!frame || !eyeFrame) {
    return {
      measurements: createMeasurements({ ...name, maskHitRatio: LEVELS_OVERLAP, maskMarginPercent: LEVELS_OVERLAP }),
    };
  }

  const slices = createSlices(histograms, frame);
  const levels = frame.levelRows.map(
    (row) => (row - frame.levelRows[0]) / (frame.levelRows.at(-1)! - frame.levelRows[0]),
  );
  const computeRatio = (margin: number) =>
    computeHitRatio(
      slices,
      frame,
      polygons.map((polygon) => scalePolygon(polygon, levels, margin)),
    );
  const markBound = (bound: "lower" | "upper") => (createFolds ? {} : { bound, note: IMAGE_NOTE });
  const margin = findMargin((candidate) => computeRatio(candidate) > maskHitRatio);
  const maskMarginPercent: MeasurementValue =
    margin === undefined ? MARGIN_OUT_OF_RANGE : { value: 100 * margin, ...markBound("upper") };
  const placePoint = ([x, y]: Point): Point => [
    x + eyeFrame.crossingUi - 0.5,
    eye.bottom + (convertToRow(y, eyeFrame) + 0.5) * eye.step,
  ];
  return {
    measurements: createMeasurements({
      ...name,
      maskHitRatio: { value: computeRatio(0), ...markBound("lower") },
      maskMarginPercent,
    }),
    plots: { mask: polygons.map((polygon) => polygon.map(placePoint)) },
  };
}

function findMargin(isFailing: (margin: number) => boolean): number | undefined {
  if (isFailing(MIN_MARGIN)) return undefined;
  return isFailing(1) ? findRootByBisection((margin) => (isFailing(margin) ? 1 : -1), MIN_MARGIN, 1, 12) : 1;
}

/** The crossing time is the circular mean of the hits at the middle of the openings. Undefined if the levels overlap. */
function locateFrame(density: Float32Array, format: PamFormat): MaskFrame | undefined {
  const { levels, contrast } = findSamplingInstant({ density }, PAM_LEVELS[format]);
  if (contrast < MIN_DISTINCT_CONTRAST) return undefined;
  const rows = levels.means.slice(1).flatMap((upper, i) => {
    const [middle, radius] = [(upper + levels.means[i]) / 2, CROSSING_HALF_WIDTH * (upper - levels.means[i])];
    return range(Math.round(middle - radius), Math.round(middle + radius) + 1);
  });
  const hits = range(0, EYE_COLUMNS).map((column) => sum(rows.map((row) => density[row * EYE_COLUMNS + column])));
  const [sin, cos] = [Math.sin, Math.cos].map((basis) =>
    sum(hits.map((count, column) => count * basis((2 * Math.PI * column) / EYE_COLUMNS))),
  );
  return { levelRows: levels.means, crossingUi: Math.atan2(sin, cos) / (2 * Math.PI) };
}

function createSlices(histograms: Float32Array[], { crossingUi }: MaskFrame): Slice[] {
  const total = sum(histograms.map(sum));
  return histograms.flatMap((density, i) =>
    range(0, EYE_COLUMNS).map((column) => {
      const cumulative = new Float64Array(density.length / EYE_COLUMNS + 1);
      for (let row = 1; row < cumulative.length; row++)
        cumulative[row] = cumulative[row - 1] + density[(row - 1) * EYE_COLUMNS + column] / total;
      return { x: ((column + i / histograms.length) / EYE_COLUMNS - crossingUi + 1) % 1, cumulative };
    }),
  );
}

function convertToRow(y: number, { levelRows }: MaskFrame): number {
  return levelRows[0] + y * (levelRows.at(-1)! - levelRows[0]);
}

/** The fraction of all hits inside any of `polygons`. A row that a polygon covers in part counts in proportion. */
function computeHitRatio(slices: Slice[], frame: MaskFrame, polygons: Polygon[]): number {
  let ratio = 0;
  for (const { x, cumulative } of slices) {
    const getFractionBelow = (y: number) => {
      const position = clamp(convertToRow(y, frame) + 0.5, 0, cumulative.length - 1);
      const row = Math.min(Math.floor(position), cumulative.length - 2);
      return cumulative[row] + (position - row) * (cumulative[row + 1] - cumulative[row]);
    };
    let coveredY = -Infinity;
    for (const [low, high] of polygons
      .flatMap((polygon) => intersectVertical(polygon, x))
      .sort((a, b) => a[0] - b[0])) {
      if (high <= coveredY) continue;
      ratio += getFractionBelow(high) - getFractionBelow(Math.max(low, coveredY));
      coveredY = high;
    }
  }
  return ratio;
}

/** The intervals of y inside `polygon` on the vertical line at `x`, by the even-odd rule. */
function intersectVertical(polygon: Polygon, x: number): [low: number, high: number][] {
  const crossings = polygon
    .flatMap(([x0, y0], i) => {
      const [x1, y1] = polygon.at(i - 1)!;
      return x0 <= x === x1 <= x ? [] : [y0 + ((y1 - y0) * (x - x0)) / (x1 - x0)];
    })
    .sort((a, b) => a - b);
  return crossings.flatMap((y, i) => (i % 2 ? [] : [[y, crossings[i + 1]] as [number, number]]));
}

/**
 * At a `margin` of 1, a polygon inside an opening fills it from crossing to crossing and from level to level, and a
 * polygon outside reaches the outer level. A negative margin moves each vertex in the opposite direction at the same rate.
 */
function scalePolygon(polygon: Polygon, levels: number[], margin: number): Polygon {
  const [centerX, centerY] = [0, 1].map((axis) => {
    const coordinates = polygon.map((point) => point[axis]);
    return (Math.min(...coordinates) + Math.max(...coordinates)) / 2;
  });
  const [below, above] = [levels.findLast((level) => level <= centerY), levels.find((level) => level > centerY)];
  const moveCoordinate = (value: number, center: number, low = value, high = value) => {
    if (Math.abs(value - center) < 1e-9) return value;
    return value < center
      ? Math.min(center, value + margin * (low - value))
      : Math.max(center, value + margin * (high - value));
  };
  return polygon.map(([x, y]) => [moveCoordinate(x, centerX, 0, 1), moveCoordinate(y, centerY, below, above)]);
}
