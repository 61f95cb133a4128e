import { Columns2, RefreshCw, Trash2, X } from "lucide-react";
import type { StoredCapture } from "../../storage/record.ts";
import { ExportMenu } from "../export/ExportMenu.tsx";
import { reanalyzeCaptures } from "../stores/jobs.ts";
import { formatCount } from "../ui/formatting.ts";
import { Panel } from "../ui/Panel.tsx";
import { TextTable } from "../ui/TextTable.tsx";
import { clearMultiSelection, deleteAndSelectNeighbor } from "./selection.ts";
import { summarizeCapture } from "./summary.ts";
import { getCaptureTitle } from "./title.ts";

const MAX_ROWS = 50;

/** Replaces `CaptureView` while several captures are selected. */
export function SelectionView({ captures }: { captures: StoredCapture[] }) {
  const rows = captures.slice(0, MAX_ROWS).map((capture) => [getCaptureTitle(capture), summarizeCapture(capture).text]);
  return (
    <article className="capture" aria-label="Selection">
      <header>
        <div>
          <h2>{formatCount(captures.length, "capture")} selected</h2>
        </div>
        <button className="button quiet" onClick={clearMultiSelection}>
          <X /> Deselect
        </button>
        {captures.length === 2 && captures.every(({ results }) => results.some(({ status }) => status === "ok")) && (
          <button className="button quiet" onClick={() => location.assign("#/compare")}>
            <Columns2 /> Compare
          </button>
        )}
        <button className="button quiet" onClick={() => reanalyzeCaptures(captures)}>
          <RefreshCw /> Analyze again
        </button>
        <ExportMenu captures={captures} />
        <button className="button quiet" onClick={() => deleteAndSelectNeighbor(captures)}>
          <Trash2 /> Delete
        </button>
      </header>
      <Panel title={captures.length > MAX_ROWS ? `The first ${MAX_ROWS}` : "Selected captures"}>
        <TextTable label="Selected captures" rows={[["Capture", "Result"], ...rows]} />
      </Panel>
    </article>
  );
}
