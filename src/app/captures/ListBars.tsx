import { Ellipsis, FilePlus2, FlaskConical } from "lucide-react";
import { useState } from "react";
import { pickFiles } from "../shell/importFiles.ts";
import { eraseCaptures, getCapture, undoDelete, useCaptures } from "../stores/captures.ts";
import { analyzePendingCaptures, hasFailed, isUnfinished, retryFailedCaptures, useJobs } from "../stores/jobs.ts";
import { ConfirmDialog } from "../ui/ConfirmDialog.tsx";
import { Menu } from "../ui/Menu.tsx";
import { formatCount } from "../ui/formatting.ts";
import { addSample, SAMPLE_NAMES, SAMPLES } from "./samples.ts";
import { deleteAndSelectNeighbor, selectAllListed, type Selection } from "./selection.ts";

export function ListToolbar({ listed, selected }: Selection) {
  const isFiltered = useCaptures(({ captures }) => captures.length !== listed.length);
  return (
    <div className="toolbar">
      <button className="button primary" onClick={() => pickFiles()}>
        <FilePlus2 /> Add files
      </button>
      <Menu label="Samples" Icon={FlaskConical}>
        {SAMPLE_NAMES.map((name) => (
          <button key={name} onClick={() => addSample(name)}>
            {SAMPLES[name].title}
          </button>
        ))}
      </Menu>
      <Menu label="More actions" buttonText="" Icon={Ellipsis}>
        <button onClick={() => pickFiles({ webkitdirectory: true })}>Add a directory…</button>
        <button disabled={!listed.length} onClick={selectAllListed}>
          {isFiltered ? "Select all that match the filter" : "Select all"}
        </button>
        <button disabled={!selected.length} onClick={() => deleteAndSelectNeighbor(selected)}>
          Delete {formatCount(selected.length, "selected capture")}
        </button>
        <button disabled={!listed.length} onClick={() => deleteAndSelectNeighbor(listed)}>
          {isFiltered ? `Delete ${formatCount(listed.length, "matching capture")}` : "Delete all captures"}
        </button>
      </Menu>
    </div>
  );
}

export function ListFooter() {
  const captureCount = useCaptures(({ captures }) => captures.length);
  const deletedCount = useCaptures((state) => state.deleted.length);
  const pendingCount = useCaptures(({ captures }) => captures.filter(isUnfinished).length);
  const failedCount = useCaptures(({ captures }) => captures.filter(hasFailed).length);
  const isIdle = useJobs(({ jobs }) => !jobs.size);
  /** The captures that the open dialog asks about. */
  const [erasedIds, setErasedIds] = useState<string[]>();
  return (
    <div className="list-footer">
      {erasedIds && (
        <ConfirmDialog
          title={`Erase ${formatCount(erasedIds.length, "deleted capture")}?`}
          text="Their files, results, true values and notes are removed from this browser. This cannot be undone."
          confirmLabel="Erase"
          onConfirm={() => eraseCaptures(erasedIds.filter((id) => getCapture(id)?.deletedAt))}
          onClose={() => setErasedIds(undefined)}
        />
      )}
      {pendingCount > 0 && isIdle && (
        <div className="row">
          <span>{pendingCount} not analyzed</span>
          <button className="button small" onClick={() => analyzePendingCaptures(isUnfinished)}>
            Analyze
          </button>
        </div>
      )}
      {failedCount > 0 && isIdle && (
        <div className="row">
          <span>{failedCount} failed</span>
          <button className="button small" onClick={retryFailedCaptures}>
            Retry all
          </button>
        </div>
      )}
      {deletedCount > 0 && (
        <div className="row">
          <output>{deletedCount} deleted</output>
          <button className="button small" onClick={undoDelete}>
            Undo
          </button>
          <button
            className="button small"
            onClick={() => setErasedIds(useCaptures.getState().deleted.map(({ id }) => id))}
          >
            Erase permanently
          </button>
        </div>
      )}
      <p className="muted">{formatCount(captureCount, "capture")}</p>
    </div>
  );
}
