import { create } from "zustand";
import { getErrorMessage } from "../../core/errors.ts";
import { toPublicResult, type Result } from "../../core/result.ts";
import * as history from "../../storage/history.ts";
import type { ResultDetails, SourceFile, StoredCapture, CompleteCapture } from "../../storage/record.ts";
import { takeJournalPatches, uncommittedPatches } from "./editJournal.ts";
import { showNotice } from "./notices.ts";
import type { Analysis } from "./panelAnalysis.ts";

interface CapturesState {
  isLoaded: boolean;
  /** Newest first; the files of one batch keep their order. */
  captures: StoredCapture[];
  deleted: StoredCapture[];
  /** Captures whose write failed. They exist only in the memory of this tab. */
  unsavedIds: ReadonlySet<string>;
  selectedId?: string;
}

const SELECTION_KEY = "lightbench-selected-capture";

export const useCaptures = create<CapturesState>(() => ({
  isLoaded: false,
  captures: [],
  deleted: [],
  unsavedIds: new Set(),
  selectedId: sessionStorage.getItem(SELECTION_KEY) ?? undefined,
}));

addEventListener("pagehide", () => sessionStorage.setItem(SELECTION_KEY, useCaptures.getState().selectedId ?? ""));

const records = new Map<string, StoredCapture>();
/** Data whose database write is pending or has failed. */
const pendingBlobs = new Map<string, Blob[]>();
const pendingDetails = new Map<string, ResultDetails[]>();

addEventListener("beforeunload", (event) => {
  if (pendingBlobs.size || useCaptures.getState().unsavedIds.size) event.preventDefault();
});

function publishRecords(): void {
  const sortedRecords = [...records.values()].sort((a, b) => b.addedAt - a.addedAt || (a.id < b.id ? -1 : 1));
  useCaptures.setState({
    captures: sortedRecords.filter((capture) => !capture.deletedAt),
    deleted: sortedRecords.filter((capture) => capture.deletedAt),
  });
}

const tabChannel = new BroadcastChannel("lightbench-captures");
tabChannel.onmessage = async ({ data }: MessageEvent<string[]>) => {
  const ids = data.filter((id) => !useCaptures.getState().unsavedIds.has(id));
  const stored = await history.readCaptures(ids);
  stored.forEach((capture, i) => (capture ? records.set(capture.id, capture) : records.delete(ids[i])));
  // The read does not include the writes that this tab started after it.
  patchInMemory([...uncommittedPatches]);
};

export async function loadCaptures(): Promise<void> {
  try {
    for (const capture of await history.readAllCaptures()) {
      if (!records.has(capture.id)) records.set(capture.id, capture);
    }
    // Another tab may have edited the capture since the journal was written.
    const isCurrent = ({ id, editedAt = Infinity }: history.CapturePatch) =>
      editedAt >= (getCapture(id)?.editedAt ?? 0);
    void writePatches(takeJournalPatches().filter(isCurrent));
  } finally {
    publishRecords();
    useCaptures.setState({ isLoaded: true });
  }
}

function markUnsaved(ids: string[], isUnsaved: boolean): void {
  const unsavedIds = new Set(useCaptures.getState().unsavedIds);
  for (const id of ids) unsavedIds[isUnsaved ? "add" : "delete"](id);
  useCaptures.setState({ unsavedIds });
}

function describeWriteError(error: unknown): string {
  const consequence = "Captures marked “not stored” are lost when this tab closes: save a project file";
  const name = error instanceof Error && error.name;
  if (name === "QuotaExceededError")
    return `The disk is full. Stored captures are intact. ${consequence}, or free disk space.`;
  if (name === "VersionError") return `A newer Lightbench has upgraded the database. ${consequence}, then reload.`;
  return `The browser could not store a capture (${getErrorMessage(error)}). ${consequence}.`;
}

/** Returns whether `write` succeeded. On failure the database is unchanged and `ids` are marked unsaved. */
async function runWrite(ids: string[], write: () => Promise<void>): Promise<boolean> {
  try {
    await write();
    tabChannel.postMessage(ids);
    return true;
  } catch (error) {
    markUnsaved(ids, true);
    showNotice(describeWriteError(error), {
      severity: "error",
      action: { label: "Try again", run: storeUnsavedCaptures },
    });
    return false;
  }
}

async function writeInPages<T extends { id: string }>(items: T[], write: (page: T[]) => Promise<void>) {
  for (let offset = 0; offset < items.length; offset += history.PAGE_SIZE) {
    const page = items.slice(offset, offset + history.PAGE_SIZE).filter(({ id }) => records.has(id));
    await runWrite(
      page.map(({ id }) => id),
      () => write(page),
    );
  }
}

async function storeUnsavedCaptures(): Promise<void> {
  for (const id of useCaptures.getState().unsavedIds)
    if (records.has(id)) await insertCompleteCapture(await loadCompleteCapture(id));
}

export function getCapture(id: string): StoredCapture | undefined {
  return records.get(id);
}

export function showCapture(id: string): void {
  useCaptures.setState({ selectedId: id });
  location.hash = "#/captures";
}

/** Writes all records before any blob, so that every file is still listed after a reload during the import. */
export async function insertCaptures(newCaptures: Omit<CompleteCapture, "details">[]): Promise<void> {
  for (const { capture, blobs } of newCaptures) {
    records.set(capture.id, capture);
    pendingBlobs.set(capture.id, blobs);
  }
  publishRecords();
  await writeInPages(
    newCaptures.map(({ capture }) => capture),
    (page) => history.writeCaptures(page.map(({ id }) => records.get(id)!)),
  );
  for (const { capture, blobs } of newCaptures) {
    const { id } = capture;
    if (records.has(id) && (await runWrite([id], () => history.writeFiles(id, blobs)))) pendingBlobs.delete(id);
  }
}

