import type { Eye } from "../../core/eye.ts";
import { createMeasurements, type MeasurementValues } from "../../core/measurements.ts";
import type { PamFormat } from "../../core/parameters.ts";
import type { Result } from "../../core/result.ts";
import { measureEye } from "../../eye/measurements.ts";
import { measureOuterLevels } from "../../eye/outerLevels.ts";
import { computeGridQuantile } from "../../inference/eye/grid.ts";
import { EYE_GRIDS } from "../../inference/eye/heads.ts";
import { type EyePrediction, getGridProbabilities } from "../../inference/eye/prediction.ts";
import type { DetectedPlot } from "../../screenshot/detection/detectPlots.ts";
import type { PlotText } from "./screenText.ts";

const READOUT_KEYS = {
  extinctionRatioDb: "screenExtinctionRatioDb",
  oma: "screenOma",
  tdecqDb: "screenTdecqDb",
} as const;
/** A readout is an input of the model only within these quantiles of the ratio that the model infers without it. */
const PLAUSIBLE_QUANTILES = [0.005, 0.995];
/** The vertical scale is discarded if the levels differ from the OMA readout by more than this factor. */
const MAX_OMA_RATIO = 1.5;

/** The extinction ratio on the screen, unless the eye contradicts it. `prediction` must be made without one. */
export function findExtinctionRatioHint({ readouts }: PlotText, { heads }: EyePrediction): number | undefined {
  const ratioDb = readouts.find(({ name }) => name === "extinctionRatioDb")?.value;
  const probabilities = getGridProbabilities(heads, "extinctionRatioDb");
  const [low, high] = PLAUSIBLE_QUANTILES.map((fraction) =>
    computeGridQuantile(EYE_GRIDS.extinctionRatioDb, probabilities, fraction),
  );
  return ratioDb && ratioDb >= low && ratioDb <= high ? ratioDb : undefined;
}

export function createReadoutMeasurements({ readouts }: PlotText): Result["measurements"] {
  const values: MeasurementValues = Object.fromEntries(
    readouts.map(({ name, value }) => [READOUT_KEYS[name], { value }]),
  );
  return createMeasurements(values, readouts.find(({ name }) => name === "oma")?.unit);
}

/**
 * The eye's measurements, in watts or volts as far as the screen's vertical scale allows, and otherwise in percent.
 * `eye` and `unit` are those of the plot, which has a physical axis only if the zero level is known.
 */
export function measureAmplitudes(
  plot: DetectedPlot,
  format: PamFormat,
  { amplitude, readouts }: PlotText,
): { eye: Eye; unit?: string; measurements: Result["measurements"]; notes: string[] } {
  const relative = { eye: plot.eye, measurements: measureEye(plot.eye, format), notes: [] };
  // The rows of a rectified eye are not pixel rows of the image.
  if (!amplitude || plot.corners) return relative;
  const { unit, unitsPerPx, zeroRow, text } = amplitude;
  const bottomPx = plot.eye.bottom + (zeroRow === undefined ? 0 : zeroRow - plot.box[1] - plot.box[3]);
  const eye = { density: plot.eye.density, bottom: bottomPx * unitsPerPx, step: plot.eye.step * unitsPerPx };
  const { levels, levelSpacing, eyeHeights } = measureEye(eye, format, unit);
  const outer = measureOuterLevels(levels, zeroRow !== undefined && unit === "W" ? 0 : undefined);
  const omaReadout = readouts.find(({ name }) => name === "oma");
  const omaRatio =
    omaReadout && typeof outer.outerOma?.value === "number" ? outer.outerOma.value / omaReadout.value : 1;
  if (Math.max(omaRatio, 1 / omaRatio) > MAX_OMA_RATIO) return relative;

  const physical = Object.entries({ levelSpacing, eyeHeights, ...(zeroRow !== undefined && { levels }) }).flatMap(
    ([name, measurement]) => (measurement ? [[name, { ...relative.measurements[name], ...measurement }]] : []),
  );
  return {
    ...(zeroRow === undefined ? { eye: plot.eye } : { eye, unit }),
    measurements: { ...relative.measurements, ...Object.fromEntries(physical), ...outer },
    notes: [`The vertical scale was read off the screen: ${text}.`],
  };
}
