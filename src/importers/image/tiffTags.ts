import { createFieldReader, sliceBytes } from "../common/bytes.ts";

export const TIFF_TAGS = {
  width: 256,
  height: 257,
  bitsPerSample: 258,
  compression: 259,
  photometricInterpretation: 262,
  fillOrder: 266,
  stripOffsets: 273,
  samplesPerPixel: 277,
  rowsPerStrip: 278,
  stripLengths: 279,
  planes: 284,
  predictor: 317,
  palette: 320,
  tileWidth: 322,
  extraSamples: 338,
  sampleFormat: 339,
  jpegTables: 347,
};

/** Returns the integer values of `tag` in the first image file directory, or none if it is absent. */
export function readTiffTag(bytes: Uint8Array, tag: keyof typeof TIFF_TAGS): number[] {
  const { readUint8, readUint16, readUint32 } = createFieldReader(bytes, bytes[0] === 0x49);
  for (let i = 0, entry = readUint32(4) + 2; i < readUint16(readUint32(4)); i++, entry += 12) {
    if (readUint16(entry) !== TIFF_TAGS[tag]) continue;
    const type = readUint16(entry + 2);
    const [width, readValue] = type === 4 ? [4, readUint32] : type === 3 ? [2, readUint16] : [1, readUint8];
    const count = readUint32(entry + 4);
    const start = count * width > 4 ? readUint32(entry + 8) : entry + 8;
    // Checks the bounds before `count` values are allocated.
    sliceBytes(bytes, start, count * width);
    return Array.from({ length: count }, (_, k) => readValue(start + k * width));
  }
  return [];
}
