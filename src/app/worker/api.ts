import simdUrl from "@tensorflow/tfjs-backend-wasm/dist/tfjs-backend-wasm-simd.wasm?url";
import type { Example } from "../../evaluation/metrics.ts";
import type { InputFile } from "../../core/capture.ts";
import { ModelLoadError } from "../../core/errors.ts";
import type { Eye } from "../../core/eye.ts";
import type { FittedLink } from "../../core/fittedLink.ts";
import type { ReferenceKind } from "../../core/noiseReference.ts";
import type { Result } from "../../core/result.ts";
import type { Settings } from "../../core/settings.ts";
import type { ExportEntry } from "../../export/entry.ts";
import type { ExportKind } from "../../export/exporters.ts";
import type { OcrCheckpoint } from "../../pipeline/analyze.ts";
import type { SourceFile } from "../../storage/record.ts";
import type { DemoKind, DemoLink } from "../demo/demoLinks.ts";
import type { CaptureDraft } from "../stores/captureDraft.ts";
import type { analyzeFrame, detectTrackedPlots } from "../watch/videoJobs.ts";
import type { SampleName } from "./sampleFiles.ts";
import type { Backend } from "../../inference/backend.ts";
import type { BackendTiming } from "../../inference/backendTiming.ts";
import { readBlobBytes, encodePng, browserHost } from "../../platform/browser/host.ts";
import { runWithLock } from "../../platform/browser/locks.ts";

/** TensorFlow.js requires all three paths. Every browser that runs the FFT has SIMD, and threads are disabled. */
const WASM_PATHS = {
  "tfjs-backend-wasm.wasm": simdUrl,
  "tfjs-backend-wasm-simd.wasm": simdUrl,
  "tfjs-backend-wasm-threaded-simd.wasm": simdUrl,
};

/** Larger captures are analyzed one at a time, since several at once could exhaust memory. */
const LARGE_CAPTURE_BYTES = 2 ** 27;

type PreviewCallback = (results: Result[]) => void;

function toInputFile({ name, blob }: SourceFile): InputFile {
  return { name, size: blob.size, bytes: () => readBlobBytes(blob) };
}

/** Loads the pipeline and runs `task` on `files`, under a lock if they exceed `LARGE_CAPTURE_BYTES`. */
async function runPipeline<T>(
  files: SourceFile[],
  task: (pipeline: typeof import("../../pipeline/analyze.ts"), inputs: InputFile[]) => Promise<T>,
): Promise<T> {
  const pipeline = await import("../../pipeline/analyze.ts");
  const runTask = () => task(pipeline, files.map(toInputFile));
  const isLarge = files.reduce((byteCount, { blob }) => byteCount + blob.size, 0) > LARGE_CAPTURE_BYTES;
  return isLarge ? runWithLock("lightbench-large-capture", "exclusive", runTask) : runTask();
}

