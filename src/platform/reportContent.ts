import { encode } from "fast-png";
import type { InputFile } from "../core/capture.ts";
import { InputError } from "../core/errors.ts";
import type { Host } from "../core/host.ts";
import type { ExportEntry, ReportImage } from "../export/entry.ts";
import { createDataUrl } from "../figures/dataUrl.ts";
import { detectImageFormat, readImage } from "../importers/image/image.ts";
import { simulateFittedEye } from "../simulator/direct/fittedEye.ts";

/** The report is one string, and V8 limits a string to 512 Mi characters. */
const MAX_IMAGE_CHARACTERS = 200 * 2 ** 20;
/** Browsers cannot show a TIFF, and a BMP is not compressed. */
const CONVERTED_FORMATS = ["TIFF", "BMP"];

/** Undefined if the file is no longer a readable image. Decoding gives the size after any EXIF rotation. */
async function loadImage(file: InputFile, host: Host): Promise<Required<ReportImage> | undefined> {
  try {
    const bytes = await file.bytes();
    const format = detectImageFormat(bytes);
    if (!format) return undefined;
    const { width, height, rgba } = await readImage(bytes, format, host);
    const url = CONVERTED_FORMATS.includes(format.name)
      ? createDataUrl("image/png", encode({ width, height, data: rgba }))
      : createDataUrl(`image/${format.name.toLowerCase()}`, bytes);
    return { url, width, height };
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

/**
 * Adds what the capture's page shows beside its result: the original image and the simulated eye. `getFile` must return
 * the same object for all panels of one screenshot.
 */
export async function addReportContent(
  entries: ExportEntry[],
  getFile: (entry: ExportEntry, index: number) => InputFile | undefined,
  host: Host,
): Promise<ExportEntry[]> {
  const images = new Map<InputFile | undefined, ReportImage | undefined>();
  const completeEntries: ExportEntry[] = [];
  let characterCount = 0;
  for (const [index, entry] of entries.entries()) {
    const { kind, plots: { eye, fittedLink } = {} } = entry.result;
    const file = kind === "screenshot" ? getFile(entry, index) : undefined;
    if (file && !images.has(file)) {
      const image = await loadImage(file, host);
      characterCount += image?.url.length ?? 0;
      images.set(file, image && characterCount > MAX_IMAGE_CHARACTERS ? { ...image, url: undefined } : image);
    }
    const simulatedEye = eye && fittedLink && simulateFittedEye(fittedLink, eye);
    completeEntries.push({ ...entry, image: images.get(file), simulatedEye });
  }
  return completeEntries;
}
