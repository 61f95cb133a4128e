import { memo } from "react";
import { useCaptures } from "../stores/captures.ts";
import "../styles/captures.css";
import { InlineErrorBoundary } from "../ui/InlineErrorBoundary.tsx";
import { Deferred } from "../ui/Deferred.tsx";
import { CaptureList } from "./CaptureList.tsx";
import { CaptureView } from "./CaptureView.tsx";
import { ListFooter, ListToolbar } from "./ListBars.tsx";
import { getSelection, useListState } from "./selection.ts";
import { SelectionView } from "./SelectionView.tsx";
import { Welcome } from "./Welcome.tsx";

/** The page renders whenever any capture of a batch changes. */
const CurrentCaptureView = memo(CaptureView);

export function CapturesPage() {
  const { isLoaded, captures, deleted, selectedId } = useCaptures();
  const selection = getSelection(captures, selectedId, useListState());
  if (!captures.length && !deleted.length) return isLoaded && <Welcome />;
  const { current, selected } = selection;
  return (
    <div className="captures">
      <div className="sidebar">
        <Deferred>
          <ListToolbar {...selection} />
          <CaptureList {...selection} />
          <ListFooter />
        </Deferred>
      </div>
      <InlineErrorBoundary key={current?.id}>
        {selected.length > 1 ? (
          <SelectionView captures={selected} />
        ) : current ? (
          <CurrentCaptureView capture={current} />
        ) : captures.length ? (
          <p className="empty muted">No capture matches the filter.</p>
        ) : (
          <Welcome />
        )}
      </InlineErrorBoundary>
    </div>
  );
}
