import type { EyeHistogram, Waveform } from "../../core/capture.ts";
import { InputError } from "../../core/errors.ts";
import type { Settings } from "../../core/settings.ts";

export interface Recording extends Waveform {
  /** The trigger's timestamp, in any format. Files with different timestamps are not channels of one acquisition. */
  triggerTimestamp?: string;
  /** Describes data other than time-domain samples. Such a recording can be inspected but not analyzed. */
  otherContent?: string;
}

export type FileContent = Recording | EyeHistogram;

/** Throws `InputError` or `MissingInputError` for any invalid `bytes`. Any other exception is a bug in the reader. */
export type Reader = (bytes: Uint8Array, settings: Settings) => FileContent | Promise<FileContent>;

/** As `Reader`, for a format that stores its header and its samples in two files. */
export type PairReader = (header: Uint8Array, samples: Uint8Array, settings: Settings) => Recording;

/** Values of `otherContent`. */
export const SPECTRUM = "the bins of a spectrum";
export const PEAK_PAIRS = "the minima and maxima of peak detection";

/** Converts the 1-based `settings.segment` to an index. The setting is ignored if `segmentCount` is 1. */
export function getSegmentIndex(segmentCount: number, { segment = 1 }: Settings): number {
  if (segmentCount <= 1) return 0;
  if (Number.isInteger(segment) && segment >= 1 && segment <= segmentCount) return segment - 1;
  throw new InputError(
    "segment-not-found",
    `There is no segment ${segment}: the file has segments 1 to ${segmentCount}.`,
  );
}