export async function insertCompleteCapture(record: CompleteCapture): Promise<void> {
  const { id } = record.capture;
  records.set(id, record.capture);
  pendingBlobs.set(id, record.blobs);
  pendingDetails.set(id, record.details);
  publishRecords();
  if (await runWrite([id], () => history.writeCompleteCapture(record))) clearPending([id]);
}

function clearPending(ids: string[]): void {
  for (const id of ids) {
    pendingBlobs.delete(id);
    pendingDetails.delete(id);
  }
  markUnsaved(ids, false);
}

function patchInMemory(patches: history.CapturePatch[]): void {
  for (const patch of patches) {
    const capture = records.get(patch.id);
    if (capture) records.set(patch.id, { ...capture, ...patch });
  }
  publishRecords();
}

async function writePatches(patches: history.CapturePatch[]): Promise<void> {
  for (const patch of patches) uncommittedPatches.add(patch);
  patchInMemory(patches);
  await writeInPages(patches, async (page) => {
    await history.patchCaptures(page);
    for (const patch of page) uncommittedPatches.delete(patch);
  });
  for (const patch of patches) uncommittedPatches.delete(patch);
}

/** Applies a user's changes, and sets `editedAt`. */
export function editCaptures(patches: history.CapturePatch[]): Promise<void> {
  const editedAt = Date.now();
  return writePatches(patches.map((patch) => ({ ...patch, editedAt })));
}

/** Stores the outcome of an analysis. `pending` is the request, if `results` are not yet its final ones. */
export async function setAnalysis(
  id: string,
  { settings, panels, results }: Analysis,
  pending?: StoredCapture["pending"],
): Promise<void> {
  if (!records.has(id)) return;
  const patch = { id, settings, panels, results: results.map(toPublicResult), pending };
  const details = results.map(({ plots, calibrationFeatures }) => ({ plots, calibrationFeatures }));
  pendingDetails.set(id, details);
  uncommittedPatches.add(patch);
  patchInMemory([patch]);
  const isStored = await runWrite([id], () => history.patchCaptures([{ ...patch, details }]));
  uncommittedPatches.delete(patch);
  if (isStored && pendingDetails.get(id) === details && !useCaptures.getState().unsavedIds.has(id))
    pendingDetails.delete(id);
}

export function deleteCaptures(ids: string[]): Promise<void> {
  const deletedAt = Date.now();
  return writePatches(ids.map((id) => ({ id, deletedAt })));
}

export function restoreCaptures(ids: string[]): Promise<void> {
  return writePatches(ids.map((id) => ({ id, deletedAt: undefined })));
}

/** Restores the captures of the latest deletion. */
export function undoDelete(): Promise<void> {
  const { deleted } = useCaptures.getState();
  const latestDeletedAt = deleted.reduce((time, capture) => Math.max(time, capture.deletedAt!), 0);
  const restored = deleted.filter((capture) => capture.deletedAt === latestDeletedAt);
  useCaptures.setState({ selectedId: restored[0]?.id });
  return restoreCaptures(restored.map(({ id }) => id));
}

/** Deletes permanently, unlike `deleteCaptures`. */
export async function eraseCaptures(ids: string[]): Promise<void> {
  for (const id of ids) records.delete(id);
  clearPending(ids);
  publishRecords();
  for (let offset = 0; offset < ids.length; offset += history.PAGE_SIZE) {
    const page = ids.slice(offset, offset + history.PAGE_SIZE);
    await history.eraseCaptures(page);
    tabChannel.postMessage(page);
  }
}

/**
 * Removes the captures that are not among `storedIds` from memory, and returns them. Those whose files are still in memory
 * are stored again instead.
 */
export async function removeMissingCaptures(storedIds: ReadonlySet<string>): Promise<StoredCapture[]> {
  const missing = [...records.values()].filter(({ id }) => !storedIds.has(id));
  const removed = missing.filter(({ id }) => !pendingBlobs.has(id));
  for (const { id } of removed) records.delete(id);
  clearPending(removed.map(({ id }) => id));
  markUnsaved(
    missing.flatMap(({ id }) => (records.has(id) ? id : [])),
    true,
  );
  publishRecords();
  await storeUnsavedCaptures();
  return removed;
}

const loadBlobs = async (id: string) => pendingBlobs.get(id) ?? history.readFiles(id);
const loadDetails = async (id: string) => pendingDetails.get(id) ?? history.readDetails(id);

/** Empty if the page closed before the files were stored, or if site data was cleared. */
export async function loadFiles(id: string): Promise<SourceFile[]> {
  const names = records.get(id)?.files;
  return names ? (await loadBlobs(id)).map((blob, i) => ({ name: names[i], blob })) : [];
}

/** The results with their `plots` and `calibrationFeatures`. */
export async function loadResults(id: string): Promise<Result[]> {
  const results = records.get(id)?.results ?? [];
  const details = await loadDetails(id);
  return results.map((result, i) => (result.status === "ok" ? { ...result, ...details[i] } : result));
}

export async function loadCompleteCapture(id: string): Promise<CompleteCapture> {
  const capture = records.get(id)!;
  const [blobs, details] = await Promise.all([loadBlobs(id), loadDetails(id)]);
  return { capture, blobs, details };
}
