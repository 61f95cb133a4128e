import type { Eye } from "../../core/eye.ts";
import { formatAmplitudes, formatNumber } from "../../core/formatting.ts";
import { markUnavailable, type MeasuredPart } from "../../core/measurements.ts";
import { createUnavailable, type Unavailable } from "../../core/result.ts";
import { MEASUREMENT_DEFAULTS } from "../../core/settings.ts";
import { computeVariance } from "../../dsp/statistics.ts";
import type { MeasurementConditions } from "../conditions.ts";
import type { IsiModel } from "../isi.ts";
import { measureOuterLevels } from "../oma.ts";
import { type DecidedWaveform, REFERENCE_BANDWIDTH } from "../receiver.ts";
import { foldEqualizedEye } from "./equalizedEye.ts";
import { classifyBandwidth, detectFilterState, type FilterState } from "./referenceFilter.ts";
import { computeTdecq } from "./search.ts";

/** With fewer symbols, the standard's target error ratio corresponds to less than one error. */
const MIN_SYMBOLS = 2000;
/** A signal is shaped if the probability of an outer level is below this. It is 0.25 for uniform PAM4. */
const MIN_OUTER_LEVEL_PROBABILITY = 0.22;
const STATE_TEXTS = { apply: "Applied by Lightbench", applied: "Already applied" };

const SHAPED_SIGNAL = createUnavailable("shaped-signal", "TDECQ is defined for four equally probable levels.");
const TOO_FEW_SYMBOLS = createUnavailable("too-few-symbols", `TDECQ needs at least ${MIN_SYMBOLS} symbols.`);
const TARGET_EXCEEDED = createUnavailable(
  "error-ratio-exceeded",
  "The error ratio after the reference equalizer exceeds TDECQ's target even with no added noise.",
);
const EXCESSIVE_SCOPE_NOISE = createUnavailable(
  "invalid-scope-noise",
  "The oscilloscope noise in the settings or the header exceeds all of the noise in the capture. Specify the correct scope noise.",
);
const UNKNOWN_FILTER = createUnavailable(
  "unknown-reference-filter",
  "Neither the file nor the signal shows whether the capture has passed the reference filter. Set the reference filter to applied or apply.",
);
/** The allowance for the error of the measured noise, and for noise that varies with the channel's settings. */
const MAX_SCOPE_NOISE_RATIO = 1.5;

export function markTdecqUnavailable(unavailable: Unavailable): MeasuredPart {
  return markUnavailable(["tdecqDb", "ceqDb", "tdecqTaps"], unavailable);
}

/** TDECQ, Ceq, the taps and the equalized eye of a PAM4 signal whose outer OMA is `oma`. */
export function measureTdecq(
  waveform: DecidedWaveform,
  model: IsiModel,
  oma: number,
  conditions: MeasurementConditions,
): MeasuredPart {
  if (waveform.symbols.levels.weights[0] < MIN_OUTER_LEVEL_PROBABILITY) return markTdecqUnavailable(SHAPED_SIGNAL);
  if (waveform.clock.instants.length < MIN_SYMBOLS) return markTdecqUnavailable(TOO_FEW_SYMBOLS);
  const scopeNoise = conditions.settings.scopeNoise ?? conditions.frontEnd.noise;
  if (scopeNoise && scopeNoise > MAX_SCOPE_NOISE_RATIO * Math.sqrt(computeVariance(model.fitPhase(0).residuals))) {
    return markTdecqUnavailable(EXCESSIVE_SCOPE_NOISE);
  }
  const filter = resolveFilterState(waveform, model, conditions);
  if (filter) {
    const { values, foldEye } = measureInState(waveform, oma, filter.state, conditions);
    return {
      values: { ...values, referenceFilter: { value: `${STATE_TEXTS[filter.state]} (${filter.basis})` } },
      plots: foldEye && { equalizedEye: foldEye() },
    };
  }
  const [tdecqIfFilteredDb, tdecqIfUnfilteredDb] = (["applied", "apply"] as const).map(
    (state) => measureInState(waveform, oma, state, conditions).values.tdecqDb,
  );
  if (tdecqIfFilteredDb!.value === null && tdecqIfUnfilteredDb!.value === null)
    return markTdecqUnavailable(TARGET_EXCEEDED);
  return { values: { ...markTdecqUnavailable(UNKNOWN_FILTER).values, tdecqIfFilteredDb, tdecqIfUnfilteredDb } };
}

