import {
  estimateDgd,
  estimateLinewidth,
  estimateReceiverMismatch,
  estimateTransmitterMismatch,
  type IqMismatch,
} from "../../coherent/diagnosis.ts";
import { computeBitErrorRatio, computeGmi, findRequiredSnrDb, toQFactorDb } from "../../coherent/information.ts";
import { computeEvm, computeResolution, estimateAmplitudeCdfSnrDb } from "../../coherent/quality.ts";
import { getSymbols } from "../../coherent/receiver.ts";
import { toOsnrDb } from "../../coherent/units.ts";
import type { MeasurementValues } from "../../core/measurements.ts";
import { DEFAULT_FEC_THRESHOLD, type Settings } from "../../core/settings.ts";
import { fromDb, mean, sum } from "../../dsp/statistics.ts";
import type { CoherentStages, Demodulation } from "./stages.ts";

/** Below this `computeResolution`, decision errors make the EVM too low. */
const MIN_UNBIASED_RESOLUTION = 5.2;
/** The Gaussian model says nothing about rarer errors. */
const MIN_BIT_ERROR_RATIO = 1e-15;

/** The measurements on the recovered symbols. `osnrDb` is the validated estimate, if there is one. */
export function listReceiverMeasurements(
  stages: CoherentStages,
  demodulation: Demodulation,
  settings: Settings,
  osnrDb?: number,
): MeasurementValues {
  const { carriers, snrDb, inBandSnrDb } = demodulation;
  const { sampleRateHz } = stages.prediction;
  const locks = carriers.map(({ lock }) => lock);
  const baudHz = sampleRateHz * sum(carriers.map(({ tuning }) => tuning.rate));
  const amplitudeSnrDb = mean(locks.map((lock) => estimateAmplitudeCdfSnrDb(getSymbols(lock), lock.classification)));
  const isEvmBiased = locks.some(({ classification }) => computeResolution(classification) < MIN_UNBIASED_RESOLUTION);
  return {
    frequencyOffsetMHz: { value: (mean(carriers.map(({ frequency }) => frequency)) * sampleRateHz) / 1e6 },
    snrDb: { value: snrDb },
    evmPercent: isEvmBiased
      ? { value: 10 ** (2 - snrDb / 20), note: "From the SNR, because decision errors are frequent." }
      : { value: 100 * Math.sqrt(mean(locks.map((lock) => computeEvm(getSymbols(lock), lock.classification) ** 2))) },
    amplitudeCdfOsnrDb: {
      value: toOsnrDb(amplitudeSnrDb + inBandSnrDb - snrDb, baudHz),
      note: "Includes transceiver and nonlinear noise, so it underestimates the OSNR.",
    },
    ...listErrorRatios(demodulation, sampleRateHz, settings.fecThreshold ?? DEFAULT_FEC_THRESHOLD),
    ...(osnrDb !== undefined && listNoiseBudget(stages, demodulation, osnrDb - toOsnrDb(0, baudHz), settings)),
    ...listImpairments(stages, demodulation),
  };
}

function listErrorRatios({ carriers }: Demodulation, sampleRateHz: number, fecThreshold: number): MeasurementValues {
  const models = carriers.map(({ lock }) => lock.classification);
  const bitCounts = models.map(({ constellation }) => Math.log2(constellation.points.length));
  const ratios = models.map((model) => Math.max(MIN_BIT_ERROR_RATIO, computeBitErrorRatio(model)));
  const ratio = sum(ratios.map((value, i) => value * bitCounts[i])) / sum(bitCounts);
  const gmi = mean(models.map(computeGmi));
  const isAtLimit = ratio < 1.01 * MIN_BIT_ERROR_RATIO;
  return {
    log10Ber: {
      value: Math.log10(ratio),
      note: isAtLimit ? "This or lower." : "Predicted from the SNR for Gaussian noise, not counted.",
    },
    qFactorDb: { value: toQFactorDb(ratio), note: isAtLimit ? "This or higher." : undefined },
    gmiBits: { value: gmi, note: "Per polarization." },
    ngmi: { value: 1 - (mean(models.map(({ constellation }) => constellation.entropyBits)) - gmi) / mean(bitCounts) },
    fecMarginDb: {
      value: Math.min(
        ...models.map(({ constellation, snrDb }) => snrDb - findRequiredSnrDb(constellation, fecThreshold)),
      ),
      note: `The SNR above that at which the BER is ${fecThreshold.toExponential()}${models.length > 1 ? ", on the worst subcarrier" : ""}.`,
    },
    ...(carriers.length > 1 && {
      subcarrierOffsetsGHz: { value: carriers.map(({ frequency }) => (frequency * sampleRateHz) / 1e9) },
      subcarrierSnrsDb: { value: models.map(({ snrDb }) => snrDb) },
      subcarrierLog10Bers: { value: ratios.map(Math.log10) },
    }),
  };
}

