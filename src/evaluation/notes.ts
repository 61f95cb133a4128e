import { isRateMissing, type Result } from "../core/result.ts";
import type { SettingName } from "../core/settings.ts";

/** A reason why some captures have no estimate. */
export interface MissingEstimateNote {
  text: string;
  /** The setting that supplies what is missing. */
  setting?: SettingName;
}

export function needsSampleRate({ need }: Result): boolean {
  return need?.what === "sample-rate";
}

const CAUSES: { isAffected(result: Result): boolean; description: string; setting?: SettingName }[] = [
  { isAffected: needsSampleRate, description: "Captures that need a sample rate", setting: "sampleRateHz" },
  {
    isAffected: ({ need }) => need?.what === "raw-layout",
    description: "Captures that need a raw layout",
    setting: "raw",
  },
  {
    isAffected: ({ need }) => need?.what === "variable",
    description: "Captures that need the choice of an array",
    setting: "variable",
  },
  { isAffected: isRateMissing, description: "Captures that need a time span or a symbol rate", setting: "timeSpanS" },
  {
    isAffected: ({ status }) => status === "refused" || status === "failed",
    description: "Captures that were refused or failed",
  },
];

/** Counts the results that lack estimates for a cause other than the signal. */
export function listMissingEstimateNotes(results: Result[]): MissingEstimateNote[] {
  return CAUSES.flatMap(({ isAffected, description, setting }) => {
    const count = results.filter(isAffected).length;
    return count ? { text: `${description}: ${count} of ${results.length}.`, setting } : [];
  });
}
