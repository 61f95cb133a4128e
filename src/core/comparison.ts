import type { Parameter } from "./parameters.ts";

/** How a network was trained. `error` is measured on validation data: 1 minus the joint accuracy, or the MAE in dB. */
export interface TrainingRecord {
  /** Includes the learning-rate search. */
  seconds: number;
  examples: number;
  learningRate: number;
  search: { learningRate: number; error: number; loss: number }[];
  curve: { seconds: number; examples: number; error: number }[];
}

export interface ComparisonRow {
  id: string;
  name: string;
  origin: "paper" | "lightbench" | "formula";
  /** A description of the model size or the settings. */
  size: string;
  /** The joint accuracy or MAE that the paper reports for its own bench. */
  published: number | null;
  /** Set if the paper gives `published` only as a bound or as an approximate value. */
  publishedQualifier?: "lower-bound" | "approximate";
  /** What the method receives beside the capture, as a sentence. */
  extraInformation?: string;
  /** Set if training never left its initial loss plateau. Such a row is excluded from every ratio and ranking. */
  isUnconverged?: true;
  /** The weight count; for other methods than networks, the count of stored numbers. */
  weights: number;
  /** Per image or complete capture, like `msPerInput`. */
  multiplyAdds: number;
  msPerInput: number;
  training?: TrainingRecord;
}

/**
 * Fractions from 0 to 1. "Link" requires correct OSNR and CD; "signal", correct baud rate, shaping rate and roll-off.
 */
export interface EyeAccuracies {
  jointAccuracy: number;
  linkAccuracy: number;
  signalAccuracy: number;
}

export interface EyeScores extends EyeAccuracies {
  parameters: Record<Parameter, number>;
  formats: Record<string, EyeAccuracies>;
}

/** The top-level scores are for the split by image. */
export interface EyeRow extends ComparisonRow, EyeScores {
  /** Counts, with a row per true class and a column per predicted class. */
  confusion: Record<Parameter, number[][]>;
  /** Null for a network with one output per combination, which cannot predict an unseen combination. */
  unseenCombinations: EyeScores | null;
  /** Other transmitters and receivers, on the same screen. */
  unseenBenches: EyeScores;
  /** Other transmitters and receivers, each on another screen. */
  unseenScreens: EyeScores;
}

export type OsnrCondition = "osnrDb" | "cdPsNm" | "baudGBd" | "format";

export interface OsnrRow extends ComparisonRow {
  maeDb: number;
  rmseDb: number;
  /** The MAE from one window of 1,024 samples. Null for a method that needs more samples. */
  windowMaeDb: number | null;
  unseenMaeDb: number;
  against: Record<OsnrCondition, { at: number | string; maeDb: number }[]>;
}

/** The frequency responses of the shipped OptInception's first-layer kernels. */
export interface FirstLayerResponse {
  /** The width of each band. The first starts at 0, and the last ends at half the sample rate. */
  bandGHz: number;
  /** For each kernel of a branch, its gain in each band, relative to its own peak. */
  branches: { taps: number; gainsDb: number[][] }[];
}

/** `models/comparison.json`. */
export interface Comparison {
  /** The hardware used for training, and for measuring `msPerInput`. */
  machines: { training: string; timing: string };
  /** Each parameter's classes, in the order of the confusion matrices. */
  classes: Record<Parameter, (number | string)[]>;
  eye: EyeRow[];
  osnr: OsnrRow[];
  firstLayer: FirstLayerResponse;
}
