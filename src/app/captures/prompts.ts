import type { MissingInput } from "../../core/errors.ts";
import { isRateMissing, type Result } from "../../core/result.ts";
import type { SettingName } from "../../core/settings.ts";

export type PromptTopic = MissingInput["what"] | "symbol-rate" | "reference-filter";

/** For each input that the app prompts for: its name, and the settings that supply it. */
export const PROMPTS: Record<PromptTopic, { noun: string; settingNames: SettingName[] }> = {
  "raw-layout": { noun: "raw layout", settingNames: ["raw"] },
  variable: { noun: "array", settingNames: ["variable"] },
  "sample-rate": { noun: "sample rate", settingNames: ["sampleRateHz"] },
  "symbol-rate": { noun: "symbol rate", settingNames: ["baudHz", "timeSpanS"] },
  "reference-filter": { noun: "reference filter", settingNames: ["referenceFilter"] },
};

/** The input that `result` lacks, if any. */
export function getPromptTopic(result: Result): PromptTopic | undefined {
  if (result.measurements.tdecqIfFilteredDb) return "reference-filter";
  return result.need?.what ?? (isRateMissing(result) ? "symbol-rate" : undefined);
}
