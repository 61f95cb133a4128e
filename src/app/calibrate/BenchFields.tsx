import { X } from "lucide-react";
import { HINT_SETTING_NAMES, type Settings } from "../../core/settings.ts";
import { SettingField } from "../ui/SettingField.tsx";
import { describeSettings } from "../../core/settingFormatting.ts";

const FIELD_NAMES = ["timeSpanS", "baudHz", "crop", "sampleRateHz", "channelOrder", ...HINT_SETTING_NAMES] as const;

/** `onChange` receives the changed settings, with undefined for one that was cleared. */
export function BenchFields({ settings, onChange }: { settings: Settings; onChange(changes: Settings): void }) {
  const otherSettings = describeSettings(settings).filter(({ name }) => !FIELD_NAMES.some((field) => field === name));
  return (
    <>
      <div className="fields">
        {FIELD_NAMES.map((name) => (
          <SettingField
            key={name}
            name={name}
            placeholder="automatic"
            value={settings[name]}
            onCommit={(value) => onChange({ [name]: value })}
          />
        ))}
      </div>
      <div className="row">
        {otherSettings.map(({ name, label, value }) => (
          <button
            key={name}
            className="button small"
            aria-label={`Remove: ${label}: ${value}`}
            onClick={() => onChange({ [name]: undefined })}
          >
            {label}: {value} <X />
          </button>
        ))}
      </div>
    </>
  );
}
