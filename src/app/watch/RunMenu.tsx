import { Download } from "lucide-react";
import { useState } from "react";
import type { Limits } from "../../core/limits.ts";
import { reportError } from "../stores/notices.ts";
import { ConfirmDialog } from "../ui/ConfirmDialog.tsx";
import { formatDateTime } from "../ui/formatting.ts";
import { Menu } from "../ui/Menu.tsx";
import { deleteRun, showRun, useRuns } from "./runs.ts";

const loadExports = () => import("./exportRun.ts");

export function RunExportMenu({ limits }: { limits: Limits }) {
  const hasFrames = useRuns(({ run }) => !!run?.frameCount);
  const hasEvents = useRuns(({ run }) => !!run?.eventCount);
  const getRun = () => useRuns.getState().run!;
  return (
    <Menu label="Export" Icon={Download}>
      {(["csv", "json"] as const).map((kind) => (
        <button
          key={kind}
          disabled={!hasFrames}
          onClick={async () => (await loadExports()).exportTrend(getRun(), kind, limits)}
        >
          Export the trend as {kind.toUpperCase()}
        </button>
      ))}
      <button disabled={!hasEvents} onClick={async () => (await loadExports()).exportEvents(getRun())}>
        Export the event log
      </button>
    </Menu>
  );
}

/** Selects the stored run to display. */
export function RunPicker() {
  const { runs, run } = useRuns();
  const [isConfirming, setIsConfirming] = useState(false);
  if (!run) return null;
  return (
    <>
      <select aria-label="Run" value={run.id} onChange={({ target }) => showRun(target.value).catch(reportError)}>
        {runs.map(({ id, name, createdMs }) => (
          <option key={id} value={id}>
            {name}, since {formatDateTime(createdMs)}
          </option>
        ))}
      </select>
      <button className="button quiet" onClick={() => setIsConfirming(true)}>
        Delete this run
      </button>
      {isConfirming && (
        <ConfirmDialog
          title={`Delete the run of ${run.name}?`}
          text="Its trend, events and baseline are removed from this browser. Its stored captures remain. This cannot be undone."
          confirmLabel="Delete"
          onConfirm={() => deleteRun(run).catch(reportError)}
          onClose={() => setIsConfirming(false)}
        />
      )}
    </>
  );
}
