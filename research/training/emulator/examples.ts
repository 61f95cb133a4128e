import { AXES, toCoordinate } from "../../../src/calibration/coordinates.ts";
import { computeEyeDescriptor, SHAPE_FEATURE_COUNT } from "../../../src/calibration/descriptor.ts";
import { buildEmulatorInputs, EMULATOR_BENCH_PARAMETERS } from "../../../src/calibration/emulatorInputs.ts";
import { EYE_COLUMNS } from "../../../src/core/eye.ts";
import { NOMINAL_GBD, type PamFormat } from "../../../src/core/parameters.ts";
import { Random } from "../../../src/dsp/random.ts";
import { computeMoments, range } from "../../../src/dsp/statistics.ts";
import { normalizeEye } from "../../../src/eye/normalize.ts";
import { accumulateHits } from "../../../src/simulator/direct/acquire.ts";
import { type DirectBench, type DirectLink, IDEAL_BENCH } from "../../../src/simulator/direct/bench.ts";
import { simulateDirect } from "../../../src/simulator/direct/link.ts";
import { splitRows } from "../rows.ts";

const SYMBOL_COUNT = 4096;
const ROW_COUNT = 144;
/** Disjoint from the seeds of the other models and of the comparison. */
const SEED = 9e9;

export interface EmulatorExample {
  inputs: number[];
  /** The shape features, and the log of the eye's deviation over the mean optical power. */
  outputs: number[];
}

function createBench(values: number[]): DirectBench {
  const bench = Object.fromEntries(EMULATOR_BENCH_PARAMETERS.map((name, i) => [name, values[i]]));
  // For a parameter whose effect on the eye is quadratic.
  const toAmplitude = (value: number) => Math.sqrt((1 + value) / 2);
  return {
    ...IDEAL_BENCH,
    pattern: "mirrored",
    crestFactor: bench.isPeakScaled > 0 ? undefined : 2.9 + 0.6 * bench.crestFactor,
    depth: 0.7 + 0.27 * bench.depth,
    compression: 1.3 * toAmplitude(bench.compression),
    asymmetry: 0.08 * bench.asymmetry,
    chirp: 1.1 * bench.chirp,
    transmitterBandwidth: 0.9 * 1.7 ** bench.transmitterBandwidth,
    preEqualizer: { strength: 0.75 + 0.4 * bench.preEqualizer, includesReceiver: true },
    echoes: [
      { delay: -1, gain: 0.03 * (bench.symmetricEcho + bench.antisymmetricEcho) },
      { delay: 1, gain: 0.03 * (bench.symmetricEcho - bench.antisymmetricEcho) },
      { delay: 2, gain: 0.04 * bench.secondEcho },
      { delay: 5.25, gain: 0.06 * toAmplitude(bench.farEcho) },
    ],
    opticalBandwidth: 5 * 2.4 ** bench.opticalBandwidth,
    receiverBandwidth: 1.7 ** bench.receiverBandwidth,
    receiverNoise: 0.1 * toAmplitude(bench.receiverNoise),
    jitter: 0.025 * toAmplitude(bench.jitter),
  };
}

function drawLink(random: Random): DirectLink {
  const format: PamFormat = random.bernoulli(0.05) ? "NRZ" : random.pick(["PAM3", "PAM4", "PAM6", "PAM8"]);
  return {
    format,
    baudGBd: NOMINAL_GBD,
    shapingRate: format === "NRZ" || random.bernoulli(0.2) ? 1 : 1 - random.uniform(0.1, 0.52) ** 2,
    rollOff: random.logUniform(0.07, 0.7),
    osnrDb: random.uniform(21, 44),
    cdPsNm: random.bernoulli(0.12) ? 0 : random.uniform(0, 160),
  };
}

/** Simulates the eye of a random Nyquist-shaped link on a random bench, without counting noise. */
export function simulateExample(index: number): EmulatorExample {
  const random = new Random(SEED + index);
  const bench = EMULATOR_BENCH_PARAMETERS.map((_, i) => (i === 0 ? random.pick([-1, 1]) : random.uniform(-1, 1)));
  const link = drawLink(random);
  const trace = simulateDirect(link, createBench(bench), SYMBOL_COUNT, random);
  const { mean, deviation } = computeMoments(trace.samples);
  const levels: [number, number] = [mean - 4 * deviation, mean + 4 * deviation];
  const view = { width: EYE_COLUMNS, height: ROW_COUNT, unitIntervals: 1, phase: 0, hits: 1e9, levels };
  const rows = splitRows(accumulateHits(trace, view, random), EYE_COLUMNS);
  const hits = new Float32Array(ROW_COUNT * EYE_COLUMNS);
  for (const row of range(0, ROW_COUNT)) hits.set(rows[ROW_COUNT - 1 - row], row * EYE_COLUMNS);
  const eye = normalizeEye({ hits, bottom: 0, step: (8 * deviation) / ROW_COUNT });
  const coordinates = AXES.map((axis) => toCoordinate(axis, link[axis], { gain: 1, offset: 0 }));
  return {
    inputs: buildEmulatorInputs({ ...link, coordinates }, bench),
    outputs: computeEyeDescriptor(eye, true).slice(0, SHAPE_FEATURE_COUNT + 1),
  };
}
