import { computeEyeDescriptor } from "../../calibration/descriptor.ts";
import { InputError } from "../../core/errors.ts";
import { formatNumber } from "../../core/formatting.ts";
import type { EyeHistogram } from "../../core/capture.ts";
import type { HistogramResult } from "../../core/result.ts";
import type { Settings } from "../../core/settings.ts";
import { countEvenLevels } from "../../eye/levelCount.ts";
import { measureMask } from "../../eye/mask.ts";
import { measureEye } from "../../eye/measurements.ts";
import { normalizeEye } from "../../eye/normalize.ts";
import { measureOuterLevels } from "../../eye/outerLevels.ts";
import { eyeEstimator } from "../../inference/eye/estimator.ts";
import type { Context } from "../context.ts";
import { estimateEyeParameters, getPamFormat } from "../eye/estimate.ts";
import { addUsefulHints, getBenchHints } from "../eye/hints.ts";
import type { SymbolRate } from "../eye/observation.ts";
import { resolveOpticalChannel } from "../opticalChannel.ts";
import { runSelectedModel } from "../papers/select.ts";
import { measureEdgeFraction } from "./edges.ts";
import { type ColumnDistributions, foldColumns, normalizeColumns } from "./fold.ts";
import { isModulated, measureHistogramSpan } from "./period.ts";

const MIN_COLUMNS_PER_UNIT_INTERVAL = 8;
const MIN_UNIT_INTERVALS = 0.95;
/** A specified period is contradicted beyond this relative difference, plus three deviations of the measured one. */
const PERIOD_TOLERANCE = 0.02;
/** A measured period with a larger relative deviation may also be a multiple of the true one. */
const MAX_CONTRADICTING_DEVIATION = 0.04;

/** Analyzes exact hit counts as a screenshot's density is analyzed, but in the file's own units. */
export async function analyzeHistogram(histogram: EyeHistogram, context: Context): Promise<HistogramResult> {
  const { settings, host, files } = context;
  const columns = normalizeColumns(histogram);
  const { period, rate, notes } = resolveTimeBase(histogram, columns, settings);
  const fold = foldColumns(columns, period ?? columns.width);
  const { origin = 0, step = 1, unit = histogram.amplitude ? "a.u." : "bins" } = histogram.amplitude ?? {};
  const eye = normalizeEye({ hits: fold.hits, bottom: origin + step * fold.bottom, step });

  const { zeroLevel, receiverBandwidthHz } = resolveOpticalChannel(settings, unit, histogram.frontEnd);
  const hints = getBenchHints({ ...settings, receiverBandwidthHz }, rate.status === "known" ? rate.baudHz : undefined);
  const prediction = await eyeEstimator.predict({ eye, hints }, host);
  const { baseline, fittedLink, measurements } = estimateEyeParameters(
    {
      kind: "histogram",
      prediction,
      rate,
      descriptor: computeEyeDescriptor(eye, false),
      levelCount: countEvenLevels(eye),
      isResolved: period !== undefined && isModulated(eye, histogram),
      clippedFraction: measureEdgeFraction(histogram, fold, period ?? columns.width),
    },
    settings,
  );
  const selected = await runSelectedModel(
    { kind: "histogram" },
    await addUsefulHints(baseline, prediction, host),
    context,
  );
  const format = getPamFormat(baseline);
  const mask = format && measureMask(eye, format, settings, () => [{ ...eye, hits: eye.density }]);
  const levelMeasurements = format && measureEye(eye, format, unit);
  const knownZeroLevel = histogram.amplitude?.origin === undefined ? undefined : zeroLevel;
  const outer =
    histogram.amplitude && levelMeasurements && measureOuterLevels(levelMeasurements.levels, knownZeroLevel);
  return {
    files,
    status: "ok",
    kind: "histogram",
    source: { format: histogram.format, channels: [], available: [] },
    ...selected,
    measurements: { ...measurements, ...levelMeasurements, ...outer, ...mask?.measurements },
    notes: [...histogram.notes, ...selected.notes, ...notes],
    plots: { eye, fittedLink, amplitudeUnit: unit, ...mask?.plots },
  };
}

/** `period` is in columns. It is undefined if it is neither specified nor measurable. */
function resolveTimeBase(histogram: EyeHistogram, columns: ColumnDistributions, settings: Settings) {
  const intervalS = settings.timeSpanS ? settings.timeSpanS / histogram.columnCount : histogram.columnIntervalS;
  const baudHz = settings.baudHz ?? (settings.timeSpanS ? undefined : histogram.baudHz);
  const explicitPeriod = settings.unitIntervalPx ?? histogram.columnsPerUnitInterval;
  const specifiedPeriod = explicitPeriod ?? (baudHz && intervalS && 1 / (baudHz * intervalS));
  const span = explicitPeriod ? undefined : measureHistogramSpan(columns);
  const isContradicted =
    span &&
    specifiedPeriod &&
    span.deviation < MAX_CONTRADICTING_DEVIATION * span.cycles &&
    Math.abs(columns.width / specifiedPeriod - span.cycles) > PERIOD_TOLERANCE * span.cycles + 3 * span.deviation;
  const isMeasured = Boolean(isContradicted) || !specifiedPeriod;
  const period = isMeasured ? span && columns.width / span.cycles : specifiedPeriod;
  if (period && (period < MIN_COLUMNS_PER_UNIT_INTERVAL || columns.width < MIN_UNIT_INTERVALS * period)) {
    throw new InputError(
      "invalid-unit-interval",
      `The unit interval is ${formatNumber(period)} of the histogram's ${columns.width} columns. ` +
        `Save at least one unit interval, with at least ${MIN_COLUMNS_PER_UNIT_INTERVAL} columns in each.`,
    );
  }

  let rate: SymbolRate = { status: "missing" };
  const notes: string[] = [];
  if (baudHz && !isContradicted) {
    // An instrument states its rate with the light off too, so that rate counts only if the eye repeats at it.
    const origin = settings.baudHz ? { method: "as given" } : { method: "from the file", isFromPeriod: true as const };
    rate = { status: "known", baudHz, errorHz: 0, ...origin };
  } else if (period && intervalS) {
    const measuredHz = 1 / (period * intervalS);
    const errorHz = isMeasured ? (measuredHz * span!.deviation) / span!.cycles : 0;
    rate = { status: "known", baudHz: measuredHz, errorHz, method: "measured", isFromPeriod: true };
    if (baudHz) {
      notes.push(
        `The histogram repeats at ${formatNumber(measuredHz / 1e9)} GBd, not at the specified ${formatNumber(baudHz / 1e9)} GBd. The measured rate is used. If it is wrong, give the time span.`,
      );
    }
  }
  return { period, rate, notes };
}