/** The worker's comlink API. Imports are lazy, since a top-level await would delay `expose` and lose the first call. */
export const api = {
  /** Resolves to the name of a lock that is held until this worker terminates. */
  async acquireLifetimeLock(): Promise<string | undefined> {
    if (!isSecureContext) return undefined;
    const name = crypto.randomUUID();
    return new Promise((resolve) => navigator.locks.request(name, () => new Promise(() => resolve(name))));
  },

  async startBackend(prefer: Backend): Promise<void> {
    const { startBackend } = await import("../../inference/backend.ts");
    await startBackend({ prefer, wasmPaths: WASM_PATHS });
  },

  async getBackend() {
    return (await import("../../inference/backend.ts")).getCurrentBackend();
  },

  async measureBackends(previous?: BackendTiming) {
    const { measureBackends } = await import("../../inference/backendTiming.ts");
    const { eyeNetwork } = await import("../../inference/eye/network.ts");
    return measureBackends(browserHost, [eyeNetwork], previous);
  },

  /** Loads the code and the model that the first screenshot needs. */
  async preloadModules(): Promise<void> {
    const [{ loadModel }, { eyeNetwork }] = await Promise.all([
      import("../../inference/model.ts"),
      import("../../inference/eye/network.ts"),
      import("../../pipeline/analyze.ts"),
      import("../../pipeline/screenshot/analyze.ts"),
    ]);
    await loadModel(browserHost, eyeNetwork).catch((error) => {
      // The first analysis loads the model again, and reports this error in its result.
      if (!(error instanceof ModelLoadError)) throw error;
    });
  },

  async createSample(name: SampleName): Promise<CaptureDraft> {
    return (await import("./sampleFiles.ts")).SAMPLE_FACTORIES[name]();
  },

  async convertToPng(file: SourceFile): Promise<Blob> {
    const { openCaptures } = await import("../../importers/open.ts");
    const [{ capture }] = await openCaptures([toInputFile(file)], {}, browserHost);
    if (capture.kind !== "image") throw new Error(`Expected an image in ${file.name}, found a ${capture.kind}.`);
    return encodePng(capture);
  },

  analyze(files: SourceFile[], settings: Settings, onPreview?: PreviewCallback): Promise<Result[]> {
    return runPipeline(files, ({ analyze }, inputs) => analyze(inputs, settings, browserHost, { onPreview }));
  },

  analyzeBeforeOcr(files: SourceFile[], settings: Settings, onPreview: PreviewCallback) {
    return runPipeline(files, ({ analyzeBeforeOcr }, inputs) =>
      analyzeBeforeOcr(inputs, settings, browserHost, { onPreview }),
    );
  },

  resumeOcr(checkpoint: OcrCheckpoint, files: SourceFile[], settings: Settings): Promise<Result[]> {
    return runPipeline(files, ({ resumeOcr }, inputs) => resumeOcr(checkpoint, inputs, settings, browserHost, {}));
  },

  async analyzeVideoFrame(...args: Parameters<typeof analyzeFrame>) {
    return (await import("../watch/videoJobs.ts")).analyzeFrame(...args);
  },

  async detectTrackedPlots(...args: Parameters<typeof detectTrackedPlots>) {
    return (await import("../watch/videoJobs.ts")).detectTrackedPlots(...args);
  },

  async measureNoiseReference(files: SourceFile[], kind: ReferenceKind, settings: Settings) {
    const { measureNoiseReference } = await import("../../pipeline/coherent/reference.ts");
    return measureNoiseReference(files.map(toInputFile), kind, settings, browserHost);
  },

  async trainCalibration(examples: Example[], onProgress: (fraction: number) => void) {
    return (await import("../../calibration/train.ts")).trainCalibration(examples, { onProgress });
  },

  /** `imageFiles` has the screenshot of each entry that a report shows. */
  async exportResults(entries: ExportEntry[], kind: ExportKind, imageFiles: (SourceFile | undefined)[]): Promise<Blob> {
    const { type, write } = (await import("../../export/exporters.ts")).EXPORTS[kind];
    if (kind !== "html") return new Blob([write(entries)], { type });
    const { addReportContent } = await import("../../platform/reportContent.ts");
    const inputFiles = new Map(imageFiles.map((file) => [file, file && toInputFile(file)]));
    return new Blob([write(await addReportContent(entries, (_, i) => inputFiles.get(imageFiles[i]), browserHost))], {
      type,
    });
  },

  async simulateFittedEye(fittedLink: FittedLink, measured: Eye) {
    return (await import("../../simulator/direct/fittedEye.ts")).simulateFittedEye(fittedLink, measured);
  },

  async renderDemoFrame(kind: DemoKind, link: DemoLink) {
    return (await import("../demo/frames.ts")).renderDemoFrame(kind, link);
  },

  async renderLabeledScreen(seed: number) {
    return (await import("../demo/screens.ts")).renderLabeledScreen(seed);
  },
};

export type WorkerApi = typeof api;
