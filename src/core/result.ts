import type { CalibrationFeatures } from "./calibration.ts";
import type { Box, CaptureKind, Corners } from "./capture.ts";
import type { FailureCode, InputErrorCode, MissingInputCode, ReasonCode } from "./codes/codes.ts";
import { getErrorMessage, InputError, type MissingInput, MissingInputError, ModelLoadError } from "./errors.ts";
import type { Eye } from "./eye.ts";
import type { FittedLink } from "./fittedLink.ts";
import type { Polygon } from "./mask.ts";
import type { NumericParameter } from "./quantities.ts";
import type { HintSettingName } from "./settings.ts";

export type Interval = [low: number, high: number];

/** An estimate or a measurement that has no value. */
export interface Unavailable {
  value: null;
  code: ReasonCode;
  /** The cause, and the remedy where there is one. */
  reason: string;
}

export interface UnavailableEstimate extends Unavailable {
  /** Set if `baudHz` or `timeSpanS` would make the estimate available. */
  needsRate?: true;
  /** The true value is at least this. */
  lowerBound?: number;
  /** The true value is at most this. */
  upperBound?: number;
}

export interface FormatValue {
  value: string;
  /** How the value was obtained: "measured", "estimated by eye-3fa9c1d2", "calibrated on this bench". */
  method: string;
  probabilities?: Record<string, number>;
}

export interface NumericValue extends Omit<FormatValue, "value"> {
  value: number;
  /** The 90% interval. */
  interval: Interval;
  /** The settings that are missing and would narrow `interval`. */
  narrowedBy?: HintSettingName[];
}

export type NumericEstimate = NumericValue | UnavailableEstimate;
export type FormatEstimate = FormatValue | UnavailableEstimate;
export type Estimates = { format?: FormatEstimate } & { [P in NumericParameter]?: NumericEstimate };
/** Estimates before validation, each of which has a value. */
export type CandidateEstimates = { format?: FormatValue } & { [P in NumericParameter]?: NumericValue };

export interface MeasuredValue {
  value: number | number[] | string;
  /** Set if the true value can be beyond `value` on one side: "upper" means that it is at most `value`. */
  bound?: "lower" | "upper";
  /** Set for an error ratio with no counted error: the true ratio is at most this, at 95% confidence. */
  upperBound?: number;
  note?: string;
}

export type MeasurementValue = MeasuredValue | Unavailable;
/** A quantity other than the six parameters, such as RLM or EVM. */
export type Measurement = { label: string; unit: string } & MeasurementValue;

/** The plot that a screenshot result describes. */
export interface Panel {
  box: Box;
  /** Set if the perspective was rectified. `box` is then their bounding box, and `unitIntervalPx` refers to its width. */
  corners?: Corners;
  unitIntervalPx: number;
  /**
   * The text that OCR recognized, and the values parsed from it. `timeSpanS` is across `box`. `relativeError` is the
   * standard deviation of `baudHz` if that is set, and otherwise of `timeSpanS`.
   */
  timeBase?: { text: string; timeSpanS?: number; baudHz?: number; relativeError?: number };
}

/** The channels that a waveform result describes. */
export interface WaveformSource {
  format: string;
  /** The channels used, in order. */
  channels: string[];
  /** All channels in the files. */
  available: string[];
  sampleRateHz?: number;
  segments?: number;
}

export interface JitterPlots {
  /** The histogram of the time interval error: the center and the count of each bin. */
  timeErrorPs: Float32Array;
  edgeCounts: Float32Array;
  /** At evenly spaced phases from one crossing to the next. */
  bathtubLog10Ber: Float32Array;
  /** The BER of the total jitter. */
  targetBer: number;
}

/** Plot data, small enough to store with each result. */
export interface Plots {
  eye?: Eye;
  /** The unit of the rows of a waveform's eyes. */
  amplitudeUnit?: string;
  /** After TDECQ's reference equalizer. */
  equalizedEye?: Eye;
  /** The mask's polygons on `eye`: x in UI from its middle column, and y in the unit of its rows. */
  mask?: Polygon[];
  jitter?: JitterPlots;
  /** The simulator draws an eye from it, to compare with `eye`. */
  fittedLink?: FittedLink;
  spectrum?: {
    frequencyGHz: Float32Array;
    powerDb: Float32Array;
    signalBandGHz?: Interval;
    floorDb?: number;
  };
  /** OSNR against time within the capture. */
  osnrAlong?: { timeS: Float32Array; osnrDb: Float32Array };
  constellations?: { name: string; i: Float32Array; q: Float32Array }[];
}

