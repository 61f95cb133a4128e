import { z } from "./zod.ts";
import { CAPTURE_KINDS } from "./capture.ts";
import { type Labels, NUMERIC_PARAMETER_NAMES, PAM_FORMATS, type Parameter, PARAMETER_NAMES } from "./parameters.ts";
import type { NumericParameter } from "./quantities.ts";

/** An uncalibrated model output for one parameter. An eye's is at `NOMINAL_GBD` and `DEFAULT_WAVELENGTH_NM`. */
export interface ParameterFeature {
  value: number;
  /** Standard deviation of `value`. */
  deviation: number;
  /** The link's value is `gain * value + offset`. Absent while the symbol rate that it depends on is unknown. */
  conversion?: Conversion;
}

export interface Conversion {
  gain: number;
  offset: number;
}

export interface EyeFeatures {
  kind: "eye";
  parameters: { [P in NumericParameter]?: ParameterFeature };
  /** In the order of `PAM_FORMATS`. */
  formatProbabilities: number[];
  /** The mean of each grid head, scaled to the range 0 to 5. */
  headMeans: number[];
  /** The sensitivities to the bench parameters, followed by the activations of the last hidden layer. */
  embedding: number[];
  /** From `computeEyeDescriptor`. */
  descriptor?: number[];
  /** `settings.wavelengthNm`. It converts a dispersion whose symbol rate comes from the labels. */
  wavelengthNm?: number;
}

export interface CoherentFeatures {
  kind: "coherent";
  parameters: { [P in NumericParameter]?: ParameterFeature } & { osnrDb: ParameterFeature };
}

/** The inputs of calibration. They are stored with each result, so that a fit reads no file again. */
export type CalibrationFeatures = (EyeFeatures | CoherentFeatures) & {
  /** The settings that change the network's outputs, as JSON. Absent in a result that version 0.3 or earlier stored. */
  conditions?: Record<string, string>;
};

export const MIN_CALIBRATION_CAPTURES = 10;

/** Increase it when the descriptor, the emulator or the meaning of a stored fit changes. */
export const CALIBRATION_VERSION = 1;

/** Float32 values, from `packFloats`. */
const packedFloats = z.base64();
const interval = z.tuple([z.number(), z.number()]);

/** Cross-validated mean absolute errors of one parameter; for the format, the fraction of wrong predictions. */
const scoreSchema = z.object({
  parameter: z.enum(PARAMETER_NAMES),
  captures: z.number(),
  errorBefore: z.number(),
  errorAfter: z.number(),
  /** Whether the calibration reduces the error on held-out captures, and is therefore applied. */
  kept: z.boolean(),
});

/** The source of an estimate: the corrected network, the bench model, or the product of their distributions. */
export const CALIBRATION_METHODS = ["correction", "pooled", "benchModel"] as const;
export type CalibrationMethod = (typeof CALIBRATION_METHODS)[number];

const parameterFitSchema = z.object({
  method: z.enum(CALIBRATION_METHODS),
  /** The correction's intercept, followed by one coefficient for each standardized input. */
  coefficients: packedFloats,
  /** The rms error of the correction at an error scale of 1. */
  unitDeviation: z.number().min(0),
  /** Half the width of the 90% interval, in deviations. */
  intervalScale: z.number().min(0),
  /** The range of the network's outputs over the labeled captures. */
  networkRange: interval,
});

const formatFitSchema = z.object({
  method: z.enum(CALIBRATION_METHODS),
  /** One row of coefficients for each of `PAM_FORMATS`. */
  coefficients: packedFloats,
  /** The probability that is spread over all formats, for the errors that cross-validation cannot exclude. */
  uniformProbability: z.number().min(0).max(1),
});

const axisSchema = z.object({
  /** The range of the labels' coordinates. */
  range: interval,
  /** False for a parameter that is unlabeled, or has one label. */
  isFree: z.boolean(),
  /** The labels, if they are few and repeat. */
  levels: z.array(z.number()).min(1).optional(),
});

/** Predicts an eye's descriptor from its link: the emulator's prediction plus a Gaussian process. */
const benchModelSchema = z.object({
  formats: z.array(z.enum(PAM_FORMATS)).min(1),
  /** The labeled symbol rates if they are few, and otherwise their median. */
  ratesGBd: z.array(z.number().positive()).min(1),
  axes: z.array(axisSchema).length(4),
  /** The emulator's bench parameters. Absent if the emulator does not cover these links. */
  emulatorBench: z.array(z.number()).optional(),
  /** The inducing points, each as the format's index, the symbol rate and the coordinates. */
  centers: packedFloats,
  weights: packedFloats,
  means: z.array(z.number()).min(1),
  /** The inverse Cholesky factor of the covariance of the descriptor's noise. */
  whitening: packedFloats,
});

const fitSchema = z.object({
  version: z.number(),
  /** The entries of `CalibrationFeatures.conditions` that all labeled captures share. */
  conditions: z.record(z.string(), z.string()),
  /** The mean and the standard deviation of each input of the correction, over the labeled captures. */
  scaling: z.object({ means: packedFloats, deviations: packedFloats }),
  /** The formats of the labeled captures, by their labels and by the network. */
  formats: z.array(z.enum(PAM_FORMATS)),
  parameters: z.partialRecord(z.enum(NUMERIC_PARAMETER_NAMES), parameterFitSchema),
  format: formatFitSchema.optional(),
  /** A capture with a misfit above `maxMisfit` is not from this bench and screen. */
  bench: z.object({ model: benchModelSchema, maxMisfit: z.number() }).optional(),
});

/**
 * What was learned about one bench. It applies only to this `kind` and `model`. A calibration of version 0.3 or earlier has
 * neither `id` nor `fit`, and keeps its own fields.
 */
export const calibrationSchema = z.looseObject({
  /** A digest of `fit`. */
  id: z.string().optional(),
  kind: z.enum(CAPTURE_KINDS),
  model: z.string(),
  scores: z.array(scoreSchema),
  fit: fitSchema.optional(),
});

export type Calibration = z.infer<typeof calibrationSchema>;
export type CalibrationScore = z.infer<typeof scoreSchema>;
export type CalibrationFit = z.infer<typeof fitSchema>;
export type ParameterFit = z.infer<typeof parameterFitSchema>;
export type FormatFit = z.infer<typeof formatFitSchema>;
export type BenchModel = z.infer<typeof benchModelSchema>;
export type BenchAxis = z.infer<typeof axisSchema>;

/** A label that the capture contradicts. The fit does not use it. */
export interface SuspectedLabel {
  exampleIndex: number;
  parameter: Parameter;
  label: number | string;
  /** The cross-validated estimate. */
  expected: number | string;
}

/** Link settings at which further labeled captures would improve the calibration most. */
export interface CaptureSuggestion {
  labels: Labels;
  /** One sentence that names the settings and the reason. */
  text: string;
}

export interface TrainedCalibration {
  calibration: Calibration;
  suspectedLabels: SuspectedLabel[];
  suggestions: CaptureSuggestion[];
  /** Sentences about duplicates, unusable captures and parameters that could not be fitted. */
  notes: string[];
}

/** Whether an earlier version of the method or another `model` produced `calibration`, which is then not applied. */
export function needsRefit(calibration: Calibration, model?: string): boolean {
  return calibration.fit?.version !== CALIBRATION_VERSION || (model !== undefined && calibration.model !== model);
}

/** False for the stored features of version 0.3 or earlier, whose capture must be analyzed again before a fit. */
export function hasCurrentFeatures(features?: CalibrationFeatures): boolean {
  return !features || features.conditions !== undefined;
}
