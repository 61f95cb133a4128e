import type { Parameter } from "./parameters.ts";
import type { MeasurementKey } from "./quantities.ts";

export interface Definition {
  text: string;
  /** The name of a file in `docs/`, without its extension, and optionally "#" and a heading's anchor. */
  manualSection: string;
}

/** The definition of each estimate and measurement, under the section of the manual that gives its method. */
const DEFINITIONS_BY_SECTION: Record<string, Partial<Record<Parameter | MeasurementKey, string>>> = {
  estimates: {
    format: "The modulation format: the number of intensity levels (NRZ, PAM) or of constellation points (QAM).",
    baudGBd: "Symbols per second, from the waveform's clock or from an eye's period and time span.",
    shapingRate:
      "The entropy of the symbols over its maximum. It is 1 for equally probable levels, and lower with probabilistic shaping.",
    rollOff:
      "The excess bandwidth of Nyquist pulses: 0 is a rectangular spectrum, and 1 is twice as wide. Other pulses have none.",
    osnrDb:
      "Optical signal-to-noise ratio: the signal power over the amplifiers' noise (ASE) in 12.5 GHz (0.1 nm) of both polarizations. A link without an amplifier has none.",
    cdPsNm: "The magnitude of the accumulated chromatic dispersion, at 1550 nm unless the wavelength is set.",
  },
  "pam#format-and-shaping": {
    lineCode: "The code that makes three levels from binary data: duobinary, MLT-3 or AMI.",
  },
  "pam#measurements": {
    levels:
      "The mean of each level at the eye's center. On an image, in percent of the distance between the outer levels.",
    levelSpacing: "The distances between adjacent levels, from the lowest.",
    rlm: "Ratio of level mismatch: 1 for equally spaced levels, and lower as the spacing becomes less even.",
    eyeHeights:
      "The vertical opening of each eye, from the lowest. For Gaussian noise it is the level spacing minus 6 standard deviations.",
    eyeWidths: "The horizontal opening of each eye, from the lowest, in unit intervals.",
    outerOma: "Optical modulation amplitude: the highest level minus the lowest, on long runs of each.",
    extinctionRatioDb: "The power of the highest level over that of the lowest, measured from the level of no light.",
  },
  "screen-text": {
    screenExtinctionRatioDb: "The extinction ratio that is printed in the image, as recognized by OCR.",
    screenOma: "The optical modulation amplitude that is printed in the image, as recognized by OCR.",
    screenTdecqDb: "The TDECQ that is printed in the image, as recognized by OCR.",
  },
  "transmitters#tdecq": {
    tdecqDb:
      "Transmitter and dispersion eye closure quaternary: the extra power that this PAM4 signal needs, after a reference equalizer, for the error ratio of an ideal one. Lower is better.",
    ceqDb: "The noise gain of TDECQ's equalizer. It is positive if the equalizer boosts high frequencies.",
    tdecqTaps: "The coefficients of TDECQ's symbol-spaced equalizer. They sum to 1.",
  },
  "transmitters#the-reference-filter": {
    referenceFilter:
      "Whether TDECQ's fourth-order Bessel-Thomson filter at half the symbol rate was applied by the instrument or by Lightbench.",
    tdecqIfFilteredDb: "TDECQ of the samples as they are. It applies if the instrument's reference filter was on.",
    tdecqIfUnfilteredDb: "TDECQ after the reference filter. It applies if the instrument's filter was off.",
  },
  "transmitters#edges-and-noise": {
    riseTimePs: "The time that the mean rising edge takes from 20% to 80% of the outer OMA.",
    fallTimePs: "The time that the mean falling edge takes from 80% to 20% of the outer OMA.",
    overshootPercent: "The peak of the mean rising edge above the settled level, over the outer OMA.",
    undershootPercent: "The peak of the mean falling edge below the settled level, over the outer OMA.",
    qFactors: "For each eye, the level spacing over the sum of the two levels' standard deviations.",
    rinOmaDbHz: "Relative intensity noise: the noise power of the outer levels per hertz, relative to the squared OMA.",
  },
  "transmitters#jitter": {
    randomJitterPs: "The rms timing error of the edges that is neither periodic nor data-dependent.",
    periodicJitterPs: "The peak-to-peak timing error from sinusoidal tones.",
    dataDependentJitterPs: "The peak-to-peak timing error that the neighboring symbols predict.",
    totalJitterPs: "The width of all jitter together, extrapolated to a low bit error ratio (1e-12 unless set).",
  },
  "transmitters#patterns-and-errors": {
    pattern: "The standard test pattern that the decided symbols follow.",
    symbolErrorCount: "The number of decided symbols that differ from the test pattern.",
    ser: "Symbol error ratio after a blind equalizer: counted for a known pattern, and otherwise estimated from the noise.",
    ber: "Bit error ratio after a blind equalizer: counted for a known pattern, and otherwise estimated from the noise.",
    kp4MarginDb: "The margin in Q factor to a bit error ratio of 2.4e-4, the limit of the KP4 code. Positive passes.",
  },
  "transmitters#masks": {
    maskName: "The mask that the eye was tested against.",
    maskHitRatio: "The fraction of all hits that are inside the mask.",
    maskMarginPercent: "How far the mask can grow before it exceeds the allowed hit ratio. Negative fails.",
  },
  "transmitters#standard-rates": {
    standardRate: "The standard for this format whose symbol rate is nearest to the measured one.",
    rateOffsetPpm:
      "The measured symbol rate relative to the standard's. It includes the oscilloscope's time-base error.",
    fecOverheadPercent: "Parity over payload in that standard's error-correcting code. It is inferred from the rate.",
  },
  "coherent#results": {
    spectralFloorOsnrDb: "The signal power over the noise floor beside the signal, with no correction.",
    amplitudeCdfOsnrDb: "The OSNR whose amplitude distribution best fits the symbols. It counts all in-band noise.",
    frequencyOffsetMHz: "The frequency of the carrier relative to the local oscillator.",
    snrDb: "Symbol energy over noise density (Es/N0) after equalization, from all sources of noise.",
    evmPercent: "Error vector magnitude: the rms error of the symbols, relative to the constellation's rms amplitude.",
    log10Ber: "The logarithm of the bit error ratio before error correction. It is computed from the SNR, not counted.",
    qFactorDb: "The bit error ratio expressed as the Q factor of a binary signal in Gaussian noise.",
    gmiBits: "Generalized mutual information: the bits per symbol and polarization that a bitwise decoder can achieve.",
    ngmi: "Normalized GMI: the highest code rate that an ideal soft-decision code could use.",
    fecMarginDb: "The SNR above the value at which the bit error ratio reaches the FEC threshold. Positive passes.",
  },
  "coherent#subcarriers": {
    subcarrierCount: "The number of digital subcarriers in the channel.",
    subcarrierOffsetsGHz: "The center frequency of each subcarrier.",
    subcarrierSnrsDb: "Es/N0 of each subcarrier after equalization.",
    subcarrierLog10Bers: "The logarithm of each subcarrier's bit error ratio, computed from its SNR.",
  },
  "coherent#diagnosis": {
    aseNoisePercent: "The fraction of the in-band noise that the OSNR accounts for.",
    transceiverNoisePercent:
      "The fraction of the in-band noise that was attributed to the transmitter and the receiver.",
    otherNoisePercent: "The remaining in-band noise, such as the fiber's nonlinearity.",
    rxIqSkewPs: "The delay between the receiver's I and Q lanes, in the worse polarization.",
    rxIqImbalanceDb: "The gain difference between the receiver's I and Q lanes, in the worse polarization.",
    rxQuadratureErrorDeg: "The deviation from 90° between the receiver's I and Q lanes, in the worse polarization.",
    txIqSkewPs: "The delay between the transmitter's I and Q lanes, in the worse polarization.",
    txIqImbalanceDb: "The gain difference between the transmitter's I and Q lanes, in the worse polarization.",
    txQuadratureErrorDeg: "The deviation from 90° between the transmitter's I and Q lanes, in the worse polarization.",
    dgdPs: "The delay between the two principal polarizations. It includes a skew between X and Y.",
    pdlDb: "The maximum over the minimum power transmission across polarizations.",
    linewidthKHz: "The Lorentzian linewidth of the transmitter's laser and the local oscillator together.",
  },
};

const DEFINITIONS = new Map<string, Definition>(
  Object.entries(DEFINITIONS_BY_SECTION).flatMap(([manualSection, texts]) =>
    Object.entries(texts).map(([name, text]) => [name, { text, manualSection }] as const),
  ),
);

/** Undefined for a measurement that only another version has. */
export function getDefinition(name: string): Definition | undefined {
  return DEFINITIONS.get(name);
}
