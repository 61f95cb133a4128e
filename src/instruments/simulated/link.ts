import { createChannel, type Channel, type RgbaImage } from "../../core/capture.ts";
import { Random } from "../../dsp/random.ts";
import { clamp } from "../../dsp/statistics.ts";
import { typicalCoherentLink } from "../../simulator/coherent/bench.ts";
import { simulateTypicalCoherent } from "../../simulator/coherent/link.ts";
import { accumulateHits, digitize } from "../../simulator/direct/acquire.ts";
import { TRANSCEIVER_BENCH, type DirectLink } from "../../simulator/direct/bench.ts";
import { simulateDirect, type Trace } from "../../simulator/direct/link.ts";
import { renderScreen } from "../../simulator/screen/screen.ts";
import type { Cue } from "./options.ts";

export const PAM_LINK: DirectLink = {
  format: "PAM4",
  baudGBd: 26,
  shapingRate: 1,
  rollOff: 0.5,
  osnrDb: 36,
  cdPsNm: 20,
};

const FAILURE_PENALTY_DB = 10;
const DRIFT_DB_PER_S = 0.25;
/** The sinusoidal variation of a link that passes. */
const WANDER = { amplitudeDb: 0.3, periodS: 60 };
const EYE_SYMBOL_COUNT = 1 << 14;
/** A longer record repeats the trace. */
const MAX_SYMBOL_COUNT = 1 << 18;
/** In units of the mean optical power. */
const DARK_NOISE = 0.01;
const VOLTS_PER_COHERENT_CODE = 2e-3;

/** The state of the link at one trigger. */
export interface LinkState {
  /** The OSNR's shortfall from its nominal value. */
  penaltyDb: number;
  isDark: boolean;
  seed: number;
}

/** `cueAgeS` is the time since `cue` was given. */
export function computeLinkState(cue: Cue, cueAgeS: number, seed: number): LinkState {
  const wanderDb = WANDER.amplitudeDb * Math.sin((2 * Math.PI * cueAgeS) / WANDER.periodS);
  const lossDb = cue === "fail" ? Infinity : cue === "drift" ? DRIFT_DB_PER_S * cueAgeS : 0;
  return { penaltyDb: Math.min(lossDb, FAILURE_PENALTY_DB) + wanderDb, isDark: cue === "dark", seed };
}

function getPamLink({ penaltyDb }: LinkState): DirectLink {
  return { ...PAM_LINK, osnrDb: PAM_LINK.osnrDb - penaltyDb };
}

function simulateTrace(state: LinkState, symbolCount: number, random: Random): Trace {
  const trace = simulateDirect(getPamLink(state), TRANSCEIVER_BENCH, symbolCount, random);
  if (!state.isDark) return trace;
  random.addNoise(trace.samples.fill(0), DARK_NOISE);
  trace.clean.fill(0);
  return { ...trace, computeNoise: () => ({ variance: DARK_NOISE ** 2, thirdCumulant: 0 }) };
}

/** The samples of the PAM link, whose mean is `meanLevel`. */
export function simulatePamChannel(state: LinkState, length: number, sampleRateHz: number, meanLevel: number): Channel {
  const random = new Random(state.seed);
  const samplesPerSymbol = sampleRateHz / (PAM_LINK.baudGBd * 1e9);
  const symbolCount = clamp(2 ** Math.ceil(Math.log2(length / samplesPerSymbol)), 1024, MAX_SYMBOL_COUNT);
  const samples = digitize(simulateTrace(state, symbolCount, random), { samplesPerSymbol, length }, random);
  return { ...createChannel("", samples, 1 / sampleRateHz), scale: meanLevel };
}

/** XI, XQ, YI and YQ of a DP-16QAM link, in volts. */
export function simulateCoherentChannels({ penaltyDb, isDark, seed }: LinkState, length: number): Channel[] {
  // At this OSNR, the receiver sees only noise.
  const osnrDb = isDark ? -30 : typicalCoherentLink.osnrDb - penaltyDb;
  const { channels, sampleRateHz } = simulateTypicalCoherent(length, { osnrDb }, seed);
  return channels.map((codes) => ({ ...createChannel("", codes, 1 / sampleRateHz), scale: VOLTS_PER_COHERENT_CODE }));
}

export interface EyeGrid {
  columnCount: number;
  rowCount: number;
  unitIntervals: number;
  /** The edges of the display, in units of the mean optical power. */
  levels: [bottom: number, top: number];
}

/** The hits, column by column from the lower left. */
export function simulateEyeHits(state: LinkState, grid: EyeGrid, hitCount: number): Uint32Array {
  const { columnCount: width, rowCount: height, unitIntervals, levels } = grid;
  const random = new Random(state.seed);
  const view = { width, height, unitIntervals, levels, phase: 0, hits: hitCount };
  const rows = accumulateHits(simulateTrace(state, EYE_SYMBOL_COUNT, random), view, random);
  return new Uint32Array(rows.length).map((_, i) => rows[(height - 1 - (i % height)) * width + Math.floor(i / height)]);
}

export function simulateScreen(state: LinkState, { levels, unitIntervals }: EyeGrid): RgbaImage {
  // A dark link leaves the plot empty.
  const options = { levels, unitIntervals, phase: 0, ...(state.isDark && { hits: 0 }) };
  return renderScreen(getPamLink(state), TRANSCEIVER_BENCH, state.seed, options).image;
}
