import {
  appendUnit,
  formatEstimate,
  formatInterval,
  formatMeasurement,
  getDecimalPlaces,
  listMeasurements,
} from "../../core/formatting.ts";
import { PARAMETER_NAMES, type Parameter } from "../../core/parameters.ts";
import { getLabel, NUMERIC_PARAMETERS } from "../../core/quantities.ts";
import type { Estimates, Measurement, Result } from "../../core/result.ts";

const EMPTY_CELL = "-";

/** The significant digits of a difference between two estimates whose intervals do not overlap. */
const MIN_SIGNIFICANT_DIGITS = 2;
const MAX_DECIMAL_PLACES = 6;
/** A smaller relative difference between two measurements is floating-point error. */
const RELATIVE_TOLERANCE = 1e-9;

/** Gives each positive number of a formatted list a plus sign, and removes the sign of a zero. */
function addSigns(text: string): string {
  return text.replace(/(?<=^|, )-?([\d.]+(?:e[+-]\d+)?)/g, (number, magnitude) => {
    if (!Number(magnitude)) return magnitude;
    return number === magnitude ? `+${number}` : number;
  });
}

function formatEstimateCell(estimates: Estimates, parameter: Parameter): string {
  if (!estimates[parameter]) return EMPTY_CELL;
  const [value, interval] = [formatEstimate(estimates, parameter), formatInterval(estimates, parameter)];
  return interval ? `${value} (${interval})` : value;
}

function formatEstimateDifference(a: Estimates, b: Estimates, parameter: Parameter): string {
  if (parameter === "format") {
    return !a.format?.value || !b.format?.value ? EMPTY_CELL : a.format.value === b.format.value ? "same" : "differs";
  }
  const [from, to] = [a[parameter], b[parameter]];
  if (from?.value == null || to?.value == null) return EMPTY_CELL;
  const hasOverlap = from.interval[0] <= to.interval[1] && to.interval[0] <= from.interval[1];
  const difference = to.value - from.value;
  const isSignificant = !hasOverlap && difference !== 0;
  const decimalPlaces = Math.max(
    getDecimalPlaces(parameter, from.interval),
    getDecimalPlaces(parameter, to.interval),
    isSignificant ? MIN_SIGNIFICANT_DIGITS - 1 - Math.floor(Math.log10(Math.abs(difference))) : 0,
  );
  const text = appendUnit(
    addSigns(difference.toFixed(Math.min(decimalPlaces, MAX_DECIMAL_PLACES))),
    NUMERIC_PARAMETERS[parameter].unit,
  );
  return hasOverlap ? `${text} (the intervals overlap)` : text;
}

/** A list has one difference for each element. */
function formatMeasurementDifference(name: string, from?: Measurement, to?: Measurement): string {
  if (from?.value == null || to?.value == null) return EMPTY_CELL;
  if (typeof from.value === "string" || typeof to.value === "string")
    return from.value === to.value ? "same" : "differs";
  if (from.unit !== to.unit) return "different units";
  const [fromValues, toValues] = [[from.value].flat(), [to.value].flat()];
  if (fromValues.length !== toValues.length) return `${fromValues.length} against ${toValues.length} values`;
  const differences = toValues.map((value, i) =>
    Math.abs(value - fromValues[i]) < RELATIVE_TOLERANCE * Math.abs(value) ? 0 : value - fromValues[i],
  );
  if (!differences.every(Number.isFinite)) return EMPTY_CELL;
  return addSigns(formatMeasurement(name, { ...to, value: differences }));
}

/** A header row, a row for each parameter, and a row for each measurement that has a value in either result. */
export function formatDifferenceTable(a: Result, b: Result): string[][] {
  const estimateRows = PARAMETER_NAMES.map((parameter) => [
    getLabel(parameter),
    ...[a, b].map(({ estimates }) => formatEstimateCell(estimates, parameter)),
    formatEstimateDifference(a.estimates, b.estimates, parameter),
  ]);
  const measurementRows = listMeasurements([a, b]).flatMap(({ name, label }) => {
    const pair: (Measurement | undefined)[] = [a.measurements[name], b.measurements[name]];
    const cells = pair.map((measurement) =>
      measurement?.value == null ? EMPTY_CELL : formatMeasurement(name, measurement),
    );
    return cells.every((cell) => cell === EMPTY_CELL)
      ? []
      : [[label, ...cells, formatMeasurementDifference(name, ...pair)]];
  });
  return [["Quantity", "A", "B", "B minus A"], ...estimateRows, ...measurementRows];
}
