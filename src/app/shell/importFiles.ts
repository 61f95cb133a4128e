import { fromEvent, type FileWithPath } from "file-selector";
import { getBaseName } from "../../core/formatting.ts";
import { compareByName, isIgnoredFileName } from "../../core/fileNames.ts";
import { groupFiles } from "../../importers/group.ts";
import type { SourceFile, StoredCapture } from "../../storage/record.ts";
import { useCaptures } from "../stores/captures.ts";
import { addCaptures } from "../stores/jobs.ts";
import { reportError, showNotice } from "../stores/notices.ts";
import { waitForNextTask } from "../ui/nextTask.ts";

export const PROJECT_EXTENSION = ".lightbench";

/** Each file access is a blocking call to the browser process, so larger batches are split over tasks. */
const FILES_PER_TASK = 50;

const isProjectFile = ({ name }: SourceFile) => name.toLowerCase().endsWith(PROJECT_EXTENSION);
const isProfileFile = ({ name }: SourceFile) => /profile.*\.json$/i.test(getBaseName(name));

/** The directory check blocks the main thread, so in a large drop an item with a file extension skips it. */
async function collectFiles(source: Event | FileSystemHandle[]): Promise<SourceFile[]> {
  const droppedItems = source instanceof DragEvent ? [...source.dataTransfer!.items] : [];
  const hasFileExtension = (item: DataTransferItem) => /.\.[a-z][a-z\d]{1,3}$/i.test(item.getAsFile()?.name ?? "");
  const plainFiles =
    droppedItems.length > FILES_PER_TASK ? droppedItems.filter(hasFileExtension).map((item) => item.getAsFile()!) : [];
  const remainingSource = plainFiles.length
    ? { type: "drop", dataTransfer: { items: droppedItems.filter((item) => !hasFileExtension(item)) } }
    : source;
  const selectedFiles = (await fromEvent(remainingSource)) as FileWithPath[];
  return [
    ...plainFiles.filter(({ name }) => !isIgnoredFileName(name)).map((blob) => ({ name: blob.name, blob })),
    ...selectedFiles.map((blob) => ({ name: blob.path.replace(/^\.?\//, ""), blob })),
  ];
}

/** Adds the files of a drop, a paste, a picker or the system's "Open with", including directories. */
export async function importFiles(source: Event | FileSystemHandle[]): Promise<void> {
  const selectedFiles = await collectFiles(source);
  await waitForNextTask();
  const files = selectedFiles
    .filter(({ name }) => !name.includes("/") || !name.split("/").slice(1).some(isIgnoredFileName))
    .sort(compareByName);
  if (!files.length) return showNotice("The selection contains no files.");

  // Otherwise the browser may evict the database when disk space is low.
  if (isSecureContext) void navigator.storage.persist();
  if (!["#/evaluate", "#/calibrate"].includes(location.hash)) location.hash = "#/captures";
  for (const profile of files.filter(isProfileFile)) {
    await (await import("../calibrate/profileActions.ts")).importProfile(profile);
  }
  await Promise.all([
    addCapturesWithLabels(files.filter((file) => !isProjectFile(file) && !isProfileFile(file))),
    ...files
      .filter(isProjectFile)
      .map(async ({ blob }) => (await import("./projectActions.ts")).openProject(blob).catch(reportError)),
  ]);
}

/** Applies each label sheet to the captures in `files`, or to all captures if `files` has none. */
async function addCapturesWithLabels(files: SourceFile[]): Promise<void> {
  const loadSheetModule = () => import("../evaluate/labelSheets.ts");
  const tables = files.filter(({ name }) => /\.(csv|tsv|txt)$/i.test(name));
  const sheets: SourceFile[] = [];
  while (tables.length)
    sheets.push(...(await (await loadSheetModule()).findLabelSheets(tables.splice(0, FILES_PER_TASK))));
  const drafts = groupFiles(files.filter((file) => !sheets.includes(file))).map((group) => ({ files: group }));
  await waitForNextTask();
  async function applySheets(captures: StoredCapture[]) {
    for (const sheet of sheets) await (await loadSheetModule()).applyLabelSheet(sheet, captures);
  }
  // The labels are stored without waiting for the analysis, so that a reload during it does not lose them.
  if (drafts.length) await addCaptures(drafts, { select: true, onInserted: applySheets });
  else await applySheets(useCaptures.getState().captures);
}

export function pickFiles(options: Partial<Pick<HTMLInputElement, "accept" | "webkitdirectory">> = {}): void {
  Object.assign(
    document.createElement("input"),
    { type: "file", multiple: true, onchange: importFiles },
    options,
  ).click();
}
