import { PARAMETER_NAMES } from "../../core/parameters.ts";
import { getLabel, getUnit } from "../../core/quantities.ts";
import type { StoredCapture } from "../../storage/record.ts";
import { editCaptures } from "../stores/captures.ts";
import { getPanelLabels } from "../stores/panels.ts";
import { Panel } from "../ui/Panel.tsx";
import { TextField } from "../ui/TextField.tsx";
import { setLabel } from "./editing.ts";

interface Props {
  capture: StoredCapture;
  panelId: number;
  /** Set if the capture has several results, each with its own true values. */
  panelName?: string;
}

export function Annotations({ capture, panelId, panelName }: Props) {
  const { id, note } = capture;
  const labels = getPanelLabels(capture, panelId);
  return (
    <Panel title="True values and note" actions={panelName && <span className="badge">{panelName}</span>}>
      <div className="fields">
        {PARAMETER_NAMES.map((parameter) => (
          <TextField
            key={parameter}
            label={getLabel(parameter)}
            unit={getUnit(parameter)}
            value={String(labels[parameter] ?? "")}
            onCommit={(text) => setLabel(capture, parameter, text, panelId)}
          />
        ))}
      </div>
      <label className="field">
        <span>{panelName ? "Note on the capture" : "Note"}</span>
        <textarea rows={3} value={note} onChange={(event) => editCaptures([{ id, note: event.target.value }])} />
      </label>
    </Panel>
  );
}