/** Starts each note that reports a cabling error of a coherent capture. */
export const CABLING_NOTE_PREFIX = "Cabling error, corrected in this analysis:";

/** Declares the fields of other variants as absent, so that `result.panel?.box` type-checks without narrowing. */
type Absent<Field extends string> = { [F in Field]?: undefined };

interface ResultBase {
  files: string[];
  estimates: Estimates;
  /** By `MeasurementName`. */
  measurements: Record<string, Measurement>;
  notes: string[];
  /** The name of the profile that the capture was analyzed with. */
  profile?: string;
}

interface OkResultBase extends ResultBase, Absent<"code" | "message" | "need" | "stack"> {
  status: "ok";
  /** The id of the network, such as "eye-3fa9c1d2". Absent if no estimate came from one. */
  model?: string;
  /** Omitted from the JSON output. */
  plots?: Plots;
  /** Omitted from the JSON output. */
  calibrationFeatures?: CalibrationFeatures;
}

export interface ScreenshotResult extends OkResultBase, Absent<"source"> {
  kind: "screenshot";
  panel: Panel;
}

export interface HistogramResult extends OkResultBase, Absent<"panel"> {
  kind: "histogram";
  /** Its lists of channels are empty. */
  source: WaveformSource;
}

export interface PamResult extends OkResultBase, Absent<"panel"> {
  kind: "pam";
  source: WaveformSource;
}

export interface CoherentResult extends OkResultBase, Absent<"panel"> {
  kind: "coherent";
  source: WaveformSource;
}

/** `estimates` and `measurements` are empty. */
interface ErrorResultBase extends ResultBase, Absent<"panel" | "model" | "plots" | "calibrationFeatures"> {
  /** Absent if the error occurred before the kind was known. */
  kind?: CaptureKind;
  source?: WaveformSource;
  message: string;
}

export interface NeedsInputResult extends ErrorResultBase, Absent<"stack"> {
  status: "needs-input";
  code: MissingInputCode;
  need: MissingInput;
}

/** The input is invalid. */
export interface RefusedResult extends ErrorResultBase, Absent<"need" | "stack"> {
  status: "refused";
  code: InputErrorCode;
}

/** The program or its installation failed. The input may be valid. */
export interface FailedResult extends ErrorResultBase, Absent<"need"> {
  status: "failed";
  code: FailureCode;
  stack?: string;
}

export type OkResult = ScreenshotResult | HistogramResult | PamResult | CoherentResult;
export type ErrorResult = NeedsInputResult | RefusedResult | FailedResult;
export type Result = OkResult | ErrorResult;

/** Only `InputError` and `MissingInputError` blame the input. Any other error gives the status "failed". */
export function createErrorResult(files: string[], error: unknown, kind?: CaptureKind): ErrorResult {
  const message = getErrorMessage(error);
  const empty = { estimates: {}, measurements: {}, notes: [] };
  if (error instanceof MissingInputError) {
    return { files, kind, status: "needs-input", code: error.code, message, need: error.need, ...empty };
  }
  if (error instanceof InputError) return { files, kind, status: "refused", code: error.code, message, ...empty };
  if (error instanceof ModelLoadError) {
    return { files, kind, status: "failed", code: "model-unavailable", message, ...empty };
  }
  return {
    files,
    kind,
    status: "failed",
    code: "internal-error",
    message: `Internal error in Lightbench: ${message}`,
    stack: error instanceof Error ? error.stack : undefined,
    ...empty,
  };
}

export function createUnavailable(code: ReasonCode, reason: string): Unavailable {
  return { value: null, code, reason };
}

/** Whether `baudHz` or `timeSpanS` would make an unavailable estimate available. */
export function isRateMissing({ estimates }: Result): boolean {
  return Object.values(estimates).some((estimate) => estimate.value === null && estimate.needsRate);
}

/** The result as the CLI prints it and the app exports it. */
export function toPublicResult({ plots: _plots, calibrationFeatures: _features, ...result }: Result) {
  return result;
}
