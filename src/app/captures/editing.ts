import { parseLabel } from "../../evaluation/labels/values.ts";
import type { Box } from "../../core/capture.ts";
import type { Parameter } from "../../core/parameters.ts";
import type { Result } from "../../core/result.ts";
import { mergeSettings, type SettingName, type Settings } from "../../core/settings.ts";
import type { StoredCapture, StoredPanel } from "../../storage/record.ts";
import { getCapture, editCaptures } from "../stores/captures.ts";
import { analyzeCaptures, getLatestRequest } from "../stores/jobs.ts";
import {
  createLabelsPatch,
  GEOMETRY_SETTING_NAMES,
  getNextPanelId,
  getPanelLabels,
  listPanels,
  MAIN_PANEL_ID,
  omitSettings,
} from "../stores/panels.ts";

/** What a change of settings applies to: a capture, or one of its panels if `panelId` is set. */
export interface SettingsScope {
  id: string;
  panelId?: number;
}

/** The props common to the components of `CaptureView`. */
export interface ViewProps {
  capture: StoredCapture;
  result: Result;
  scope: SettingsScope;
  /** The latest settings of `scope`. They differ from those of `result` while an analysis runs. */
  settings: Settings;
}

/** Each of several plots in an image has its own settings. The lanes of a waveform share theirs. */
export function getSettingsScope(
  capture: Pick<StoredCapture, "id" | "results" | "panels">,
  resultIndex: number,
): SettingsScope {
  const panels = listPanels(capture);
  const panel = panels.find((other) => other.resultIndex === resultIndex);
  return { id: capture.id, panelId: panels.length > 1 && Array.isArray(panel?.anchor) ? panel.id : undefined };
}

type Request = ReturnType<typeof getLatestRequest>;

/** A setting that is undefined in `changes` is cleared. */
function applyChanges(settings: Settings, changes: Settings): Settings {
  return mergeSettings(omitSettings(settings, Object.keys(changes)), changes);
}

function applyPanelChanges(panel: StoredPanel, shared: Settings, changes: Settings): StoredPanel {
  const settings = applyChanges(panel.settings ?? {}, changes);
  const clearedSettings = (Object.keys(shared) as SettingName[]).filter((name) =>
    name in changes ? changes[name] === undefined : panel.clearedSettings?.includes(name),
  );
  return {
    ...panel,
    settings: Object.keys(settings).length ? settings : undefined,
    clearedSettings: clearedSettings.length ? clearedSettings : undefined,
  };
}

function updatePanel(request: Request, panelId: number, update: (panel: StoredPanel) => StoredPanel): Request {
  return { ...request, panels: request.panels.map((panel) => (panel.id === panelId ? update(panel) : panel)) };
}

/** Applies each `update` to the latest request of its capture, and analyzes those captures. Skips erased ones. */
function updateRequests(updates: { id: string; update(request: Request): Request }[]): Promise<void> {
  const requests = new Map<string, Request>();
  for (const { id, update } of updates) {
    const capture = getCapture(id);
    if (capture) requests.set(id, update(requests.get(id) ?? getLatestRequest(capture)));
  }
  return analyzeCaptures([...requests].map(([id, request]) => ({ id, ...request })));
}

export interface SettingsEdit extends SettingsScope {
  /** A setting that is undefined is cleared. */
  changes: Settings;
}

export function editSettings(edits: SettingsEdit[]): Promise<void> {
  return updateRequests(
    edits.map(({ id, panelId, changes }) => ({
      id,
      update: (request) =>
        panelId === undefined
          ? { ...request, settings: applyChanges(request.settings, changes), isPartial: false }
          : updatePanel(request, panelId, (panel) => applyPanelChanges(panel, request.settings, changes)),
    })),
  );
}

export function updateSettings(scope: SettingsScope, changes: Settings): Promise<void> {
  return editSettings([{ ...scope, changes }]);
}

/** Removes the overrides of a panel, or the settings of a capture. */
export function resetSettings({ id, panelId }: SettingsScope): Promise<void> {
  const update = (request: Request) =>
    panelId === undefined
      ? { ...request, settings: {}, isPartial: false }
      : updatePanel(request, panelId, (panel) => ({ ...panel, settings: undefined, clearedSettings: undefined }));
  return updateRequests([{ id, update }]);
}

/** The overrides of a panel other than its geometry, as changes to the capture's settings. */
export function getShareableChanges({ settings, clearedSettings = [] }: StoredPanel): Settings {
  const cleared = Object.fromEntries(clearedSettings.map((name) => [name, undefined]));
  return omitSettings({ ...cleared, ...settings }, GEOMETRY_SETTING_NAMES);
}

/** Moves the overrides of one panel, except for its geometry, to the capture, so that they apply to every panel. */
export function sharePanelSettings(id: string, panelId: number): Promise<void> {
  function update(request: Request): Request {
    const changes = getShareableChanges(request.panels.find((panel) => panel.id === panelId)!);
    const panels = request.panels.map((panel) => {
      // Merging also removes an override that is an alternative to one of `changes`.
      const settings = omitSettings(applyChanges(panel.settings ?? {}, changes), Object.keys(changes));
      const clearedSettings = panel.clearedSettings?.filter((name) => !(name in changes));
      return applyPanelChanges({ ...panel, settings, clearedSettings }, request.settings, {});
    });
    return { settings: applyChanges(request.settings, changes), panels, isPartial: false };
  }
  return updateRequests([{ id, update }]);
}

/** Adds a panel for a plot that was not detected, and returns its id. */
export function addPanel(id: string, crop: Box): number {
  const panelId = getNextPanelId(getLatestRequest(getCapture(id)!).panels);
  function update(request: Request): Request {
    const panel = applyPanelChanges({ id: panelId, anchor: crop }, request.settings, {
      crop,
      unitIntervalPx: undefined,
    });
    return { ...request, panels: [...request.panels, panel] };
  }
  void updateRequests([{ id, update }]);
  return panelId;
}

/** A deleted panel keeps its settings and labels, so that restoring it loses nothing. */
export function setPanelsDeleted(id: string, panelIds: number[], isDeleted: boolean): Promise<void> {
  const updateOne = (panel: StoredPanel) => ({ ...panel, isDeleted: isDeleted || undefined });
  return updateRequests(
    panelIds.map((panelId) => ({ id, update: (request) => updatePanel(request, panelId, updateOne) })),
  );
}

export function setLabel({ id }: StoredCapture, parameter: Parameter, text: string, panelId = MAIN_PANEL_ID): void {
  const capture = getCapture(id);
  if (!capture) return;
  const { [parameter]: _replaced, ...otherLabels } = getPanelLabels(capture, panelId);
  void editCaptures([createLabelsPatch(capture, panelId, { ...otherLabels, ...parseLabel(parameter, text) })]);
}
