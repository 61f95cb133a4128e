import { InputError } from "../../core/errors.ts";
import { appendUnit } from "../../core/formatting.ts";
import { formatQuantity, getDisplayUnit } from "../../core/settingFormatting.ts";
import type { SettingInfo } from "../../core/settingInfo.ts";

const SI_PREFIXES: Record<string, number> = {
  ...{ "": 1, f: 1e-15, p: 1e-12, n: 1e-9, u: 1e-6, µ: 1e-6, m: 1e-3 },
  ...{ k: 1e3, M: 1e6, G: 1e9, g: 1e9, T: 1e12 },
};

/** The accepted spellings of each base unit that can take an SI prefix. */
const UNIT_PATTERNS: Record<string, RegExp> = {
  "Sa/s": /(Sa?\/s|sps|Hz)$/i,
  Bd: /(Bd|baud|Hz)$/i,
  Hz: /Hz$/i,
  s: /s$/,
};

/**
 * A number without a unit is read in the base unit only if it is this many decades from 1, as 50e9 and 80e-12 are.
 * "26000" in a GBd field more likely means MBd than Bd, so it is rejected.
 */
const MIN_BASE_UNIT_DECADES = 6;

/** Parses "50", "50,5", "50e9", "50 GSa/s" or "500 MSa/s" into `info.unit`. Blank text gives undefined. */
export function parseQuantity(text: string, info: SettingInfo): number | undefined {
  const { unit, scale } = getDisplayUnit(info);
  const trimmed = text.trim().replace("−", "-");
  if (!trimmed) return undefined;
  if (/^[1-9]\d{0,2},\d{3}(?!\d)/.test(trimmed)) {
    throw new InputError("invalid-setting", "The comma could be a thousands separator. Use a point, or no separator.");
  }

  const [, digits, suffix] = /^([+-]?(?:\d+[.,]?\d*|[.,]\d+)(?:e[+-]?\d+)?)\s*(\D*)$/i.exec(trimmed) ?? [];
  const unitPattern = UNIT_PATTERNS[info.unit ?? ""];
  const factor = !suffix || suffix === unit ? scale : unitPattern && SI_PREFIXES[suffix.replace(unitPattern, "")];
  if (!digits || !factor) throw new InputError("invalid-setting", `Type a number${unit && ` in ${unit}`}.`);

  const number = Number(digits.replace(",", "."));
  const canBeBaseUnit = !suffix && Math.abs(Math.log10(number)) >= MIN_BASE_UNIT_DECADES;
  const [min, max] = info.range ?? [-Infinity, Infinity];
  const value = [number * factor, ...(canBeBaseUnit ? [number] : [])]
    .map((candidate) => Number(candidate.toPrecision(14)))
    .find((candidate) => Number.isFinite(candidate) && candidate >= min && candidate <= max);
  if (value === undefined) throw new InputError("invalid-setting", `Type a number${formatRange(info)}.`);
  if (info.isInteger && !Number.isInteger(value)) throw new InputError("invalid-setting", "Type an integer.");
  return value;
}

function formatRange(info: SettingInfo): string {
  if (!info.range) return "";
  const [min, max] = info.range.map((limit) => formatQuantity(limit, info));
  return appendUnit(info.range[1] === Infinity ? ` from ${min}` : ` from ${min} to ${max}`, getDisplayUnit(info).unit);
}
