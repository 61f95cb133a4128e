import { toPublicResult } from "../core/result.ts";
import { serializeCsv } from "./csv.ts";
import type { ExportEntry } from "./entry.ts";
import { renderHtmlReport } from "./report/report.ts";

/** A JSON array of the objects that the CLI prints, each extended by its capture's metadata. */
function serializeJson(entries: ExportEntry[]): string {
  const lines = entries.map(({ result, time, labels, note, simulated, limits }) =>
    JSON.stringify({ ...toPublicResult(result), time, labels, note, simulated, limits }),
  );
  return `[\n${lines.join(",\n")}\n]\n`;
}

/** The exporters, by file extension. */
export const EXPORTS = {
  csv: { type: "text/csv", write: serializeCsv },
  json: { type: "application/json", write: serializeJson },
  html: { type: "text/html", write: (entries: ExportEntry[]) => renderHtmlReport(entries) },
};
export type ExportKind = keyof typeof EXPORTS;
