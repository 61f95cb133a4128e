import { computeEyeDescriptor } from "../../calibration/descriptor.ts";
import { formatNumber } from "../../core/formatting.ts";
import type { PamResult } from "../../core/result.ts";
import { detectClippedFraction } from "../../dsp/clipping.ts";
import { measureMask } from "../../eye/mask.ts";
import { normalizeEye } from "../../eye/normalize.ts";
import { eyeEstimator } from "../../inference/eye/estimator.ts";
import { computeWaveformStatistics } from "../../pam/waveformStatistics.ts";
import { isWithinRateTolerance } from "../../pam/clock/line.ts";
import { foldInterleaved } from "../../pam/fold.ts";
import { measureSymbolSequence, measureWaveform } from "../../pam/measurements.ts";
import type { Context } from "../context.ts";
import { estimateEyeParameters, getPamFormat } from "../eye/estimate.ts";
import { addUsefulHints, getBenchHints } from "../eye/hints.ts";
import { resolveOpticalChannel } from "../opticalChannel.ts";
import { runSelectedModel } from "../papers/select.ts";
import { addTimeBaseError } from "../timeBase.ts";
import type { WaveformOrigin } from "../waveform/origin.ts";
import { measurePamSignal, type OversampledSignal, type PamInput, type SymbolSpacedSignal } from "./measure.ts";
import { estimateOtherSignal, isOtherSignal } from "./otherSignals.ts";
import { estimateSymbolSpacedParameters } from "./symbolSpaced.ts";

/** A larger relative rms clock drift gets a note. */
const MAX_UNREPORTED_DRIFT = 50e-6;
const CLIPPING_PROBE_SAMPLES = 65_536;

/** Analyzes one channel of a direct-detection signal. Throws an `InputError` if it carries no data. */
export async function analyzePam(input: PamInput, origin: WaveformOrigin, context: Context): Promise<PamResult> {
  const signal = measurePamSignal(input);
  context.signal?.throwIfAborted();
  const { baseline, measurements, notes, plots } =
    signal.sampling === "oversampled" ? await analyzeOversampled(signal, input, context) : analyzeSymbolSpaced(signal);
  const selected = await runSelectedModel({ kind: "pam" }, baseline, context);
  return {
    files: context.files,
    status: "ok",
    kind: "pam",
    source: origin.source,
    ...selected,
    measurements,
    notes: [...origin.notes, ...selected.notes, ...notes, ...describeSampleRange(signal, input.channel.length)],
    plots,
  };
}

async function analyzeOversampled(signal: OversampledSignal, input: PamInput, { host, settings }: Context) {
  const { clock, fold, symbols } = signal.receiver;
  const eye = normalizeEye(fold);
  const { unit = "codes" } = input.channel;
  const { zeroLevel, receiverBandwidthHz } = resolveOpticalChannel(settings, unit, input.frontEnd);
  const baudHz = signal.sampleRateHz / clock.samplesPerSymbol;
  const errorHz = baudHz * addTimeBaseError("pam", 1, [clock.relativeError, clock.drift]);
  const rate = { status: "known", baudHz, errorHz, method: "measured" } as const;
  const estimateWithNetwork = async () => {
    const statistics = computeWaveformStatistics(signal.samples, signal.receiver, zeroLevel);
    const hints = getBenchHints({ ...settings, receiverBandwidthHz }, baudHz);
    const prediction = await eyeEstimator.predict({ eye, statistics, hints }, host);
    const clippedFraction = detectClippedFraction(new Float64Array(signal.samples.subarray(0, CLIPPING_PROBE_SAMPLES)));
    const descriptor = computeEyeDescriptor(eye, false);
    const observation = { kind: "pam", prediction, rate, descriptor, symbols, clippedFraction } as const;
    const estimated = estimateEyeParameters(observation, settings);
    return { ...estimated, baseline: await addUsefulHints(estimated.baseline, prediction, host) };
  };
  const { baseline, fittedLink, measurements } = isOtherSignal(symbols)
    ? { baseline: estimateOtherSignal(symbols, rate), fittedLink: undefined, measurements: undefined }
    : await estimateWithNetwork();

  const format = getPamFormat(baseline);
  const { hasFilledSamples } = signal;
  const conditions = { unit, zeroLevel, baudHz, frontEnd: input.frontEnd ?? {}, settings, hasFilledSamples };
  const measured = format && measureWaveform(signal.receiver, format, conditions);
  const mask = format && measureMask(eye, format, settings, () => foldInterleaved(signal.receiver.spline, clock));
  return {
    baseline,
    measurements: { ...measurements, ...measured?.measurements, ...mask?.measurements },
    notes: describeClock(baudHz, clock.drift, input.nominalBaudHz),
    plots: { eye, fittedLink, amplitudeUnit: unit, ...measured?.plots, ...mask?.plots },
  };
}

function analyzeSymbolSpaced({ symbols }: SymbolSpacedSignal) {
  const baseline = estimateSymbolSpacedParameters(symbols);
  return {
    baseline,
    measurements: getPamFormat(baseline) ? measureSymbolSequence(symbols) : {},
    notes: [],
    plots: undefined,
  };
}

function describeClock(baudHz: number, drift: number, nominalBaudHz?: number): string[] {
  const notes: string[] = [];
  if (nominalBaudHz && !isWithinRateTolerance(baudHz, nominalBaudHz)) {
    notes.push(
      `The recovered clock is ${formatNumber(baudHz / 1e9, 5)} GBd, not the specified ${formatNumber(nominalBaudHz / 1e9, 5)} GBd. The measured rate is used. If it is wrong, check the sample rate.`,
    );
  }
  if (drift > MAX_UNREPORTED_DRIFT) {
    notes.push(`The clock drifts by ${Math.round(drift * 1e6)} ppm rms. Clock recovery tracks the drift.`);
  }
  return notes;
}

function describeSampleRange(
  { samples, start, step }: OversampledSignal | SymbolSpacedSignal,
  totalCount: number,
): string[] {
  if (samples.length >= totalCount) return [];
  const formatCount = (count: number) => count.toLocaleString("en");
  const range = `${formatCount(start + 1)} to ${formatCount(Math.min(totalCount, start + samples.length * step))}`;
  return [`Samples ${range} of ${formatCount(totalCount)} were used${step > 1 ? `, one in ${step}` : ""}.`];
}
