import type { createWorker, ImageLike, Worker, WorkerOptions } from "tesseract.js";
import type { RgbaImage } from "../../core/capture.ts";

/** Starts Tesseract from bundled `files`. By default it would fetch them from a CDN and cache them in the working directory. */
export function startOcr(
  create: typeof createWorker,
  files: Partial<WorkerOptions> & { langPath: string },
): Promise<Worker> {
  // If the language fails to load, Tesseract only calls `errorHandler` and leaves its promise pending.
  return new Promise((resolve, reject) => {
    create(
      "eng",
      undefined,
      { ...files, cacheMethod: "none", errorHandler: reject },
      { load_system_dawg: "0", load_freq_dawg: "0" },
    )
      .then(async (worker) => {
        await worker.setParameters({ tessedit_do_invert: "0", user_defined_dpi: "300", debug_file: "/dev/null" });
        resolve(worker);
      })
      .catch(reject);
  });
}

/** Implements `Host.recognizeText`. The green channel is passed as a binary PGM file, which needs no encoder. */
export async function recognizeRows(
  worker: Worker,
  { width, height, rgba }: RgbaImage,
  rowBottoms: number[],
): Promise<string[]> {
  const header = new TextEncoder().encode(`P5 ${width} ${height} 255\n`);
  const file = new Uint8Array(header.length + width * height);
  file.set(header);
  for (let i = 0; i < width * height; i++) file[header.length + i] = rgba[4 * i + 1];
  const { data } = await worker.recognize(file as ImageLike, {}, { text: false, blocks: true });
  const lines = (data.blocks ?? []).flatMap(({ paragraphs }) => paragraphs).flatMap((paragraph) => paragraph.lines);
  return rowBottoms.map((_, row) =>
    lines
      .filter(({ bbox }) => rowBottoms.findIndex((bottom) => bbox.y0 + bbox.y1 < 2 * bottom) === row)
      .map(({ text }) => text.trim())
      .join(" "),
  );
}
