import type { RgbaImage } from "../../core/capture.ts";
import { isPaperModel } from "../../core/models.ts";
import { createErrorResult, type Result } from "../../core/result.ts";
import { validateSettings } from "../../core/settings.ts";
import type { Context } from "../context.ts";
import { analyzeKnownPlots, completeScreenshot, predictPlots } from "../screenshot/analyze.ts";
import { type FrameSamples, hasFrameChanged, sampleFrame } from "./frameChange.ts";
import { startTracking, type TrackedPlot, trackPlot } from "./tracking.ts";

/** What one frame's analysis passes to the next. It can be structured-cloned, so any worker can continue from it. */
export interface VideoState {
  /** Those of the last analyzed frame. */
  samples: FrameSamples;
  /** Empty if no plot was detected. */
  trackedPlots: TrackedPlot[];
  /** Set if the settings have changed, so that the next changed frame is a keyframe. */
  isOutdated?: boolean;
}

export interface VideoAnalysis extends VideoState {
  results: Result[];
  /** False if the plots were detected in this frame. */
  isTracked: boolean;
}

/** The complete analysis of a screenshot, including OCR. Every error becomes a result. */
export async function analyzeKeyframe(
  image: RgbaImage,
  context: Context,
): Promise<Pick<VideoAnalysis, "results" | "trackedPlots">> {
  try {
    validateSettings(context.settings);
    const plots = await predictPlots(image, context);
    const results = await completeScreenshot(image, plots, context);
    return {
      results,
      trackedPlots: plots.map((plot, i) => startTracking(image, { ...plot, timeBase: results[i].panel.timeBase })),
    };
  } catch (error) {
    return { results: [createErrorResult(context.files, error, "screenshot")], trackedPlots: [] };
  }
}

/** Undefined if the plots are the same as in the last analyzed frame. Detection and OCR run only if tracking fails. */
export async function analyzeVideoFrame(
  image: RgbaImage,
  state: VideoState | undefined,
  context: Context,
): Promise<VideoAnalysis | undefined> {
  const samples = sampleFrame(image);
  const { trackedPlots = [] } = state ?? {};
  if (
    state &&
    !hasFrameChanged(
      state.samples,
      samples,
      trackedPlots.map(({ plot }) => plot.box),
    )
  )
    return undefined;
  const isSameSize = state?.samples.width === image.width && state.samples.height === image.height;
  // A paper's model reads the image itself, so it needs the complete analysis.
  const canTrack = isSameSize && !state.isOutdated && trackedPlots.length > 0 && !isPaperModel(context.settings.model);
  const plots = canTrack ? trackedPlots.flatMap((tracked) => trackPlot(image, tracked) ?? []) : [];
  if (!canTrack || plots.length < trackedPlots.length)
    return { ...(await analyzeKeyframe(image, context)), samples, isTracked: false };
  return { results: await analyzeKnownPlots(plots, context), trackedPlots, samples, isTracked: true };
}
