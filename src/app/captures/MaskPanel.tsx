import { MEASUREMENT_DEFAULTS } from "../../core/settings.ts";
import { showNotice } from "../stores/notices.ts";
import { type SavedMask, usePreferences } from "../stores/preferences.ts";
import { Panel } from "../ui/Panel.tsx";
import { SelectField } from "../ui/SelectField.tsx";
import { CaptureField } from "./CaptureField.tsx";
import { updateSettings, type ViewProps } from "./editing.ts";

/** Replaces the saved mask called `name` with `replacement`, or deletes it. The notice offers an undo action. */
function replaceSavedMask(name: string, replacement?: SavedMask): void {
  const writeMask = (mask?: SavedMask) =>
    usePreferences.setState(({ masks }) => ({
      masks: [...masks.filter(({ maskName }) => maskName !== name), ...(mask ? [mask] : [])],
    }));
  const previous = usePreferences.getState().masks.find(({ maskName }) => maskName === name);
  writeMask(replacement);
  const verb = !replacement ? "Deleted" : previous ? "Replaced" : "Saved";
  showNotice(`${verb} the mask ${name}.`, previous && { action: { label: "Undo", run: () => writeMask(previous) } });
}

/** Defines the capture's mask, and saves it in this browser for other captures. */
export function MaskPanel(view: ViewProps) {
  const masks = usePreferences((preferences) => preferences.masks);
  const { mask, maskName, maskHitRatio } = view.settings;
  const savedIndex = masks.findIndex(
    (saved) => saved.maskName === maskName && saved.mask === mask && saved.maskHitRatio === maskHitRatio,
  );
  const selectMask = (index: string) =>
    updateSettings(view.scope, {
      mask: undefined,
      maskName: undefined,
      maskHitRatio: undefined,
      ...(masks[Number(index)] as SavedMask | undefined),
    });
  const options = {
    "-1": mask && savedIndex < 0 ? "Not saved" : "None",
    ...Object.fromEntries(masks.map((saved, i) => [i, saved.maskName])),
  };
  const action =
    savedIndex < 0 ? (
      <button
        className="button quiet small"
        disabled={!mask || !maskName}
        onClick={() => replaceSavedMask(maskName!, { mask: mask!, maskName: maskName!, maskHitRatio })}
      >
        Save mask
      </button>
    ) : (
      <button className="button quiet small" onClick={() => replaceSavedMask(maskName!)}>
        Delete saved mask
      </button>
    );
  return (
    <Panel title="Mask test" actions={action}>
      <CaptureField
        view={view}
        name="mask"
        unit="X1, X2, X3, Y1, Y2, Y3, or polygons"
        placeholder="x,y x,y x,y; x,y x,y x,y"
      />
      <div className="fields">
        <CaptureField view={view} name="maskName" placeholder="needed to save" />
        <CaptureField view={view} name="maskHitRatio" placeholder={MEASUREMENT_DEFAULTS.maskHitRatio} />
        {masks.length > 0 && (
          <SelectField label="Saved masks" value={String(savedIndex)} options={options} onChange={selectMask} />
        )}
      </div>
      <p className="muted small">x is in UI from the crossing. y is 0 at the lowest level and 1 at the highest.</p>
    </Panel>
  );
}
