import { mergeSettings } from "../../core/settings.ts";
import { listMissingEstimateNotes, needsSampleRate } from "../../evaluation/notes.ts";
import { analyzeWithUndo } from "../calibrate/profileActions.ts";
import { formatSetting } from "../../core/settingFormatting.ts";
import { formatCount } from "../ui/formatting.ts";
import { SettingField } from "../ui/SettingField.tsx";
import type { CaptureExample } from "./examples.ts";

/** Says which input the examples without estimates need. A sample rate can be given here for all that lack one. */
export function MissingEstimates({ examples }: { examples: CaptureExample[] }) {
  function applySampleRate(sampleRateHz: number | undefined) {
    if (!sampleRateHz) return;
    const captures = examples.filter(({ result }) => needsSampleRate(result)).map(({ capture }) => capture);
    void analyzeWithUndo(
      captures,
      (settings) => mergeSettings(settings, { sampleRateHz }),
      `Set ${formatSetting("sampleRateHz", sampleRateHz)} for ${formatCount(captures.length, "capture")}.`,
    );
  }
  return listMissingEstimateNotes(examples.map(({ result }) => result)).map(({ text, setting }) => (
    <div key={setting ?? ""} className="stack missing-estimates">
      <p className="warn small">
        {text}{" "}
        {setting === "timeSpanS" && (
          <>
            Apply a profile that has one, under <a href="#/calibrate">Calibrate</a>.
          </>
        )}
      </p>
      {setting === "sampleRateHz" && <SettingField name={setting} value={undefined} onCommit={applySampleRate} />}
    </div>
  ));
}
