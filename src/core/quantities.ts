/** A number, or a list of numbers, that a result can hold. */
export interface QuantityInfo {
  label: string;
  /** Absent for an amplitude, whose unit is the capture's own: "V", "W", "codes", or "%" for an image. */
  unit?: string;
  /** One number for each level, eye opening or tap. */
  isList?: true;
  /** The heading under which the app lists a measurement. */
  group?: MeasurementGroup;
  /** Absent for a quantity that is shown with significant digits. */
  decimalPlaces?: number;
}

/** In display order. */
export const MEASUREMENT_GROUPS = [
  "Read off the screen",
  "TDECQ",
  "Levels",
  "Eye",
  "Mask",
  "Jitter",
  "Signal",
  "Errors",
  "Rate",
  "Noise",
  "Subcarriers",
  "Impairments",
] as const;
export type MeasurementGroup = (typeof MEASUREMENT_GROUPS)[number];

export interface NumericParameterInfo extends QuantityInfo {
  unit: string;
  decimalPlaces: number;
  /** The values that the first paper classifies. */
  classes: readonly number[];
}

/** The keys of `Result.estimates`, except for `format`. */
export const NUMERIC_PARAMETERS = {
  baudGBd: { label: "Baud rate", unit: "GBd", decimalPlaces: 2, classes: [25, 26, 27] },
  shapingRate: { label: "Shaping rate", unit: "", decimalPlaces: 2, classes: [0.8, 0.9, 1] },
  rollOff: { label: "Roll-off", unit: "", decimalPlaces: 2, classes: [0.1, 0.2, 0.5] },
  osnrDb: { label: "OSNR", unit: "dB", decimalPlaces: 1, classes: [25, 30, 35, 40] },
  cdPsNm: { label: "Dispersion", unit: "ps/nm", decimalPlaces: 0, classes: [0, 40, 80, 120] },
} as const satisfies Record<string, NumericParameterInfo>;

