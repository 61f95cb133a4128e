import type { InputFile } from "../core/capture.ts";
import type { ExportEntry } from "../export/entry.ts";
import { toInputFile } from "../platform/node/files.ts";
import { nodeHost } from "../platform/node/host.ts";
import { addReportContent } from "../platform/reportContent.ts";

/** Reads each screenshot again from its path, for the HTML report. */
export function addReportFiles(entries: ExportEntry[]): Promise<ExportEntry[]> {
  const files = new Map<string, InputFile>(
    entries.map(({ result: { files } }) => [files[0], toInputFile({ name: files[0], size: 0, modifiedMs: 0 })]),
  );
  return addReportContent(entries, ({ result }) => files.get(result.files[0]), nodeHost);
}
