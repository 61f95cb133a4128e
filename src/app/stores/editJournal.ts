import type { CapturePatch } from "../../storage/history.ts";

// The browser may abort IndexedDB transactions when a page unloads, but `localStorage` is synchronous. So the edits that
// are still being written at that moment are saved there, and the next page load writes them.

const JOURNAL_KEY = "lightbench-edit-journal";

/** JSON omits an undefined field, which in a patch clears that field. `clearedFields` names those. */
interface JournalEntry {
  patch: CapturePatch;
  clearedFields: string[];
}

/** The patches whose transaction has not finished, oldest first. */
export const uncommittedPatches = new Set<CapturePatch>();

function readJournal(): JournalEntry[] {
  return JSON.parse(localStorage.getItem(JOURNAL_KEY) ?? "[]");
}

addEventListener("pagehide", () => {
  // Results are computed again from the capture's `pending` request.
  const entries = [...uncommittedPatches]
    .filter((patch) => !patch.results)
    .map((patch) => ({
      patch,
      clearedFields: Object.entries(patch).flatMap(([name, value]) => (value === undefined ? name : [])),
    }));
  if (entries.length) localStorage.setItem(JOURNAL_KEY, JSON.stringify([...readJournal(), ...entries]));
});

/** Removes and returns the patches that earlier pages left uncommitted, oldest first. */
export function takeJournalPatches(): CapturePatch[] {
  const entries = readJournal();
  if (entries.length) localStorage.removeItem(JOURNAL_KEY);
  return entries.map(({ patch, clearedFields }) => ({
    ...Object.fromEntries(clearedFields.map((name) => [name, undefined])),
    ...patch,
  }));
}
