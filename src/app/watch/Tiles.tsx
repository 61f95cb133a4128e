import {
  formatAbsence,
  formatBound,
  formatInterval,
  formatMeasurement,
  formatNumber,
  formatValue,
  selectPrefixedUnit,
} from "../../core/formatting.ts";
import type { Limits } from "../../core/limits.ts";
import { PARAMETER_NAMES, type Parameter } from "../../core/parameters.ts";
import { getLabel, type MeasurementName } from "../../core/quantities.ts";
import type { Result } from "../../core/result.ts";
import { checkLimits, formatLimit, readBounds, readLimitedQuantity } from "../../evaluation/limits.ts";
import { listSelectedMeasurements } from "../../monitor/trends.ts";

interface TileContent {
  name: keyof Limits;
  value?: string;
  unit?: string;
  detail: string;
  /** Too long for the largest type. */
  isText?: boolean;
}

function describeEstimate({ estimates }: Result, name: Parameter): TileContent {
  const [absence, bound] = [formatAbsence(estimates, name), formatBound(estimates, name)];
  if (absence) return { name, value: absence, detail: bound ?? "", isText: true };
  if (bound) return { name, value: bound, detail: "a bound", isText: true };
  const [value, unit] = formatValue(estimates, name)?.split(" ") ?? [];
  return { name, value, unit, detail: formatInterval(estimates, name) ?? (value ? "" : "withheld") };
}

/** A list is summarized by its minimum and maximum, which determine its verdict. */
function describeMeasurement(result: Result, name: MeasurementName): TileContent {
  const { unit: baseUnit = "", items = [] } = readLimitedQuantity(result, name) ?? {};
  if (!items.length) return { name, detail: name in result.measurements ? "withheld" : "not measured" };
  const [measurement, bounds] = [result.measurements[name], readBounds(result, name)];
  if (measurement?.value != null && measurement.bound)
    return { name, value: formatMeasurement(name, measurement), detail: "a bound", isText: true };
  if (bounds) return { name, value: `≤ ${formatNumber(bounds[1], 2)}`, detail: "no error counted", isText: true };
  const { unit, scale } = selectPrefixedUnit(Math.max(...items.map(({ value }) => Math.abs(value))), baseUnit);
  const values = items.map(({ value }) => value / scale);
  if (values.length === 1) return { name, unit, value: formatNumber(values[0]), detail: "measured" };
  const value = [Math.min(...values), Math.max(...values)].map((end) => formatNumber(end, 3)).join(" to ");
  return { name, unit, value, detail: `${values.length} values`, isText: true };
}

/** The six parameters and the selected measurements. Verdicts are shown only if `isLive`. */
export function Tiles({ result, limits, isLive }: { result: Result; limits: Limits; isLive: boolean }) {
  const verdicts = isLive ? checkLimits(result, limits)?.parameters : undefined;
  const tiles = [
    ...PARAMETER_NAMES.map((name) => describeEstimate(result, name)),
    ...listSelectedMeasurements(limits).map((name) => describeMeasurement(result, name)),
  ];
  return (
    <ul className={isLive ? "tiles" : "tiles outdated"}>
      {tiles.map(({ name, value = "—", unit, detail, isText }) => (
        <li key={name} data-state={verdicts?.[name]} aria-label={getLabel(name)}>
          <span>{getLabel(name)}</span>
          <p className={isText ? "tile-value text" : "tile-value"}>
            {value} <small>{unit}</small>
          </p>
          <span>{detail}</span>
          {verdicts?.[name] && (
            <p className="tile-verdict">
              <strong>{verdicts[name].toUpperCase()}</strong> {formatLimit(limits, name)}
            </p>
          )}
        </li>
      ))}
    </ul>
  );
}
