export const PHOTOMETRIC = { whiteIsZero: 0, blackIsZero: 1, rgb: 2, palette: 3, yCbCr: 6 };
/** Values of the ExtraSamples tag. Any other extra sample is unspecified data, not opacity. */
const ALPHA = { premultiplied: 1, straight: 2 };

export interface TiffSamples {
  width: number;
  height: number;
  /** Rows start at byte boundaries. 16-bit samples are little-endian. */
  data: Uint8Array;
  bitsPerSample: number;
  samplesPerPixel: number;
  photometric: number;
  /** The meaning of the first sample after the color. */
  extraSample?: number;
  /** All 16-bit reds, then the greens, then the blues. */
  palette: number[];
}

/** Converts to opaque RGBA, composited over white. UTIF's conversion misreads extra samples and several bit depths. */
export function convertTiffSamples(samples: TiffSamples): Uint8ClampedArray {
  const { width, height, data, bitsPerSample: bits, samplesPerPixel, photometric, extraSample, palette } = samples;
  const colorCount = photometric === PHOTOMETRIC.rgb ? 3 : 1;
  const hasAlpha = samplesPerPixel > colorCount && Object.values(ALPHA).includes(extraSample ?? 0);
  const rowBytes = Math.ceil((width * samplesPerPixel * bits) / 8);
  const maxCode = 2 ** bits - 1;
  const readCode = (rowStart: number, index: number) =>
    bits === 16
      ? data[rowStart + 2 * index] | (data[rowStart + 2 * index + 1] << 8)
      : (data[rowStart + ((index * bits) >> 3)] >> (8 - bits - ((index * bits) & 7))) & maxCode;
  const rgba = new Uint8ClampedArray(4 * width * height).fill(255);
  for (let y = 0, offset = 0; y < height; y++) {
    for (let x = 0, index = 0; x < width; x++, index += samplesPerPixel, offset += 4) {
      const opacity = hasAlpha ? readCode(y * rowBytes, index + colorCount) / maxCode : 1;
      const gain = extraSample === ALPHA.premultiplied ? 1 : opacity;
      for (let component = 0; component < 3; component++) {
        const code = readCode(y * rowBytes, index + (component % colorCount));
        const value =
          photometric === PHOTOMETRIC.palette
            ? palette[component * (maxCode + 1) + code] / 0xffff
            : (photometric === PHOTOMETRIC.whiteIsZero ? maxCode - code : code) / maxCode;
        rgba[offset + component] = 255 * (gain * value + 1 - opacity);
      }
    }
  }
  return rgba;
}