/** The setting takes precedence over the file's header, and the header over the signal. */
function resolveFilterState(
  { clock }: DecidedWaveform,
  model: IsiModel,
  { settings, frontEnd, baudHz }: MeasurementConditions,
) {
  const { referenceFilter = "auto" } = settings;
  if (referenceFilter !== "auto") return { state: referenceFilter, basis: "as set" };
  const { bandwidthHz = NaN } = frontEnd;
  const headerState = classifyBandwidth(bandwidthHz / baudHz);
  if (headerState) return { state: headerState, basis: `header: ${formatNumber(bandwidthHz / 1e9)} GHz` };
  const state = detectFilterState(model, clock.samplesPerSymbol);
  return (
    state && {
      state,
      basis: state === "apply" ? "the edges are too fast to be filtered" : "the noise has its spectrum",
    }
  );
}

function measureInState(
  waveform: DecidedWaveform,
  capturedOma: number,
  state: FilterState,
  conditions: MeasurementConditions,
): MeasuredPart & { foldEye?(): Eye } {
  const { clock, symbols } = waveform;
  const { settings, unit } = conditions;
  const filtered = state === "apply" ? waveform.filtered : waveform.spline;
  const outerLevels = measureOuterLevels(filtered, clock, symbols);
  const oma = outerLevels ? outerLevels.top.level - outerLevels.bottom.level : capturedOma;
  const input = { filtered, clock, decisions: symbols.decisions, oma };
  const scopeNoise = settings.scopeNoise ?? getHeaderNoise(state, conditions);
  const tdecq = computeTdecq(input, {
    tapCount: settings.tdecqTapCount ?? MEASUREMENT_DEFAULTS.tdecqTapCount,
    targetSer: settings.tdecqTargetSer ?? MEASUREMENT_DEFAULTS.tdecqTargetSer,
    thresholdAdjustment: (settings.tdecqThresholdPercent ?? MEASUREMENT_DEFAULTS.tdecqThresholdPercent) / 100,
    maxPrecursors: settings.tdecqMaxPrecursors,
    minMainTap: settings.tdecqMinMainTap,
    maxSideTap: settings.tdecqMaxSideTap,
    scopeNoise: scopeNoise ?? 0,
  });
  if (!tdecq) return markTdecqUnavailable(TARGET_EXCEEDED);
  const notes = [
    !scopeNoise
      ? "The oscilloscope's noise is not compensated."
      : `Compensated for ${formatAmplitudes([scopeNoise], unit)} of oscilloscope noise.`,
    symbols.pattern?.name !== "SSPRQ" && "A compliance test requires SSPRQ.",
  ];
  return {
    values: {
      tdecqDb: { value: tdecq.db, note: notes.filter(Boolean).join(" ") },
      ceqDb: { value: tdecq.ceqDb },
      tdecqTaps: { value: tdecq.taps },
    },
    foldEye: () => foldEqualizedEye(input, tdecq),
  };
}

/** The header's noise is that of the captured bandwidth. The reference filter passes only a part of it. */
function getHeaderNoise(state: FilterState, { frontEnd: { noise, bandwidthHz }, baudHz }: MeasurementConditions) {
  if (noise === undefined || state === "applied") return noise;
  return bandwidthHz && noise * Math.sqrt(Math.min(1, (REFERENCE_BANDWIDTH * baudHz) / bandwidthHz));
}
