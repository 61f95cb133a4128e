// Lightbench's rows run the product's own pipeline with `--only osnr`, and with no information but the sample rate.
import { trainCalibration } from "../../../src/calibration/train.ts";
import type { Calibration } from "../../../src/core/calibration.ts";
import { type Channel, createChannel } from "../../../src/core/capture.ts";
import type { OsnrRow } from "../../../src/core/comparison.ts";
import { InputError } from "../../../src/core/errors.ts";
import { formatPercent } from "../../../src/core/formatting.ts";
import { osnrNetwork } from "../../../src/inference/osnr/network.ts";
import { WINDOW_SAMPLES } from "../../../src/inference/papers/windowInput.ts";
import { analyzeCoherent } from "../../../src/pipeline/coherent/analyze.ts";
import { nodeHost } from "../../../src/platform/node/host.ts";
import { measureNetworkCost } from "../cost.ts";
import { CALIBRATED_ROW, SHIPPED_ROW } from "../rowNames.ts";
import { SAMPLE_RATE_HZ } from "./bench.ts";
import { CAPTURE_SAMPLES, listShards, readCaptures, type SetName, simulateShard } from "./captures.ts";
import { measureMsPerCapture, SPECTRUM_MULTIPLY_ADDS } from "./cost.ts";
import { scorePredictions } from "./scores.ts";
import { imputeMissingOsnr } from "./untrained.ts";

/** The correction has four coefficients, and more captures do not improve it. */
const CALIBRATION_CAPTURES = 400;

/** Undefined if the input is rejected. */
export async function analyzeChannels(channels: Channel[], sampleCount: number, calibration?: Calibration) {
  const names = channels.map(({ name }) => name);
  const capture = {
    channels: channels.map(({ name, codes }) => createChannel(name, codes.subarray(0, sampleCount))),
    sampleRateHz: SAMPLE_RATE_HZ,
  };
  const source = { format: "simulated", channels: names, available: names, sampleRateHz: SAMPLE_RATE_HZ };
  const context = { files: [], host: nodeHost, settings: { only: "osnr" as const, calibration } };
  try {
    return await analyzeCoherent(capture, { source, notes: [] }, context);
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

async function calibrateOnCaptures(sampleCount: number): Promise<Calibration> {
  const examples = [];
  for (const { channels, link } of readCaptures("training", CALIBRATION_CAPTURES)) {
    const result = await analyzeChannels(channels, sampleCount);
    if (result) examples.push({ result, labels: { osnrDb: link.osnrDb } });
  }
  return (await trainCalibration(examples)).calibration;
}

/** NaN where the estimate is unavailable. */
async function predictSet(set: SetName, sampleCount: number, calibration?: Calibration): Promise<number[]> {
  const valuesDb = [];
  for (const { channels } of readCaptures(set)) {
    valuesDb.push((await analyzeChannels(channels, sampleCount, calibration))?.estimates.osnrDb?.value ?? NaN);
  }
  return valuesDb;
}

/** The result for one window uses each capture's first window, and a calibration on such windows. */
async function measureRow(description: string, calibration?: Calibration, windowCalibration?: Calibration) {
  const values = [
    await predictSet("test", CAPTURE_SAMPLES, calibration),
    await predictSet("test", WINDOW_SAMPLES, windowCalibration),
    await predictSet("unseen", CAPTURE_SAMPLES, calibration),
  ];
  const [capturesDb, windowsDb, unseenDb] = values.map((valuesDb) => Float32Array.from(valuesDb, imputeMissingOsnr));
  const [known, windows, unseen] = values.map((valuesDb) =>
    formatPercent(valuesDb.filter(Number.isNaN).length / valuesDb.length),
  );
  const { weights, multiplyAdds } = await measureNetworkCost(osnrNetwork);
  return {
    size:
      `${description}. It withholds ${known} of captures, ${windows} of windows and ${unseen} on unseen receivers; ` +
      "each counts as an answer of 19 dB",
    extraInformation: "The sample rate.",
    ...scorePredictions({ test: { capturesDb, windowsDb }, unseen: { capturesDb: unseenDb } }),
    weights,
    multiplyAdds: SPECTRUM_MULTIPLY_ADDS + multiplyAdds,
    msPerInput: await measureMsPerCapture(({ channels }) => analyzeChannels(channels, CAPTURE_SAMPLES, calibration)),
  };
}

export async function buildLightbenchRows(): Promise<OsnrRow[]> {
  const shards = [listShards("training", CALIBRATION_CAPTURES), listShards("test"), listShards("unseen")];
  for (const shard of shards.flat()) await simulateShard(shard);
  const calibrations = [await calibrateOnCaptures(CAPTURE_SAMPLES), await calibrateOnCaptures(WINDOW_SAMPLES)];
  const description = `The shipped model, calibrated on ${CALIBRATION_CAPTURES} captures`;
  return [
    { ...CALIBRATED_ROW, ...(await measureRow(description, ...calibrations)) },
    { ...SHIPPED_ROW, ...(await measureRow("Never trained on this bench")) },
  ];
}
