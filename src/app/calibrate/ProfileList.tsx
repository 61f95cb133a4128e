import { Upload } from "lucide-react";
import { MIN_CALIBRATION_CAPTURES } from "../../core/calibration.ts";
import { describeSettings } from "../../core/settingFormatting.ts";
import type { Profile } from "../../core/settings.ts";
import type { CaptureSet } from "../evaluate/captureSet.ts";
import { usePreferences } from "../stores/preferences.ts";
import { useProfiles } from "../stores/profiles.ts";
import { formatCount } from "../ui/formatting.ts";
import { Panel } from "../ui/Panel.tsx";
import { pickFile } from "../ui/pickFile.ts";
import { applyProfile, deleteProfileWithUndo, exportProfile, importProfile } from "./profileActions.ts";
import { discardDraft, getDraftKey, useProfileDrafts } from "./profileDrafts.ts";
import { isCalibrationOutdated, selectRefitExamples } from "./refit.ts";
import { RefitButton } from "./RefitButton.tsx";

interface Props {
  profile: Profile;
  set: CaptureSet;
}

/** Refits to the selected captures that came from this bench. If too few are known to, it takes all real ones of its kind. */
function RefitOffer({ profile: { settings }, set }: Props) {
  const benchExamples = selectRefitExamples(set.examples, settings, set.isSimulated);
  const examples =
    benchExamples.length >= MIN_CALIBRATION_CAPTURES || set.isSimulated
      ? benchExamples
      : set.examples.filter(({ result }) => !result.kind || result.kind === settings.calibration!.kind);
  return (
    <div className="row">
      <p className="warn small">The calibration is from another version, and needs refitting before it applies.</p>
      {examples.length >= MIN_CALIBRATION_CAPTURES ? (
        <RefitButton settings={settings} examples={examples} />
      ) : (
        <p className="muted small">Select or add its labeled captures above.</p>
      )}
    </div>
  );
}

function editProfile({ name }: Profile): void {
  useProfileDrafts.setState({ editedName: name });
  document.querySelector(".page-heading")!.scrollIntoView({ block: "center" });
}

function ProfileRow({ profile, set }: Props) {
  const { name, settings } = profile;
  const isActive = usePreferences(({ profileName }) => profileName === name);
  const settingTexts = describeSettings(settings).map(({ label, value }) => `${label}: ${value}`);
  return (
    <fieldset className="row profile" aria-label={name}>
      <div>
        <strong>{name}</strong>
        <p className="muted small">{settingTexts.join(" · ") || "no settings"}</p>
        {settings.calibration && isCalibrationOutdated(settings.calibration) && (
          <RefitOffer profile={profile} set={set} />
        )}
      </div>
      <label className="check">
        <input
          type="checkbox"
          checked={isActive}
          onChange={({ target }) => usePreferences.setState({ profileName: target.checked ? name : undefined })}
        />
        Use for new captures
      </label>
      {set.captures.length > 0 && (
        <button className="button small" onClick={() => applyProfile(profile, set.captures)}>
          Apply to {formatCount(set.captures.length, "capture")}
        </button>
      )}
      <button className="button small" onClick={() => editProfile(profile)}>
        Edit
      </button>
      <button className="button small" onClick={() => exportProfile(profile)}>
        Export
      </button>
      <button
        className="button small"
        onClick={() => deleteProfileWithUndo(profile).then(() => discardDraft(getDraftKey(name)))}
      >
        Delete
      </button>
    </fieldset>
  );
}

export function ProfileList({ set }: { set: CaptureSet }) {
  const { profiles } = useProfiles();
  const importButton = (
    <button className="button quiet small" onClick={() => pickFile(".json", importProfile)}>
      <Upload /> Import a profile
    </button>
  );
  return (
    <Panel title="Profiles" actions={importButton}>
      {!profiles.length && <p className="muted">No profiles. The CLI's --profile flag reads the same files.</p>}
      {profiles.map((profile) => (
        <ProfileRow key={profile.name} profile={profile} set={set} />
      ))}
    </Panel>
  );
}
