import { InputError } from "../../core/errors.ts";
import { isIgnoredFileName } from "../../core/fileNames.ts";
import { createErrorResult } from "../../core/result.ts";
import { type DirectoryAccess, type DirectoryListing, readDirectoryEvents } from "../../monitor/directorySource.ts";
import type { FileStat } from "../../monitor/directoryWatcher.ts";
import type { FrameFile } from "../../monitor/source.ts";
import { runWithLock } from "../../platform/browser/locks.ts";
import { analyzeFrameFiles } from "./frameAnalysis.ts";
import { readRuns, type Run, writeRunUpdate } from "./runDatabase.ts";
import { createRun } from "./runs.ts";
import { startWatching } from "./session.ts";

declare global {
  /** Chromium browsers only. */
  var showDirectoryPicker: ((options: { id: string }) => Promise<FileSystemDirectoryHandle>) | undefined;
  interface FileSystemHandle {
    requestPermission(): Promise<PermissionState>;
  }
}

const SETTLE_MS = 1000;

interface DirectoryFile extends FileStat {
  blob: File;
}

/** The file system reports its errors as a `DOMException`. Any other error is rethrown. */
function describeAccessError(error: unknown): string {
  if (error instanceof DOMException) return error.message;
  throw error;
}

async function listDirectory(root: FileSystemDirectoryHandle): Promise<DirectoryListing<DirectoryFile>> {
  const listing: DirectoryListing<DirectoryFile> = { files: [], warnings: [] };
  async function addEntry(entry: FileSystemDirectoryHandle | FileSystemFileHandle, name: string): Promise<void> {
    try {
      if (entry.kind === "directory") return await addEntries(entry, `${name}/`);
      const blob = await entry.getFile();
      listing.files.push({ name, blob, size: blob.size, modifiedMs: blob.lastModified });
    } catch (error) {
      listing.warnings.push(`${root.name}/${name} cannot be read: ${describeAccessError(error)}`);
    }
  }
  async function addEntries(directory: FileSystemDirectoryHandle, prefix: string): Promise<void> {
    const additions: Promise<void>[] = [];
    for await (const entry of directory.values()) {
      if (!isIgnoredFileName(entry.name)) additions.push(addEntry(entry, prefix + entry.name));
    }
    await Promise.all(additions);
  }
  try {
    await addEntries(root, "");
    return listing;
  } catch (error) {
    return {
      files: [],
      warnings: [],
      errorMessage: `${root.name} cannot be read. Retrying. ${describeAccessError(error)}`,
    };
  }
}

function openDirectory(root: FileSystemDirectoryHandle): DirectoryAccess<DirectoryFile> {
  const getPath = ({ name }: DirectoryFile) => `${root.name}/${name}`;
  // A `File` becomes unreadable once the instrument overwrites it, which may be before its capture is stored.
  const copyFile = async (file: DirectoryFile) => ({
    name: getPath(file),
    blob: await new Response(file.blob.stream()).blob(),
  });
  return {
    listFiles: () => listDirectory(root),
    async analyzeFiles(files, signal) {
      let copies: FrameFile[];
      try {
        copies = await Promise.all(files.map(copyFile));
      } catch (cause) {
        const error = new InputError("unreadable-file", "The file is locked, or changed while it was read.", { cause });
        return { results: [createErrorResult(files.map(getPath), error)], loadFiles: async () => [] };
      }
      return { results: await analyzeFrameFiles(copies, signal), loadFiles: async () => copies };
    },
  };
}

/** A page sees only the last name of a directory's path, so the run of a directory is found by its handle. */
function findOrCreateRun(directory: FileSystemDirectoryHandle): Promise<Run> {
  return runWithLock("lightbench-directory-runs", "exclusive", async () => {
    for (const run of await readRuns()) if (await run.directory?.isSameEntry(directory)) return run;
    const run = {
      ...createRun({ id: `directory:${crypto.randomUUID()}`, kind: "directory", name: directory.name }),
      directory,
    };
    await writeRunUpdate({ run, samples: [], events: [], ledgerChanges: [] });
    return run;
  });
}

export async function watchDirectory(directory: FileSystemDirectoryHandle, includesExisting: boolean): Promise<void> {
  const run = await findOrCreateRun(directory);
  await startWatching(run, (ledger) => ({
    ...run,
    readEvents: (signal) =>
      readDirectoryEvents(openDirectory(directory), { ledger, includesExisting, settleMs: SETTLE_MS }, signal),
  }));
}
