import { InvalidArgumentError, Option, type Command } from "commander";
import { InputError } from "../core/errors.ts";
import type { Limits } from "../core/limits.ts";
import type { RawLayout } from "../core/rawLayout.ts";
import {
  getSettingInfo,
  getSettingSchema,
  rawLayoutSchema,
  SETTING_NAMES,
  type SettingName,
  type Settings,
} from "../core/settings.ts";
import type { z } from "../core/zod.ts";
import { parseLimit } from "../evaluation/limits.ts";
import { loadSettings } from "./settings.ts";

type FieldName = SettingName | keyof RawLayout;

const RAW_FIELD_NAMES = Object.keys(rawLayoutSchema.shape) as (keyof RawLayout)[];

const HELP_GROUPS = ["Reading samples:", "The signal:", "Transmitter tests:", "Screenshots:"] as const;
type HelpGroup = (typeof HELP_GROUPS)[number];

/** A setting that is not listed belongs to "The signal:". */
const FIELDS_BY_HELP_GROUP: { [Group in HelpGroup]?: FieldName[] } = {
  "Reading samples:": ["sampleRateHz", "variable", "segment", ...RAW_FIELD_NAMES],
  "Transmitter tests:": [
    "referenceFilter",
    "scopeNoise",
    "noiseBandwidthHz",
    "jitterBer",
    ...SETTING_NAMES.filter((name) => /^(tdecq|mask)/.test(name)),
  ],
  "Screenshots:": ["timeSpanS", "crop", "corners", "unitIntervalPx", "ocr"],
};

function getHelpGroup(name: FieldName): HelpGroup {
  return HELP_GROUPS.find((group) => FIELDS_BY_HELP_GROUP[group]?.includes(name)) ?? "The signal:";
}

/** Converts `text` to the type that `schema` expects. A list is separated by commas. */
function convertArgument(text: string, schema: z.core.$ZodType): unknown {
  const { def } = (schema as z.core.$ZodTypes)._zod;
  if (def.type === "number") return text.trim() ? Number(text) : NaN;
  if (def.type !== "array" && def.type !== "tuple") return text;
  return text
    .split(",")
    .map((item, i) =>
      convertArgument(item.trim(), def.type === "array" ? def.element : def.items[i % def.items.length]),
    );
}

/** Returns a commander argument parser that validates against `schema`. */
export function createArgumentParser<T>(schema: z.ZodType<T>): (text: string) => T {
  return (text) => {
    const result = schema.safeParse(convertArgument(text, schema));
    if (result.success) return result.data;
    throw new InvalidArgumentError(`${result.error.issues[0].message.replace(/^e/, "E")}.`);
  };
}

/** None for a field without a flag, and two for a boolean: `--name` and `--no-name`. */
function createOptions(name: FieldName): Option[] {
  const { flag, description, choices } = getSettingInfo(name);
  if (!flag) return [];
  const schema = getSettingSchema(name);
  const option = new Option(flag, description);
  if (schema.type === "boolean") return [option, new Option(flag.replace("--", "--no-"), `disable ${flag}`)];
  return [choices ? option.choices(choices) : option.argParser(createArgumentParser(schema))];
}

/** Adds `--profile`, and a flag for each setting in `helpGroups`. */
export function addSettingFlags(command: Command, helpGroups: readonly HelpGroup[] = HELP_GROUPS): Command {
  command.option("--profile <file>", "a bench's settings and calibration; flags override it");
  for (const group of helpGroups) {
    const names = [...SETTING_NAMES, ...RAW_FIELD_NAMES].filter((name) => getHelpGroup(name) === group);
    for (const option of names.flatMap(createOptions)) command.addOption(option.helpGroup(group));
  }
  return command;
}

/** Commander's option values. The other keys derive from the flags: `--sample-rate` gives `sampleRate`. */
export interface SettingFlags {
  profile?: string;
  [attributeName: string]: unknown;
}

function readFields(flags: SettingFlags, names: FieldName[]) {
  const entries = names.flatMap((name) => {
    const { flag } = getSettingInfo(name);
    const value = flag && flags[new Option(flag).attributeName()];
    return value === undefined ? [] : [[name, value]];
  });
  return Object.fromEntries(entries);
}

/** The settings that `flags` specify. Each raw layout flag overrides one field of `baseLayout`. */
function readSettingFlags(flags: SettingFlags, baseLayout?: RawLayout): Settings {
  const settings: Settings = readFields(flags, SETTING_NAMES);
  const layout: Partial<RawLayout> = readFields(flags, RAW_FIELD_NAMES);
  if (!Object.keys(layout).length) return settings;
  const type = layout.type ?? baseLayout?.type;
  if (!type) {
    throw new InputError(
      "invalid-setting",
      "--channels, --byte-order and --arrangement need --raw. To select channels, use --channel-order.",
    );
  }
  const raw: RawLayout = { type, channels: 1, byteOrder: "little", arrangement: "interleaved" };
  return { ...settings, raw: { ...raw, ...baseLayout, ...layout } };
}

/** The settings of `--profile`, overridden by the other flags. */
export function resolveSettings(flags: SettingFlags): Promise<Settings> {
  return loadSettings(flags.profile, ({ raw }) => readSettingFlags(flags, raw));
}

/** Accumulates repeated `--limit` flags. */
export function addLimit(text: string, limits: Limits = {}): Limits {
  try {
    const limit = parseLimit(text);
    const [name] = Object.keys(limit);
    if (name in limits) throw new InvalidArgumentError(`${name} already has a limit. Write both ends as MIN..MAX.`);
    return { ...limits, ...limit };
  } catch (error) {
    throw error instanceof InputError ? new InvalidArgumentError(error.message) : error;
  }
}
