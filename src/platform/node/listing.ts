import { existsSync } from "node:fs";
import { readdir, stat } from "node:fs/promises";
import { join, resolve, sep } from "node:path";
import { InputError } from "../../core/errors.ts";
import { compareByName, isIgnoredFileName } from "../../core/fileNames.ts";
import { createErrorResult, type ErrorResult } from "../../core/result.ts";
import { listHeaderFileNames, listSampleFileNames } from "../../importers/companions.ts";
import type { FileStat } from "../../monitor/directoryWatcher.ts";
import { describeFileError } from "./files.ts";

export interface Listing {
  files: FileStat[];
  /** One result for each path that could not be listed. */
  failures: ErrorResult[];
}

/** Lists `paths` recursively. Inside a directory, `excludedPaths` and symbolic links to directories are skipped. */
export async function listFiles(
  paths: string[],
  excludedPaths: (string | undefined)[] = [],
  { isEmptyAllowed = false } = {},
): Promise<Listing> {
  const listing: Listing = { files: [], failures: [] };
  const excluded = new Set(excludedPaths.flatMap((path) => (path ? resolve(path) : [])));
  const visited = new Set<string>();

  async function visitPath(path: string, { isRoot = false, isSymbolicLink = false }) {
    const absolutePath = resolve(path);
    if (visited.has(absolutePath) || (!isRoot && excluded.has(absolutePath))) return;
    visited.add(absolutePath);
    const name = path.replaceAll(sep, "/");
    const addFailure = (message: string) =>
      listing.failures.push(createErrorResult([name], new InputError("invalid-path", message)));
    try {
      const stats = await stat(path);
      if (stats.isFile())
        listing.files.push({ name, size: stats.size, modifiedMs: stats.mtimeMs, statusChangedMs: stats.ctimeMs });
      else if (stats.isDirectory() && !isSymbolicLink) {
        const entries = (await readdir(path, { withFileTypes: true })).filter(
          (entry) => !isIgnoredFileName(entry.name),
        );
        if (isRoot && !entries.length && !isEmptyAllowed) addFailure("The directory is empty.");
        for (const entry of entries.sort(compareByName)) {
          await visitPath(join(path, entry.name), { isSymbolicLink: entry.isSymbolicLink() });
        }
      } else if (isRoot) addFailure("The path is a pipe or a device. Save its data to a file first.");
    } catch (error) {
      addFailure(`The path cannot be opened: ${describeFileError(error)}.`);
    }
  }

  for (const path of paths) await visitPath(path, { isRoot: true });
  // Naming either file of a two-file format opens both.
  for (const path of paths.flatMap((name) => [...listHeaderFileNames(name), ...listSampleFileNames(name)])) {
    if (existsSync(path)) await visitPath(path, {});
  }
  return listing;
}
