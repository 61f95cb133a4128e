import type { Limits, Verdict } from "../core/limits.ts";
import { getUnit, MEASUREMENTS, type MeasurementName } from "../core/quantities.ts";
import type { Interval, Result } from "../core/result.ts";
import { checkCaptureLimits, checkLimits, readLimitedQuantity } from "../evaluation/limits.ts";
import { selectMainResult } from "../evaluation/metrics.ts";

const MEASUREMENT_NAMES = Object.keys(MEASUREMENTS) as MeasurementName[];

export interface TrendPoint {
  resultIndex: number;
  value: number | string;
  interval?: Interval;
  /** The verdict on the quantity in this result, the same for all items of a list. Undefined without a limit. */
  verdict?: Verdict;
}

export interface Trend {
  unit: string;
  /** One point for each result, or for each item of a list. */
  points: TrendPoint[];
  /** The indices of the results in which the quantity is absent or unavailable. */
  unavailableIndices: number[];
}

function readItems(
  result: Result,
  name: keyof Limits,
): { unit: string; items: Pick<TrendPoint, "value" | "interval">[] } | undefined {
  if (name !== "format") return readLimitedQuantity(result, name);
  const value = result.estimates.format?.value;
  return value == null ? undefined : { unit: "", items: [{ value }] };
}

/**
 * The values of one quantity in `results`, which are ordered newest first. The unit of an amplitude depends on the capture,
 * so results whose unit differs from the newest one's are omitted.
 */
export function collectTrend(results: Result[], name: keyof Limits, limits: Limits): Trend {
  const quantities = results.map((result) => readItems(result, name));
  const unit = quantities.find(Boolean)?.unit ?? getUnit(name);
  return {
    unit,
    points: quantities.flatMap((quantity, resultIndex) => {
      if (quantity?.unit !== unit) return [];
      const verdict = checkLimits(results[resultIndex], { [name]: limits[name] })?.verdict;
      return quantity.items.map((item) => ({ ...item, resultIndex, verdict }));
    }),
    unavailableIndices: quantities.flatMap((quantity, resultIndex) => (quantity ? [] : resultIndex)),
  };
}

/** The measurements with an entry in `limits`. An empty range selects a measurement for display without checking it. */
export function listSelectedMeasurements(limits: Limits): MeasurementName[] {
  return MEASUREMENT_NAMES.filter((name) => limits[name]);
}

/** The unselected measurements that `results` have, or all unselected ones before the first successful analysis. */
export function listSelectableMeasurements(results: Result[], limits: Limits): MeasurementName[] {
  const okResults = results.filter(({ status }) => status === "ok");
  return MEASUREMENT_NAMES.filter(
    (name) => !limits[name] && (!okResults.length || okResults.some(({ measurements }) => name in measurements)),
  );
}

/** The main one of the panels or lanes that determine the verdict of a capture. */
export function selectDisplayedResult(results: Result[], limits: Limits): Result {
  const verdict = checkCaptureLimits(results, limits);
  return selectMainResult(results.filter((result) => checkLimits(result, limits)?.verdict === verdict));
}
