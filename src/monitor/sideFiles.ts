import type { Result } from "../core/result.ts";
import { hasImageExtension } from "../importers/group.ts";

/** Instrument setups, logs, reports and scripts. No importer reads any of them. */
const SIDE_FILE_EXTENSIONS = new Set(
  "set setx setup sta scp lss dfl ini cfg conf log jsonl ndjson json yaml yml toml md pdf htm html xls xlsx doc docx lnk lock bak py m sh bat ps1".split(
    " ",
  ),
);
/** These codes say that the file is of a supported format. */
const DAMAGE_CODES = new Set<Result["code"]>([
  "truncated-file",
  "corrupt-file",
  "unreadable-file",
  "size-limit-exceeded",
]);

/** The extension is in lowercase and has no dot. */
export function splitExtension(path: string): { stem: string; extension: string } {
  const [, stem = path, extension = ""] = /^(.*)\.([^./]*)$/s.exec(path) ?? [];
  return { stem, extension: extension.toLowerCase() };
}

export function hasSideFileExtension(path: string): boolean {
  return SIDE_FILE_EXTENSIONS.has(splitExtension(path).extension);
}

/** Whether no importer could read the files. */
export function isUnreadable(results: Result[]): boolean {
  return results.every(({ status, kind, need }) => status !== "ok" && !kind && need?.what !== "sample-rate");
}

/**
 * Whether the unreadable file at `path` accompanies the captures, like a table of results or a note, and is not a
 * damaged capture. `capturedExtensions` are those of the files that were read so far.
 */
export function isSideFile(
  path: string,
  results: Result[],
  listedPaths: string[],
  capturedExtensions: ReadonlySet<string>,
): boolean {
  const { stem, extension } = splitExtension(path);
  const isDamaged = results.some(({ code, status }) => status === "failed" || DAMAGE_CODES.has(code));
  if (isDamaged || hasImageExtension(path) || capturedExtensions.has(extension)) return false;
  if (extension === "txt" || (extension === "csv" && capturedExtensions.size)) return true;
  return listedPaths.some((other) => {
    const sibling = splitExtension(other);
    return sibling.stem === stem && (hasImageExtension(other) || capturedExtensions.has(sibling.extension));
  });
}
