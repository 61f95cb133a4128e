import { InputError } from "../../core/errors.ts";
import type { FieldName, FieldValues } from "../../core/settingFormatting.ts";
import { getSettingInfo, getSettingSchema } from "../../core/settings.ts";
import { parseQuantity } from "./quantity.ts";

export type { FieldName, FieldValues };

/** The inverse of `formatFieldText`. Throws an `InputError` if the schema rejects the value. */
export function parseFieldText<Name extends FieldName>(name: Name, text: string): FieldValues[Name] {
  const { data, error } = getSettingSchema(name).optional().safeParse(convertFieldText(name, text.trim()));
  if (error) throw new InputError("invalid-setting", `Invalid value: ${error.issues[0].message}.`);
  return data as FieldValues[Name];
}

function convertFieldText(name: FieldName, text: string): unknown {
  if (!text) return undefined;
  if (name === "crop") return text.split(/[,;\s]+/).map(Number);
  if (name === "channelOrder") return text.match(/[^,;\s][^,;]*/g)?.map((channel) => channel.trim());
  return getSettingSchema(name).type === "number" ? parseQuantity(text, getSettingInfo(name)) : text;
}
