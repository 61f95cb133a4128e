import type { ReasonCode } from "../../core/codes/codes.ts";
import type { Settings } from "../../core/settings.ts";
import type { FieldName } from "./settingText.ts";

export type CardSettingName = FieldName & keyof Settings;

export interface Remedy {
  buttonText: string;
  settingNames: CardSettingName[];
  /** Shown in the fields while they are unset. */
  placeholder?: string;
}

const ENTER_RATE: Remedy = { buttonText: "Enter the rate", settingNames: ["baudHz"] };
const SET_EYE_KIND: Remedy = { buttonText: "Set the eye's kind", settingNames: ["eyeKind"], placeholder: "Automatic" };
const CHANGE_MODEL: Remedy = { buttonText: "Change the model", settingNames: ["model"], placeholder: "Default" };

/** For each reason, a summary that fits on one line of a card, and the settings that can remove it. */
const REASON_SUMMARIES: Partial<Record<ReasonCode, [summary: string, remedy?: Remedy]>> = {
  "missing-rate": ["Needs the rate", { ...ENTER_RATE, settingNames: ["baudHz", "timeSpanS"] }],
  "unclear-unit-interval": ["Needs the rate", ENTER_RATE],
  "unclear-plot-edges": ["Needs the rate", ENTER_RATE],
  "unresolved-eye": ["Eye too closed", { buttonText: "Enter the period", settingNames: ["unitIntervalPx"] }],
  "level-conflict": ["Levels disagree"],
  "no-levels": ["No levels"],
  "levels-overlap": ["Levels overlap"],
  "one-sample-per-symbol": ["Undersampled"],
  "line-code": ["Line-coded"],
  "other-format": ["Other format"],
  "not-optical": ["Not an optical eye", SET_EYE_KIND],
  "uncertain-eye-kind": ["Eye kind unclear", SET_EYE_KIND],
  "equalized-eye": ["Equalized eye", SET_EYE_KIND],
  "receiver-noise-limited": ["Receiver noise"],
  "outside-range": ["Out of range"],
  "weak-clock": ["Weak clock"],
  "band-edges-obscured": ["Edges obscured"],
  "no-noise-floor": ["No noise floor"],
  "filtered-noise-floor": ["Floor filtered"],
  "crowded-noise-floor": ["Floor covered"],
  "oversampled-signal": ["Oversampled"],
  "clipped-samples": ["Clipped"],
  "unstable-osnr": ["Unstable"],
  "ambiguous-format": ["Format unclear"],
  "short-pattern": ["Pattern too short"],
  "too-few-symbols": ["Capture too short"],
  "no-constellation": ["No constellation"],
  "unsupported-capture-kind": ["Unsuited model", CHANGE_MODEL],
  "outside-training-domain": ["Unsuited model", CHANGE_MODEL],
  "estimator-conflict": ["Models disagree", CHANGE_MODEL],
};

export function summarizeReason(code: ReasonCode): { summary: string; remedy?: Remedy } {
  const [summary, remedy] = REASON_SUMMARIES[code] ?? ["Unavailable"];
  return { summary, remedy };
}
