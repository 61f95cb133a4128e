import { InputError } from "../../core/errors.ts";
import type { Limits } from "../../core/limits.ts";
import type { Profile } from "../../core/settings.ts";
import { type Project, readProject, writeProject } from "../../storage/project.ts";
import type { CompleteCapture } from "../../storage/record.ts";
import {
  getCapture,
  loadCompleteCapture,
  loadFiles,
  insertCompleteCapture,
  restoreCaptures,
  useCaptures,
} from "../stores/captures.ts";
import { analyzePendingCaptures } from "../stores/jobs.ts";
import { useLimits } from "../stores/limits.ts";
import { showNotice } from "../stores/notices.ts";
import { saveProfile, useProfiles } from "../stores/profiles.ts";
import { downloadBlob } from "../ui/download.ts";
import { isSameJson } from "../ui/sameJson.ts";
import { formatCount, formatCurrentDate, formatNames } from "../ui/formatting.ts";
import { PROJECT_EXTENSION } from "./importFiles.ts";

async function* iterateCompleteCaptures() {
  for (const { id } of useCaptures.getState().captures) if (getCapture(id)) yield await loadCompleteCapture(id);
}

export async function saveProject(): Promise<void> {
  showNotice(`Saving ${formatCount(useCaptures.getState().captures.length, "capture")}…`);
  const project = await writeProject(iterateCompleteCaptures(), { ...useProfiles.getState(), ...useLimits.getState() });
  downloadBlob(project, `project-${formatCurrentDate()}${PROJECT_EXTENSION}`);
}

async function addProfiles(profiles: Profile[]): Promise<void> {
  for (const profile of profiles) {
    const existingProfiles = useProfiles.getState().profiles;
    const isDuplicate = existingProfiles.some(
      (other) => other.name.startsWith(profile.name) && isSameJson(other.settings, profile.settings),
    );
    let { name } = profile;
    for (let copyNumber = 2; existingProfiles.some((other) => other.name === name); copyNumber++)
      name = `${profile.name} (${copyNumber})`;
    if (!isDuplicate) await saveProfile({ ...profile, name });
  }
}

function hasLimits({ format, ...ranges }: Limits): boolean {
  return !!format || Object.values(ranges).some((range) => range?.min !== undefined || range?.max !== undefined);
}

function offerLimits(limits: Limits): void {
  const currentLimits = useLimits.getState().limits;
  if (!hasLimits(limits) || isSameJson(limits, currentLimits)) return;
  const run = () => useLimits.setState({ limits });
  if (hasLimits(currentLimits))
    showNotice("The project's limits differ from the current Watch limits.", {
      action: { label: "Use its limits", run },
    });
  else run();
}

type MergeOutcome = "added" | "restored" | "existing" | "corrupt";

/**
 * A capture that exists keeps its record: it is restored if it was deleted, and gets its files if it has none. If the
 * project's copy of such a capture was edited later, that copy is appended to `laterCopies`.
 */
async function mergeCapture(
  { id, read }: Project["captures"][number],
  laterCopies: CompleteCapture[],
): Promise<MergeOutcome> {
  const existing = getCapture(id);
  if (existing && !existing.deletedAt && (await loadFiles(id)).length) return "existing";
  let record: CompleteCapture;
  try {
    record = await read();
  } catch (error) {
    if (error instanceof InputError) return "corrupt";
    throw error;
  }
  if (!getCapture(id)) {
    await insertCompleteCapture(record);
    return "added";
  }
  const { capture, blobs, details } = await loadCompleteCapture(id);
  if ((record.capture.editedAt ?? 0) > (capture.editedAt ?? 0)) laterCopies.push(record);
  if (!blobs.length) {
    const hasSameResults = isSameJson(capture.results, record.capture.results);
    await insertCompleteCapture({ capture, blobs: record.blobs, details: hasSameResults ? record.details : details });
  }
  if (!capture.deletedAt) return "existing";
  await restoreCaptures([id]);
  return "restored";
}

function offerLaterCopies(copies: CompleteCapture[]): void {
  if (!copies.length) return;
  async function run() {
    for (const copy of copies) await insertCompleteCapture(copy);
  }
  const names = formatNames(copies.map(({ capture }) => capture.files[0]));
  showNotice(`The project has later edits of ${names} than this browser.`, {
    action: { label: "Replace with the project's", run },
  });
}

/** Merges a project file into the database. Existing captures and profiles are not replaced. */
export async function openProject(file: Blob): Promise<void> {
  const project = await readProject(file);
  await addProfiles(project.profiles);
  offerLimits(project.limits);

  const counts = { added: 0, restored: 0, existing: 0, corrupt: 0 };
  const laterCopies: CompleteCapture[] = [];
  for (const capture of project.captures) counts[await mergeCapture(capture, laterCopies)]++;
  const sentences = [
    `Opened ${formatCount(counts.added, "capture")}.`,
    counts.restored &&
      `Restored ${formatCount(counts.restored, "deleted capture")} with the edits made in this browser.`,
    counts.existing && `${counts.existing} already existed and stayed unchanged.`,
  ];
  showNotice(sentences.filter(Boolean).join(" "));
  offerLaterCopies(laterCopies);
  if (counts.corrupt) {
    showNotice(`The project file is corrupt: ${formatCount(counts.corrupt, "capture")} could not be read.`, {
      severity: "error",
    });
  }
  await analyzePendingCaptures();
}
