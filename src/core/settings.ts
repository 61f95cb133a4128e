import { calibrationSchema } from "./calibration.ts";
import { MAX_CHANNELS } from "./capture.ts";
import { InputError } from "./errors.ts";
import { EYE_KINDS } from "./eye.ts";
import { maskTextSchema } from "./mask.ts";
import { MODEL_NAMES } from "./models.ts";
import { noiseReferenceSchema } from "./noiseReference.ts";
import { RAW_TYPES, type RawLayout } from "./rawLayout.ts";
import { defineChoice, defineNumber, defineSetting, getSchemaInfo, type SettingInfo } from "./settingInfo.ts";
import { z } from "./zod.ts";

/** What the channels of a waveform are. "lanes" analyzes each channel as a separate PAM signal. */
export const SIGNAL_KINDS = ["coherent", "differential", "lanes"] as const;

/** The pre-FEC bit error ratio that oFEC corrects (OpenZR+). */
export const DEFAULT_FEC_THRESHOLD = 2e-2;
export const MAX_SUBCARRIERS = 16;

export const rawLayoutSchema = z.strictObject({
  type: defineChoice(RAW_TYPES, { label: "Sample type", flag: "--raw <type>", description: "read headerless samples" }),
  channels: defineNumber({
    label: "Channels",
    flag: "--channels <n>",
    description: "the channel count of a raw file (default: 1)",
    range: [1, MAX_CHANNELS],
    isInteger: true,
  }),
  byteOrder: defineChoice(["little", "big"], {
    label: "Byte order",
    flag: "--byte-order <order>",
    description: "the byte order of a raw file (default: little)",
  }),
  arrangement: defineChoice(["interleaved", "planar"], {
    label: "Arrangement",
    flag: "--arrangement <kind>",
    description: "the channel layout of a raw file (default: interleaved)",
  }),
}) satisfies z.ZodType<RawLayout>;

const cropError = "expected x, y, width and height in pixels, such as 12,80,900,520";
const cropOffset = z.number(cropError).min(0, cropError);
const cropSize = z.number(cropError).positive(cropError);
const cornersError = "expected x and y of four corners in pixels, clockwise from the top left";
const corner = z.number(cornersError).min(0, cornersError);

