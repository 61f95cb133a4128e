import type { Calibration } from "./calibration.ts";
import { appendUnit, formatNumber } from "./formatting.ts";
import { isPaperModel, PAPER_MODELS } from "./models.ts";
import { formatNoiseReference } from "./noiseReference.ts";
import { getLabel } from "./quantities.ts";
import type { RawLayout } from "./rawLayout.ts";
import type { SettingInfo } from "./settingInfo.ts";
import { getSettingInfo, SETTING_NAMES, type SettingName, type Settings } from "./settings.ts";

/** The settings and the `RawLayout` fields that one form field can edit. */
export type FieldValues = Omit<Settings, "ocr" | "raw" | "calibration" | "noiseReference" | "appliedProfile"> &
  Partial<RawLayout>;
export type FieldName = keyof FieldValues;

/** A choice that is not listed here is shown as its value. */
const CHOICE_LABELS: Record<string, string> = {
  coherent: "Coherent I and Q",
  differential: "Differential pair",
  lanes: "Separate lanes",
  optical: "Optical",
  electrical: "Electrical",
  equalised: "Equalized",
  averaged: "Averaged",
  little: "Little-endian",
  big: "Big-endian",
  interleaved: "Interleaved",
  planar: "Planar (one after the other)",
  osnr: "OSNR",
  auto: "Automatic",
  applied: "Already applied",
  apply: "Apply it",
};

export function formatChoice(choice: string): string {
  return isPaperModel(choice) ? PAPER_MODELS[choice].title : (CHOICE_LABELS[choice] ?? choice);
}

/** The editable text of a value: "26" for a `baudHz` of 26e9. Undefined gives "". */
export function formatFieldText<Name extends FieldName>(name: Name, value: FieldValues[Name]): string {
  if (typeof value === "number") return formatQuantity(value, getSettingInfo(name));
  if (!Array.isArray(value)) return value ?? "";
  return value.map((item) => (typeof item === "number" ? Math.round(item) : item)).join(", ");
}

/** A value with its display unit: "26 GBd" for a `baudHz` of 26e9. */
export function formatSetting<Name extends FieldName>(name: Name, value: NonNullable<FieldValues[Name]>): string {
  const info = getSettingInfo(name);
  const text = formatFieldText(name, value);
  return info.choices ? formatChoice(text) : appendUnit(text, getDisplayUnit(info).unit);
}

export function getDisplayUnit({ display, unit = "" }: SettingInfo): { unit: string; scale: number } {
  return display ?? { unit, scale: 1 };
}

/** Formats `value` in the display unit, without the unit's name. */
export function formatQuantity(value: number, info: SettingInfo): string {
  return formatNumber(value / getDisplayUnit(info).scale, 9);
}

function formatCorrectedParameters({ scores }: Calibration): string {
  const labels = scores.filter(({ kept }) => kept).map(({ parameter }) => getLabel(parameter));
  return labels.length ? `corrects ${labels.join(", ")}` : "no correction";
}

/** `settings[name]` must be defined. */
function formatSettingValue(settings: Settings, name: SettingName): string {
  if (name === "appliedProfile") return settings.appliedProfile!.name;
  if (name === "ocr") return settings.ocr ? "yes" : "no";
  if (name === "noiseReference") return formatNoiseReference(settings.noiseReference!);
  if (name === "raw") return `${settings.raw!.channels} × ${settings.raw!.type}`;
  if (name === "calibration") return formatCorrectedParameters(settings.calibration!);
  return formatSetting(name, settings[name]!);
}

/** The label and the formatted value of every defined setting, such as "Time span" and "80 ps". */
export function describeSettings(settings: Settings): { name: SettingName; label: string; value: string }[] {
  return SETTING_NAMES.filter((name) => settings[name] !== undefined).map((name) => ({
    name,
    label: getSettingInfo(name).label,
    value: formatSettingValue(settings, name),
  }));
}