/** The keys of `Result.measurements`. A row added here reaches limits, trends, Compare and the exports. */
export const MEASUREMENTS = {
  screenExtinctionRatioDb: {
    label: "ER read off the screen",
    unit: "dB",
    group: "Read off the screen",
    decimalPlaces: 2,
  },
  screenOma: { label: "OMA read off the screen", group: "Read off the screen" },
  screenTdecqDb: { label: "TDECQ read off the screen", unit: "dB", group: "Read off the screen", decimalPlaces: 2 },
  tdecqDb: { label: "TDECQ", unit: "dB", group: "TDECQ", decimalPlaces: 2 },
  tdecqIfFilteredDb: { label: "TDECQ if already filtered", unit: "dB", group: "TDECQ", decimalPlaces: 2 },
  tdecqIfUnfilteredDb: { label: "TDECQ if not yet filtered", unit: "dB", group: "TDECQ", decimalPlaces: 2 },
  ceqDb: { label: "Ceq", unit: "dB", group: "TDECQ", decimalPlaces: 2 },
  tdecqTaps: { label: "TDECQ taps", unit: "", isList: true, group: "TDECQ", decimalPlaces: 3 },
  outerOma: { label: "Outer OMA", group: "Levels" },
  extinctionRatioDb: { label: "Extinction ratio", unit: "dB", group: "Levels", decimalPlaces: 2 },
  levels: { label: "Levels", isList: true, group: "Levels" },
  levelSpacing: { label: "Level spacing", isList: true, group: "Levels" },
  rlm: { label: "Level mismatch (RLM)", unit: "", group: "Levels", decimalPlaces: 3 },
  rinOmaDbHz: { label: "RIN OMA", unit: "dB/Hz", group: "Levels", decimalPlaces: 1 },
  eyeHeights: { label: "Eye heights", isList: true, group: "Eye" },
  eyeWidths: { label: "Eye widths", unit: "UI", isList: true, group: "Eye", decimalPlaces: 2 },
  qFactors: { label: "Q factors", unit: "", isList: true, group: "Eye", decimalPlaces: 1 },
  riseTimePs: { label: "Rise time", unit: "ps", group: "Eye" },
  fallTimePs: { label: "Fall time", unit: "ps", group: "Eye" },
  overshootPercent: { label: "Overshoot", unit: "%", group: "Eye", decimalPlaces: 1 },
  undershootPercent: { label: "Undershoot", unit: "%", group: "Eye", decimalPlaces: 1 },
  maskHitRatio: { label: "Mask hit ratio", unit: "", group: "Mask" },
  maskMarginPercent: { label: "Mask margin", unit: "%", group: "Mask", decimalPlaces: 0 },
  randomJitterPs: { label: "Random jitter, rms", unit: "ps", group: "Jitter" },
  periodicJitterPs: { label: "Periodic jitter", unit: "ps", group: "Jitter" },
  dataDependentJitterPs: { label: "Data-dependent jitter", unit: "ps", group: "Jitter" },
  totalJitterPs: { label: "Total jitter", unit: "ps", group: "Jitter" },
  symbolErrorCount: { label: "Symbol errors", unit: "", group: "Errors", decimalPlaces: 0 },
  ser: { label: "SER", unit: "", group: "Errors" },
  ber: { label: "BER", unit: "", group: "Errors" },
  kp4MarginDb: { label: "Margin to KP4", unit: "dB", group: "Errors", decimalPlaces: 1 },
  rateOffsetPpm: { label: "Offset from the standard rate", unit: "ppm", group: "Rate", decimalPlaces: 0 },
  fecOverheadPercent: { label: "FEC overhead", unit: "%", group: "Rate", decimalPlaces: 2 },
  spectralFloorOsnrDb: { label: "OSNR by the spectral floor", unit: "dB", group: "Signal", decimalPlaces: 1 },
  frequencyOffsetMHz: { label: "Frequency offset", unit: "MHz", group: "Signal", decimalPlaces: 0 },
  snrDb: { label: "SNR after the receiver", unit: "dB", group: "Signal", decimalPlaces: 2 },
  evmPercent: { label: "EVM", unit: "%", group: "Signal", decimalPlaces: 1 },
  amplitudeCdfOsnrDb: { label: "OSNR by the amplitude CDF", unit: "dB", group: "Signal", decimalPlaces: 1 },
  log10Ber: { label: "log10 BER", unit: "", group: "Errors", decimalPlaces: 2 },
  qFactorDb: { label: "Q factor", unit: "dB", group: "Errors", decimalPlaces: 2 },
  gmiBits: { label: "GMI", unit: "bit/symbol", group: "Errors", decimalPlaces: 2 },
  ngmi: { label: "NGMI", unit: "", group: "Errors", decimalPlaces: 3 },
  fecMarginDb: { label: "FEC margin", unit: "dB", group: "Errors", decimalPlaces: 1 },
  aseNoisePercent: { label: "Noise from ASE", unit: "%", group: "Noise", decimalPlaces: 0 },
  transceiverNoisePercent: { label: "Noise from the transceiver", unit: "%", group: "Noise", decimalPlaces: 0 },
  otherNoisePercent: { label: "Other noise", unit: "%", group: "Noise", decimalPlaces: 0 },
  subcarrierCount: { label: "Subcarriers", unit: "", group: "Subcarriers", decimalPlaces: 0 },
  subcarrierOffsetsGHz: {
    label: "Subcarrier offset",
    unit: "GHz",
    isList: true,
    group: "Subcarriers",
    decimalPlaces: 2,
  },
  subcarrierSnrsDb: { label: "Subcarrier SNR", unit: "dB", isList: true, group: "Subcarriers", decimalPlaces: 1 },
  subcarrierLog10Bers: {
    label: "Subcarrier log10 BER",
    unit: "",
    isList: true,
    group: "Subcarriers",
    decimalPlaces: 2,
  },
  rxIqSkewPs: { label: "Receiver I/Q skew", unit: "ps", group: "Impairments", decimalPlaces: 2 },
  rxIqImbalanceDb: { label: "Receiver I/Q imbalance", unit: "dB", group: "Impairments", decimalPlaces: 2 },
  rxQuadratureErrorDeg: { label: "Receiver quadrature error", unit: "deg", group: "Impairments", decimalPlaces: 1 },
  txIqSkewPs: { label: "Transmitter I/Q skew", unit: "ps", group: "Impairments", decimalPlaces: 2 },
  txIqImbalanceDb: { label: "Transmitter I/Q imbalance", unit: "dB", group: "Impairments", decimalPlaces: 2 },
  txQuadratureErrorDeg: { label: "Transmitter quadrature error", unit: "deg", group: "Impairments", decimalPlaces: 1 },
  dgdPs: { label: "Differential group delay", unit: "ps", group: "Impairments", decimalPlaces: 1 },
  pdlDb: { label: "Polarization-dependent loss", unit: "dB", group: "Impairments", decimalPlaces: 2 },
  linewidthKHz: { label: "Laser linewidth", unit: "kHz", group: "Impairments", decimalPlaces: 0 },
} as const satisfies Record<string, QuantityInfo>;

/** The keys of `Result.measurements` whose value is a name. They have no limits and no trends. */
const TEXT_MEASUREMENTS = {
  referenceFilter: { label: "Reference filter", unit: "", group: "TDECQ" },
  maskName: { label: "Mask", unit: "", group: "Mask" },
  pattern: { label: "Pattern", unit: "", group: "Errors" },
  lineCode: { label: "Line code", unit: "", group: "Levels" },
  standardRate: { label: "Nearest standard rate", unit: "", group: "Rate" },
} as const satisfies Record<string, QuantityInfo>;

export type MeasurementKey = MeasurementName | keyof typeof TEXT_MEASUREMENTS;

/** Every key of `Result.measurements`. In each group, the names precede the numbers. */
export const MEASUREMENT_INFO: Record<MeasurementKey, QuantityInfo> = { ...TEXT_MEASUREMENTS, ...MEASUREMENTS };

export type NumericParameter = keyof typeof NUMERIC_PARAMETERS;
export type MeasurementName = keyof typeof MEASUREMENTS;
export type Quantity = NumericParameter | MeasurementName;

/** Every numeric quantity, in display order. */
export const QUANTITIES: Record<Quantity, QuantityInfo> = { ...NUMERIC_PARAMETERS, ...MEASUREMENTS };
export const QUANTITY_NAMES = Object.keys(QUANTITIES) as Quantity[];

export function isNumericParameter(name: string): name is NumericParameter {
  return Object.hasOwn(NUMERIC_PARAMETERS, name);
}

export function getLabel(name: Quantity | "format"): string {
  return name === "format" ? "Format" : QUANTITIES[name].label;
}

/** Empty for a ratio, and for an amplitude, whose unit is in each `Measurement`. */
export function getUnit(name: Quantity | "format"): string {
  return name === "format" ? "" : (QUANTITIES[name].unit ?? "");
}
