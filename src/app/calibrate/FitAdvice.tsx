import { appendUnit, formatNumber } from "../../core/formatting.ts";
import { getLabel, getUnit } from "../../core/quantities.ts";
import { LabelField } from "../evaluate/LabelTable.tsx";
import { listCaptureExamples } from "../evaluate/examples.ts";
import { showCapture, useCaptures } from "../stores/captures.ts";
import { Panel } from "../ui/Panel.tsx";
import type { UnsavedFit } from "./profileDrafts.ts";

function SuspectedLabels({ suspectedLabels }: Pick<UnsavedFit, "suspectedLabels">) {
  const captures = useCaptures((state) => state.captures);
  const rows = suspectedLabels.flatMap((suspect) => {
    const capture = captures.find(({ id }) => id === suspect.id);
    const example = capture && listCaptureExamples(capture).find(({ panelId }) => panelId === suspect.panelId);
    return example ? { ...suspect, example } : [];
  });
  if (!rows.length) return null;
  return (
    <Panel title="Labels that look mistyped">
      <table className="table labels">
        <thead>
          <tr>
            {["Capture", "Parameter", "The fit expects", "Label"].map((heading) => (
              <th key={heading} scope="col">
                {heading}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map(({ example, parameter, expected }, i) => (
            <tr key={i}>
              <th scope="row">
                <button className="link" onClick={() => showCapture(example.id)}>
                  {example.name}
                </button>
              </th>
              <td>{getLabel(parameter)}</td>
              <td>
                {typeof expected === "string" ? expected : appendUnit(formatNumber(expected, 3), getUnit(parameter))}
              </td>
              <td>
                <LabelField row={example} parameter={parameter} />
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      <p className="muted small">The fit left these labels out. Correct them here, and fit again.</p>
    </Panel>
  );
}

/** What would improve a fit: corrected labels, and further captures. */
export function FitAdvice({ fit: { suspectedLabels, suggestions } }: { fit: UnsavedFit }) {
  return (
    <div className="grid">
      <SuspectedLabels suspectedLabels={suspectedLabels} />
      {suggestions.length > 0 && (
        <Panel title="Captures that would help most">
          <ol className="suggestions">
            {suggestions.map(({ text }) => (
              <li key={text}>{text}</li>
            ))}
          </ol>
        </Panel>
      )}
    </div>
  );
}