const SETTING_SCHEMAS = {
  sampleRateHz: defineNumber({
    label: "Sample rate",
    flag: "--sample-rate <Hz>",
    description: "samples per second",
    unit: "Sa/s",
    display: { unit: "GSa/s", scale: 1e9 },
    range: [1e3, 1e14],
    example: "50e9",
  }),
  baudHz: defineNumber({
    label: "Symbol rate",
    flag: "--baud <Hz>",
    description: "symbols per second",
    unit: "Bd",
    display: { unit: "GBd", scale: 1e9 },
    range: [1e3, 1e13],
    example: "26e9",
  }),
  timeSpanS: defineNumber({
    label: "Time span",
    flag: "--time-span <s>",
    description: "seconds across the full width of the graticule",
    unit: "s",
    display: { unit: "ps", scale: 1e-12 },
    range: [1e-13, 1e-2],
    example: "80e-12",
  }),
  crop: defineSetting(z.tuple([cropOffset, cropOffset, cropSize, cropSize], cropError), {
    label: "Crop",
    flag: "--crop <x,y,w,h>",
    description: "the box of the plot in pixels (default: detected)",
    unit: "px",
  }),
  corners: defineSetting(z.tuple([corner, corner, corner, corner, corner, corner, corner, corner], cornersError), {
    label: "Corners",
    flag: "--corners <x1,y1,...,x4,y4>",
    description: "the corners of a tilted plot in pixels, clockwise from the top left (default: detected)",
    unit: "px",
  }),
  unitIntervalPx: defineNumber({
    label: "Unit interval",
    flag: "--unit-interval <px>",
    description: "pixels per symbol (default: detected)",
    unit: "px",
    range: [2, 1e5],
    example: "450",
  }),
  ocr: defineSetting(z.boolean("expected true or false"), {
    label: "Read the text on the screen",
    flag: "--ocr",
    description: "read the time base, vertical scale and readouts off the screen (default without a rate or span)",
  }),
  raw: defineSetting(rawLayoutSchema, { label: "Raw layout", description: "the layout of headerless samples" }),
  variable: defineSetting(z.string("expected a name"), {
    label: "Variable",
    flag: "--variable <name>",
    description: "the array to read from a MAT, NPZ or HDF5 file",
  }),
  segment: defineNumber({
    label: "Segment",
    flag: "--segment <n>",
    description: "the segment to read from a segmented file, from 1",
    range: [1, Infinity],
    isInteger: true,
  }),
  channelOrder: defineSetting(z.array(z.string("expected a name or a position as a string"), "expected a list"), {
    label: "Channel order",
    flag: "--channel-order <list>",
    description: "the channels to use, by name or by position from 1: 1,2,4,3",
  }),
  signal: defineChoice(SIGNAL_KINDS, {
    label: "Signal",
    flag: "--signal <kind>",
    description: "how several channels are interpreted",
  }),
  eyeKind: defineChoice(EYE_KINDS, {
    label: "Kind of eye",
    flag: "--eye-kind <kind>",
    description: "the kind of eye; only an optical eye has OSNR and CD",
  }),
  extinctionRatioDb: defineNumber({
    label: "Extinction ratio",
    flag: "--extinction-ratio <dB>",
    description: "the transmitter's outer extinction ratio; narrows an eye's OSNR",
    unit: "dB",
    range: [1, 40],
    example: "5.2",
  }),
  receiverBandwidthHz: defineNumber({
    label: "Receiver bandwidth",
    flag: "--receiver-bandwidth <Hz>",
    description: "the 3 dB bandwidth of the photodiode and oscilloscope; narrows an eye's OSNR",
    unit: "Hz",
    display: { unit: "GHz", scale: 1e9 },
    range: [1e6, 1e12],
    example: "26.5e9",
  }),
  zeroLevel: defineNumber({
    label: "Zero level",
    flag: "--zero-level <value>",
    description: "the sample value at zero optical power",
  }),
  referenceFilter: defineChoice(["auto", "apply", "applied"], {
    label: "Reference filter",
    flag: "--reference-filter <state>",
    description: "whether TDECQ's Bessel-Thomson filter is still to be applied (default: auto)",
  }),
  scopeNoise: defineNumber({
    label: "Scope noise",
    flag: "--scope-noise <sigma>",
    description: "the oscilloscope's rms noise after the reference filter, in the file's unit",
    range: [0, Infinity],
  }),
  tdecqTapCount: defineNumber({
    label: "TDECQ taps",
    flag: "--tdecq-taps <n>",
    description: "the tap count of the reference equalizer (default: 5)",
    range: [1, 64],
    isInteger: true,
  }),
  tdecqTargetSer: defineNumber({
    label: "Target SER",
    flag: "--tdecq-target-ser <ratio>",
    description: "the symbol error ratio of TDECQ (default: 4.8e-4)",
    range: [1e-12, 0.1],
    example: "4.8e-4",
  }),
  tdecqMaxPrecursors: defineNumber({
    label: "Max. precursors",
    flag: "--tdecq-max-precursors <n>",
    description: "the largest number of taps before the main tap",
    range: [0, 63],
    isInteger: true,
  }),
  tdecqMinMainTap: defineNumber({
    label: "Min. main tap",
    flag: "--tdecq-min-main-tap <weight>",
    description: "the lower limit of the main tap",
    range: [0, 1],
    example: "0.8",
  }),
  tdecqMaxSideTap: defineNumber({
    label: "Max. other taps",
    flag: "--tdecq-max-side-tap <weight>",
    description: "the largest magnitude of every other tap",
    range: [0, 2],
    example: "0.4",
  }),
  tdecqThresholdPercent: defineNumber({
    label: "Threshold shift",
    flag: "--tdecq-threshold-adjust <percent>",
    description: "the largest shift of each threshold, in percent of the OMA (default: 0)",
    unit: "%",
    range: [0, 10],
    example: "1",
  }),
  noiseBandwidthHz: defineNumber({
    label: "Noise bandwidth",
    flag: "--noise-bandwidth <Hz>",
    description: "the receiver's one-sided equivalent noise bandwidth, for RIN",
    unit: "Hz",
    display: { unit: "GHz", scale: 1e9 },
    range: [1e6, 1e12],
    example: "28e9",
  }),
  jitterBer: defineNumber({
    label: "Total jitter BER",
    flag: "--jitter-ber <ratio>",
    description: "the BER at which total jitter is given (default: 1e-12)",
    range: [1e-18, 1e-3],
    example: "1e-12",
  }),
  mask: defineSetting(maskTextSchema, {
    label: "Mask",
    flag: "--mask <shape>",
    description: "an eye mask: X1,X2,X3,Y1,Y2,Y3, or polygons as 'x,y x,y x,y; x,y ...'",
  }),
  maskName: defineSetting(z.string("expected a name").max(100, "expected at most 100 characters"), {
    label: "Mask name",
    flag: "--mask-name <name>",
    description: "the name of the mask in the results",
  }),
  maskHitRatio: defineNumber({
    label: "Allowed hit ratio",
    flag: "--mask-hit-ratio <ratio>",
    description: "the hit ratio at which the mask margin is given (default: 5e-5)",
    range: [0, 0.1],
    example: "5e-5",
  }),
  wavelengthNm: defineNumber({
    label: "Wavelength",
    flag: "--wavelength <nm>",
    description: "the carrier wavelength (default: 1550)",
    unit: "nm",
    range: [400, 2500],
    example: "1310",
  }),
  fecThreshold: defineNumber({
    label: "FEC threshold (BER)",
    flag: "--fec-threshold <ber>",
    description: "the pre-FEC bit error ratio for a coherent signal's FEC margin (default: 2e-2)",
    range: [1e-12, 0.1],
    example: "1.25e-2",
  }),
  subcarrierCount: defineNumber({
    label: "Subcarriers",
    flag: "--subcarriers <n>",
    description: "the number of digital subcarriers in a coherent channel (default: detected)",
    range: [1, MAX_SUBCARRIERS],
    isInteger: true,
  }),
  noiseReference: defineSetting(noiseReferenceSchema, {
    label: "Noise reference",
    description: "the noise of a coherent bench without ASE",
  }),
  only: defineChoice(["osnr"], { label: "Only", flag: "--only <what>", description: "skip the blind receiver" }),
  model: defineChoice(MODEL_NAMES, {
    label: "Model",
    flag: "--model <name>",
    description: "a paper's network, which is valid only for its one simulated bench",
  }),
  calibration: defineSetting(calibrationSchema, { label: "Calibration", description: "the correction for one bench" }),
  appliedProfile: defineSetting(z.strictObject({ name: z.string(), settings: z.record(z.string(), z.unknown()) }), {
    label: "Profile",
    description: "the profile that was applied, and the settings that came from it",
  }),
};

