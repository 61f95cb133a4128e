import type { OsnrRow } from "../../../src/core/comparison.ts";
import { sum } from "../../../src/dsp/statistics.ts";
import { measureNetworkCost } from "../cost.ts";
import { readRun } from "../runs.ts";
import { estimateEqualizedSnrDb } from "./amplitudeCdf.ts";
import { BAUDS_GBD, FORMATS } from "./bench.ts";
import { computeSpectrum } from "./calibration.ts";
import { CAPTURE_SAMPLES, CAPTURE_WINDOWS } from "./captures.ts";
import { BIN_COUNT, measureMsPerCapture, SPECTRUM_MULTIPLY_ADDS } from "./cost.ts";
import { METHODS, createRunNetwork, SIZES, type RunId } from "./methods.ts";
import { scorePredictions, type OsnrPredictions } from "./scores.ts";
import { estimateCalibratedFloorOsnrDb } from "./spectralFloor.ts";
import { predictWithCdf, predictWithFloor, loadFloorCalibrations } from "./untrained.ts";

/** The approximate cost of the blind receiver: two filters of 76 complex taps, run and adapted over 100,000 symbols. */
const EQUALIZER_MULTIPLY_ADDS = 2 * 76 * 8 * 100_000;

export async function buildCdfRow(): Promise<OsnrRow> {
  return {
    id: "cdf",
    name: "Amplitude CDF",
    origin: "paper",
    size: "Told the format, symbol rate and dispersion; calibrated to the bench's own noise",
    published: 0.478,
    ...scorePredictions(await predictWithCdf()),
    weights: 2 * FORMATS.length * BAUDS_GBD.length,
    multiplyAdds: SPECTRUM_MULTIPLY_ADDS + EQUALIZER_MULTIPLY_ADDS,
    msPerInput: await measureMsPerCapture(estimateEqualizedSnrDb),
  };
}

export async function buildFloorRow(): Promise<OsnrRow> {
  const predictions = await predictWithFloor();
  const [calibrations] = await loadFloorCalibrations();
  return {
    id: "spectral-floor",
    name: "Spectral floor",
    origin: "formula",
    size: `Calibrated to the known receiver in each of ${BIN_COUNT} bins; on unseen ones, ${predictions.unseenMethod}`,
    published: null,
    ...scorePredictions(predictions),
    weights: sum(calibrations.map(({ terms }) => terms.flat().length)),
    multiplyAdds: SPECTRUM_MULTIPLY_ADDS,
    msPerInput: await measureMsPerCapture(({ channels }) =>
      estimateCalibratedFloorOsnrDb(computeSpectrum(channels, CAPTURE_SAMPLES), calibrations),
    ),
  };
}

export async function buildTrainedRow(id: RunId): Promise<OsnrRow> {
  const { name, published } = METHODS[id];
  const { training, predictions } = readRun<OsnrPredictions>(id);
  const { weights, multiplyAdds, msPerInput } = await measureNetworkCost(createRunNetwork(id));
  return {
    id,
    name,
    origin: "paper",
    size: `Width ${SIZES[id].width}, mean of ${CAPTURE_WINDOWS} windows`,
    published,
    ...scorePredictions(predictions),
    training,
    weights,
    multiplyAdds: CAPTURE_WINDOWS * multiplyAdds,
    msPerInput: CAPTURE_WINDOWS * msPerInput,
  };
}

export async function buildPeerRows(): Promise<OsnrRow[]> {
  const rows = [await buildCdfRow()];
  for (const id of Object.keys(SIZES) as RunId[]) rows.push(await buildTrainedRow(id));
  return [...rows, await buildFloorRow()];
}
