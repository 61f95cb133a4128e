import { getOwnSettings, inferAppliedProfile, replaceProfile } from "../../core/appliedProfile.ts";
import { mergeSettings, type Profile, type Settings } from "../../core/settings.ts";
import { parseProfile, serializeProfile } from "../../storage/profile.ts";
import type { SourceFile, StoredCapture } from "../../storage/record.ts";
import { readTextFile } from "../evaluate/readTextFile.ts";
import { editCaptures, getCapture, useCaptures } from "../stores/captures.ts";
import { analyzeCaptures, getLatestRequest, waitForCaptures } from "../stores/jobs.ts";
import { dismissNotice, showNotice } from "../stores/notices.ts";
import { usePreferences } from "../stores/preferences.ts";
import { deleteProfile, findProfile, saveProfile, useProfiles } from "../stores/profiles.ts";
import { downloadBlob } from "../ui/download.ts";
import { formatCount } from "../ui/formatting.ts";

const noticeTextsBySubject = new Map<string, string>();

/** Dismisses the previous notice about each of `subjects`, since its undo action would also revert this change. */
function showChangeNotice(subjects: string[], text: string, undo?: () => unknown): void {
  for (const subject of subjects) {
    dismissNotice(noticeTextsBySubject.get(subject) ?? text);
    noticeTextsBySubject.set(subject, text);
  }
  showNotice(text, undo && { action: { label: "Undo", run: undo } });
}

const getSubject = ({ name }: Profile) => `profile ${name}`;

/** Offers an undo action if `profile` replaces one with the same name. */
export async function saveProfileWithUndo(profile: Profile): Promise<void> {
  const replaced = findProfile(profile.name);
  await saveProfile(profile);
  showChangeNotice(
    [getSubject(profile)],
    `${replaced ? "Replaced" : "Saved"} the profile ${profile.name}.`,
    replaced && (() => saveProfile(replaced)),
  );
}

/** A running analysis would store the previous name, so this waits for those of the profile. */
async function renameProfileInCaptures(previousName: string, name: string): Promise<void> {
  const usesProfile = ({ appliedProfile }: Settings) => appliedProfile?.name === previousName;
  const { captures, deleted } = useCaptures.getState();
  const affected = await waitForCaptures(
    [...captures, ...deleted].filter((capture) => usesProfile(getLatestRequest(capture).settings)),
  );
  await editCaptures(
    affected
      .filter(({ settings }) => usesProfile(settings))
      .map(({ id, settings, results }) => ({
        id,
        settings: { ...settings, appliedProfile: { ...settings.appliedProfile!, name } },
        results: results.map((result) => ({ ...result, profile: name })),
      })),
  );
}

/** Replaces the profile `previousName`. It is deleted only after `profile` is stored. */
async function updateProfile(previousName: string, profile: Profile): Promise<void> {
  await saveProfile(profile);
  if (previousName === profile.name) return;
  if (usePreferences.getState().profileName === previousName) usePreferences.setState({ profileName: profile.name });
  await deleteProfile(previousName);
  void renameProfileInCaptures(previousName, profile.name);
}

export async function updateProfileWithUndo(previous: Profile, profile: Profile): Promise<void> {
  await updateProfile(previous.name, profile);
  showChangeNotice([previous, profile].map(getSubject), `Saved the changes to the profile ${profile.name}.`, () =>
    updateProfile(profile.name, previous),
  );
}

export async function deleteProfileWithUndo(profile: Profile): Promise<void> {
  await deleteProfile(profile.name);
  showChangeNotice([getSubject(profile)], `Deleted the profile ${profile.name}.`, () => saveProfile(profile));
}

export function importProfile(file: SourceFile): Promise<void> {
  return readTextFile(file, (text) => saveProfileWithUndo(parseProfile(text)));
}

export function exportProfile(profile: Profile): void {
  downloadBlob(new Blob([serializeProfile(profile)], { type: "application/json" }), `${profile.name}.profile.json`);
}

/**
 * Analyzes `captures` with changed settings. The undo action restores their previous settings, except for those that the
 * user has changed since.
 */
export function analyzeWithUndo(
  captures: StoredCapture[],
  changeSettings: (settings: Settings) => Settings,
  noticeText: string,
): Promise<void> {
  const changes = captures.map((capture) => {
    const previous = getLatestRequest(capture).settings;
    return { id: capture.id, previous, settings: changeSettings(previous) };
  });
  const restoreSettings = () =>
    analyzeCaptures(
      changes.flatMap(({ id, previous, settings }) => {
        const capture = getCapture(id);
        if (!capture) return [];
        const { settings: latest } = getLatestRequest(capture);
        // Treating `settings` as a profile leaves exactly the values that differ from it.
        const edits = getOwnSettings({ ...latest, appliedProfile: { name: "", settings } });
        return { id, settings: mergeSettings(previous, edits) };
      }),
    );
  showChangeNotice(["captures"], noticeText, restoreSettings);
  return analyzeCaptures(changes.map(({ id, settings }) => ({ id, settings })));
}

export function applyProfile(profile: Profile, captures: StoredCapture[]): Promise<void> {
  const { profiles } = useProfiles.getState();
  return analyzeWithUndo(
    captures,
    (settings) => replaceProfile(inferAppliedProfile(settings, profiles), profile),
    `Applied the profile ${profile.name} to ${formatCount(captures.length, "capture")}.`,
  );
}
