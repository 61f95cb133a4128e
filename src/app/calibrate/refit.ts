import { needsRefit, type Calibration } from "../../core/calibration.ts";
import type { Settings } from "../../core/settings.ts";
import type { CaptureExample } from "../evaluate/examples.ts";
import { useCaptures } from "../stores/captures.ts";
import { analyzeCaptures, getLatestRequest } from "../stores/jobs.ts";
import { showNotice } from "../stores/notices.ts";
import { saveProfile, useProfiles } from "../stores/profiles.ts";
import { formatCount } from "../ui/formatting.ts";
import { isSameJson } from "../ui/sameJson.ts";
import { fitCalibration, getCurrentModelId } from "./fit.ts";

const BENCH_SETTINGS = ["timeSpanS", "baudHz", "crop", "corners", "sampleRateHz", "wavelengthNm"] as const;

/** Whether another version of the model or of the method produced `calibration`. It is then kept, but not applied. */
export function isCalibrationOutdated(calibration: Calibration): boolean {
  return needsRefit(calibration, getCurrentModelId(calibration.kind));
}

/** Identifies a calibration. One from version 0.3 or earlier has no `id`, and its scores are as distinctive. */
export function getCalibrationKey({ id, model, scores }: Calibration): string {
  return [model, id ?? scores.map(({ errorBefore, errorAfter }) => [errorBefore, errorAfter])].join();
}

function hasCalibration({ calibration }: Settings, expected: Calibration): boolean {
  return calibration !== undefined && getCalibrationKey(calibration) === getCalibrationKey(expected);
}

/**
 * The labeled examples that the calibration in `bench` was fitted to, as far as the history tells: those of its kind that
 * carry it, or that have no calibration and the same `BENCH_SETTINGS`. Simulated and real ones are not mixed.
 */
export function selectRefitExamples(examples: CaptureExample[], bench: Settings, isSimulated: boolean) {
  const calibration = bench.calibration!;
  return examples.filter(({ result, capture: { settings, origin } }) => {
    const isFromBench = settings.calibration
      ? hasCalibration(settings, calibration)
      : BENCH_SETTINGS.every((name) => isSameJson(settings[name], bench[name]));
    return result.kind === calibration.kind && (origin === "simulator") === isSimulated && isFromBench;
  });
}

/** Replaces `previous` by `calibration` in every profile and capture that has it. */
async function replaceCalibration(previous: Calibration, calibration: Calibration): Promise<void> {
  for (const { name, settings } of useProfiles.getState().profiles) {
    if (hasCalibration(settings, previous)) await saveProfile({ name, settings: { ...settings, calibration } });
  }
  const requests = useCaptures
    .getState()
    .captures.map((capture) => ({ id: capture.id, settings: getLatestRequest(capture).settings }))
    .filter(({ settings }) => hasCalibration(settings, previous));
  void analyzeCaptures(requests.map(({ id, settings }) => ({ id, settings: { ...settings, calibration } })));
}

/** Fits the calibration in `bench` again to `examples`, replaces it everywhere, and offers an undo action. */
export async function refitCalibration(bench: Settings, examples: CaptureExample[]): Promise<void> {
  const outdated = bench.calibration!;
  const { profiles } = useProfiles.getState();
  const { settings } = profiles.find((profile) => hasCalibration(profile.settings, outdated)) ?? {
    settings: bench.appliedProfile?.settings ?? {},
  };
  const { calibration } = await fitCalibration(getCalibrationKey(outdated), examples, settings);
  await replaceCalibration(outdated, calibration);
  showNotice(`Refitted the calibration to ${formatCount(examples.length, "labeled capture")}.`, {
    action: { label: "Undo", run: () => replaceCalibration(calibration, outdated) },
  });
}
