import type { Eye } from "../core/eye.ts";
import type { LimitCheck } from "../core/limits.ts";
import type { Labels } from "../core/parameters.ts";
import type { Result } from "../core/result.ts";
import type { Settings } from "../core/settings.ts";

/** A screenshot as a data URL. `url` is absent once the report's images exceed their size limit. */
export interface ReportImage {
  url?: string;
  width: number;
  height: number;
}

/** One result and the metadata of its capture. */
export interface ExportEntry {
  name: string;
  result: Result;
  /** The capture time, in ISO 8601. */
  time?: string;
  labels?: Labels;
  note?: string;
  simulated?: true;
  limits?: LimitCheck;
  // Only the HTML report uses the fields below.
  settings?: Settings;
  /** The report's evaluation section scores this entry against its `labels`. */
  isScored?: boolean;
  image?: ReportImage;
  simulatedEye?: Eye;
}
