import { computeEyeDescriptor } from "../../calibration/descriptor.ts";
import type { RgbaImage } from "../../core/capture.ts";
import type { Panel, ScreenshotResult } from "../../core/result.ts";
import type { Settings } from "../../core/settings.ts";
import { countEvenLevels } from "../../eye/levelCount.ts";
import { measureMask } from "../../eye/mask.ts";
import { eyeEstimator } from "../../inference/eye/estimator.ts";
import type { EyePrediction } from "../../inference/eye/prediction.ts";
import { type DetectedPlot, detectPlots } from "../../screenshot/detection/detectPlots.ts";
import { rectifyScreen } from "../../screenshot/detection/perspective/rectify.ts";
import type { Context } from "../context.ts";
import { estimateEyeParameters, getPamFormat } from "../eye/estimate.ts";
import { addUsefulHints, getBenchHints } from "../eye/hints.ts";
import { runSelectedModel } from "../papers/select.ts";
import { createReadoutMeasurements, findExtinctionRatioHint, measureAmplitudes } from "./amplitudes.ts";
import { computeSymbolRate } from "./rate.ts";
import { NO_TEXT, type PlotText, recognizePlotTexts } from "./screenText.ts";

/** A plot whose unit interval has a larger relative standard deviation has no detectable period. */
const MAX_UNIT_INTERVAL_ERROR = 0.2;
const SCREEN_RATIO_NOTE = "The extinction ratio read off the screen is an input of the eye model.";

/** The output of the measure and infer stages, which depend on the symbol rate only through `receiverBandwidthHz`. */
export interface PredictedPlot extends DetectedPlot {
  levelCount?: number;
  prediction: EyePrediction;
}

/** One result for each plot in the image. */
export async function analyzeScreenshot(image: RgbaImage, context: Context): Promise<ScreenshotResult[]> {
  const plots = await predictPlots(image, context);
  if (isOcrRequired(context.settings)) context.onPreview?.(buildPreview(plots, context));
  return completeScreenshot(image, plots, context);
}

export async function predictPlots(image: RgbaImage, context: Context): Promise<PredictedPlot[]> {
  const { settings, signal } = context;
  const plots = detectPlots(image, settings);
  const predictions = await Promise.all(plots.map((plot) => predictPlot(plot, context)));
  signal?.throwIfAborted();
  return plots.map((plot, i) => ({ ...plot, levelCount: countEvenLevels(plot.eye), prediction: predictions[i] }));
}

function predictPlot(plot: DetectedPlot, { host, settings }: Context, timeBase?: Panel["timeBase"]) {
  const rate = computeSymbolRate(plot, settings, timeBase);
  const hints = getBenchHints(settings, rate.status === "known" ? rate.baudHz : undefined);
  return eyeEstimator.predict({ eye: plot.eye, hints }, host);
}

/** The results of the default model for plots whose position and time base are known from an earlier video frame. */
export function analyzeKnownPlots(plots: (DetectedPlot & Pick<Panel, "timeBase">)[], context: Context) {
  return Promise.all(
    plots.map(async (plot) => {
      const prediction = await predictPlot(plot, context, plot.timeBase);
      const predicted = { ...plot, levelCount: countEvenLevels(plot.eye), prediction };
      return buildResult(context, predicted, estimatePlot(predicted, context.settings, plot.timeBase));
    }),
  );
}

export function isOcrRequired({ baudHz, timeSpanS, ocr }: Settings): boolean {
  return ocr ?? (!baudHz && !timeSpanS);
}

/** The results without OCR and with the default model. */
export function buildPreview(plots: PredictedPlot[], context: Context): ScreenshotResult[] {
  return plots.map((plot) => buildResult(context, plot, estimatePlot(plot, context.settings)));
}

/** The remaining stages: OCR if it is required, calibrate, validate and build. */
export async function completeScreenshot(
  image: RgbaImage,
  plots: PredictedPlot[],
  context: Context,
): Promise<ScreenshotResult[]> {
  const { host, settings } = context;
  const frontal = rectifyScreen(image, plots);
  const texts = isOcrRequired(settings) ? await recognizePlotTexts(frontal.image, frontal.plots, context) : [];
  return Promise.all(
    plots.map(async (plot, i) => {
      const text = texts[i] ?? NO_TEXT;
      const { timeBase } = text;
      const prediction =
        timeBase && settings.receiverBandwidthHz ? await predictPlot(plot, context, timeBase) : plot.prediction;
      let estimated = estimatePlot({ ...plot, prediction }, settings, timeBase);
      // A readout is absent in video frames and without OCR, so a calibration is fitted and applied without it.
      const { calibrationFeatures } = estimated.baseline;
      const screenRatioDb =
        settings.extinctionRatioDb || settings.calibration ? undefined : findExtinctionRatioHint(text, prediction);
      let hintedPrediction = prediction;
      if (screenRatioDb) {
        const hintedContext = { ...context, settings: { ...settings, extinctionRatioDb: screenRatioDb } };
        hintedPrediction = await predictPlot(plot, hintedContext, timeBase);
        estimated = estimatePlot({ ...plot, prediction: hintedPrediction }, settings, timeBase);
        estimated.baseline.calibrationFeatures = calibrationFeatures;
      }
      const baseline = await addUsefulHints(estimated.baseline, hintedPrediction, host);
      const panel = { ...estimated.panel, box: frontal.plots[i].box, unitIntervalPx: frontal.plots[i].unitIntervalPx };
      const selected = await runSelectedModel({ kind: "screenshot", image: frontal.image, panel }, baseline, context);
      const notes = [...text.notes, ...(screenRatioDb ? [SCREEN_RATIO_NOTE] : [])];
      return buildResult(context, plot, estimated, selected, { ...text, notes });
    }),
  );
}

function estimatePlot(plot: PredictedPlot, settings: Settings, timeBase?: Panel["timeBase"]) {
  const { box, corners, unitIntervalPx, unitIntervalErrorPx, levelCount, prediction } = plot;
  const rate = computeSymbolRate(plot, settings, timeBase);
  const isResolved = unitIntervalErrorPx < MAX_UNIT_INTERVAL_ERROR * unitIntervalPx;
  const descriptor = computeEyeDescriptor(plot.countEye, true);
  return {
    panel: { box, ...(corners && { corners }), unitIntervalPx, timeBase },
    ...estimateEyeParameters({ kind: "screenshot", prediction, rate, descriptor, levelCount, isResolved }, settings),
  };
}

function buildResult(
  { files, settings }: Context,
  plot: PredictedPlot,
  { panel, baseline, fittedLink, measurements }: ReturnType<typeof estimatePlot>,
  selected = baseline,
  text: PlotText = NO_TEXT,
): ScreenshotResult {
  const format = getPamFormat(baseline);
  const amplitudes = format && measureAmplitudes(plot, format, text);
  const eye = amplitudes?.eye ?? plot.eye;
  const mask = format && measureMask(eye, format, settings);
  return {
    files,
    status: "ok",
    kind: "screenshot",
    panel,
    ...selected,
    measurements: {
      ...measurements,
      ...createReadoutMeasurements(text),
      ...amplitudes?.measurements,
      ...mask?.measurements,
    },
    notes: [...selected.notes, ...text.notes, ...(amplitudes?.notes ?? [])],
    plots: {
      eye,
      amplitudeUnit: amplitudes?.unit,
      fittedLink: selected.model === baseline.model ? fittedLink : undefined,
      ...mask?.plots,
    },
  };
}
