import type { RgbaImage } from "../../../core/capture.ts";
import { mean, range } from "../../../dsp/statistics.ts";
import { computeCellDistance, selectMax, selectMin, subtractBackground } from "../../../imaging/cells.ts";
import { computePixelDistance, measureDistantFraction } from "../../../imaging/pixels.ts";
import { getHeight, getWidth } from "../../../imaging/rect.ts";
import { FOREGROUND_THRESHOLD, type Region } from "../regions/region.ts";
import { type Grid, GRID_ROWS } from "./grid.ts";
import { computeShapeFeatures, type ShapeFeatures } from "./shapeFeatures.ts";

const PIXEL_SAMPLE_COUNT = 400;

export interface RegionFeatures extends ShapeFeatures {
  /** The fraction of edges that are neither horizontal nor vertical. Near 0 for buttons, tables and graticules. */
  diagonalFraction: number;
  /** The fraction of cells that are foreground. Near 1 for a whole window, or if `background` is that of the page. */
  coverage: number;
  meanForeground: number;
  /** The mean step between adjacent pixels over `meanForeground`. High for text and thin lines, which cells average away. */
  pixelRoughness: number;
  /** The fraction of the margins or openings that has the background color. Low if that color is a shade of the trace. */
  backgroundPurity: number;
}

/** `grid` must have `GRID_ROWS` rows. */
export function computeRegionFeatures(image: RgbaImage, region: Region, grid: Grid): RegionFeatures {
  const foreground = subtractBackground(grid.cells, region.background);
  const meanForeground = mean(foreground);
  return {
    ...computeShapeFeatures(foreground, meanForeground),
    diagonalFraction: measureDiagonalFraction(grid),
    coverage: measureCoverage(foreground),
    meanForeground,
    pixelRoughness: measureMeanPixelStep(image, region) / meanForeground,
    backgroundPurity: measureBackgroundPurity(image, region),
  };
}

function measureCoverage(foreground: Float32Array): number {
  let count = 0;
  for (let i = 0; i < foreground.length; i++) if (foreground[i] > FOREGROUND_THRESHOLD) count++;
  return count / foreground.length;
}

function measureMeanPixelStep({ rgba, width }: RgbaImage, region: Region): number {
  let total = 0;
  // The R2 low-discrepancy sequence (Roberts, 2018) does not alias with the graticule.
  for (let i = 0; i < PIXEL_SAMPLE_COUNT; i++) {
    const x = region.left + Math.floor(((i * 0.7548777) % 1) * (getWidth(region) - 1));
    const y = region.top + Math.floor(((i * 0.5698403) % 1) * getHeight(region));
    total += computePixelDistance(rgba, 4 * (y * width + x), 4 * (y * width + x + 1));
  }
  return total / PIXEL_SAMPLE_COUNT;
}

function measureDiagonalFraction({ cells, columnCount }: Grid): number {
  const gradientsX = computeGradients(cells, GRID_ROWS);
  const gradientsY = computeGradients(cells, 1);
  let diagonal = 0;
  let total = 1;
  for (let x = 0; x < columnCount - 1; x++) {
    for (let i = x * GRID_ROWS; i < (x + 1) * GRID_ROWS - 1; i++) {
      const gradientX = 2 * selectMin(gradientsX[i], gradientsX[i + 1]);
      const gradientY = selectMin(gradientsY[i], gradientsY[i + GRID_ROWS]);
      diagonal += selectMin(gradientX, gradientY);
      total += selectMax(gradientX, gradientY);
    }
  }
  return diagonal / total;
}

/** The color distance between cell i and cell i + `stride`. */
function computeGradients(cells: Float32Array, stride: number): Float32Array {
  const gradients = new Float32Array(cells.length / 3 - stride);
  for (let i = 0; i < gradients.length; i++) gradients[i] = computeCellDistance(cells, 3 * i, 3 * (i + stride));
  return gradients;
}

function measureBackgroundPurity(image: RgbaImage, region: Region): number {
  const height = getHeight(region);
  const measureRow = (y: number) =>
    y < 0 || y >= image.height ? 0 : 1 - measureDistantFraction(image, region, y, region.background, 10);
  const measureMargin = (edge: number, direction: number) =>
    Math.max(...[0, 0.02, 0.05, 0.1].map((distance) => measureRow(edge + direction * Math.round(distance * height))));
  const interiorPurity = mean(range(1, 8).map((i) => measureRow(region.top + Math.floor((i * height) / 8))));
  return Math.max(mean([measureMargin(region.top, -1), measureMargin(region.bottom - 1, 1)]), interiorPurity);
}
