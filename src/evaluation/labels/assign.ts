import { getResultNames } from "../../core/formatting.ts";
import type { Labels } from "../../core/parameters.ts";
import type { Result } from "../../core/result.ts";
import { selectMainResult } from "../metrics.ts";
import { parseResultName } from "./resultsTable.ts";
import type { CaptureLabels } from "./sheet.ts";

/**
 * The labels of each of one capture's `results`. Undefined if the sheet lists other panels or lanes than the capture has,
 * since panel numbers then do not correspond.
 */
export function assignLabels(labels: CaptureLabels, results: Result[]): Labels[] | undefined {
  if (!Array.isArray(labels)) return results.map((result) => (result === selectMainResult(results) ? labels : {}));
  const assigned = getResultNames(results).flatMap(
    (name) => labels.find(({ part }) => part === parseResultName(name).part)?.labels ?? [],
  );
  return assigned.length === results.length && assigned.length === labels.length ? assigned : undefined;
}

export function formatPartMismatch(file: string): string {
  return `The labels of ${file} were ignored: they list other panels or lanes than the capture has.`;
}
