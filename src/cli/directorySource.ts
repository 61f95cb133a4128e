import { existsSync, realpathSync, rmSync, statSync } from "node:fs";
import { join, relative } from "node:path";
import { InputError } from "../core/errors.ts";
import type { Settings } from "../core/settings.ts";
import { readDirectoryEvents } from "../monitor/directorySource.ts";
import type { Source } from "../monitor/source.ts";
import { describeFileError } from "../platform/node/files.ts";
import { getDefaultLedgerPath, openLedgerFile } from "../platform/node/ledgerFile.ts";
import { openWatchedDirectory } from "../platform/node/watchedDirectory.ts";
import { printWarning } from "./terminal.ts";

export interface DirectoryFlags {
  /** In seconds. */
  settle: number;
  existing?: boolean;
  resume: boolean;
  profile?: string;
  saveEvents?: string;
}

function assertDirectory(path: string): void {
  let detail = "";
  try {
    if (statSync(path).isDirectory()) return;
  } catch (error) {
    detail = `: ${describeFileError(error)}`;
  }
  throw new InputError("invalid-path", `${path} is not a directory${detail}.`);
}

/** Makes the next run of `source` a new one. A ledger that could not be written does not exist. */
export function deleteLedger({ id }: Source): void {
  const path = getDefaultLedgerPath(id);
  if (existsSync(path)) rmSync(path);
}

/** The directory of `flags.saveEvents` must exist. */
export function createDirectorySource(directory: string, flags: DirectoryFlags, settings: Settings): Source {
  assertDirectory(directory);
  const id = realpathSync(directory);
  const eventPath = flags.saveEvents && relative(id, realpathSync(flags.saveEvents));
  if (flags.saveEvents && !eventPath) {
    throw new InputError(
      "invalid-output",
      "--save-events cannot be the watched directory. Choose a subdirectory or another one.",
    );
  }
  const ledgerPath = getDefaultLedgerPath(id);
  let hasWarned = false;
  const ledger = openLedgerFile(ledgerPath, flags.resume, (error) => {
    if (hasWarned) return;
    hasWarned = true;
    printWarning(`${ledgerPath} cannot be written: ${describeFileError(error)}. A restart may repeat or miss files.`);
  });
  if (ledger.entries)
    printWarning("Resuming an earlier run: its files are not analyzed again. --no-resume starts a new run.");
  const access = openWatchedDirectory(directory, [flags.profile, eventPath && join(directory, eventPath)], settings);
  const options = {
    ledger,
    settleMs: 1000 * flags.settle,
    includesExisting: flags.existing,
    startedMs: performance.timeOrigin,
  };
  return {
    kind: "directory",
    id,
    name: id,
    readEvents: (signal) => readDirectoryEvents(access, options, signal),
  };
}
