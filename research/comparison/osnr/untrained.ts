import { clamp, mean } from "../../../src/dsp/statistics.ts";
import { WINDOW_SAMPLES } from "../../../src/inference/papers/windowInput.ts";
import { fitSnrToOsnr, estimateEqualizedSnrDb } from "./amplitudeCdf.ts";
import { OSNR_RANGE_DB } from "./bench.ts";
import { calibrateBench, computeSpectrum, computeWindowSpectra } from "./calibration.ts";
import {
  CAPTURE_SAMPLES,
  CAPTURE_WINDOWS,
  loadOrComputeCached,
  listLinks,
  readCaptures,
  type LabeledCapture,
  type SetName,
} from "./captures.ts";
import { computeErrorsDb, computeMeanAbsolute, type OsnrPredictions } from "./scores.ts";
import { estimateCalibratedFloorOsnrDb, estimatePlainFloorOsnrDb } from "./spectralFloor.ts";

// The estimators that need no training run. A network learns the OSNR range, so the two classical methods are clamped
// to it. A missing estimate is scored as the midpoint of the range.

const CACHE_BLOCK_CAPTURES = 100;
/** The equalizer is slow, and 60 captures per format and symbol rate suffice to fit two parameters. */
const CDF_CALIBRATION_CAPTURES = 360;

export function imputeMissingOsnr(osnrDb: number): number {
  return Number.isNaN(osnrDb) ? mean(OSNR_RANGE_DB) : osnrDb;
}

export function clampToOsnrRange(osnrDb: number): number {
  return clamp(imputeMissingOsnr(osnrDb), ...OSNR_RANGE_DB);
}

/** Applies `measure` to each capture. Results are cached in blocks, so that an interrupted run resumes. */
async function measureCaptures(
  name: string,
  set: SetName,
  measure: (capture: LabeledCapture) => number | number[],
  count?: number,
): Promise<number[]> {
  const captures = readCaptures(set).slice(0, count);
  const results: number[] = [];
  for (let first = 0; first < captures.length; first += CACHE_BLOCK_CAPTURES) {
    const block = await loadOrComputeCached(`${name}-${set}-${first}`, () =>
      captures.slice(first, first + CACHE_BLOCK_CAPTURES).flatMap(measure),
    );
    results.push(...block);
  }
  return results;
}

export async function predictWithCdf(): Promise<OsnrPredictions> {
  const snrsDb = await measureCaptures("cdf", "training", estimateEqualizedSnrDb, CDF_CALIBRATION_CAPTURES);
  const toOsnrDb = fitSnrToOsnr(listLinks("training").slice(0, snrsDb.length), snrsDb);
  const predictSet = async (set: SetName) => {
    const links = listLinks(set);
    const measured = await measureCaptures("cdf", set, estimateEqualizedSnrDb);
    return { capturesDb: Float32Array.from(measured, (snrDb, i) => clampToOsnrRange(toOsnrDb(links[i], snrDb))) };
  };
  return { test: await predictSet("test"), unseen: await predictSet("unseen") };
}

export function loadFloorCalibrations() {
  return loadOrComputeCached("calibrations", () =>
    calibrateBench(readCaptures("training"), [CAPTURE_SAMPLES, WINDOW_SAMPLES]),
  );
}

/** On unseen receivers, uses the known receiver's calibration or none, whichever has the lower MAE. */
export async function predictWithFloor(): Promise<OsnrPredictions & { unseenMethod: string }> {
  const [captureCalibrations, windowCalibrations] = await loadFloorCalibrations();
  const predictSet = async (...task: Parameters<typeof measureCaptures>) =>
    Float32Array.from(await measureCaptures(...task), clampToOsnrRange);
  const estimateCalibrated = ({ channels }: LabeledCapture) =>
    estimateCalibratedFloorOsnrDb(computeSpectrum(channels, CAPTURE_SAMPLES), captureCalibrations);
  const variants = Object.entries({
    "the same calibration": await predictSet("floor", "unseen", estimateCalibrated),
    "the plain formula": await predictSet("plain-floor", "unseen", ({ channels }) =>
      estimatePlainFloorOsnrDb(computeSpectrum(channels, CAPTURE_SAMPLES)),
    ),
  });
  const computeMaeDb = ([, predictionsDb]: (typeof variants)[number]) =>
    computeMeanAbsolute(computeErrorsDb(predictionsDb, listLinks("unseen")));
  const [unseenMethod, capturesDb] = variants.toSorted((a, b) => computeMaeDb(a) - computeMaeDb(b))[0];
  const test = {
    capturesDb: await predictSet("floor", "test", estimateCalibrated),
    windowsDb: await predictSet("floor-windows", "test", ({ channels }) =>
      computeWindowSpectra(channels, CAPTURE_WINDOWS).map((spectrum) =>
        estimateCalibratedFloorOsnrDb(spectrum, windowCalibrations),
      ),
    ),
  };
  return { test, unseen: { capturesDb }, unseenMethod };
}
