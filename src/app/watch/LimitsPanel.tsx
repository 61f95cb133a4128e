import type { Limits } from "../../core/limits.ts";
import { NUMERIC_PARAMETER_NAMES } from "../../core/parameters.ts";
import { getLabel, type Quantity } from "../../core/quantities.ts";
import { FORMATS } from "../../evaluation/labels/values.ts";
import { listSelectableMeasurements, listSelectedMeasurements } from "../../monitor/trends.ts";
import { useLimits } from "../stores/limits.ts";
import { Panel } from "../ui/Panel.tsx";
import { SelectField } from "../ui/SelectField.tsx";
import { useThrottled } from "../ui/useThrottled.ts";
import { OptionFields } from "./OptionFields.tsx";
import { RangeField } from "./RangeField.tsx";
import { useRuns } from "./runs.ts";

/** How many of the latest frames determine which measurements are offered, and the unit of an amplitude. */
const RECENT_FRAME_COUNT = 100;
const FORMAT_OPTIONS = { "": "Any", ...Object.fromEntries(FORMATS.map((format) => [format, format])) };

function updateLimits(changes: Limits): void {
  useLimits.setState(({ limits }) => ({ limits: { ...limits, ...changes } }));
}

export function LimitsPanel({ limits }: { limits: Limits }) {
  const samples = useThrottled(useRuns((state) => state.samples));
  const results = samples.slice(0, RECENT_FRAME_COUNT).flatMap((sample) => sample.results);
  const selectable = listSelectableMeasurements(results, limits);
  const findUnit = (name: Quantity) => results.find(({ measurements }) => measurements[name])?.measurements[name].unit;
  const addMenu = selectable.length > 0 && (
    <select aria-label="Add a measurement" value="" onChange={({ target }) => updateLimits({ [target.value]: {} })}>
      <option value="" disabled>
        Add a measurement
      </option>
      {selectable.map((name) => (
        <option key={name} value={name}>
          {getLabel(name)}
        </option>
      ))}
    </select>
  );
  return (
    <Panel title="Limits" actions={addMenu}>
      <div className="limits">
        <SelectField
          label="Format"
          value={limits.format ?? ""}
          options={FORMAT_OPTIONS}
          onChange={(format) => updateLimits({ format: format || undefined })}
        />
        {[...NUMERIC_PARAMETER_NAMES, ...listSelectedMeasurements(limits)].map((name) => (
          <RangeField
            key={name}
            name={name}
            unit={findUnit(name)}
            range={limits[name]}
            onChange={(range) => updateLimits({ [name]: range })}
          />
        ))}
      </div>
      <OptionFields />
    </Panel>
  );
}
