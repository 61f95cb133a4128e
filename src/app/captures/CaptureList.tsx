/* oxlint-disable jsx-a11y/prefer-tag-over-role, jsx-a11y/interactive-supports-focus, react/incompatible-library -- a <select> cannot be virtualized */
import { useVirtualizer } from "@tanstack/react-virtual";
import {
  AudioWaveform,
  Ban,
  CircleHelp,
  Clock,
  Grid3x3,
  Grip,
  Monitor,
  SquareCheck,
  TriangleAlert,
} from "lucide-react";
import { useEffect, useEffectEvent, useRef, type KeyboardEvent, type MouseEvent } from "react";
import { clamp } from "../../dsp/statistics.ts";
import { useCaptures } from "../stores/captures.ts";
import { formatCount } from "../ui/formatting.ts";
import {
  clearMultiSelection,
  deleteAndSelectNeighbor,
  selectAllListed,
  selectCapture,
  type Selection,
  setQuery,
  useListState,
} from "./selection.ts";
import { summarizeCapture } from "./summary.ts";
import { getCaptureTitle } from "./title.ts";

const ROW_HEIGHT_PX = 52;
const KEY_STEPS: Record<string, number> = {
  ArrowDown: 1,
  ArrowUp: -1,
  PageDown: 10,
  PageUp: -10,
  End: 1e9,
  Home: -1e9,
};
const STATE_ICONS = {
  screenshot: Monitor,
  histogram: Grid3x3,
  pam: AudioWaveform,
  coherent: Grip,
  waiting: Clock,
  "needs-input": CircleHelp,
  refused: Ban,
  failed: TriangleAlert,
};
const STATE_CLASSES: Partial<Record<keyof typeof STATE_ICONS, string>> = {
  "needs-input": "warn",
  refused: "bad",
  failed: "bad",
};

/** A click on a row's icon toggles it as Ctrl does, since a touch screen has no modifier keys. */
function getSelectionMode({ shiftKey, ctrlKey, metaKey, target }: MouseEvent) {
  if (shiftKey) return "extend";
  return ctrlKey || metaKey || (target as Element).closest(".row-icon") ? "toggle" : "replace";
}

export function CaptureList({ listed: captures, current, selected }: Selection) {
  const totalCount = useCaptures((state) => state.captures.length);
  const unsavedIds = useCaptures((state) => state.unsavedIds);
  const query = useListState((state) => state.query);
  const selectedId = current?.id;
  const selectedIndex = captures.findIndex(({ id }) => id === selectedId);
  const selectedCaptures = new Set(selected);

  const scrollerRef = useRef<HTMLDivElement>(null);
  const virtualizer = useVirtualizer({
    count: captures.length,
    getScrollElement: () => scrollerRef.current,
    estimateSize: () => ROW_HEIGHT_PX,
    overscan: 6,
  });
  const scrollToSelection = useEffectEvent(() => selectedIndex >= 0 && virtualizer.scrollToIndex(selectedIndex));
  useEffect(() => void scrollToSelection(), [selectedId]);

  function handleKeyDown(event: KeyboardEvent) {
    if (event.key in KEY_STEPS && captures.length) {
      event.preventDefault();
      const index = clamp(selectedIndex + KEY_STEPS[event.key], 0, captures.length - 1);
      selectCapture(captures[index].id, event.shiftKey ? "extend" : "replace");
    } else if (event.key.toLowerCase() === "a" && (event.ctrlKey || event.metaKey)) {
      event.preventDefault();
      selectAllListed();
    } else if (event.key === "Escape") {
      clearMultiSelection();
    } else if (event.key === "Delete" && !event.repeat && selected.length) {
      void deleteAndSelectNeighbor(selected);
    }
  }

  const visibleRows = virtualizer.getVirtualItems();
  return (
    <>
      <input
        type="search"
        aria-label="Filter captures"
        placeholder="Filter by name, note or result"
        value={query}
        onChange={(event) => setQuery(event.target.value)}
      />
      {query.trim() && (
        <output className="muted small">
          {captures.length.toLocaleString("en")} of {formatCount(totalCount, "capture")}
        </output>
      )}
      <div
        ref={scrollerRef}
        className="capture-list"
        role="listbox"
        aria-label="Captures"
        aria-multiselectable
        aria-activedescendant={
          visibleRows.some(({ index }) => index === selectedIndex) ? `row-${selectedIndex}` : undefined
        }
        tabIndex={0}
        onKeyDown={handleKeyDown}
      >
        <div style={{ height: virtualizer.getTotalSize() }}>
          {visibleRows.map(({ index, start }) => {
            const capture = captures[index];
            const { state, text } = summarizeCapture(capture);
            const isSelected = selectedCaptures.has(capture);
            const Icon = isSelected && selected.length > 1 ? SquareCheck : STATE_ICONS[state];
            return (
              <div
                key={capture.id}
                id={`row-${index}`}
                role="option"
                aria-selected={isSelected}
                aria-posinset={index + 1}
                aria-setsize={captures.length}
                title={capture.files.join("\n")}
                style={{ top: start, height: ROW_HEIGHT_PX }}
                onMouseDown={(event) => selectCapture(capture.id, getSelectionMode(event))}
              >
                <div className="row-icon">
                  <Icon className={STATE_CLASSES[state]} />
                </div>
                <strong>{getCaptureTitle(capture)}</strong>
                <span className={state === "needs-input" ? "warn" : "muted"}>
                  {unsavedIds.has(capture.id) ? `Not stored · ${text}` : text}
                </span>
              </div>
            );
          })}
        </div>
      </div>
    </>
  );
}
