import { X } from "lucide-react";
import { useState } from "react";
import { InputError } from "../../core/errors.ts";
import { formatHeading } from "../../core/formatting.ts";
import type { Range } from "../../core/limits.ts";
import { getLabel, isNumericParameter, type Quantity } from "../../core/quantities.ts";
import { formatLimit, parseLimitEnd, validateRange } from "../../evaluation/limits.ts";
import { TextField } from "../ui/TextField.tsx";

const RANGE_ENDS = [
  ["min", "at least"],
  ["max", "at most"],
] as const;

interface Props {
  name: Quantity;
  unit?: string;
  range?: Range;
  /** An undefined `range` removes a measurement. */
  onChange(range: Range | undefined): void;
}

/** The two ends are applied together, so an end that is invalid only because of the other applies once that is edited. */
export function RangeField({ name, unit, range, onChange }: Props) {
  const [rejected, setRejected] = useState<{ texts: Record<keyof Range, string>; message: string }>();
  const texts = rejected?.texts ?? { min: String(range?.min ?? ""), max: String(range?.max ?? "") };

  function applyTexts(newTexts: typeof texts): void {
    try {
      onChange(validateRange({ min: parseLimitEnd(name, newTexts.min), max: parseLimitEnd(name, newTexts.max) }));
      setRejected(undefined);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      setRejected({ texts: newTexts, message: error.message });
    }
  }

  return (
    <div className="field">
      <span className="limit-heading">
        {formatHeading(name, unit)}
        {!isNumericParameter(name) && (
          <button
            className="button quiet small"
            aria-label={`Remove ${getLabel(name)}`}
            onClick={() => onChange(undefined)}
          >
            <X />
          </button>
        )}
      </span>
      <div className={rejected ? "ends invalid" : "ends"}>
        {RANGE_ENDS.map(([end, endLabel]) => (
          <TextField
            key={end}
            label={`${getLabel(name)} ${endLabel}`}
            placeholder={endLabel}
            value={texts[end]}
            onCommit={(text) => applyTexts({ ...texts, [end]: text })}
          />
        ))}
      </div>
      {rejected && (
        <small role="alert">
          {rejected.message} Still in force: {formatLimit({ [name]: range }, name) ?? "no limit"}.
        </small>
      )}
    </div>
  );
}
