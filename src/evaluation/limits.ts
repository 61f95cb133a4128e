import { InputError } from "../core/errors.ts";
import { appendUnit } from "../core/formatting.ts";
import type { LimitCheck, Limits, Range, Verdict } from "../core/limits.ts";
import { type QuantityValue, readQuantity } from "../core/measurements.ts";
import { getLabel, getUnit, isNumericParameter, type Quantity, QUANTITY_NAMES } from "../core/quantities.ts";
import type { FormatEstimate, Interval, Result } from "../core/result.ts";
import { findParameter, isSameConstellation, normalizeName, parseFormat, parseNumber } from "./labels/values.ts";

/** The probability that a verdict on the format requires. It equals the confidence level of the intervals. */
const MIN_CONFIDENCE = 0.9;

/** "fail" takes precedence over "unknown", and "unknown" over "pass". */
function combineVerdicts(verdicts: Verdict[]): Verdict {
  return verdicts.includes("fail") ? "fail" : verdicts.includes("unknown") ? "unknown" : "pass";
}

function checkFormat(estimate: FormatEstimate | undefined, expectedFormat: string): Verdict {
  if (estimate?.value == null) return "unknown";
  const probability = Object.entries(estimate.probabilities ?? { [estimate.value]: 1 })
    .filter(([format]) => isSameConstellation(format, expectedFormat))
    .reduce((total, [, formatProbability]) => total + formatProbability, 0);
  return probability >= MIN_CONFIDENCE ? "pass" : probability <= 1 - MIN_CONFIDENCE ? "fail" : "unknown";
}

type Readings = Pick<Result, "estimates" | "measurements">;

/** A direct-detection result has `ber` and a coherent one `log10Ber`. A limit on either applies to both. */
const EQUIVALENTS: { [Q in Quantity]?: [name: Quantity, convert: (value: number) => number] } = {
  ber: ["log10Ber", (value) => 10 ** value],
  log10Ber: ["ber", Math.log10],
};

/** As `readQuantity`, but converts an equivalent measurement if the result lacks `name`. */
export function readLimitedQuantity(result: Readings, name: Quantity): QuantityValue | undefined {
  const equivalent = EQUIVALENTS[name];
  if (!equivalent || name in result.measurements) return readQuantity(result, name);
  const [otherName, convert] = equivalent;
  const other = readQuantity(result, otherName);
  return other && { unit: other.unit, items: other.items.map(({ value }) => ({ value: convert(value) })) };
}

function readMeasurementBounds(measurements: Readings["measurements"], name: Quantity): Interval | undefined {
  const equivalent = name in measurements ? undefined : EQUIVALENTS[name];
  const [measuredName, convert] = equivalent ?? [name, (value: number) => value];
  const measurement = measurements[measuredName];
  if (typeof measurement?.value !== "number") return undefined;
  const { value, bound, upperBound } = measurement;
  if (upperBound !== undefined) return [convert(value), convert(upperBound)];
  return bound && (bound === "upper" ? [-Infinity, convert(value)] : [convert(value), Infinity]);
}

/** The range of true values that the bound of an unavailable estimate or of a measurement allows. Undefined without one. */
export function readBounds({ estimates, measurements }: Readings, name: Quantity): Interval | undefined {
  if (!isNumericParameter(name)) return readMeasurementBounds(measurements, name);
  const estimate = estimates[name];
  if (estimate?.value !== null || (estimate.lowerBound ?? estimate.upperBound) === undefined) return undefined;
  // Only OSNR can be negative, and a shaping rate or a roll-off cannot exceed 1.
  const maximum = name === "shapingRate" || name === "rollOff" ? 1 : Infinity;
  return [estimate.lowerBound ?? (name === "osnrDb" ? -Infinity : 0), estimate.upperBound ?? maximum];
}

function checkRange(result: Readings, name: Quantity, { min = -Infinity, max = Infinity }: Range): Verdict {
  const checkInterval = ([low, high]: Interval): Verdict =>
    min <= low && high <= max ? "pass" : high < min || max < low ? "fail" : "unknown";
  const bounds = readBounds(result, name);
  if (bounds) return checkInterval(bounds);
  const items = readLimitedQuantity(result, name)?.items ?? [];
  if (!items.length) return "unknown";
  return combineVerdicts(items.map(({ value, interval }) => checkInterval(interval ?? [value, value])));
}

