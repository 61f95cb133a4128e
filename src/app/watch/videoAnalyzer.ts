import { transfer } from "comlink";
import type { RgbaImage } from "../../core/capture.ts";
import { createErrorResult } from "../../core/result.ts";
import type { Profile, Settings } from "../../core/settings.ts";
import type { Frame } from "../../monitor/source.ts";
import type { VideoState } from "../../pipeline/video/analyze.ts";
import { encodePng } from "../../platform/browser/host.ts";
import { reportError } from "../stores/notices.ts";
import { usePreferences } from "../stores/preferences.ts";
import { findProfile, getActiveSettings } from "../stores/profiles.ts";
import { runInWorker } from "../worker/pool.ts";

/** Tracking does not notice a new plot or new time-base text, so a second worker repeats the complete analysis. */
const MIN_REFRESH_PAUSE_MS = 2000;
/** The pause is at least this multiple of the time that the last refresh took. */
const REFRESH_PAUSE_FACTOR = 2;

/** Returns the function that analyzes the current frame of `video`. It resolves to undefined for an unchanged frame. */
export function createVideoAnalyzer(video: HTMLVideoElement, signal: AbortSignal) {
  let state: VideoState | undefined;
  let stateProfile: Profile | undefined;
  let nextRefreshMs = 0;

  async function refreshPlots(image: RgbaImage, settings: Settings): Promise<void> {
    const [startedMs, { trackedPlots: previousPlots }] = [performance.now(), state!];
    nextRefreshMs = Infinity;
    try {
      const trackedPlots = await runInWorker((worker) => worker.detectTrackedPlots(image, settings), { signal });
      // A keyframe that was analyzed in the meantime is newer.
      if (state!.trackedPlots === previousPlots) state = { ...state!, trackedPlots };
    } finally {
      const durationMs = performance.now() - startedMs;
      nextRefreshMs = performance.now() + Math.max(MIN_REFRESH_PAUSE_MS, REFRESH_PAUSE_FACTOR * durationMs);
    }
  }

  return async function analyzeCurrentFrame(): Promise<Frame | undefined> {
    const settings = getActiveSettings();
    const profile = findProfile(usePreferences.getState().profileName);
    const inputState = state && profile !== stateProfile ? { ...state, isOutdated: true } : state;
    let arrivedMs = Date.now();
    const name = `frame ${new Date(arrivedMs).toTimeString().slice(0, 8).replaceAll(":", "-")}.png`;
    const analysis = await runInWorker(
      async (worker) => {
        // Taken once a worker is free, so that it is the newest frame.
        arrivedMs = Date.now();
        const frame = new VideoFrame(video, { timestamp: 0 });
        return worker.analyzeVideoFrame(transfer(frame, [frame]), name, inputState, settings);
      },
      { signal },
    ).catch((error: unknown) => {
      signal.throwIfAborted();
      return createErrorResult([name], error, "screenshot");
    });
    if (!analysis) return undefined;
    if ("status" in analysis) return { arrivedMs, results: [analysis], loadFiles: async () => [] };

    const { image, results, samples, trackedPlots, isTracked } = analysis;
    state = { samples, trackedPlots: isTracked ? state!.trackedPlots : trackedPlots };
    stateProfile = profile;
    if (performance.now() >= nextRefreshMs) {
      if (isTracked) refreshPlots(image, settings).catch(reportError);
      else nextRefreshMs = performance.now() + MIN_REFRESH_PAUSE_MS;
    }
    return { arrivedMs, results, loadFiles: async () => [{ name, blob: await encodePng(image) }] };
  };
}
