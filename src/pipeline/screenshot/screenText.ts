import type { Box, RgbaImage } from "../../core/capture.ts";
import { getErrorMessage, InputError } from "../../core/errors.ts";
import { PAM_FORMATS } from "../../core/parameters.ts";
import type { Panel } from "../../core/result.ts";
import { measureEye } from "../../eye/measurements.ts";
import type { EyePrediction } from "../../inference/eye/prediction.ts";
import { type DetectedPlot, detectPlots } from "../../screenshot/detection/detectPlots.ts";
import { type Plot, readScreen, type ScreenReading } from "../../screenshot/ocr/readScreen.ts";
import { computeBoxOverlap } from "../../screenshot/ocr/textLines.ts";
import type { Context } from "../context.ts";

const MIN_FORMAT_PROBABILITY = 0.9;
/** An opening of this percentage of the amplitude leaves no room for further levels. */
const MIN_NRZ_OPENING_PERCENT = 25;
/** A scale gives a rate only if the period has at most this relative standard deviation. */
const MAX_PERIOD_ERROR = 0.02;
/** A user's box stands for a detected plot if their intersection is at least this fraction of each. */
const MIN_BOX_OVERLAP = 0.6;

type ClassifiedPlot = DetectedPlot & { prediction: EyePrediction };

/** What OCR contributes to one plot's result. */
export interface PlotText extends Omit<ScreenReading, "time"> {
  timeBase?: Panel["timeBase"];
  notes: string[];
}

export const NO_TEXT: PlotText = { readouts: [], notes: [] };

class OcrEngineError extends Error {}

/** A failure of the host's OCR engine becomes a note, since the other estimates do not depend on it. */
export async function recognizePlotTexts(
  image: RgbaImage,
  plots: ClassifiedPlot[],
  { host, settings }: Pick<Context, "host" | "settings">,
): Promise<PlotText[]> {
  const recognizeText = (page: RgbaImage, rowBottoms: number[]) =>
    host.recognizeText(page, rowBottoms).catch((cause: unknown) => {
      throw new OcrEngineError(getErrorMessage(cause), { cause });
    });
  // The text refers to the graticule and the panels of the image, wherever the user has moved the box.
  const detectedBoxes = settings.crop || settings.corners ? detectBoxes(image) : [];
  const ownBox = detectedBoxes.find((box) => isSamePlot(box, plots[0].box));
  const otherBoxes = detectedBoxes.filter(
    (box) => computeBoxOverlap(box, plots[0].box) < 0.5 * box[2] * box[3] && box !== ownBox,
  );
  const described = plots.map((plot) => ({ ...describePlot(plot), box: ownBox ?? plot.box }));
  try {
    const readings = await readScreen(image, described, { recognizeText }, otherBoxes);
    return readings.map(({ time, ...reading }, i) => ({ ...reading, timeBase: toTimeBase(time, plots[i]), notes: [] }));
  } catch (error) {
    if (!(error instanceof OcrEngineError)) throw error;
    return plots.map(() => ({ readouts: [], notes: [`The text on the screen could not be read: ${error.message}`] }));
  }
}

function detectBoxes(image: RgbaImage): Box[] {
  try {
    return detectPlots(image).flatMap(({ box, corners }) => (corners ? [] : [box]));
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return [];
  }
}

function isSamePlot(a: Box, b: Box): boolean {
  return computeBoxOverlap(a, b) >= MIN_BOX_OVERLAP * Math.max(a[2] * a[3], b[2] * b[3]);
}

function describePlot({ unitIntervalPx, unitIntervalErrorPx, eye, prediction }: ClassifiedPlot): Omit<Plot, "box"> {
  const format = PAM_FORMATS.find((_, i) => prediction.heads.format[i] >= MIN_FORMAT_PROBABILITY);
  const openings = format === "NRZ" && measureEye(eye, format).eyeHeights.value;
  return {
    unitIntervalPx,
    unitIntervalErrorPx,
    format,
    isConfirmedNrz: Array.isArray(openings) && openings[0] >= MIN_NRZ_OPENING_PERCENT,
  };
}

function toTimeBase(reading: ScreenReading["time"], plot: DetectedPlot): Panel["timeBase"] {
  if (!reading || (!reading.baudHz && plot.unitIntervalErrorPx > MAX_PERIOD_ERROR * plot.unitIntervalPx))
    return undefined;
  const { text, secondsPerPx, baudHz, relativeError } = reading;
  return { text, timeSpanS: secondsPerPx && secondsPerPx * plot.box[2], baudHz, relativeError };
}
