import { NUMERIC_PARAMETERS, type NumericParameter } from "./quantities.ts";

export const PAM_LEVELS = { NRZ: 2, PAM3: 3, PAM4: 4, PAM6: 6, PAM8: 8 } as const;
export type PamFormat = keyof typeof PAM_LEVELS;
export const PAM_FORMATS = Object.keys(PAM_LEVELS) as PamFormat[];

/** The format whose number of levels each line code has. */
export const LINE_CODE_FORMATS = { duobinary: "PAM3", "MLT-3": "PAM3", RZ: "NRZ" } as const;
export type LineCode = keyof typeof LINE_CODE_FORMATS;
export const LINE_CODES = Object.keys(LINE_CODE_FORMATS) as LineCode[];

export const QAM_FORMATS = ["BPSK", "QPSK", "8QAM", "16QAM", "32QAM", "64QAM", "256QAM"] as const;
export type QamFormat = (typeof QAM_FORMATS)[number];

export type Parameter = "format" | NumericParameter;
export const NUMERIC_PARAMETER_NAMES = Object.keys(NUMERIC_PARAMETERS) as NumericParameter[];
export const PARAMETER_NAMES: Parameter[] = ["format", ...NUMERIC_PARAMETER_NAMES];

/** The first paper's classes, in the order of its multi-task network's 21 outputs. */
export const PAPER_CLASSES = {
  format: PAM_FORMATS.slice(1),
  ...Object.fromEntries(NUMERIC_PARAMETER_NAMES.map((name) => [name, [...NUMERIC_PARAMETERS[name].classes]])),
} as { format: PamFormat[] } & Record<NumericParameter, number[]>;

/** True values of a capture, as far as they are known. */
export type Labels = { format?: string } & { [P in NumericParameter]?: number };

/** The class names in order: "below", the paper's values, "above". */
export function getClassNames(parameter: NumericParameter): string[] {
  return ["below", ...NUMERIC_PARAMETERS[parameter].classes.map(String), "above"];
}

/** The keys of a numeric estimate's `probabilities`, in ascending order. An object lists its integer keys first. */
export function listClassNames(probabilities: Record<string, number>): string[] {
  const { below: _below, above: _above, ...classes } = probabilities;
  return ["below", ...Object.keys(classes).sort((a, b) => Number(a) - Number(b)), "above"];
}

/** Edges lie midway between the paper's values, and half a step beyond the outer ones. */
export function getClassEdges(parameter: NumericParameter): number[] {
  const values: readonly number[] = NUMERIC_PARAMETERS[parameter].classes;
  const last = values.length - 1;
  const midpoints = values.slice(1).map((value, i) => (values[i] + value) / 2);
  return [2 * values[0] - midpoints[0], ...midpoints, 2 * values[last] - midpoints[last - 1]];
}

/** Class probabilities from a cumulative distribution over the parameter's values. */
export function computeClassProbabilities(parameter: NumericParameter, cdf: (value: number) => number) {
  const cumulative = [0, ...getClassEdges(parameter).map(cdf), 1];
  return Object.fromEntries(getClassNames(parameter).map((name, i) => [name, cumulative[i + 1] - cumulative[i]]));
}

/** The eye model predicts OSNR and dispersion normalized to this symbol rate. */
export const NOMINAL_GBD = 26;

/** The reference bandwidth of OSNR: 0.1 nm at 1550 nm. */
export const OSNR_BANDWIDTH_HZ = 12.5e9;
export const DEFAULT_WAVELENGTH_NM = 1550;
const LIGHT_SPEED_M_S = 299_792_458;

/** Dispersion multiplies the field's spectrum by exp(j k f^2). This gives k, in s^2. */
export function computeDispersionPhasePerHz2(cdPsNm: number, wavelengthNm = DEFAULT_WAVELENGTH_NM): number {
  return (Math.PI * (wavelengthNm * 1e-9) ** 2 * cdPsNm * 1e-3) / LIGHT_SPEED_M_S;
}
