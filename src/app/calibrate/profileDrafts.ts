import { create } from "zustand";
import { createJSONStorage, persist } from "zustand/middleware";
import type { SuspectedLabel, TrainedCalibration } from "../../core/calibration.ts";
import { getErrorMessage, InputError } from "../../core/errors.ts";
import type { Settings } from "../../core/settings.ts";
import type { CaptureExample } from "../evaluate/examples.ts";
import { cancelFit, fitCalibration, getBenchSettings } from "./fit.ts";

/** A fit that is not saved yet. It refers to captures by id, since the set can change afterwards. */
export interface UnsavedFit extends Omit<TrainedCalibration, "suspectedLabels"> {
  suspectedLabels: (SuspectedLabel & { id: string; panelId: number })[];
  /** From `serializeFitInputs`. */
  inputs: string;
}

/** The unsaved state of the profile form. An absent field has its default. */
export interface ProfileDraft {
  name?: string;
  settings?: Settings;
  fit?: UnsavedFit;
  /** Why the last fit failed. */
  errorMessage?: string;
}

interface DraftsState {
  /** The name of the stored profile that the form edits. Absent for a new profile. */
  editedName?: string;
  drafts: Record<string, ProfileDraft | undefined>;
}

/** It survives navigation and a reload of the tab. */
export const useProfileDrafts = create<DraftsState>()(
  persist((): DraftsState => ({ drafts: {} }), {
    name: "lightbench-profile-drafts",
    storage: createJSONStorage(() => sessionStorage),
  }),
);

/** Each stored profile has its own draft, and so do a new real and a new simulated bench. */
export function getDraftKey(editedName: string | undefined, isSimulated = false): string {
  return editedName === undefined ? `new ${isSimulated ? "simulated" : "own"}` : `edit ${editedName}`;
}

export function updateDraft(key: string, changes: ProfileDraft): void {
  useProfileDrafts.setState(({ drafts }) => ({ drafts: { ...drafts, [key]: { ...drafts[key], ...changes } } }));
}

/** If the form edits this draft's profile, it returns to a new profile. */
export function discardDraft(key: string): void {
  cancelFit(key);
  useProfileDrafts.setState(({ drafts, editedName }) => ({
    drafts: { ...drafts, [key]: undefined },
    editedName: key === getDraftKey(editedName) ? undefined : editedName,
  }));
}

/** Changes whenever a new fit could give another result. */
export function serializeFitInputs(examples: CaptureExample[], settings: Settings): string {
  return JSON.stringify([
    Object.entries(getBenchSettings(settings)).sort(),
    examples.map(({ id, panelId, labels }) => [id, panelId, Object.entries(labels).sort().join()]),
  ]);
}

/** The draft keeps its previous fit until the new one succeeds. */
export async function fitDraft(key: string, examples: CaptureExample[], settings: Settings): Promise<void> {
  updateDraft(key, { settings, errorMessage: undefined });
  try {
    const trained = await fitCalibration(key, examples, settings);
    const suspectedLabels = trained.suspectedLabels.map((suspect) => {
      const { id, panelId } = examples[suspect.exampleIndex];
      return { ...suspect, id, panelId };
    });
    updateDraft(key, { fit: { ...trained, suspectedLabels, inputs: serializeFitInputs(examples, settings) } });
  } catch (error) {
    if (error instanceof Error && error.name === "AbortError") return;
    if (!(error instanceof InputError)) console.error(error);
    updateDraft(key, { errorMessage: getErrorMessage(error) });
  }
}
