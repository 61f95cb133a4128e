import UTIF from "utif2";
import type { RgbaImage } from "../../core/capture.ts";
import { InputError } from "../../core/errors.ts";
import { createCorruptFileError } from "../common/errors.ts";
import { convertTiffSamples, PHOTOMETRIC } from "./tiffPixels.ts";
import { TIFF_TAGS, readTiffTag } from "./tiffTags.ts";

/** None, LZW, JPEG, deflate (two codes) and PackBits. */
const COMPRESSIONS = [1, 5, 7, 8, 32946, 32773];
const MAX_COMPRESSION_RATIO = 4096;
const JPEG_COMPRESSION = 7;
const UNSIGNED_INTEGER_FORMAT = 1;

/** Decodes the first page and composites it over white. */
export function decodeTiff(bytes: Uint8Array): RgbaImage {
  const readScalarTag = (tag: keyof typeof TIFF_TAGS) => readTiffTag(bytes, tag)[0] ?? 1;
  const [photometric, samplesPerPixel] = [readScalarTag("photometricInterpretation"), readScalarTag("samplesPerPixel")];
  const isJpeg = readScalarTag("compression") === JPEG_COMPRESSION;
  const isSupported =
    readTiffTag(bytes, "stripOffsets").length > 0 &&
    !readTiffTag(bytes, "tileWidth").length &&
    (readScalarTag("planes") === 1 || samplesPerPixel === 1) &&
    [1, 2, 4, 8, 16].includes(readScalarTag("bitsPerSample")) &&
    readScalarTag("sampleFormat") === UNSIGNED_INTEGER_FORMAT &&
    samplesPerPixel <= 4 &&
    (isJpeg ? [1, 3].includes(samplesPerPixel) : photometric !== PHOTOMETRIC.yCbCr) &&
    (photometric !== PHOTOMETRIC.rgb || samplesPerPixel >= 3) &&
    COMPRESSIONS.includes(readScalarTag("compression")) &&
    Object.values(PHOTOMETRIC).includes(photometric);
  if (!isSupported)
    throw new InputError(
      "unsupported-format",
      "The TIFF image has a layout that Lightbench cannot read. Save it as PNG.",
    );

  const pixelBytes =
    (readScalarTag("width") * readScalarTag("height") * samplesPerPixel * readScalarTag("bitsPerSample")) / 8;
  const storedBytes = readTiffTag(bytes, "stripLengths").reduce((sum, length) => sum + length, 0);
  if (!(pixelBytes > 0 && pixelBytes <= storedBytes * (readScalarTag("compression") === 1 ? 1 : MAX_COMPRESSION_RATIO)))
    throw createCorruptFileError("the image size does not match the size of the pixel data");

  // `UTIF.decode` follows every offset in the file, including cyclic ones, so the tags are passed in directly.
  const tags = Object.entries(TIFF_TAGS).map(
    ([name, code]) => [`t${code}`, readTiffTag(bytes, name as keyof typeof TIFF_TAGS)] as const,
  );
  const page = Object.fromEntries(tags.filter(([, values]) => values.length)) as UTIF.IFD;
  // UTIF expands a gray JPEG to three samples per pixel, but sizes its buffer by the tag.
  if (isJpeg) page.t277 = [3];
  decodePage(bytes, page);
  const { width, height, data } = page;
  const rgba = convertTiffSamples({
    width,
    height,
    data,
    bitsPerSample: readScalarTag("bitsPerSample"),
    samplesPerPixel: isJpeg ? 3 : samplesPerPixel,
    photometric: photometric === PHOTOMETRIC.yCbCr ? PHOTOMETRIC.rgb : photometric,
    extraSample: readTiffTag(bytes, "extraSamples")[0],
    palette: readTiffTag(bytes, "palette"),
  });
  return { kind: "image", width, height, rgba };
}

/** Sets `page.data`. UTIF validates nothing, so any exception that it throws indicates invalid data. */
function decodePage(bytes: Uint8Array, page: UTIF.IFD): void {
  try {
    UTIF.decodeImage(new Uint8Array(bytes).buffer, page);
  } catch (error) {
    throw createCorruptFileError("the TIFF image data is invalid", { cause: error });
  }
}
