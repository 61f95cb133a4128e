import { appendUnit, formatAmplitudes, formatEstimate } from "../core/formatting.ts";
import type { Limits } from "../core/limits.ts";
import { NUMERIC_PARAMETER_NAMES } from "../core/parameters.ts";
import {
  getLabel,
  isNumericParameter,
  type MeasurementName,
  type NumericParameter,
  QUANTITIES,
  type Quantity,
} from "../core/quantities.ts";
import type { Interval, Result } from "../core/result.ts";
import { readBounds, readLimitedQuantity } from "../evaluation/limits.ts";
import { listSelectedMeasurements } from "./trends.ts";

export interface Baseline {
  timeMs: number;
  result: Result;
}

/** How many recent results give the scatter of a quantity, at most and at least. */
export const SCATTER_RESULT_COUNT = 50;
const MIN_SCATTER_RESULT_COUNT = 6;
/** The median magnitude of a standard normal variable. */
const MEDIAN_NORMAL_MAGNITUDE = 0.6745;
/** A measurement has changed if it differs by more standard deviations of a difference between two frames. */
const SIGNIFICANT_DEVIATIONS = 3;
/** The smallest possible change of an estimate that is reported, as a fraction of its uncertainty. */
const MIN_POSSIBLE_CHANGE = 1 / 3;
/** These are named even if they are unchanged, as are the selected measurements. */
const MAIN_PARAMETERS: Quantity[] = ["osnrDb", "cdPsNm"];

/** A change as text, such as "down 3.1 dB". Undefined if the quantity is in neither result. */
type Comparison = { change?: string } | undefined;

function formatDifference(name: Quantity, difference: number, unit: string): string {
  const { decimalPlaces } = QUANTITIES[name];
  const magnitude = Math.abs(difference);
  const isResolved = decimalPlaces !== undefined && magnitude >= 10 ** -decimalPlaces;
  const text = isResolved ? appendUnit(magnitude.toFixed(decimalPlaces), unit) : formatAmplitudes([magnitude], unit);
  return `${difference < 0 ? "down" : "up"} ${text}`;
}

function compareEstimates(name: NumericParameter, before: Result, after: Result, recentResults: Result[]): Comparison {
  const readEstimate = (result: Result) => readLimitedQuantity(result, name)?.items[0];
  const [first, second] = [before, after].map(readEstimate);
  if (first && second) {
    const difference = second.value - first.value;
    // Each interval's half width on the side that faces the other value.
    const [firstEnd, secondEnd] = difference < 0 ? [0, 1] : [1, 0];
    const uncertainty = Math.hypot(first.interval![firstEnd] - first.value, second.interval![secondEnd] - second.value);
    const change = formatDifference(name, difference, QUANTITIES[name].unit!);
    if (Math.abs(difference) > uncertainty) return { change };
    // An interval includes the errors of the bench, which both captures share, so a smaller difference may still be real.
    const scatter = estimateScatter(recentResults.flatMap((result) => readEstimate(result)?.value ?? [])) ?? Infinity;
    const threshold = Math.max(SIGNIFICANT_DEVIATIONS * scatter, MIN_POSSIBLE_CHANGE * uncertainty);
    return Math.abs(difference) > threshold ? { change: `possibly ${change}` } : {};
  }
  const [firstRange, secondRange] = [
    first?.interval ?? readBounds(before, name),
    second?.interval ?? readBounds(after, name),
  ];
  const [firstText, secondText] = [before, after].map(({ estimates }) => formatEstimate(estimates, name));
  if (!firstRange && !secondRange && firstText === secondText) return undefined;
  return firstRange && secondRange && isOverlapping(firstRange, secondRange)
    ? {}
    : { change: `from ${firstText} to ${secondText}` };
}

function isOverlapping(a: Interval, b: Interval): boolean {
  return a[0] <= b[1] && b[0] <= a[1];
}