/** Divides the in-band noise between its sources. `aseSnrDb` is the SNR from ASE alone. */
function listNoiseBudget(
  { spectrumAnalysis }: CoherentStages,
  { inBandSnrDb }: Demodulation,
  aseSnrDb: number,
  { noiseReference }: Settings,
): MeasurementValues {
  const referenceSnrDb = spectrumAnalysis.reference?.status === "subtracted" ? noiseReference?.snrDb : undefined;
  const ase = Math.min(1, fromDb(inBandSnrDb - aseSnrDb));
  const transceiverNoise = referenceSnrDb === undefined ? spectrumAnalysis.receiverNoiseRatio : fromDb(-referenceSnrDb);
  const transceiver = Math.min(1 - ase, transceiverNoise * fromDb(inBandSnrDb));
  return {
    aseNoisePercent: {
      value: 100 * ase,
      note: referenceSnrDb === undefined ? "Includes the transmitter's noise floor." : undefined,
    },
    transceiverNoisePercent: {
      value: 100 * transceiver,
      note:
        referenceSnrDb === undefined
          ? "The receiver only. A back-to-back reference adds the transmitter."
          : "From the back-to-back reference.",
    },
    otherNoisePercent: { value: 100 * (1 - ase - transceiver) },
  };
}

/** Each IQ mismatch is the larger magnitude of the two polarizations. */
function listImpairments(
  { prediction: { sampleRateHz }, cabling }: CoherentStages,
  { carriers }: Demodulation,
): MeasurementValues {
  const [{ lock, tuning, pdlDb }] = carriers;
  const samplePs = 1e12 / sampleRateHz;
  const unitIntervalPs = samplePs / tuning.rate;
  const summarize = (mismatches: IqMismatch[], skewUnitPs: number) =>
    (
      [
        ["skew", skewUnitPs],
        ["imbalanceDb", 1],
        ["quadratureError", 180 / Math.PI],
      ] as const
    ).map(([field, unit]) => ({
      value: unit * Math.max(...mismatches.map((mismatch) => Math.abs(mismatch[field]))),
    }));
  const getLaneDelay = (role: number) => cabling?.delays[cabling.order[role]] ?? 0;
  const receiver = estimateReceiverMismatch(carriers).map((mismatch, i) => ({
    ...mismatch,
    skew: mismatch.skew + getLaneDelay(2 * i + 1) - getLaneDelay(2 * i),
  }));
  // A transmitter's mismatch moves power between mirrored subcarriers, which the receiver of one does not see.
  const transmitter = carriers.length === 1 ? estimateTransmitterMismatch(lock, tuning.rollOff) : [];
  const [rxIqSkewPs, rxIqImbalanceDb, rxQuadratureErrorDeg] = summarize(receiver, samplePs);
  const [txIqSkewPs, txIqImbalanceDb, txQuadratureErrorDeg] = transmitter.length
    ? summarize(transmitter, unitIntervalPs)
    : [];
  const average = (measure: (carrier: (typeof carriers)[number]) => number) => mean(carriers.map(measure));
  return {
    rxIqSkewPs,
    rxIqImbalanceDb,
    rxQuadratureErrorDeg,
    txIqSkewPs,
    txIqImbalanceDb,
    txQuadratureErrorDeg,
    ...(pdlDb !== undefined && {
      dgdPs: { value: unitIntervalPs * average((carrier) => estimateDgd(carrier.lock, tuning.rollOff)) },
      pdlDb: { value: average((carrier) => carrier.pdlDb!) },
    }),
    linewidthKHz: {
      value: (1e9 * average((carrier) => estimateLinewidth(carrier.lock))) / unitIntervalPs,
      note: "Both lasers together, within a factor of about 2.",
    },
  };
}
