import { proxy } from "comlink";
import { create } from "zustand";
import { id as eyeModelId } from "../../../models/eye/model.json";
import { id as osnrModelId } from "../../../models/osnr/model.json";
import { inferAppliedProfile, replaceProfile } from "../../core/appliedProfile.ts";
import { hasCurrentFeatures, type TrainedCalibration } from "../../core/calibration.ts";
import type { CaptureKind } from "../../core/capture.ts";
import { InputError } from "../../core/errors.ts";
import type { Result } from "../../core/result.ts";
import type { Settings } from "../../core/settings.ts";
import { selectMainResult } from "../../evaluation/metrics.ts";
import { listMissingEstimateNotes } from "../../evaluation/notes.ts";
import type { StoredCapture } from "../../storage/record.ts";
import type { CaptureExample } from "../evaluate/examples.ts";
import { loadFiles, loadResults } from "../stores/captures.ts";
import { findResultIndex, getPanelSettings, omitSettings } from "../stores/panels.ts";
import { useProfiles } from "../stores/profiles.ts";
import { isSameJson } from "../ui/sameJson.ts";
import { runInWorker } from "../worker/pool.ts";

export interface RunningFit {
  stage: "Analyzing" | "Training";
  /** The completed fraction of `stage`. */
  fraction: number;
  controller: AbortController;
}

/** By a key that the caller chooses. A fit continues while another page is shown. */
export const useRunningFits = create<Record<string, RunningFit | undefined>>(() => ({}));

/** The settings that do not describe a bench. */
const NON_BENCH_SETTINGS = ["calibration", "model", "appliedProfile"];

/** The id of the default model that this version ships for `kind`. */
export function getCurrentModelId(kind: CaptureKind | undefined): string {
  return kind === "coherent" ? osnrModelId : eyeModelId;
}

export function getBenchSettings(settings: Settings): Settings {
  return omitSettings(settings, NON_BENCH_SETTINGS);
}

/** The bench settings that have the same value in all captures. */
export function findCommonSettings([first, ...others]: StoredCapture[]): Settings {
  const isShared = ([name, value]: [string, unknown]) =>
    others.every((capture) => isSameJson(capture.settings[name as keyof Settings], value));
  return Object.fromEntries(Object.entries(getBenchSettings(first?.settings ?? {})).filter(isShared));
}

/**
 * The uncalibrated result that a profile with `benchSettings` gives for `example`. The stored result is reused if its model
 * and settings match. Otherwise the capture is analyzed again, and its stored results are not modified.
 */
async function loadFitResult(example: CaptureExample, benchSettings: Settings, signal: AbortSignal): Promise<Result> {
  const { capture, panelId, resultIndex, result } = example;
  const captureSettings = replaceProfile(inferAppliedProfile(capture.settings, useProfiles.getState().profiles), {
    name: "",
    settings: getBenchSettings(benchSettings),
  });
  const settings = omitSettings(getPanelSettings({ ...capture, settings: captureSettings }, panelId), ["model"]);
  const isCurrent = result.model === getCurrentModelId(result.kind) && !capture.pending;
  if (isCurrent && isSameJson(getBenchSettings(settings), getBenchSettings(example.settings))) {
    const stored = (await loadResults(capture.id)).at(resultIndex);
    if (stored?.calibrationFeatures && hasCurrentFeatures(stored.calibrationFeatures)) return stored;
  }
  const results = await runInWorker(async (worker) => worker.analyze(await loadFiles(capture.id), settings), {
    signal,
    priority: "batch",
  });
  const index = findResultIndex(result.panel?.box ?? result.source?.channels.join(", ") ?? "", results);
  if (index !== undefined) return results[index];
  // The labels of one panel must not be paired with the result of another.
  return capture.results.length > 1 ? { ...result, calibrationFeatures: undefined } : selectMainResult(results);
}

/** Fits a calibration in the workers, and publishes its progress under `key`. Rejects with an `AbortError` if canceled. */
export async function fitCalibration(
  key: string,
  examples: CaptureExample[],
  benchSettings: Settings,
): Promise<TrainedCalibration> {
  cancelFit(key);
  const controller = new AbortController();
  const { signal } = controller;
  const setProgress = (stage: RunningFit["stage"], fraction: number) => {
    if (!signal.aborted) useRunningFits.setState({ [key]: { stage, fraction, controller } });
  };
  let missingTexts: string[] = [];
  try {
    setProgress("Analyzing", 0);
    let completedCount = 0;
    const fitExamples = await Promise.all(
      examples.map(async (example) => {
        const { plots: _plots, ...result } = await loadFitResult(example, benchSettings, signal);
        setProgress("Analyzing", ++completedCount / examples.length);
        return { result, labels: example.labels };
      }),
    );
    missingTexts = listMissingEstimateNotes(fitExamples.map(({ result }) => result)).map(({ text }) => text);
    setProgress("Training", 0);
    const onProgress = proxy((fraction: number) => setProgress("Training", fraction));
    const trained = await runInWorker((worker) => worker.trainCalibration(fitExamples, onProgress), { signal });
    return { ...trained, notes: [...missingTexts, ...trained.notes] };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    throw new InputError(error.code, [...missingTexts, error.message].join(" "), { cause: error });
  } finally {
    // After an error, this cancels the analyses that are still queued.
    if (!signal.aborted) cancelFit(key);
  }
}

export function cancelFit(key: string): void {
  useRunningFits.getState()[key]?.controller.abort();
  useRunningFits.setState({ [key]: undefined });
}