/** The standard deviation of the difference between consecutive values. The median makes it insensitive to a step. */
function estimateScatter(values: number[]): number | undefined {
  if (values.length < MIN_SCATTER_RESULT_COUNT) return undefined;
  const steps = values.slice(1).map((value, i) => Math.abs(value - values[i]));
  return steps.sort((a, b) => a - b)[steps.length >> 1] / MEDIAN_NORMAL_MAGNITUDE;
}

/** A list is compared by the item with the largest significant change. */
function compareMeasurements(
  name: MeasurementName,
  before: Result,
  after: Result,
  recentResults: Result[],
): Comparison {
  const [first, second] = [before, after].map((result) => readLimitedQuantity(result, name));
  if (!first || !second)
    return first || second ? { change: second ? "now measured" : "no longer measured" } : undefined;
  if (first.unit !== second.unit || first.items.length !== second.items.length) return { change: "not comparable" };
  const history = recentResults
    .map((result) => readLimitedQuantity(result, name))
    .filter((other) => other?.unit === first.unit);
  const [largest] = second.items
    .map(({ value }, i) => ({
      difference: value - first.items[i].value,
      scatter: estimateScatter(history.flatMap((other) => other!.items[i]?.value ?? [])),
    }))
    .filter(({ difference, scatter = 0 }) => Math.abs(difference) > SIGNIFICANT_DEVIATIONS * scatter)
    .sort((a, b) => Math.abs(b.difference) - Math.abs(a.difference));
  if (!largest) return {};
  const remark = largest.scatter === undefined ? " (scatter not known yet)" : "";
  return { change: formatDifference(name, largest.difference, second.unit) + remark };
}

function compareFormats(before: Result, after: Result): Comparison {
  const [first, second] = [before, after].map(({ estimates }) => formatEstimate(estimates, "format"));
  return first === second ? undefined : { change: `from ${first} to ${second}` };
}

/** The label within a sentence: "dispersion", but "OSNR". */
function getInlineLabel(name: keyof Limits): string {
  return getLabel(name).replace(/^[A-Z](?=[a-z])/, (letter) => letter.toLowerCase());
}

function formatBaselineTime(timeMs: number, nowMs: number): string {
  const [date, time] = [new Date(timeMs).toDateString(), new Date(timeMs).toTimeString().slice(0, 5)];
  return date === new Date(nowMs).toDateString() ? time : `${date.slice(4, 10)}, ${time}`;
}

/**
 * One line, such as "OSNR down 3.1 dB since 14:05, dispersion unchanged". An estimate's uncertainty comes from its
 * interval, and that of a measurement in `limits` from its scatter over the consecutive `recentResults`.
 */
export function describeChanges(baseline: Baseline, result: Result, recentResults: Result[], limits: Limits): string {
  const since = `since ${formatBaselineTime(baseline.timeMs, Date.now())}`;
  if (result.status !== "ok") return `Change ${since} unknown: the latest capture has no estimates`;
  const comparisons = [
    { name: "format" as const, comparison: compareFormats(baseline.result, result) },
    ...NUMERIC_PARAMETER_NAMES.map((name) => ({
      name,
      comparison: compareEstimates(name, baseline.result, result, recentResults),
    })),
    ...listSelectedMeasurements(limits).map((name) => ({
      name,
      comparison: compareMeasurements(name, baseline.result, result, recentResults),
    })),
  ];
  const changes = comparisons.flatMap(({ name, comparison }) =>
    comparison?.change ? `${getInlineLabel(name)} ${comparison.change}` : [],
  );
  if (!changes.length) return `No change beyond the uncertainty ${since}`;
  const unchangedLabels = comparisons.flatMap(({ name, comparison }) => {
    const isNamed = name !== "format" && (MAIN_PARAMETERS.includes(name) || !isNumericParameter(name));
    return isNamed && comparison && !comparison.change ? getInlineLabel(name) : [];
  });
  const unchanged = unchangedLabels.length ? `, ${new Intl.ListFormat("en-GB").format(unchangedLabels)} unchanged` : "";
  return `${changes.join(", ")} ${since}${unchanged}`.replace(/^./, (letter) => letter.toUpperCase());
}
