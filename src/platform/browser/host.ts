import type { RgbaImage } from "../../core/capture.ts";
import { InputError } from "../../core/errors.ts";
import type { Host } from "../../core/host.ts";
import { compositeOnBackdrop } from "../../imaging/transparency.ts";
import { createCorruptFileError } from "../../importers/common/errors.ts";
import { readModelFile } from "./modelFiles.ts";

/** The blob that each array was read from. A new `Blob` would copy the bytes to the browser process and back. */
const sourceBlobs = new WeakMap<Uint8Array, Blob>();

/** Throws an `InputError` if the file behind `blob` was changed or deleted after it was selected. */
export async function readBlobBytes(blob: Blob): Promise<Uint8Array> {
  const buffer = await blob.arrayBuffer().catch((error: unknown) => {
    if (!(error instanceof DOMException)) throw error;
    throw new InputError("unreadable-file", `The file cannot be read: ${error.message}`, { cause: error });
  });
  const bytes = new Uint8Array(buffer);
  // A slice has no MIME type, so an image with a wrong extension is still decoded by its content.
  sourceBlobs.set(bytes, blob.slice());
  return bytes;
}

/** A larger canvas, above a 4K screen, is not cached. */
const MAX_CACHED_PIXELS = 3840 * 2160;
let cachedContext: OffscreenCanvasRenderingContext2D | undefined;

/** Consecutive images of one size share a canvas, since only a major garbage collection frees one. */
function getCanvasContext(width: number, height: number): OffscreenCanvasRenderingContext2D {
  if (cachedContext?.canvas.width === width && cachedContext.canvas.height === height) return cachedContext;
  const context = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true })!;
  cachedContext = width * height <= MAX_CACHED_PIXELS ? context : undefined;
  return context;
}

async function decodeImage(bytes: Uint8Array): Promise<RgbaImage> {
  const blob = sourceBlobs.get(bytes) ?? new Blob([bytes as Uint8Array<ArrayBuffer>]);
  const bitmap = await createImageBitmap(blob, { colorSpaceConversion: "none" }).catch((error: unknown) => {
    // The HTML standard specifies this exception for corrupt data and for an unsupported format.
    const isUndecodable = error instanceof DOMException && error.name === "InvalidStateError";
    throw isUndecodable ? createCorruptFileError("its image data cannot be decoded") : error;
  });
  const { width, height } = bitmap;
  const context = getCanvasContext(width, height);
  context.clearRect(0, 0, width, height);
  context.drawImage(bitmap, 0, 0);
  bitmap.close();
  return compositeOnBackdrop(
    { kind: "image", width, height, rgba: context.getImageData(0, 0, width, height).data },
    "straight",
  );
}

export function encodePng({ width, height, rgba }: RgbaImage): Promise<Blob> {
  const canvas = new OffscreenCanvas(width, height);
  const pixels = new ImageData(rgba as Uint8ClampedArray<ArrayBuffer>, width, height);
  canvas.getContext("2d", { willReadFrequently: true })!.putImageData(pixels, 0, 0);
  return canvas.convertToBlob();
}

export const browserHost: Host = {
  decodeImage,
  readModelFile,
  recognizeText: async (image, rowBottoms) => (await import("./ocr.ts")).recognizeText(image, rowBottoms),
};
