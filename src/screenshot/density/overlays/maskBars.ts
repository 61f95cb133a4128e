import type { RgbaImage } from "../../../core/capture.ts";
import { mean, range } from "../../../dsp/statistics.ts";
import { computeChroma, computeColorDistance, type Rgb } from "../../../imaging/color.ts";
import { measureDistantFraction } from "../../../imaging/pixels.ts";
import type { Raster } from "../../../imaging/raster.ts";
import { getHeight, getWidth, type Rect, replaceColumns } from "../../../imaging/rect.ts";

/** Bars are searched from this far inside the plot to this far outside it, as fractions of its height. A frame often ends at them. */
const SEARCH_RANGE = { inside: 0.12, outside: 0.5 };
/** A gray bar is part of the window. */
const MIN_CHROMA = 60;
/** The largest channel difference within one color, after JPEG compression. */
const COLOR_TOLERANCE = 40;
const MIN_BAR_WIDTH_FRACTION = 0.85;
/** A mask covers at least this fraction of the plot's center, and at most this ratio of that at the sides, where its tips are. */
const POLYGON_COVERAGE = { minCenter: 0.15, maxSideRatio: 0.3 };
const SIDE_WIDTH_FRACTION = 0.04;
const SAMPLED_ROW_COUNT = 24;

/**
 * The color of a compliance mask that has a bar above and below the trace, and a polygon in its opening. The bars identify the
 * polygon even if the trace crosses it. A color of the trace itself would also reach the sides of the plot.
 */
export function findBarredMaskColor(image: RgbaImage, raster: Raster): Rgb | undefined {
  const { left, top } = raster;
  const plot = { left, top, right: left + raster.width * raster.stepX, bottom: top + raster.height * raster.stepY };
  const [upperColors, lowerColors] = [-1, 1].map((direction) => listBarColors(image, plot, direction));
  return upperColors.find(
    (color) =>
      lowerColors.some((other) => computeColorDistance(other, color) < COLOR_TOLERANCE) &&
      hasPolygon(image, plot, color),
  );
}

function hasPolygon(image: RgbaImage, plot: Rect, color: Rgb): boolean {
  const { left, top } = plot;
  const rows = range(0, SAMPLED_ROW_COUNT).map(
    (i) => top + Math.floor(getHeight(plot) * (0.3 + (0.4 * i) / SAMPLED_ROW_COUNT)),
  );
  const measureCoverage = (start: number, end: number) => {
    const columns = replaceColumns(
      plot,
      left + Math.floor(start * getWidth(plot)),
      left + Math.ceil(end * getWidth(plot)),
    );
    return 1 - mean(rows.map((y) => measureDistantFraction(image, columns, y, color, COLOR_TOLERANCE)));
  };
  const sideCoverage = Math.max(measureCoverage(0, SIDE_WIDTH_FRACTION), measureCoverage(1 - SIDE_WIDTH_FRACTION, 1));
  const centerCoverage = measureCoverage(0.4, 0.6);
  return centerCoverage > POLYGON_COVERAGE.minCenter && sideCoverage < POLYGON_COVERAGE.maxSideRatio * centerCoverage;
}

/** The distinct colors of the uniform, colored rows above (`direction` -1) or below (1) the middle of `plot`. */
function listBarColors(image: RgbaImage, plot: Rect, direction: number): Rgb[] {
  const colors: Rgb[] = [];
  const edge = direction < 0 ? plot.top : plot.bottom - 1;
  const x = (plot.left + plot.right) >> 1;
  for (
    let distance = Math.round(SEARCH_RANGE.outside * getHeight(plot));
    distance > -SEARCH_RANGE.inside * getHeight(plot);
    distance--
  ) {
    const y = edge + direction * distance;
    if (y < 0 || y >= image.height) continue;
    const color = [...image.rgba.subarray(4 * (y * image.width + x)).subarray(0, 3)] as Rgb;
    if (
      computeChroma(color, [0, 0, 0]) < MIN_CHROMA ||
      colors.some((other) => computeColorDistance(other, color) < COLOR_TOLERANCE / 2)
    )
      continue;
    const isUniform = measureDistantFraction(image, plot, y, color, COLOR_TOLERANCE) < 1 - MIN_BAR_WIDTH_FRACTION;
    if (isUniform) colors.push(color);
  }
  return colors;
}
