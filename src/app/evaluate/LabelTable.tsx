import { ChevronLeft, ChevronRight } from "lucide-react";
import { useState } from "react";
import { hasLabels } from "../../evaluation/metrics.ts";
import { needsSampleRate } from "../../evaluation/notes.ts";
import { formatHeading } from "../../core/formatting.ts";
import { PARAMETER_NAMES, type Parameter } from "../../core/parameters.ts";
import { getLabel } from "../../core/quantities.ts";
import type { StoredCapture } from "../../storage/record.ts";
import { setLabel } from "../captures/editing.ts";
import { getCaptureTitle } from "../captures/title.ts";
import { showCapture } from "../stores/captures.ts";
import { MAIN_PANEL_ID } from "../stores/panels.ts";
import { Panel } from "../ui/Panel.tsx";
import { TextField } from "../ui/TextField.tsx";
import { listCaptureExamples, type CaptureExample } from "./examples.ts";

const PAGE_SIZE = 10;

/** `result` is absent until the capture is analyzed. */
type LabelRow = Pick<CaptureExample, "capture" | "panelId" | "name" | "labels"> &
  Partial<Pick<CaptureExample, "result">>;

function listRows(capture: StoredCapture): LabelRow[] {
  if (capture.results.length) return listCaptureExamples(capture);
  return [{ capture, panelId: MAIN_PANEL_ID, name: getCaptureTitle(capture), labels: capture.labels }];
}

export function LabelField({
  row: { capture, panelId, name, labels },
  parameter,
}: {
  row: LabelRow;
  parameter: Parameter;
}) {
  return (
    <TextField
      label={`${getLabel(parameter)} of ${name}`}
      value={String(labels[parameter] ?? "")}
      onCommit={(text) => setLabel(capture, parameter, text, panelId)}
    />
  );
}

export function LabelTable({ captures }: { captures: StoredCapture[] }) {
  const [requestedOffset, setOffset] = useState(0);
  if (!captures.length) return null;
  const rows = captures.flatMap(listRows);
  const offset = requestedOffset < rows.length ? requestedOffset : 0;
  const pageRows = rows.slice(offset, offset + PAGE_SIZE);
  const actions = (
    <>
      <span className="muted small">
        {rows.filter(({ labels }) => hasLabels(labels)).length} of {rows.length} labeled · rows {offset + 1} to{" "}
        {offset + pageRows.length}
      </span>
      <button
        className="button quiet small"
        aria-label="Previous rows"
        disabled={!offset}
        onClick={() => setOffset(offset - PAGE_SIZE)}
      >
        <ChevronLeft />
      </button>
      <button
        className="button quiet small"
        aria-label="Next rows"
        disabled={offset + PAGE_SIZE >= rows.length}
        onClick={() => setOffset(offset + PAGE_SIZE)}
      >
        <ChevronRight />
      </button>
    </>
  );
  return (
    <Panel title="True values" actions={actions}>
      <table className="table labels">
        <thead>
          <tr>
            <th scope="col">Capture</th>
            {PARAMETER_NAMES.map((parameter) => (
              <th key={parameter} scope="col">
                {formatHeading(parameter)}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {pageRows.map((row) => (
            <tr key={`${row.capture.id} ${row.panelId}`}>
              <th scope="row">
                <button className="link" title={row.capture.files[0]} onClick={() => showCapture(row.capture.id)}>
                  {row.name}
                </button>{" "}
                {row.result && needsSampleRate(row.result) && <span className="warn small">needs a sample rate</span>}
              </th>
              {PARAMETER_NAMES.map((parameter) => (
                <td key={parameter}>
                  <LabelField row={row} parameter={parameter} />
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </Panel>
  );
}
