import { useCaptureSet } from "../evaluate/captureSet.ts";
import { LabelTable } from "../evaluate/LabelTable.tsx";
import { SetControls } from "../evaluate/SetControls.tsx";
import { useProfiles } from "../stores/profiles.ts";
import { PageHeading } from "../ui/PageHeading.tsx";
import "./calibrate.css";
import { getDraftKey, useProfileDrafts } from "./profileDrafts.ts";
import { ProfileForm } from "./ProfileForm.tsx";
import { ProfileList } from "./ProfileList.tsx";

export default function CalibratePage() {
  const set = useCaptureSet();
  const editedName = useProfileDrafts((state) => state.editedName);
  const edited = useProfiles(({ profiles }) => profiles.find(({ name }) => name === editedName));
  const draftKey = getDraftKey(edited?.name, set.isSimulated);
  return (
    <div className="page">
      <PageHeading
        title="Calibrate"
        description="A profile holds your bench's settings, and a correction fitted to captures with known values."
      />
      <SetControls set={set} />
      <ProfileForm key={draftKey} set={set} draftKey={draftKey} edited={edited} />
      <ProfileList set={set} />
      <LabelTable key={set.key} captures={set.captures} />
    </div>
  );
}
