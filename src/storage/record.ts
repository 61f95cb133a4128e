import type { Box } from "../core/capture.ts";
import type { Labels } from "../core/parameters.ts";
import type { Result } from "../core/result.ts";
import type { SettingName, Settings } from "../core/settings.ts";

export const ORIGINS = ["import", "simulator", "watch"] as const;
export type Origin = (typeof ORIGINS)[number];

/** One plot of an image, or one lane of a waveform. Its `id` stays the same when the capture is analyzed again. */
export interface StoredPanel {
  id: number;
  /** Identifies the panel among new results: the box where it was first detected or drawn, or a lane's channels. */
  anchor: Box | string;
  /** The index in `results`. Absent if the panel is deleted or was not detected by the last analysis. */
  resultIndex?: number;
  /** Overrides the capture's settings. */
  settings?: Settings;
  /** The capture's settings that do not apply to this panel. */
  clearedSettings?: SettingName[];
  isDeleted?: boolean;
}

/** The inputs of one analysis of a capture. */
export interface AnalysisRequest {
  settings: Settings;
  panels?: StoredPanel[];
  /** The stored result of each panel whose settings are unchanged is reused. */
  isPartial?: boolean;
}

/** One group of files with its results. Any change other than a new optional field needs a format version and a migration. */
export interface StoredCapture {
  id: string;
  /** Milliseconds since 1970. */
  addedAt: number;
  origin: Origin;
  files: string[];
  /** The settings that produced `results`. `settings`, `panels` and `results` are always written together. */
  settings: Settings;
  /** If absent, there is one unedited panel for each result. Read it through `listPanels`. */
  panels?: StoredPanel[];
  /** One for each panel or lane, without its `ResultDetails`. Empty until the capture is analyzed. */
  results: Result[];
  /** An analysis that has not finished, including its OCR. It resumes after a reload, unless `isCanceled`. */
  pending?: AnalysisRequest & { isCanceled?: boolean };
  /** The true values of the panel with id 0: the only result, the largest panel or the first lane. */
  labels: Labels;
  /** The true values of the other panels, by id. */
  panelLabels?: Record<number, Labels>;
  note: string;
  /** The time of the last change to the note, the labels or the settings, in milliseconds since 1970. */
  editedAt?: number;
  /** Set while the deletion can be undone. */
  deletedAt?: number;
}

/** The large fields of a result, stored separately so that the capture list loads without them. */
export type ResultDetails = Pick<Result, "plots" | "calibrationFeatures">;

export interface SourceFile {
  /** The path as dropped, with forward slashes. */
  name: string;
  blob: Blob;
}

/** A capture with its files and details. `blobs` is empty if its files were never stored. */
export interface CompleteCapture {
  capture: StoredCapture;
  blobs: Blob[];
  details: ResultDetails[];
}
