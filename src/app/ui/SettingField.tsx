import { formatChoice, formatFieldText, getDisplayUnit } from "../../core/settingFormatting.ts";
import { getSettingInfo } from "../../core/settings.ts";
import { SelectField } from "./SelectField.tsx";
import { parseFieldText, type FieldName, type FieldValues } from "./settingText.ts";
import { TextField } from "./TextField.tsx";

interface Props<Name extends FieldName> {
  name: Name;
  value: FieldValues[Name];
  /** Shown while `value` is undefined. A number is in the base unit. Without it, a choice cannot be cleared. */
  placeholder?: string | number;
  /** Replaces the unit in the label. */
  unit?: string;
  /** A subset of the schema's choices. */
  choices?: readonly string[];
  /** `value` is undefined if the field was cleared. */
  onCommit(value: FieldValues[Name]): void;
}

/** The form field of one setting, with the label, unit, range and choices of the settings schema. */
export function SettingField<Name extends FieldName>({ name, value, placeholder, onCommit, ...props }: Props<Name>) {
  const info = getSettingInfo(name);
  const { unit = name === "crop" ? "x, y, w, h" : getDisplayUnit(info).unit, choices = info.choices } = props;
  const field = { label: info.label, value: formatFieldText(name, value) };
  const placeholderText = formatFieldText<FieldName>(name, placeholder);
  const commitText = (text: string) => onCommit(parseFieldText(name, text));
  if (!choices) return <TextField {...field} unit={unit} placeholder={placeholderText} onCommit={commitText} />;

  const options = Object.fromEntries(choices.map((choice) => [choice, formatChoice(choice)]));
  return (
    <SelectField
      {...field}
      options={placeholder ? { "": placeholderText, ...options } : options}
      onChange={commitText}
    />
  );
}
