import type { Settings } from "../../core/settings.ts";
import { SettingField } from "../ui/SettingField.tsx";
import type { FieldName } from "../ui/settingText.ts";
import { updateSettings, type ViewProps } from "./editing.ts";

interface Props {
  view: ViewProps;
  name: FieldName & keyof Settings;
  placeholder?: string | number;
  unit?: string;
  choices?: string[];
}

/** The field of one of a capture's settings. A change analyzes the capture again. */
export function CaptureField({ view: { scope, settings }, name, ...props }: Props) {
  return (
    <SettingField
      name={name}
      value={settings[name]}
      onCommit={(value) => updateSettings(scope, { [name]: value })}
      {...props}
    />
  );
}
