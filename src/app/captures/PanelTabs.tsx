import { Trash2, Undo2 } from "lucide-react";
import { formatValue } from "../../core/formatting.ts";
import type { Result } from "../../core/result.ts";
import type { StoredPanel } from "../../storage/record.ts";
import { formatCount } from "../ui/formatting.ts";
import { setPanelsDeleted } from "./editing.ts";
import { getPanelName } from "./title.ts";

interface Props {
  id: string;
  results: Result[];
  selectedIndex: number;
  panelId: number;
  /** The latest panels, in which a deletion is already marked while its results are still displayed. */
  panels: StoredPanel[];
  onSelect(index: number): void;
}

/** Selects, deletes and restores the panels or lanes of a capture. */
export function PanelTabs({ id, results, selectedIndex, panelId, panels, onSelect }: Props) {
  const deletedIds = panels.filter(({ isDeleted }) => isDeleted).map((panel) => panel.id);
  if (results.length < 2 && !deletedIds.length) return null;
  const noun = panels.some(({ anchor }) => Array.isArray(anchor)) ? "panel" : "lane";

  function deletePanel() {
    onSelect(selectedIndex + (selectedIndex + 1 < results.length ? 1 : -1));
    void setPanelsDeleted(id, [panelId], true);
  }

  return (
    <div className="row">
      <fieldset className="row panel-tabs" aria-label="Results">
        {results.map((result, i) => (
          <button key={i} className="button small" aria-pressed={i === selectedIndex} onClick={() => onSelect(i)}>
            {getPanelName(results, i)}
            <span className="muted">{formatValue(result.estimates, "format")}</span>
          </button>
        ))}
      </fieldset>
      {deletedIds.length > 0 && (
        <button className="button quiet small" onClick={() => setPanelsDeleted(id, deletedIds, false)}>
          <Undo2 /> Restore {formatCount(deletedIds.length, `deleted ${noun}`)}
        </button>
      )}
      {results.length > 1 && (
        <button className="button quiet small" onClick={deletePanel}>
          <Trash2 /> Delete this {noun}
        </button>
      )}
    </div>
  );
}
