import type { Capture, InputFile } from "../core/capture.ts";
import type { Host } from "../core/host.ts";
import { isPaperModel } from "../core/models.ts";
import { createErrorResult, type Result } from "../core/result.ts";
import { type Settings, validateSettings } from "../core/settings.ts";
import { openCaptures } from "../importers/open.ts";
import type { Context } from "./context.ts";
import type { PredictedPlot } from "./screenshot/analyze.ts";

export type AnalyzeOptions = Pick<Context, "signal" | "onPreview">;

/** The kind of a waveform's result is known only after routing. */
const RESULT_KINDS = { image: "screenshot", histogram: "histogram", waveform: undefined } as const;

interface CaptureState {
  results: Result[];
  /** Present while a screenshot's OCR is pending. */
  plots?: PredictedPlot[];
}

/** The state of each capture of a group. It is structured-cloneable, so another worker can resume it. */
export type OcrCheckpoint = CaptureState[];

/** Analyzes one group of files (see `groupFiles`). Every error becomes a result; only an abort throws. */
export async function analyze(
  files: InputFile[],
  settings: Settings,
  host: Host,
  options: AnalyzeOptions = {},
): Promise<Result[]> {
  return collectResults(await mapCaptures(files, { settings, host, ...options }, analyzeCapture));
}

/** As `analyze`, but defers OCR, which is most of a screenshot's time. `checkpoint` is absent if no OCR is pending. */
export async function analyzeBeforeOcr(
  files: InputFile[],
  settings: Settings,
  host: Host,
  options: AnalyzeOptions = {},
): Promise<{ results: Result[]; checkpoint?: OcrCheckpoint }> {
  const states = await mapCaptures(files, { settings, host, ...options }, async (capture, context) => {
    if (capture.kind !== "image" || isPaperModel(settings.model)) return analyzeCapture(capture, context);
    const { predictPlots, buildPreview, isOcrRequired } = await import("./screenshot/analyze.ts");
    if (!isOcrRequired(settings)) return analyzeCapture(capture, context);
    const plots = await predictPlots(capture, context);
    return { results: buildPreview(plots, context), plots };
  });
  return { results: collectResults(states), checkpoint: states.some(({ plots }) => plots) ? states : undefined };
}

/** Completes `analyzeBeforeOcr` for the same `files` and `settings`, without repeating detection or inference. */
export async function resumeOcr(
  checkpoint: OcrCheckpoint,
  files: InputFile[],
  settings: Settings,
  host: Host,
  options: AnalyzeOptions = {},
): Promise<Result[]> {
  const states = await mapCaptures(files, { settings, host, ...options }, async (capture, context, index) => {
    const { plots } = checkpoint[index];
    if (!plots || capture.kind !== "image") return checkpoint[index];
    const { completeScreenshot } = await import("./screenshot/analyze.ts");
    return { results: await completeScreenshot(capture, plots, context) };
  });
  return collectResults(states);
}

async function analyzeCapture(capture: Capture, context: Context): Promise<CaptureState> {
  if (capture.kind === "histogram") {
    return { results: [await (await import("./histogram/analyze.ts")).analyzeHistogram(capture, context)] };
  }
  const results =
    capture.kind === "waveform"
      ? await (await import("./waveform/analyze.ts")).analyzeWaveform(capture, context)
      : await (await import("./screenshot/analyze.ts")).analyzeScreenshot(capture, context);
  return { results };
}

function collectResults(states: CaptureState[]): Result[] {
  return states.flatMap(({ results }) => results);
}

/** Validates the settings, opens the files and calls `processCapture` for each capture, converting errors to results. */
async function mapCaptures(
  files: InputFile[],
  { settings, host, signal, onPreview }: Omit<Context, "files">,
  processCapture: (capture: Capture, context: Context, index: number) => Promise<CaptureState>,
): Promise<CaptureState[]> {
  const states: CaptureState[] = [];
  // A preview holds the default model's estimates, which must not be taken for those of a selected paper model.
  const emitPreview =
    onPreview && !isPaperModel(settings.model)
      ? (results: Result[]) => onPreview([...collectResults(states), ...results])
      : undefined;
  try {
    validateSettings(settings);
    for (const { files: names, capture } of await openCaptures(files, settings, host)) {
      signal?.throwIfAborted();
      const context = { files: names, host, settings, signal, onPreview: emitPreview };
      const state = await processCapture(capture, context, states.length).catch((error: unknown) => ({
        results: [createErrorResult(names, error, RESULT_KINDS[capture.kind])],
      }));
      states.push(state);
    }
  } catch (error) {
    const names = files.map(({ name }) => name);
    states.push({ results: [createErrorResult(names, error)] });
  }
  signal?.throwIfAborted();
  const profile = settings.appliedProfile?.name;
  if (profile === undefined) return states;
  return states.map((state) => ({ ...state, results: state.results.map((result) => ({ ...result, profile })) }));
}
