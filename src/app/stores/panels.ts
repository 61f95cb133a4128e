import type { Box } from "../../core/capture.ts";
import type { Labels } from "../../core/parameters.ts";
import type { Result } from "../../core/result.ts";
import { mergeSettings, type SettingName, type Settings } from "../../core/settings.ts";
import { selectMainResult } from "../../evaluation/metrics.ts";
import type { AnalysisRequest, StoredCapture, StoredPanel } from "../../storage/record.ts";

/** The id of the panel that `StoredCapture.labels` describes. */
export const MAIN_PANEL_ID = 0;
/** Two boxes are the same panel if their intersection over union is at least this. */
const MIN_PANEL_OVERLAP = 0.4;

type AnalyzedPanels = Pick<StoredCapture, "results" | "panels">;

function getAnchor({ panel, source }: Result): StoredPanel["anchor"] | undefined {
  return panel?.box ?? source?.channels.join(", ");
}

function computeIntersectionOverUnion(a: Box, b: Box): number {
  const [width, height] = [0, 1].map((axis) =>
    Math.max(0, Math.min(a[axis] + a[axis + 2], b[axis] + b[axis + 2]) - Math.max(a[axis], b[axis])),
  );
  return (width * height) / (a[2] * a[3] + b[2] * b[3] - width * height);
}

/** The index of the result that `anchor` identifies. The results at `excludedIndices` are skipped. */
export function findResultIndex(
  anchor: StoredPanel["anchor"],
  results: Result[],
  excludedIndices: ReadonlySet<number> = new Set(),
): number | undefined {
  const overlaps = results.map(getAnchor).map((other, index) => {
    if (excludedIndices.has(index)) return 0;
    return Array.isArray(anchor) && Array.isArray(other)
      ? computeIntersectionOverUnion(anchor, other)
      : Number(anchor === other);
  });
  const maxOverlap = Math.max(...overlaps);
  return maxOverlap >= MIN_PANEL_OVERLAP ? overlaps.indexOf(maxOverlap) : undefined;
}

/**
 * Assigns each of `results` to the panel of `previous` with the same anchor, or to a new panel. A panel without a match
 * stays in the list with no `resultIndex`, so that its settings and labels apply again once it is detected again.
 */
export function matchPanels(previous: StoredPanel[], results: Result[]): StoredPanel[] {
  const matchedIndices = new Set<number>();
  const panels = previous.map((panel): StoredPanel => {
    const resultIndex = findResultIndex(panel.anchor, results, matchedIndices);
    if (resultIndex !== undefined) matchedIndices.add(resultIndex);
    return { ...panel, resultIndex };
  });
  let nextId = getNextPanelId(panels);
  for (const [resultIndex, result] of results.entries()) {
    const anchor = getAnchor(result);
    if (matchedIndices.has(resultIndex) || anchor === undefined) continue;
    const mainPanel = panels.find(({ id }) => id === MAIN_PANEL_ID);
    const isMainIdFree = !mainPanel || (mainPanel.resultIndex === undefined && !isPanelEdited(mainPanel));
    if (!isMainIdFree || result !== selectMainResult(results)) panels.push({ id: nextId++, anchor, resultIndex });
    else if (mainPanel) Object.assign(mainPanel, { anchor, resultIndex });
    else panels.push({ id: MAIN_PANEL_ID, anchor, resultIndex });
  }
  return panels;
}

export function getNextPanelId(panels: StoredPanel[]): number {
  return Math.max(MAIN_PANEL_ID, ...panels.map(({ id }) => id)) + 1;
}

export function isPanelEdited({ settings, clearedSettings, isDeleted }: StoredPanel): boolean {
  return Boolean(settings || clearedSettings || isDeleted);
}

export function listPanels({ results, panels }: AnalyzedPanels): StoredPanel[] {
  return panels ?? matchPanels([], results);
}

/** An error of the complete capture belongs to no panel, and gets `MAIN_PANEL_ID`. */
export function getPanelId(capture: AnalyzedPanels, resultIndex: number): number {
  return listPanels(capture).find((panel) => panel.resultIndex === resultIndex)?.id ?? MAIN_PANEL_ID;
}

export function getPanelLabels({ labels, panelLabels }: StoredCapture, panelId: number): Labels {
  return panelId === MAIN_PANEL_ID ? labels : (panelLabels?.[panelId] ?? {});
}

/** The patch for `editCaptures` that replaces the labels of one panel. */
export function createLabelsPatch({ id, panelLabels }: StoredCapture, panelId: number, labels: Labels) {
  return panelId === MAIN_PANEL_ID ? { id, labels } : { id, panelLabels: { ...panelLabels, [panelId]: labels } };
}

/** The settings that locate a plot in its image. */
export const GEOMETRY_SETTING_NAMES: SettingName[] = ["crop", "corners", "unitIntervalPx"];

/** Whether `settings` specify the outline of one plot, so that the analysis has a single result. */
export function hasPlotOutline({ crop, corners }: Settings): boolean {
  return Boolean(crop ?? corners);
}

export function omitSettings(settings: Settings, names: string[]): Settings {
  return Object.fromEntries(Object.entries(settings).filter(([name]) => !names.includes(name)));
}

/** The capture's settings with the overrides of one panel. */
export function getPanelSettings({ settings, panels }: AnalysisRequest, panelId: number): Settings {
  const panel = panels?.find(({ id }) => id === panelId);
  if (!panel?.settings && !panel?.clearedSettings) return settings;
  return mergeSettings(omitSettings(settings, panel.clearedSettings ?? []), panel.settings ?? {});
}

/** One result of a capture, with the true values and the settings of its own panel or lane. */
export interface PanelResult {
  result: Result;
  resultIndex: number;
  panelId: number;
  labels: Labels;
  settings: Settings;
}

export function listPanelResults(capture: StoredCapture): PanelResult[] {
  const analyzed = { results: capture.results, panels: listPanels(capture) };
  return capture.results.map((result, resultIndex) => {
    const panelId = getPanelId(analyzed, resultIndex);
    const [labels, settings] = [getPanelLabels(capture, panelId), getPanelSettings(capture, panelId)];
    return { result, resultIndex, panelId, labels, settings };
  });
}
