import { createRequire } from "node:module";
import { dirname } from "node:path";
import { pathToFileURL } from "node:url";
import type { Worker as Thread } from "node:worker_threads";
import { createWorker, type Worker } from "tesseract.js";
import type { RgbaImage } from "../../core/capture.ts";
import { recognizeRows, startOcr } from "../../screenshot/ocr/engine.ts";

const LANGUAGE_FILE = "@tesseract.js-data/eng/4.0.0_best_int/eng.traineddata.gz";
const WORKER_SCRIPT = "tesseract.js/src/worker-script/node/index.js";

let engine: ReturnType<typeof startEngine> | undefined;

async function startEngine() {
  const { resolve } = createRequire(import.meta.url);
  // The thread inherits Node's flags, and `--input-type` forbids a file as the entry point, so a data URL imports it.
  const code = `import ${JSON.stringify(pathToFileURL(resolve(WORKER_SCRIPT)))}`;
  const workerPath = new URL(`data:text/javascript,${encodeURIComponent(code)}`) as unknown as string;
  const worker = await startOcr(createWorker, { workerPath, langPath: dirname(resolve(LANGUAGE_FILE)) });
  const thread = (worker as Worker & { worker: Thread }).worker;
  // Tesseract does not detect the exit of its thread, so pending jobs are rejected here. The next call starts a new one.
  const pendingRejects = new Set<(error: Error) => void>();
  let cause: unknown;
  thread.on("error", (error) => (cause = error));
  thread.on("exit", () => {
    engine = undefined;
    for (const reject of pendingRejects) reject(new Error("The OCR engine stopped.", { cause }));
  });
  return { worker, thread, pendingRejects };
}

export async function recognizeText(image: RgbaImage, rowBottoms: number[]): Promise<string[]> {
  const { worker, thread, pendingRejects } = await (engine ??= startEngine());
  return new Promise((resolve, reject) => {
    pendingRejects.add(reject);
    thread.ref();
    void recognizeRows(worker, image, rowBottoms)
      .then(resolve, reject)
      .finally(() => {
        pendingRejects.delete(reject);
        // The engine stays loaded for the next image, but must not prevent the process from exiting.
        if (!pendingRejects.size) thread.unref();
      });
  });
}
