import type { Calibration, SuspectedLabel } from "../core/calibration.ts";
import { formatNumber, formatPercent, appendUnit } from "../core/formatting.ts";
import { getLabel, NUMERIC_PARAMETERS } from "../core/quantities.ts";

/** A header and one row for each parameter, as the app and the CLI show them. */
export function formatCalibrationTable({ scores }: Calibration): string[][] {
  const rows = scores.map(({ parameter, captures, errorBefore, errorAfter, kept }) => [
    getLabel(parameter),
    String(captures),
    ...[errorBefore, errorAfter].map((error) =>
      parameter === "format"
        ? `${formatPercent(error)} wrong`
        : appendUnit(formatNumber(error, 2), NUMERIC_PARAMETERS[parameter].unit),
    ),
    kept ? "Kept" : "Left out: no clear gain",
  ]);
  return [["Parameter", "Captures", "Error before", "Error after", "Correction"], ...rows];
}

/** "OSNR is labeled 25 dB, but the capture indicates 35 dB". */
export function formatSuspectedLabel({ parameter, label, expected }: SuspectedLabel): string {
  const formatValue = (value: number | string) =>
    parameter === "format" ? value : appendUnit(formatNumber(Number(value), 3), NUMERIC_PARAMETERS[parameter].unit);
  return `${getLabel(parameter)} is labeled ${formatValue(label)}, but the capture indicates ${formatValue(expected)}`;
}