/** The values that the measurements use for an absent setting. */
export const MEASUREMENT_DEFAULTS = {
  tdecqTapCount: 5,
  tdecqTargetSer: 4.8e-4,
  tdecqThresholdPercent: 0,
  jitterBer: 1e-12,
  maskHitRatio: 5e-5,
} as const satisfies Settings;

/** Strict, so that a misspelt field is reported and not ignored. */
export const settingsSchema = z.strictObject(SETTING_SCHEMAS).partial();

/** What the user knows about a capture. Each field overrides the file's header and the analysis. */
export type Settings = z.infer<typeof settingsSchema>;
export type SettingName = keyof Settings;
/** The settings that are optional inputs of the eye model. */
export const HINT_SETTING_NAMES = ["extinctionRatioDb", "receiverBandwidthHz"] as const satisfies SettingName[];
export type HintSettingName = (typeof HINT_SETTING_NAMES)[number];
export const SETTING_NAMES = Object.keys(SETTING_SCHEMAS) as SettingName[];

/**
 * Checks the types and not the ranges, so that a stored file with an out-of-range value still opens and the value can be
 * corrected. `analyze` rejects such a value.
 */
export const storedSettingsSchema = z.custom<Settings>().superRefine((settings, context) => {
  for (const issue of settingsSchema.safeParse(settings).error?.issues ?? []) {
    const isRangeIssue = (issue.code === "too_small" || issue.code === "too_big") && issue.origin === "number";
    if (!isRangeIssue) context.addIssue({ code: "custom", path: issue.path, message: issue.message });
  }
});

/** The schema of one setting, or of one field of `RawLayout`. */
export function getSettingSchema(name: SettingName | keyof RawLayout): z.ZodType {
  return { ...rawLayoutSchema.shape, ...SETTING_SCHEMAS }[name];
}

export function getSettingInfo(name: SettingName | keyof RawLayout): SettingInfo {
  return getSchemaInfo(getSettingSchema(name));
}

/** Throws an `InputError` that names the first invalid field, its value and its range. */
export function validateSettings(settings: unknown): Settings {
  const { data, error } = settingsSchema.safeParse(settings, { reportInput: true });
  if (data) return data;
  const [issue] = error.issues;
  if (issue.code === "unrecognized_keys") {
    throw new InputError("invalid-setting", `Unknown setting: ${[...issue.path, issue.keys[0]].join(".")}.`);
  }
  const value = ["string", "object"].includes(typeof issue.input) ? JSON.stringify(issue.input) : String(issue.input);
  throw new InputError("invalid-setting", `Invalid setting ${issue.path.join(".")} = ${value}: ${issue.message}.`);
}

/** A named set of settings for one bench, with its calibration. */
export interface Profile {
  name: string;
  settings: Settings;
}

/** The settings of each pair determine the same quantity: the rate, and the plot's position. */
const ALTERNATIVE_SETTINGS: SettingName[][] = [
  ["baudHz", "timeSpanS"],
  ["crop", "corners"],
];

/** Applies `overrides` to `base`. Either setting of a pair in `ALTERNATIVE_SETTINGS` replaces both. */
export function mergeSettings(base: Settings, overrides: Settings): Settings {
  const defined: Settings = Object.fromEntries(Object.entries(overrides).filter(([, value]) => value !== undefined));
  const replaced: string[] = ALTERNATIVE_SETTINGS.filter((names) => names.some((name) => defined[name])).flat();
  return { ...Object.fromEntries(Object.entries(base).filter(([name]) => !replaced.includes(name))), ...defined };
}
