import languageUrl from "@tesseract.js-data/eng/4.0.0_best_int/eng.traineddata.gz?url";
import { createWorker, type Worker } from "tesseract.js";
import coreUrl from "tesseract.js-core/tesseract-core-simd-lstm.wasm.js?url";
import workerUrl from "tesseract.js/dist/worker.min.js?url";
import type { RgbaImage } from "../../core/capture.ts";
import { recognizeRows, startOcr } from "../../screenshot/ocr/engine.ts";

const resolveUrl = (url: string) => new URL(url, import.meta.url).href;

let engine: Promise<Worker> | undefined;

export async function recognizeText(image: RgbaImage, rowBottoms: number[]): Promise<string[]> {
  engine ??= startOcr(createWorker, {
    workerPath: resolveUrl(workerUrl),
    workerBlobURL: false,
    corePath: resolveUrl(coreUrl),
    // Tesseract appends "/eng.traineddata.gz". The build has renamed the file, so "#" turns that suffix into a fragment.
    langPath: `${resolveUrl(languageUrl)}#`,
  }).catch((error: unknown) => {
    engine = undefined;
    throw error;
  });
  return recognizeRows(await engine, image, rowBottoms);
}
