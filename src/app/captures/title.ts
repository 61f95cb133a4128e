import { getBaseName } from "../../core/formatting.ts";
import type { Result } from "../../core/result.ts";
import type { StoredCapture } from "../../storage/record.ts";

export function getCaptureTitle({ files }: Pick<StoredCapture, "files">): string {
  return getBaseName(files[0]) + (files.length > 1 ? ` and ${files.length - 1} more` : "");
}

/** The name of one of a capture's several results: its channels or its panel number. */
export function getPanelName(results: Result[], index: number): string {
  return results[index].source?.channels.join(", ") ?? `Panel ${index + 1}`;
}
