import { createErrorResult, type Result } from "../../core/result.ts";
import type { FrameFile } from "../../monitor/source.ts";
import { getActiveSettings } from "../stores/profiles.ts";
import { runInWorker } from "../worker/pool.ts";

/** Analyzes one group of files with the active profile, and stores nothing. Only an abort throws. */
export async function analyzeFrameFiles(files: FrameFile[], signal: AbortSignal): Promise<Result[]> {
  try {
    return await runInWorker((worker) => worker.analyze(files, getActiveSettings()), { signal });
  } catch (error) {
    signal.throwIfAborted();
    const names = files.map(({ name }) => name);
    return [createErrorResult(names, error)];
  }
}