/**
 * An estimate passes or fails only if its entire interval does, or every value that its bound allows. A measurement is
 * checked by its value or its bound, and a list by all of its items. Any other quantity is "unknown". Returns undefined if no limit is set.
 */
export function checkLimits(result: Readings, limits: Limits): LimitCheck | undefined {
  const parameters: LimitCheck["parameters"] = {};
  if (limits.format) parameters.format = checkFormat(result.estimates.format, limits.format);
  for (const name of QUANTITY_NAMES) {
    const range = limits[name];
    if (range?.min === undefined && range?.max === undefined) continue;
    parameters[name] = checkRange(result, name, range);
  }
  const verdicts = Object.values(parameters);
  return verdicts.length ? { verdict: combineVerdicts(verdicts), parameters } : undefined;
}

/** The combined verdict of all panels or lanes of a capture. */
export function checkCaptureLimits(results: Result[], limits: Limits): Verdict | undefined {
  const verdicts = results.flatMap((result) => checkLimits(result, limits)?.verdict ?? []);
  return verdicts.length ? combineVerdicts(verdicts) : undefined;
}

/** The labels of the quantities whose verdict is `verdict` in any of `results`. */
export function listVerdictCauses(results: Result[], limits: Limits, verdict: Verdict): string[] {
  const entries = results.flatMap((result) => Object.entries(checkLimits(result, limits)?.parameters ?? {}));
  return [...new Set(entries.flatMap(([name, other]) => (other === verdict ? getLabel(name as keyof Limits) : [])))];
}

/** Parses the minimum or the maximum of a limit. Blank text gives undefined, which leaves that end open. */
export function parseLimitEnd(name: Quantity, text: string): number | undefined {
  if (!text.trim()) return undefined;
  if (name === "cdPsNm" && /^\s*[-\u2212]/.test(text)) {
    throw new InputError("invalid-limit", `Dispersion "${text}" is negative. The limit is a magnitude: omit the sign.`);
  }
  return parseNumber(name, text, "invalid-limit");
}

export function validateRange(range: Range): Range {
  const { min = -Infinity, max = Infinity } = range;
  if (min > max) throw new InputError("invalid-limit", `The minimum ${min} is greater than the maximum ${max}.`);
  return range;
}

const MEASUREMENT_ALIASES = new Map<string, Quantity>([
  ["er", "extinctionRatioDb"],
  ["oma", "outerOma"],
  ["snr", "snrDb"],
]);

/** Matches the aliases, then each quantity's key and label, ignoring case and punctuation. */
function findLimitName(text: string): keyof Limits | undefined {
  const isMatch = (alias: string) => normalizeName(alias) === normalizeName(text);
  return (
    findParameter(text) ??
    MEASUREMENT_ALIASES.get(normalizeName(text)) ??
    QUANTITY_NAMES.find((name) => isMatch(name) || isMatch(getLabel(name)))
  );
}

/** Parses one `NAME=MIN..MAX`, such as "osnr=30..", "tdecqDb=..3.4" or "format=PAM4". */
export function parseLimit(text: string): Limits {
  const [, nameText = "", valueText] = /^([^=]+)=(.+)$/.exec(text) ?? [];
  const name = findLimitName(nameText);
  if (!name) {
    throw new InputError(
      "invalid-limit",
      `Write NAME=MIN..MAX, where NAME is one of format, ${QUANTITY_NAMES.join(", ")}.`,
    );
  }
  if (name === "format") return { format: parseFormat(valueText, "invalid-limit") };
  const ends = valueText.split("..");
  if (ends.length !== 2 || !ends.some((end) => end.trim())) {
    throw new InputError("invalid-limit", "Write the range as MIN..MAX, MIN.. or ..MAX.");
  }
  const [min, max] = ends.map((end) => parseLimitEnd(name, end));
  return { [name]: validateRange({ min, max }) };
}

/** "at least 30 dB", "25 to 27 GBd" or "PAM4". Undefined if `name` has no limit. */
export function formatLimit(limits: Limits, name: keyof Limits): string | undefined {
  if (name === "format") return limits.format;
  const { min, max } = limits[name] ?? {};
  if (min === undefined && max === undefined) return undefined;
  const text = min === undefined ? `at most ${max}` : max === undefined ? `at least ${min}` : `${min} to ${max}`;
  return appendUnit(text, getUnit(name));
}
