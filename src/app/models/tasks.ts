import type { ComparisonRow, EyeRow, OsnrRow } from "../../core/comparison.ts";
import { formatAccuracy, formatDb } from "./numbers.ts";

/** The metric of one task. The papers report a score, and the plots show the corresponding error. */
export interface Task<Row extends ComparisonRow> {
  /** The caption of the headline scores. */
  metricDescription: string;
  /** A secondary metric shown under the headline score. */
  formatDetail(row: Row): string;
  publishedDetail: string;
  getScore(row: Row): number;
  formatScore(score: number): string;
  toError(score: number): number;
  errorAxis: string;
  /** The scale factor and the axis title of the errors in a learning curve. */
  curve: { scale: number; axis: string };
}

export const EYE_TASK: Task<EyeRow> = {
  metricDescription: "Fraction of new images with all six parameters correct.",
  formatDetail: ({ unseenBenches }) => `${formatAccuracy(unseenBenches.jointAccuracy)} on unseen benches`,
  publishedDetail: "On one bench",
  getScore: ({ jointAccuracy }) => jointAccuracy,
  formatScore: formatAccuracy,
  toError: (accuracy) => 100 * (1 - accuracy),
  errorAxis: "Images with an error (%)",
  curve: { scale: 100, axis: "Validation images with an error (%)" },
};

export const OSNR_TASK: Task<OsnrRow> = {
  metricDescription: "Mean absolute error of a complete capture.",
  formatDetail: ({ windowMaeDb }) =>
    windowMaeDb === null ? "Needs more than one window" : `${formatDb(windowMaeDb)} dB from one window`,
  publishedDetail: "From one window, not a complete capture",
  getScore: ({ maeDb }) => maeDb,
  formatScore: (db) => `${formatDb(db)} dB`,
  toError: (db) => db,
  errorAxis: "Mean absolute error (dB)",
  curve: { scale: 1, axis: "Validation error of one window (dB)" },
};

export const LIGHTBENCH_ID = "lightbench";
export const SHIPPED_ID = "lightbench-default";

/** A method that did not converge is never the best. */
export function findBestBaseline<Row extends ComparisonRow>(task: Task<Row>, rows: Row[]): Row {
  const getError = (row: Row) => task.toError(task.getScore(row));
  return rows
    .filter(({ origin, isUnconverged }) => origin === "paper" && !isUnconverged)
    .toSorted((a, b) => getError(a) - getError(b))[0];
}

export function getNamesById(rows: ComparisonRow[]): Record<string, string> {
  return Object.fromEntries(rows.map((row) => [row.id, formatMethodName(row)]));
}

export const UNCONVERGED_TEXT = "not converged";

export function formatMethodName({ name, isUnconverged }: ComparisonRow): string {
  return isUnconverged ? `${name} (${UNCONVERGED_TEXT})` : name;
}

const QUALIFIER_PREFIXES = { "lower-bound": "> ", approximate: "≈ " };

/** Prefixes `text`, the formatted `row.published`, if the paper gives only a bound or an approximate value. */
export function qualifyPublished({ publishedQualifier }: ComparisonRow, text: string): string {
  return publishedQualifier ? QUALIFIER_PREFIXES[publishedQualifier] + text : text;
}
