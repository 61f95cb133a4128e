import { onDatabaseClosed, readAllCaptures } from "../../storage/history.ts";
import { formatCount } from "../ui/formatting.ts";
import { insertCompleteCapture, removeMissingCaptures } from "./captures.ts";
import { reportError, showNotice } from "./notices.ts";
import { loadProfiles, saveProfile, useProfiles } from "./profiles.ts";

/** Makes the stores match the reopened database, and offers to restore what only the memory of this tab still has. */
async function reconcileStores(): Promise<void> {
  const previousProfiles = useProfiles.getState().profiles;
  const storedIds = new Set((await readAllCaptures()).map(({ id }) => id));
  const captures = (await removeMissingCaptures(storedIds)).filter(({ deletedAt }) => !deletedAt);
  await loadProfiles();
  const listMissingProfiles = () =>
    previousProfiles.filter(({ name }) => !useProfiles.getState().profiles.some((other) => other.name === name));
  const profileCount = listMissingProfiles().length;
  if (!captures.length && !profileCount) return;

  async function run() {
    for (const capture of captures) await insertCompleteCapture({ capture, blobs: [], details: [] });
    for (const profile of listMissingProfiles()) await saveProfile(profile);
  }
  const counts = [
    captures.length && formatCount(captures.length, "capture"),
    profileCount && formatCount(profileCount, "profile"),
  ];
  showNotice(
    `The browser's site data was cleared, which erased ${counts.filter(Boolean).join(" and ")}. New work is stored as ` +
      "usual. Until this tab closes, everything but the files and plots can be restored.",
    { severity: "error", action: { label: "Restore", run } },
  );
}

/** Recovers whenever the browser closes or deletes the database, as it does when site data is cleared. */
export function watchDatabaseReset(): void {
  onDatabaseClosed(() => void reconcileStores().catch(reportError));
}
