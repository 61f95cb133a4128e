import type { Host } from "../../core/host.ts";
import type { HintSettingName, Settings } from "../../core/settings.ts";
import { formatModelMethod } from "../../inference/estimator.ts";
import type { BenchHints } from "../../inference/eye/inputs.ts";
import { type EyePrediction, findUsefulHints } from "../../inference/eye/prediction.ts";
import type { ValidatedInference } from "../validate.ts";

/** No eye is open behind a narrower receiver, so a smaller value is a mistake and is ignored. */
const MIN_RELATIVE_BANDWIDTH = 0.2;

/** The setting behind each optional input of the eye model. */
const HINT_SETTINGS: Record<keyof BenchHints, HintSettingName> = {
  extinctionRatioDb: "extinctionRatioDb",
  receiverBandwidth: "receiverBandwidthHz",
};

/** The model takes the bandwidth relative to the symbol rate, so it cannot be used without `baudHz`. */
export function getBenchHints({ extinctionRatioDb, receiverBandwidthHz }: Settings, baudHz?: number): BenchHints {
  const bandwidth = receiverBandwidthHz && baudHz ? receiverBandwidthHz / baudHz : 0;
  return { extinctionRatioDb, receiverBandwidth: bandwidth >= MIN_RELATIVE_BANDWIDTH ? bandwidth : undefined };
}

/** Sets the OSNR's `narrowedBy`. This runs the network again, so it follows validation, which may remove the OSNR. */
export async function addUsefulHints(
  baseline: ValidatedInference,
  prediction: EyePrediction,
  host: Host,
): Promise<ValidatedInference> {
  const { osnrDb } = baseline.estimates;
  // A calibration has its own method, and has already fitted the effect of the bench.
  if (osnrDb?.value == null || osnrDb.method !== formatModelMethod(prediction)) return baseline;
  const narrowedBy = (await findUsefulHints(prediction, host)).map((hint) => HINT_SETTINGS[hint]);
  if (!narrowedBy.length) return baseline;
  return { ...baseline, estimates: { ...baseline.estimates, osnrDb: { ...osnrDb, narrowedBy } } };
}
