import { create } from "zustand";
import type { StoredCapture } from "../../storage/record.ts";
import { deleteCaptures, getCapture, useCaptures } from "../stores/captures.ts";
import { summarizeCapture } from "./summary.ts";

interface ListState {
  query: string;
  /** Set while the selection is other than the one capture of `selectedId`. A range starts at `anchorId`. */
  multiSelection?: { ids: ReadonlySet<string>; anchorId: string };
}

export const useListState = create<ListState>(() => ({ query: "" }));

function filterCaptures(captures: StoredCapture[], query: string): StoredCapture[] {
  const words = query.toLowerCase().split(" ").filter(Boolean);
  if (!words.length) return captures;
  return captures.filter((capture) => {
    const text = [...capture.files, capture.note, summarizeCapture(capture).text].join(" ").toLowerCase();
    return words.every((word) => text.includes(word));
  });
}

export interface Selection {
  /** The captures that match the filter. */
  listed: StoredCapture[];
  /** The capture that the page displays. It stays when it ceases to match the filter. */
  current?: StoredCapture;
  /** What the list's actions apply to. A capture that the filter hides is never included. */
  selected: StoredCapture[];
}

export function getSelection(
  captures = useCaptures.getState().captures,
  selectedId = useCaptures.getState().selectedId,
  { query, multiSelection } = useListState.getState(),
): Selection {
  const listed = filterCaptures(captures, query);
  const current = captures.find(({ id }) => id === selectedId) ?? listed.at(0);
  const selected = listed.filter(({ id }) => multiSelection?.ids.has(id) ?? id === current?.id);
  return { listed, current, selected };
}

// Any change of `selectedId` ends a multiple selection, and reveals a capture that the filter hides.
useCaptures.subscribe(({ selectedId }, previous) => {
  if (selectedId === previous.selectedId) return;
  const capture = getCapture(selectedId ?? "");
  useListState.setState(({ query }) => ({
    query: capture && !filterCaptures([capture], query).length ? "" : query,
    multiSelection: undefined,
  }));
});

/** Makes `id` current. "toggle" adds it to the selection or removes it, and "extend" selects the range up to it. */
export function selectCapture(id: string, mode: "replace" | "toggle" | "extend" = "replace"): void {
  const { listed, current, selected } = getSelection();
  let anchorId = id;
  let ids = [id];
  if (mode === "extend") {
    const previousAnchorId = useListState.getState().multiSelection?.anchorId ?? current?.id;
    anchorId = listed.find((capture) => capture.id === previousAnchorId)?.id ?? id;
    const indices = [anchorId, id].map((endId) => listed.findIndex((capture) => capture.id === endId));
    ids = listed.slice(Math.min(...indices), Math.max(...indices) + 1).map((capture) => capture.id);
  } else if (mode === "toggle") {
    const selectedIds = selected.map((capture) => capture.id);
    const remainingIds = selectedIds.filter((other) => other !== id);
    if (remainingIds.length === selectedIds.length) ids = [...selectedIds, id];
    else if (remainingIds.length) ids = remainingIds;
  }
  useCaptures.setState({ selectedId: ids.includes(id) ? id : ids.at(-1) });
  useListState.setState({ multiSelection: ids.length > 1 ? { ids: new Set(ids), anchorId } : undefined });
}

export function selectAllListed(): void {
  const { listed, selected } = getSelection();
  if (!listed.length) return;
  const anchorId = (selected.at(0) ?? listed[0]).id;
  useCaptures.setState({ selectedId: anchorId });
  useListState.setState({ multiSelection: { ids: new Set(listed.map(({ id }) => id)), anchorId } });
}

export function clearMultiSelection(): void {
  useListState.setState({ multiSelection: undefined });
}

/** Changing the filter ends a multiple selection, so that no hidden capture stays selected. */
export function setQuery(query: string): void {
  useListState.setState({ query, multiSelection: undefined });
}

/** Deletes `captures`. If the current one is among them, selects the next listed capture, or else the previous one. */
export function deleteAndSelectNeighbor(captures: StoredCapture[]): Promise<void> {
  const deletedIds = new Set(captures.map(({ id }) => id));
  const { listed, current } = getSelection();
  if (current && deletedIds.has(current.id)) {
    const all = useCaptures.getState().captures;
    const remaining = new Set(listed.filter(({ id }) => !deletedIds.has(id)));
    const next = all.slice(all.indexOf(current)).find((capture) => remaining.has(capture));
    useCaptures.setState({ selectedId: (next ?? [...remaining].at(-1))?.id });
  }
  clearMultiSelection();
  return deleteCaptures([...deletedIds]);
}
