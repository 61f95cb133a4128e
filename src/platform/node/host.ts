import { join } from "node:path";
import type { RgbaImage } from "../../core/capture.ts";
import { ModelLoadError } from "../../core/errors.ts";
import type { Host } from "../../core/host.ts";
import { compositeOnBackdrop } from "../../imaging/transparency.ts";
import { createCorruptFileError } from "../../importers/common/errors.ts";
import { describeFileError, readFileBytes } from "./files.ts";
import { PACKAGE_ROOT } from "./packageRoot.ts";

async function decodeImage(bytes: Uint8Array): Promise<RgbaImage> {
  // No text is drawn, and enumerating the system fonts slows every start.
  process.env.DISABLE_SYSTEM_FONTS_LOAD ??= "1";
  const { createCanvas, loadImage } = await import("@napi-rs/canvas");
  const image = await loadImage(bytes).catch((error: NodeJS.ErrnoException) => {
    throw error.code === "InvalidArg" ? createCorruptFileError("its image data cannot be decoded") : error;
  });
  const { width, height } = image;
  const canvas = createCanvas(width, height);
  canvas.getContext("2d").drawImage(image, 0, 0);
  // `data()` skips the conversion from premultiplied alpha.
  const { buffer, byteOffset, length } = canvas.data();
  return compositeOnBackdrop(
    { kind: "image", width, height, rgba: new Uint8ClampedArray(buffer, byteOffset, length) },
    "premultiplied",
  );
}

async function readModelFile(path: string): Promise<Uint8Array> {
  try {
    return readFileBytes(join(PACKAGE_ROOT, "models", path));
  } catch (error) {
    const message = `The model file ${path} cannot be read: ${describeFileError(error)}. Reinstall Lightbench.`;
    throw new ModelLoadError(message, { cause: error });
  }
}

export const nodeHost: Host = {
  decodeImage,
  readModelFile,
  recognizeText: async (image, rowBottoms) => (await import("./ocr.ts")).recognizeText(image, rowBottoms),
};
