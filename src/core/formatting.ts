import type { ReasonCode } from "./codes/codes.ts";
import type { Parameter } from "./parameters.ts";
import {
  getLabel,
  getUnit,
  MEASUREMENT_GROUPS,
  MEASUREMENT_INFO,
  type MeasurementGroup,
  type MeasurementKey,
  type QuantityInfo,
  NUMERIC_PARAMETERS,
  type NumericParameter,
  type Quantity,
} from "./quantities.ts";
import type { Estimates, Interval, Measurement, Result } from "./result.ts";

export function appendUnit(text: string, unit: string): string {
  return unit ? `${text} ${unit}` : text;
}

/** "OSNR (dB)". An amplitude has no unit in the table, so the caller passes that of the capture. */
export function formatHeading(name: Quantity | "format", unit = getUnit(name)): string {
  return appendUnit(getLabel(name), unit && `(${unit})`);
}

export function formatPercent(fraction: number): string {
  return `${Number((100 * fraction).toFixed(1))}%`;
}

/** The parameter's `decimalPlaces`, plus up to two if they cannot resolve a third of the interval's width. */
export function getDecimalPlaces(parameter: NumericParameter, [low, high]: Interval): number {
  const { decimalPlaces } = NUMERIC_PARAMETERS[parameter];
  return high > low
    ? Math.max(decimalPlaces, Math.min(decimalPlaces + 2, Math.ceil(-Math.log10((high - low) / 3))))
    : decimalPlaces;
}

/** "31.2 dB" or "PAM4". Undefined if the estimate is unavailable. */
export function formatValue(estimates: Estimates, parameter: Parameter): string | undefined {
  if (parameter === "format") return estimates.format?.value ?? undefined;
  const estimate = estimates[parameter];
  if (estimate?.value == null) return undefined;
  return appendUnit(
    estimate.value.toFixed(getDecimalPlaces(parameter, estimate.interval)),
    NUMERIC_PARAMETERS[parameter].unit,
  );
}

/** "≥ 31.2 dB" or "≤ 12 ps/nm", for an unavailable estimate with a bound. Rounding outward keeps the bound valid. */
export function formatBound(estimates: Estimates, parameter: Parameter): string | undefined {
  const estimate = estimates[parameter];
  if (parameter === "format" || estimate?.value !== null) return undefined;
  const { lowerBound, upperBound } = estimate;
  const scale = 10 ** NUMERIC_PARAMETERS[parameter].decimalPlaces;
  if (lowerBound !== undefined) return appendUnit(`≥ ${Math.floor(scale * lowerBound) / scale}`, getUnit(parameter));
  if (upperBound !== undefined) return appendUnit(`≤ ${Math.ceil(scale * upperBound) / scale}`, getUnit(parameter));
  return undefined;
}

/** The reasons that are an answer: the quantity does not exist. */
const ABSENCE_TEXTS: Partial<Record<ReasonCode, string>> = {
  "no-ase": "No ASE detected",
  "not-nyquist": "Not Nyquist-shaped",
};

/** "No ASE detected", if the estimate is unavailable because the signal does not have that parameter. */
export function formatAbsence(estimates: Estimates, parameter: Parameter): string | undefined {
  const estimate = estimates[parameter];
  return estimate?.value === null ? ABSENCE_TEXTS[estimate.code] : undefined;
}

/** The value, or else why it does not exist, or else its bound, or else "withheld". */
export function formatEstimate(estimates: Estimates, parameter: Parameter): string {
  return (
    formatValue(estimates, parameter) ??
    formatAbsence(estimates, parameter) ??
    formatBound(estimates, parameter) ??
    "withheld"
  );
}

/** "29.8 to 32.7", or for the format "98% likely". Undefined if the estimate is unavailable. */
export function formatInterval(estimates: Estimates, parameter: Parameter): string | undefined {
  if (parameter === "format") {
    const { format } = estimates;
    const probability = format?.value == null ? undefined : format.probabilities?.[format.value];
    return probability === undefined ? undefined : `${Math.min(99, Math.round(100 * probability))}% likely`;
  }
  const estimate = estimates[parameter];
  if (estimate?.value == null) return undefined;
  return estimate.interval.map((end) => end.toFixed(getDecimalPlaces(parameter, estimate.interval))).join(" to ");
}

export function formatNumber(value: number, significantDigits = 4): string {
  return String(Number(value.toPrecision(significantDigits)));
}

