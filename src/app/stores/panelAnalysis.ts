import type { Result } from "../../core/result.ts";
import type { Settings } from "../../core/settings.ts";
import type { AnalysisRequest, StoredPanel } from "../../storage/record.ts";
import { isSameJson } from "../ui/sameJson.ts";
import {
  findResultIndex,
  GEOMETRY_SETTING_NAMES,
  getPanelSettings,
  hasPlotOutline,
  isPanelEdited,
  listPanels,
  matchPanels,
  omitSettings,
} from "./panels.ts";

/** Results with the settings and the panels that they belong to. */
export interface Analysis {
  settings: Settings;
  panels?: StoredPanel[];
  results: Result[];
}

/** For a request in which no panel is edited, so that `results` are those of the complete capture. */
export function createAnalysis({ settings, panels = [] }: AnalysisRequest, results: Result[]): Analysis {
  const matched = matchPanels(panels, results);
  return { settings, results, panels: matched.length > 1 || matched.some(isPanelEdited) ? matched : undefined };
}

/**
 * Analyzes each panel with its own settings. `analyze` runs the pipeline on the complete capture, once for each distinct
 * value of the settings. If `previous` is specified, its result is reused for each panel whose settings are unchanged.
 */
export async function analyzePanels(
  request: AnalysisRequest,
  analyze: (settings: Settings) => Promise<Result[]>,
  previous?: Analysis,
): Promise<Analysis> {
  const runs: { settings: Settings; results: Promise<Result[]> }[] = [];
  function analyzeOnce(settings: Settings): Promise<Result[]> {
    let run = runs.find((other) => isSameJson(other.settings, settings));
    if (!run) runs.push((run = { settings, results: analyze(settings) }));
    return run.results;
  }

  const base = previous ?? createAnalysis(request, await analyzeOnce(request.settings));
  const basePanels = listPanels(base);

  async function computeResult(panel: StoredPanel): Promise<Result | undefined> {
    if (panel.isDeleted) return undefined;
    const { id, anchor } = panel;
    const settings = getPanelSettings(request, id);
    const basePanel = basePanels.find((other) => other.id === id);
    const baseSettings = previous ? getPanelSettings(previous, id) : request.settings;
    if (basePanel && !basePanel.isDeleted && isSameJson(baseSettings, settings)) {
      return basePanel.resultIndex === undefined ? undefined : base.results[basePanel.resultIndex];
    }
    const results = await analyzeOnce(settings);
    if (hasPlotOutline(panel.settings ?? {})) return results[0];
    const index = findResultIndex(anchor, results);
    if (index !== undefined) return results[index];
    if (!Array.isArray(anchor)) return undefined;
    // The panel was drawn by the user, or detected by an earlier version.
    return (await analyzeOnce({ ...omitSettings(settings, GEOMETRY_SETTING_NAMES), crop: anchor }))[0];
  }

  const requestedPanels = previous ? (request.panels ?? []) : basePanels;
  const panelResults = await Promise.all(requestedPanels.map(computeResult));
  // An error of the complete capture belongs to no panel.
  const results = base.results.filter((_, index) => !basePanels.some(({ resultIndex }) => resultIndex === index));
  const panels = requestedPanels.map((panel, i) => {
    const result = panelResults[i];
    return { ...panel, resultIndex: result && results.push(result) - 1 };
  });
  if (results.length) return { settings: request.settings, panels, results };
  // The new settings select only deleted panels. A capture needs a result, so they are restored.
  return analyzePanels(
    { ...request, panels: panels.map((panel) => ({ ...panel, isDeleted: undefined })) },
    analyzeOnce,
  );
}
