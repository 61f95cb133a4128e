import type { Panel } from "../../core/result.ts";
import type { Settings } from "../../core/settings.ts";
import type { DetectedPlot } from "../../screenshot/detection/detectPlots.ts";
import type { SymbolRate } from "../eye/observation.ts";

/** The standard deviation of each side of a box: a fixed part for its line, and a fraction of its width for a margin. */
const EDGE_ERROR = { px: 1, fraction: 0.002 };

/** From the settings if they specify a rate or a time span, otherwise from the recognized `timeBase`. */
export function computeSymbolRate(plot: DetectedPlot, settings: Settings, timeBase?: Panel["timeBase"]): SymbolRate {
  const [, , width] = plot.box;
  const measureRate = (timeSpanS: number, spanError: number, origin: string): SymbolRate => {
    const baudHz = width / plot.unitIntervalPx / timeSpanS;
    const errorHz = baudHz * Math.hypot(plot.unitIntervalErrorPx / plot.unitIntervalPx, spanError);
    return { status: "known", baudHz, errorHz, method: `measured, with the time span ${origin}`, isFromPeriod: true };
  };
  if (settings.baudHz) return { status: "known", baudHz: settings.baudHz, errorHz: 0, method: "as given" };
  if (settings.timeSpanS) {
    if (!plot.isComplete) return { status: "unclear-plot-edges" };
    return measureRate(settings.timeSpanS, Math.SQRT2 * (EDGE_ERROR.px / width + EDGE_ERROR.fraction), "as given");
  }
  const { baudHz, timeSpanS, relativeError = 0 } = timeBase ?? {};
  if (baudHz) return { status: "known", baudHz, errorHz: baudHz * relativeError, method: "read off the screen" };
  // A recognized scale comes with its length in pixels, so the sides of the box cancel.
  return timeSpanS ? measureRate(timeSpanS, relativeError, "read off the screen") : { status: "missing" };
}
