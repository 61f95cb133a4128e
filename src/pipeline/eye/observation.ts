import type { EyePrediction } from "../../inference/eye/prediction.ts";
import type { SymbolDetection } from "../../pam/symbols.ts";

export type SymbolRate =
  /** `errorHz` is one standard deviation; it is 0 for a specified rate. `isFromPeriod` is set if it rests on an image's period. */
  | { status: "known"; baudHz: number; errorHz: number; method: string; isFromPeriod?: true }
  | { status: "missing" }
  /** The time span is known, but the detected box may not be the graticule that it refers to. */
  | { status: "unclear-plot-edges" };

interface ObservationBase {
  prediction: EyePrediction;
  rate: SymbolRate;
  /** From `computeEyeDescriptor`. */
  descriptor: number[];
}

export interface ScreenshotObservation extends ObservationBase {
  kind: "screenshot";
  /** From `countEvenLevels`. */
  levelCount?: number;
  /** False if the eye is so closed that its unit interval could not be detected. */
  isResolved: boolean;
}

export interface HistogramObservation extends Omit<ScreenshotObservation, "kind"> {
  kind: "histogram";
  /** The fraction of the hits at the limits of the amplitude axis. */
  clippedFraction: number;
}

export interface WaveformObservation extends ObservationBase {
  kind: "pam";
  /** The levels after the blind equalizer. Absent if it finds none. */
  symbols?: SymbolDetection;
  /** From `detectClippedFraction`. */
  clippedFraction: number;
}

/** What the measure and infer stages determine about one eye. */
export type EyeObservation = ScreenshotObservation | HistogramObservation | WaveformObservation;
