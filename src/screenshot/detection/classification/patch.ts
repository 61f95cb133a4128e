import { computeMeanColors, type SummedImage } from "../../../imaging/boxFilter.ts";
import { getHeight, getWidth } from "../../../imaging/rect.ts";
import type { Region } from "../regions/region.ts";

/** The cells that cover the region itself. The margin around them shows whether the trace continues beyond it. */
const [CORE_COLUMNS, CORE_ROWS, MARGIN_CELLS] = [40, 24, 4];
/** Columns, rows and channels. */
export const PATCH_SHAPE = [CORE_COLUMNS + 2 * MARGIN_CELLS, CORE_ROWS + 2 * MARGIN_CELLS, 3];
const [, PATCH_ROWS, CHANNEL_COUNT] = PATCH_SHAPE;
/** Added to each channel's scale, in 8-bit levels, so that compression noise is not amplified. */
const NOISE_FLOOR = 3;
/** A value of this many times the channel's root mean square saturates. */
const FULL_SCALE = 3;

/**
 * The classifier's view of `region` and its surroundings, in a form that hardly depends on the palette. The channels of a cell
 * are its color distance from the background, from the mean of its row, and from the cell one period toward the center.
 * Cells outside the image are 0.
 */
export function createPatch(image: SummedImage, region: Region, unitIntervals: number): Uint8ClampedArray {
  const [cellWidth, cellHeight] = [getWidth(region) / CORE_COLUMNS, getHeight(region) / CORE_ROWS];
  const [left, right, top, bottom] = [
    region.left / cellWidth,
    (image.width - region.right) / cellWidth,
    region.top / cellHeight,
    (image.height - region.bottom) / cellHeight,
  ].map((cellCount) => Math.min(MARGIN_CELLS, Math.floor(cellCount)));
  const [columnCount, rowCount] = [left + CORE_COLUMNS + right, top + CORE_ROWS + bottom];
  const bounds = {
    left: region.left - Math.round(left * cellWidth),
    right: region.right + Math.round(right * cellWidth),
    top: region.top - Math.round(top * cellHeight),
    bottom: region.bottom + Math.round(bottom * cellHeight),
  };
  const cells = computeMeanColors(image, bounds, columnCount, rowCount);
  const stride = 3 * rowCount;
  const getColumn = (x: number) => cells.subarray(x * stride, (x + 1) * stride);
  const background = new Float32Array(stride).map((_, i) => region.background[i % 3]);
  const rowMeans = new Float32Array(stride);
  for (let i = left * stride; i < (left + CORE_COLUMNS) * stride; i++) rowMeans[i % stride] += cells[i] / CORE_COLUMNS;

  const distances = new Float32Array(PATCH_SHAPE[0] * PATCH_ROWS * CHANNEL_COUNT);
  const shifted = new Float32Array(stride);
  for (let x = 0; x < columnCount; x++) {
    const column = getColumn(x);
    const offset = CHANNEL_COUNT * ((x + MARGIN_CELLS - left) * PATCH_ROWS + MARGIN_CELLS - top);
    writeDistances(column, background, distances, offset);
    writeDistances(column, rowMeans, distances, offset + 1);
    const partnerX = x + ((x < left + CORE_COLUMNS / 2 ? 1 : -1) * CORE_COLUMNS) / unitIntervals;
    if (partnerX < left || partnerX > left + CORE_COLUMNS - 1) continue;
    const [before, after] = [getColumn(Math.floor(partnerX)), getColumn(Math.ceil(partnerX))];
    for (let i = 0; i < stride; i++) shifted[i] = before[i] + (partnerX % 1) * (after[i] - before[i]);
    writeDistances(column, shifted, distances, offset + 2);
  }
  return quantizeDistances(distances);
}

/** Writes the Euclidean distance of each pair of colors to one channel of `output`, from `offset` on. */
function writeDistances(a: Float32Array, b: Float32Array, output: Float32Array, offset: number): void {
  for (let i = 0; i < a.length; i += 3, offset += CHANNEL_COUNT) {
    output[offset] = Math.sqrt((a[i] - b[i]) ** 2 + (a[i + 1] - b[i + 1]) ** 2 + (a[i + 2] - b[i + 2]) ** 2);
  }
}

/** The mismatch has the scale of the horizontal modulation, so that it is small where the region is periodic. */
function quantizeDistances(distances: Float32Array): Uint8ClampedArray {
  const [foregroundGain, modulationGain] = [0, 1].map(
    (channel) => 1 / (FULL_SCALE * (measureCoreRms(distances, channel) + NOISE_FLOOR)),
  );
  const patch = new Uint8ClampedArray(distances.length);
  for (let i = 0; i < patch.length; i += CHANNEL_COUNT) {
    patch[i] = 255 * Math.sqrt(foregroundGain * distances[i]);
    patch[i + 1] = 255 * modulationGain * distances[i + 1];
    patch[i + 2] = 255 * modulationGain * distances[i + 2];
  }
  return patch;
}

function measureCoreRms(distances: Float32Array, channel: number): number {
  let squareSum = 0;
  for (let x = MARGIN_CELLS; x < MARGIN_CELLS + CORE_COLUMNS; x++) {
    for (let y = MARGIN_CELLS; y < MARGIN_CELLS + CORE_ROWS; y++) {
      squareSum += distances[CHANNEL_COUNT * (x * PATCH_ROWS + y) + channel] ** 2;
    }
  }
  return Math.sqrt(squareSum / (CORE_COLUMNS * CORE_ROWS));
}
