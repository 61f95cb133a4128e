import { Random } from "../../src/dsp/random.ts";
import { normalizeEye } from "../../src/eye/normalize.ts";
import { eyeEstimator } from "../../src/inference/eye/estimator.ts";
import { foldWaveform } from "../../src/pam/fold.ts";
import { estimateEyeParameters } from "../../src/pipeline/eye/estimate.ts";
import { nodeHost } from "../../src/platform/node/host.ts";
import { TYPICAL_BENCH } from "../../src/simulator/direct/bench.ts";
import { simulateDirect } from "../../src/simulator/direct/link.ts";

export const LINK = { format: "PAM4", baudGBd: 26, shapingRate: 0.9, rollOff: 0.2, osnrDb: 31, cdPsNm: 40 };

/** The shipped network's prediction for the eye of a simulated link. */
export function predictLink(link = {}, bench = {}, seed = 1, symbolCount = 16_384) {
  const trace = simulateDirect({ ...LINK, ...link }, { ...TYPICAL_BENCH, ...bench }, symbolCount, new Random(seed));
  return eyeEstimator.predict({ eye: normalizeEye(foldWaveform(trace.samples, trace.samplesPerSymbol)) }, nodeHost);
}

export function createRate(baudHz, errorHz = 0) {
  return { status: "known", baudHz, errorHz, method: "as given", isFromPeriod: errorHz > 0 };
}

/** Runs the stages after the network. The default observation is a resolved screenshot at 26 GBd. */
export function estimateEye(prediction, settings = {}, observation = {}) {
  const defaults = { kind: "screenshot", rate: createRate(26e9), isResolved: true };
  return estimateEyeParameters({ ...defaults, prediction, ...observation }, settings).baseline;
}
