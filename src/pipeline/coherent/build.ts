import { getFloorStart } from "../../coherent/band.ts";
import { splitUnitPower } from "../../coherent/formats.ts";
import { toOsnrDb } from "../../coherent/units.ts";
import { createMeasurements } from "../../core/measurements.ts";
import { type CoherentResult, createUnavailable, type Plots } from "../../core/result.ts";
import { mean, toDb } from "../../dsp/statistics.ts";
import type { Context } from "../context.ts";
import type { ValidatedInference } from "../validate.ts";
import type { WaveformOrigin } from "../waveform/origin.ts";
import { assignCoherentClasses } from "./classes.ts";
import { listReceiverMeasurements } from "./measurements.ts";
import { listCoherentNotes } from "./notes.ts";
import { type CoherentStages, type Demodulation, getDemodulation } from "./stages.ts";

const PLOTTED_SYMBOL_COUNT = 4000;

/** The build stage. `baseline` is the default model's output, and `selected` that of the model in the settings. */
export function buildCoherentResult(
  { files, settings }: Context,
  origin: WaveformOrigin,
  stages: CoherentStages,
  baseline: ValidatedInference,
  selected = baseline,
): CoherentResult {
  const { prediction } = stages;
  const demodulation = getDemodulation(stages);
  const osnrDb = baseline.estimates.osnrDb?.value ?? undefined;
  const isFloorValid = osnrDb !== undefined;
  return {
    files,
    status: "ok",
    kind: "coherent",
    source: origin.source,
    ...selected,
    estimates: assignCoherentClasses(selected.estimates),
    measurements: createMeasurements({
      spectralFloorOsnrDb: isFloorValid
        ? { value: computeFloorOsnrDb(stages) }
        : createUnavailable("invalid-noise-floor", "The out-of-band noise floor does not measure the ASE."),
      frequencyOffsetMHz: {
        value: (mean(prediction.centers) * prediction.sampleRateHz) / 1e6,
        note: "From the band edges.",
      },
      subcarrierCount: { value: prediction.centers.length },
      ...(demodulation && listReceiverMeasurements(stages, demodulation, settings, osnrDb)),
    }),
    notes: [...origin.notes, ...listCoherentNotes(stages, settings, isFloorValid), ...selected.notes],
    plots: {
      spectrum: plotSpectrum(stages, isFloorValid),
      osnrAlong: isFloorValid && selected === baseline ? plotOsnrOverTime(stages, osnrDb) : undefined,
      constellations: demodulation && plotConstellations(demodulation),
    },
  };
}

function computeFloorOsnrDb({ spectrumAnalysis, prediction }: CoherentStages): number {
  const { band, subcarriers, spectrum, floorSnrDb, linePowerDb } = spectrumAnalysis;
  const width = subcarriers ? subcarriers.width * subcarriers.centers.length : band.width;
  return toOsnrDb(floorSnrDb + linePowerDb, (width * prediction.sampleRateHz) / spectrum.power.length);
}

/** One constellation for each polarization of a single carrier, or one for each subcarrier with both polarizations. */
function plotConstellations({ carriers }: Demodulation): Plots["constellations"] {
  const symbolCount = Math.ceil(PLOTTED_SYMBOL_COUNT / Math.min(4, carriers.length ** 2));
  return carriers.flatMap(({ lock: { tributaries, classification } }, index) => {
    const { scale } = splitUnitPower(classification.snrDb);
    const createPlot = (name: string, sources: typeof tributaries) => {
      const values = sources.flatMap(({ symbols }) => [...symbols.subarray(0, 2 * symbolCount)]);
      const extractComponent = (offset: number) =>
        new Float32Array(values.length / 2).map((_, i) => values[2 * i + offset] / scale);
      return { name, i: extractComponent(0), q: extractComponent(1) };
    };
    return carriers.length > 1
      ? createPlot(`Subcarrier ${index + 1}`, tributaries)
      : tributaries.map((tributary, i) => createPlot("XY"[i], [tributary]));
  });
}

/** 0 dB is the mean in-band power density. */
function plotSpectrum({ spectrumAnalysis, prediction }: CoherentStages, isFloorValid: boolean): Plots["spectrum"] {
  const {
    spectrum: { power },
    band,
    floor,
    floorSnrDb,
  } = spectrumAnalysis;
  const [lowerBin, upperBin] = band.sides.map(getFloorStart);
  const toGHz = (bin: number) => ((bin / power.length - 0.5) * prediction.sampleRateHz) / 1e9;
  const inBandDensity = floor * (1 + 10 ** (floorSnrDb / 10));
  return {
    frequencyGHz: Float32Array.from(power, (_, bin) => toGHz(bin)),
    powerDb: Float32Array.from(power, (value) => toDb(value / inBandDensity + 1e-8)),
    signalBandGHz: [toGHz(power.length - 1 - lowerBin), toGHz(upperBin)],
    floorDb: isFloorValid ? toDb(floor / inBandDensity) : undefined,
  };
}

function plotOsnrOverTime({ spectrumAnalysis, prediction }: CoherentStages, osnrDb: number): Plots["osnrAlong"] {
  return {
    timeS: Float32Array.from(spectrumAnalysis.spectrum.segments, ({ middle }) => middle / prediction.sampleRateHz),
    osnrDb: Float32Array.from(spectrumAnalysis.segmentSnrOffsetsDb, (offsetDb) => osnrDb + offsetDb),
  };
}
