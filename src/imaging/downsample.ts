import type { RgbaImage } from "../core/capture.ts";
import { getPackedPixels, GREEN_MASK, OPAQUE_ALPHA, RED_BLUE_MASK } from "./pixels.ts";
import { getArea, getHeight, getWidth, type Rect } from "./rect.ts";

/** Crops to `rect` and box-filters by the smallest integer factor that leaves at most `maxPixelCount` pixels. */
export function downsampleImage(
  source: RgbaImage,
  rect: Rect,
  maxPixelCount: number,
): { image: RgbaImage; factor: number } {
  const factor = Math.min(Math.ceil(Math.sqrt(getArea(rect) / maxPixelCount)), getWidth(rect), getHeight(rect));
  if (factor === 1 && getArea(rect) === source.width * source.height) return { image: source, factor };
  const width = Math.floor(getWidth(rect) / factor);
  const height = Math.floor(getHeight(rect) / factor);
  const image: RgbaImage = { kind: source.kind, width, height, rgba: new Uint8ClampedArray(4 * width * height) };
  const input = getPackedPixels(source);
  const output = getPackedPixels(image);
  for (let y = 0; y < height; y++) {
    const start = (rect.top + y * factor) * source.width + rect.left;
    const row = output.subarray(y * width, (y + 1) * width);
    if (factor === 2) downsampleRowByTwo(input, start | 0, source.width | 0, row);
    else downsampleRow(input, start | 0, source.width | 0, factor | 0, row);
  }
  return { image, factor };
}

/** The most common factor, without inner loops and divisions. */
function downsampleRowByTwo(input: Int32Array, start: number, stride: number, row: Int32Array): void {
  for (let x = 0, index = start; x < row.length; x++, index += 2) {
    const a = input[index];
    const b = input[index + 1];
    const c = input[index + stride];
    const d = input[index + stride + 1];
    const redBlue = (a & RED_BLUE_MASK) + (b & RED_BLUE_MASK) + (c & RED_BLUE_MASK) + (d & RED_BLUE_MASK);
    const green = (a & GREEN_MASK) + (b & GREEN_MASK) + (c & GREEN_MASK) + (d & GREEN_MASK);
    row[x] = divideHalvesByFour(redBlue) | (divideHalvesByFour(green >> 8) << 8) | OPAQUE_ALPHA;
  }
}

/** Divides each 16-bit half of `sums` by 4, and rounds ties to even. */
function divideHalvesByFour(sums: number): number {
  return ((sums + 0x10001 + ((sums >> 2) & 0x10001)) >> 2) & RED_BLUE_MASK;
}

function downsampleRow(input: Int32Array, start: number, stride: number, factor: number, row: Int32Array): void {
  const bytes = new Uint8ClampedArray(row.buffer, row.byteOffset, row.byteLength);
  for (let offset = 0, corner = start; offset < bytes.length; offset += 4, corner += factor) {
    let redBlue = 0;
    let green = 0;
    for (let lineStart = corner; lineStart < corner + factor * stride; lineStart += stride) {
      for (let index = lineStart; index < lineStart + factor; index++) {
        redBlue = (redBlue + (input[index] & RED_BLUE_MASK)) | 0;
        green += input[index] & GREEN_MASK;
      }
    }
    bytes[offset] = (redBlue & 0xffff) / (factor * factor);
    bytes[offset + 1] = (green >> 8) / (factor * factor);
    bytes[offset + 2] = (redBlue >>> 16) / (factor * factor);
    bytes[offset + 3] = 255;
  }
}
