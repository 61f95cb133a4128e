import { useRef, useState } from "react";
import { formatCalibrationTable } from "../../calibration/scoreTable.ts";
import { MIN_CALIBRATION_CAPTURES } from "../../core/calibration.ts";
import { InputError } from "../../core/errors.ts";
import { mergeSettings, validateSettings, type Profile, type Settings } from "../../core/settings.ts";
import type { CaptureSet } from "../evaluate/captureSet.ts";
import { useJobs } from "../stores/jobs.ts";
import { reportError } from "../stores/notices.ts";
import { omitSettings } from "../stores/panels.ts";
import { usePreferences } from "../stores/preferences.ts";
import { findProfile } from "../stores/profiles.ts";
import { formatCount } from "../ui/formatting.ts";
import { Panel } from "../ui/Panel.tsx";
import { TextTable } from "../ui/TextTable.tsx";
import { BenchFields } from "./BenchFields.tsx";
import { findCommonSettings, useRunningFits } from "./fit.ts";
import { FitAdvice } from "./FitAdvice.tsx";
import { FitButton } from "./FitButton.tsx";
import { saveProfileWithUndo, updateProfileWithUndo } from "./profileActions.ts";
import { discardDraft, fitDraft, serializeFitInputs, updateDraft, useProfileDrafts } from "./profileDrafts.ts";
import { ReferenceField } from "./ReferenceField.tsx";

interface Props {
  set: CaptureSet;
  draftKey: string;
  /** The stored profile that the form edits. Absent for a new one. */
  edited?: Profile;
}

/** "My bench", or "My bench 2" if that exists. */
function createUnusedName(baseName: string): string {
  let name = baseName;
  for (let number = 2; findProfile(name); number++) name = `${baseName} ${number}`;
  return name;
}

export function ProfileForm({ set, draftKey, edited }: Props) {
  const draft = useProfileDrafts(({ drafts }) => drafts[draftKey]) ?? {};
  const isFitting = useRunningFits((fits) => Boolean(fits[draftKey]));
  const isAnalyzing = useJobs(({ jobs }) => set.captures.some(({ id, results }) => !results.length && jobs.has(id)));
  const fieldsRef = useRef<HTMLDivElement>(null);
  const [saveError, setSaveError] = useState<string>();
  const { fit, errorMessage } = draft;
  const name = draft.name ?? edited?.name ?? createUnusedName(set.isSimulated ? "Simulated bench" : "My bench");
  const settings = draft.settings ?? edited?.settings ?? findCommonSettings(set.captures);
  // The stored profile may have been refitted since the draft copied its settings.
  const calibration = fit?.calibration ?? (settings.calibration && edited?.settings.calibration);
  const hasCorrection = calibration?.scores.some(({ kept }) => kept);
  const isFitStale = fit && fit.inputs !== serializeFitInputs(set.examples, settings);

  function changeSettings(changes: Settings) {
    // A noise reference arrives after its measurement, by which time other settings may have changed.
    const latest = useProfileDrafts.getState().drafts[draftKey]?.settings ?? settings;
    updateDraft(draftKey, { settings: mergeSettings(omitSettings(latest, Object.keys(changes)), changes) });
    setSaveError(undefined);
  }

  /** Moves the focus to a field whose text is invalid. The draft still has that field's previous value. */
  function focusInvalidField(): boolean {
    const field = fieldsRef.current!.querySelector<HTMLElement>('[aria-invalid="true"]');
    field?.focus();
    return Boolean(field);
  }

  function createProfile(): Profile {
    const overrides = { calibration: hasCorrection || !fit ? calibration : undefined };
    const profile = { name: name.trim(), settings: mergeSettings(omitSettings(settings, ["calibration"]), overrides) };
    if (focusInvalidField()) throw new InputError("invalid-setting", "Correct the marked field first.");
    if (!profile.name) throw new InputError("invalid-setting", "Type a name.");
    if (profile.name !== edited?.name && findProfile(profile.name)) {
      throw new InputError("invalid-setting", `A profile named ${profile.name} exists. Type another name.`);
    }
    validateSettings(profile.settings);
    return profile;
  }

  async function saveForm() {
    try {
      const profile = createProfile();
      await (edited ? updateProfileWithUndo(edited, profile) : saveProfileWithUndo(profile));
      // The simulator's time span and corrections would give wrong numbers for real captures.
      if (!edited && !set.isSimulated) usePreferences.setState({ profileName: profile.name });
      setSaveError(undefined);
      discardDraft(draftKey);
    } catch (error) {
      if (error instanceof InputError) setSaveError(`Not saved. ${error.message}`);
      else reportError(error);
    }
  }

  const saveText = edited ? "Save the changes" : hasCorrection ? "Save with the correction" : "Save the settings only";
  return (
    <>
      <div className="calibrate" ref={fieldsRef}>
        <Panel title="1. Describe the bench" actions={edited && <span className="badge">Editing {edited.name}</span>}>
          <BenchFields settings={settings} onChange={changeSettings} />
          <p className="muted small">
            The time span is that of the full graticule: ps/div times the number of divisions. The sample rate is for
            files that have none.
          </p>
          <ReferenceField
            captures={set.captures}
            settings={settings}
            onMeasure={(noiseReference) => changeSettings({ noiseReference })}
          />
        </Panel>
        <Panel title="2. Train on my bench" actions={set.isSimulated && <span className="badge">Simulated</span>}>
          <div className="row">
            <FitButton
              fitKey={draftKey}
              className={calibration && !isFitStale ? "button" : "button primary"}
              isDisabled={!set.examples.length || isAnalyzing}
              onStart={() => focusInvalidField() || fitDraft(draftKey, set.examples, settings)}
            >
              Fit to {formatCount(set.examples.length, "labeled capture")}
            </FitButton>
            {fit && !isFitting && <span className="badge warn">Not saved</span>}
          </div>
          {errorMessage && (
            <p className="bad" role="alert">
              {errorMessage}
            </p>
          )}
          {calibration && <TextTable label="Cross-validated errors" rows={formatCalibrationTable(calibration)} />}
          <p className="muted small">
            {calibration
              ? "Mean errors on held-out captures. A parameter is corrected only if that reduces its error."
              : `The fit needs ${MIN_CALIBRATION_CAPTURES} or more captures from one bench that cover the expected range of values. More are better.`}
          </p>
          {fit?.notes.map((note) => (
            <p key={note} className="small">
              {note}
            </p>
          ))}
        </Panel>
        <Panel title="3. Save the profile">
          <form className="row set-controls" action={saveForm}>
            <label className="field">
              <span>Name</span>
              <input value={name} onChange={({ target }) => updateDraft(draftKey, { name: target.value })} />
            </label>
            <button className={fit || edited ? "button primary" : "button"} disabled={isFitting}>
              {saveText}
            </button>
            {(edited || fit) && (
              <button type="button" className="button quiet" onClick={() => discardDraft(draftKey)}>
                {edited ? "Discard the changes" : "Discard"}
              </button>
            )}
          </form>
          {isFitStale && (
            <p className="warn">The labels or settings have changed since the fit. Fit again to use them.</p>
          )}
          {saveError && (
            <p className="bad" role="alert">
              {saveError}
            </p>
          )}
        </Panel>
      </div>
      {fit && <FitAdvice fit={fit} />}
    </>
  );
}
