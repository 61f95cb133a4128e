import type { RgbaImage } from "../../core/capture.ts";
import type { Panel } from "../../core/result.ts";
import { normalizeEye } from "../../eye/normalize.ts";
import type { Density } from "../../screenshot/density/density.ts";
import { foldDensity } from "../../screenshot/density/fold.ts";
import { type DetectedPlot, recoverPlotDensity } from "../../screenshot/detection/detectPlots.ts";
import { computeGaussNewtonStep, measureToneSnr } from "../../screenshot/detection/period/harmonics.ts";
import { computeHitSeries } from "../../screenshot/detection/period/hitSeries.ts";
import { type Border, hasBorderChanged, measureBorder } from "./border.ts";

const COLUMN_COUNT = 160;
const HARMONIC_COUNT = 6;
/** The period has changed if its fit moves by more standard deviations than this. */
const MAX_PERIOD_DEVIATIONS = 3;
/** A Gauss-Newton step misses a large change of the period, but the tone at the old period then falls below this ratio. */
const MIN_TONE_RATIO = 0.5;

interface PeriodFit {
  /** The relative correction of the period, and its standard deviation. NaN if the plot is not periodic. */
  offset: number;
  deviation: number;
  toneSnr: number;
}

/** A detected plot, with the features by which a later frame is checked against it. It can be structured-cloned. */
export interface TrackedPlot {
  plot: DetectedPlot & Pick<Panel, "timeBase">;
  border: Border;
  period: PeriodFit;
}

function fitPeriod(density: Density, unitIntervalPx: number): PeriodFit {
  const cycles = (density.width * density.stepX) / unitIntervalPx;
  const series = computeHitSeries(density, Math.min(COLUMN_COUNT, density.width));
  const { step, deviation } = computeGaussNewtonStep(series, cycles, HARMONIC_COUNT);
  return { offset: step / cycles, deviation: deviation / cycles, toneSnr: measureToneSnr(series, cycles) };
}

export function startTracking(image: RgbaImage, plot: TrackedPlot["plot"]): TrackedPlot {
  const period = fitPeriod(recoverPlotDensity(image, plot), plot.unitIntervalPx);
  return { plot, border: measureBorder(image, plot.box), period };
}

/** The plot with the eye of `image`. Undefined if it has moved or its period has changed, so it must be detected again. */
export function trackPlot(image: RgbaImage, { plot, border, period }: TrackedPlot): TrackedPlot["plot"] | undefined {
  if (hasBorderChanged(border, measureBorder(image, plot.box))) return undefined;
  const [density, { unitIntervalPx }] = [recoverPlotDensity(image, plot), plot];
  const { offset, deviation, toneSnr } = fitPeriod(density, unitIntervalPx);
  // A change within the plot's own error is already covered by the interval of the symbol rate.
  const tolerance = Math.max(
    plot.unitIntervalErrorPx / plot.unitIntervalPx,
    MAX_PERIOD_DEVIATIONS * Math.SQRT2 * Math.min(deviation, period.deviation),
  );
  const isSamePeriod = Math.abs(offset - period.offset) <= tolerance && toneSnr > MIN_TONE_RATIO * period.toneSnr;
  return isSamePeriod ? { ...plot, eye: normalizeEye(foldDensity(density, unitIntervalPx)) } : undefined;
}