const SI_PREFIXES = ["p", "n", "µ", "m", "", "k"];
const PREFIXED_UNITS = ["V", "W", "A"];
/** Smaller magnitudes, such as error ratios, are shown with an exponent. */
const MIN_DECIMAL_MAGNITUDE = 1e-3;

/** The prefixed unit in which `magnitude` is from 1 to 1000, and its size in `unit`. Only V, W and A take a prefix. */
export function selectPrefixedUnit(magnitude: number, unit: string): { unit: string; scale: number } {
  if (!PREFIXED_UNITS.includes(unit) || !magnitude) return { unit, scale: 1 };
  const exponent = Math.max(-4, Math.min(1, Math.floor(Math.log10(Number(magnitude.toPrecision(3))) / 3)));
  return { unit: SI_PREFIXES[exponent + 4] + unit, scale: 1000 ** exponent };
}

/** "0.40, 1.03 mW": the largest of `values` has three significant digits, and sets the prefix and the decimal places. */
export function formatAmplitudes(values: number[], baseUnit: string): string {
  const magnitude = Math.max(...values.map(Math.abs));
  const { unit, scale } = selectPrefixedUnit(magnitude, baseUnit);
  const scaled = Number((magnitude / scale).toPrecision(3));
  if (scaled < MIN_DECIMAL_MAGNITUDE) {
    return appendUnit(values.map((value) => (value ? (value / scale).toExponential(1) : "0")).join(", "), unit);
  }
  return formatDecimals(
    values.map((value) => value / scale),
    Math.max(0, 2 - Math.floor(Math.log10(scaled))),
    unit,
  );
}

function formatDecimals(values: number[], decimalPlaces: number, unit: string): string {
  // A value that rounds to zero has no sign.
  return appendUnit(values.map((value) => value.toFixed(decimalPlaces).replace(/^-(?=[0.]+$)/, "")).join(", "), unit);
}

/** "2.41 dB", "≤ 12 %", "0.10, 0.40, 1.03 mW" or "SSPRQ". The `reason` if the measurement is unavailable. */
export function formatMeasurement(name: string, measurement: Measurement): string {
  const { value, unit } = measurement;
  if (value === null) return measurement.reason;
  if (typeof value === "string") return value;
  const decimalPlaces = getMeasurementInfo(name)?.decimalPlaces;
  const text =
    decimalPlaces === undefined
      ? formatAmplitudes([value].flat(), unit)
      : formatDecimals([value].flat(), decimalPlaces, unit);
  return measurement.bound ? `${measurement.bound === "upper" ? "≤" : "≥"} ${text}` : text;
}

/** Undefined for a key that only another version has. */
function getMeasurementInfo(name: string): QuantityInfo | undefined {
  return Object.hasOwn(MEASUREMENT_INFO, name) ? MEASUREMENT_INFO[name as MeasurementKey] : undefined;
}

/**
 * The measurements that any of `results` has, by group and then in the order of `MEASUREMENT_INFO`. A stored result from
 * another version may have keys that the table lacks. Those come last, with their stored labels.
 */
export function listMeasurements(
  results: Pick<Result, "measurements">[],
): { name: string; label: string; group?: MeasurementGroup }[] {
  const present: Result["measurements"] = {};
  for (const { measurements } of results) Object.assign(present, measurements);
  const rows = Object.entries({ ...MEASUREMENT_INFO, ...present })
    .filter(([name]) => name in present)
    .map(([name, { label }]) => ({ name, label, group: getMeasurementInfo(name)?.group }));
  return [...MEASUREMENT_GROUPS, undefined].flatMap((group) => rows.filter((row) => row.group === group));
}

export function getBaseName(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

/** A display name for each result of one analysis. Results from the same files get their channels or panel number appended. */
export function getResultNames(results: Result[]): string[] {
  const names = results.map(({ files }) => files.map((file, i) => (i ? getBaseName(file) : file)).join(" + "));
  const totalCounts = new Map<string, number>();
  for (const name of names) totalCounts.set(name, (totalCounts.get(name) ?? 0) + 1);
  const runningCounts = new Map<string, number>();
  return names.map((name, i) => {
    if (totalCounts.get(name) === 1) return name;
    runningCounts.set(name, (runningCounts.get(name) ?? 0) + 1);
    return `${name} (${results[i].source?.channels.join(", ") || `panel ${runningCounts.get(name)}`})`;
  });
}
