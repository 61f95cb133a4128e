import { waitForDelay } from "./delay.ts";
import { compareWriteTimes, DirectoryWatcher, type FileStat, type WatchOptions } from "./directoryWatcher.ts";
import { hasSideFileExtension, isSideFile, isUnreadable, splitExtension } from "./sideFiles.ts";
import type { Frame, SourceEvent } from "./source.ts";

export interface DirectoryListing<File> {
  /** Named by their paths within the directory. */
  files: File[];
  /** One message for each entry that could not be listed. */
  warnings: string[];
  /** Set if the directory itself could not be listed. */
  errorMessage?: string;
}

/** The file system operations of a platform. */
export interface DirectoryAccess<File extends FileStat> {
  listFiles(): Promise<DirectoryListing<File>>;
  /** A file that has changed since it was listed gives an error result. */
  analyzeFiles(files: File[], signal: AbortSignal): Promise<Omit<Frame, "arrivedMs">>;
}

const MAX_POLL_INTERVAL_MS = 500;

/** Polls, because instruments often save to network shares, which send no change events. */
export async function* readDirectoryEvents<File extends FileStat>(
  access: DirectoryAccess<File>,
  options: WatchOptions,
  signal: AbortSignal,
): AsyncGenerator<SourceEvent> {
  const watcher = new DirectoryWatcher<File>(options);
  const capturedExtensions = new Set<string>();
  const ignoredNames = new Set<string>();
  /** How many consecutive listings have had each warning. */
  let warningCounts = new Map<string, number>();
  let latestArrivalMs = -Infinity;
  let latestFile: File | undefined;

  async function* analyzeNewFiles(listing: File[]): AsyncGenerator<SourceEvent> {
    const groups = watcher.listReadyGroups(listing, Date.now());
    // Without a ctime, simultaneous arrivals are ordered by modification time, which a copy of an older file retains.
    const unorderedTimesMs = new Set(
      groups
        .filter(({ arrivedMs }) => arrivedMs > latestArrivalMs)
        .filter(
          ({ files: [file] }) => file.statusChangedMs === undefined && file.modifiedMs < (latestFile?.modifiedMs ?? 0),
        )
        .map(({ arrivedMs }) => arrivedMs),
    );
    for (const [index, { files, arrivedMs }] of groups.entries()) {
      if (signal.aborted) return;
      const { results, loadFiles } = await access.analyzeFiles(files, signal);
      const { name } = files[0];
      if (!isUnreadable(results)) capturedExtensions.add(splitExtension(name).extension);
      else if (
        isSideFile(
          name,
          results,
          listing.map((file) => file.name),
          capturedExtensions,
        )
      ) {
        watcher.completeGroup(files);
        if (!ignoredNames.has(name)) yield { type: "warning", message: `${name} is ignored. ${results[0].message}` };
        ignoredNames.add(name);
        continue;
      } else if (!results[0].need && watcher.scheduleRetry(files, Date.now())) continue;

      const isUnordered = unorderedTimesMs.has(arrivedMs);
      // A retried file is emitted after the files that were written later and first listed together with it.
      const isSuperseded =
        !isUnordered && arrivedMs === latestArrivalMs && compareWriteTimes(files[0], latestFile!) < 0;
      if (arrivedMs >= latestArrivalMs && !isSuperseded) [latestArrivalMs, latestFile] = [arrivedMs, files[0]];
      const remainingCount = groups.length - 1 - index + watcher.countRetries(latestArrivalMs);
      if (remainingCount) yield { type: "backlog", count: remainingCount };
      if (signal.aborted) return;
      yield { type: "frame", frame: { arrivedMs: arrivedMs - Number(isSuperseded), isUnordered, results, loadFiles } };
      watcher.completeGroup(files);
    }
    yield { type: "backlog", count: watcher.countRetries(latestArrivalMs) };
  }

  while (!signal.aborted) {
    const startedMs = performance.now();
    const { files, warnings, errorMessage } = await access.listFiles();
    const listingMs = performance.now() - startedMs;
    warningCounts = new Map(warnings.map((message) => [message, (warningCounts.get(message) ?? 0) + 1]));
    // An entry that fails only once was being renamed or written.
    for (const [message, count] of warningCounts) if (count === 2) yield { type: "warning", message };
    if (errorMessage) yield { type: "lost", message: errorMessage };
    else yield* analyzeNewFiles(files.filter(({ name }) => !hasSideFileExtension(name)));
    // The interval grows with `listingMs`, so that listing a large directory takes at most a third of the time.
    await waitForDelay(Math.max(Math.min(MAX_POLL_INTERVAL_MS, options.settleMs / 2), 2 * listingMs), signal);
  }
}
