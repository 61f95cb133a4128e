import { Z90 } from "../../dsp/statistics.ts";
import type { AxisFit } from "./axisFit.ts";
import { BITS_PER_SYMBOL, type OcrCandidate } from "./candidates.ts";

/** What the text determines, independently of the plot's box. */
export interface TimeReading {
  text: string;
  secondsPerPx?: number;
  baudHz?: number;
  /** The relative standard deviation of `baudHz` if that is set, and otherwise of `secondsPerPx`. */
  relativeError: number;
}

export interface PlotProperties {
  widthPx: number;
  unitIntervalPx: number;
  unitIntervalErrorPx?: number;
  /** Set if the graticule is visible. */
  divisionPx?: number;
  /** The fit to the tick labels, in seconds. */
  timeAxis?: AxisFit;
  /** The network's format, if it is confident. */
  format?: string;
  /** Whether the eye is open, so that its two levels confirm the network's NRZ. */
  isConfirmedNrz?: boolean;
}

const DEFAULT_DIVISION_COUNT = 10;
/** The relative tolerance between the measured period and the one that the text implies. */
const TOLERANCE = 0.03;
/** The same if the divisions are not visible, so that the box may be slightly wider or narrower than the graticule. */
const INVISIBLE_DIVISIONS_TOLERANCE = 0.15;
/** A scale contradicts a rate only beyond this many standard deviations of the period. */
const PERIOD_DEVIATIONS = 2;
/** The standard deviation of the graticule's width. */
const GRATICULE_ERROR_PX = 1.4;

/** Finds a scale and a rate that are consistent with the measured period. Two OCR errors almost never are. */
export function findCrossCheckedTimeBase(candidates: OcrCandidate[], plot: PlotProperties): TimeReading | undefined {
  const scales = [
    ...listAxisReadings(plot),
    ...candidates
      .filter(({ kind }) => kind === "scale" || kind === "time")
      .flatMap(restoreDecimalPoint)
      .map((scale) => convertScale(scale, plot)),
  ];
  for (const kind of ["baud", "bit-rate"]) {
    for (const rate of candidates.filter((candidate) => candidate.kind === kind)) {
      // Older instruments label every symbol rate as a bit rate.
      const divisors = kind === "baud" ? [1] : [1, BITS_PER_SYMBOL[rate.namedFormat ?? plot.format ?? "PAM4"] ?? 1];
      for (const { text, secondsPerPx } of scales) {
        const divisor = divisors.find((bits) => isClose((rate.value / bits) * secondsPerPx * plot.unitIntervalPx, 1));
        if (divisor) return { ...convertRate(rate, divisor), text: `${text}, ${rate.text}`, secondsPerPx };
      }
    }
  }
  return undefined;
}

/** Finds a candidate or an axis that determines the time base by itself, provided that no other contradicts it. */
export function findUncontradictedTimeBase(candidates: OcrCandidate[], plot: PlotProperties): TimeReading | undefined {
  const toBaudHz = (secondsPerPx: number) => 1 / (secondsPerPx * plot.unitIntervalPx);
  const estimates: { baudHz: number; tolerance?: number; isRate?: true; reading?: TimeReading }[] = [
    ...candidates
      .filter(({ kind }) => kind !== "time")
      .map((candidate) => {
        if (candidate.kind === "scale") {
          const reading = convertScale(candidate, plot);
          const baudHz = toBaudHz(reading.secondsPerPx);
          return plot.divisionPx ? { baudHz, reading } : { baudHz, tolerance: INVISIBLE_DIVISIONS_TOLERANCE };
        }
        const divisor = candidate.kind === "baud" ? 1 : findBitsPerSymbol(candidate, plot);
        return {
          baudHz: candidate.value / (divisor ?? 1),
          isRate: true as const,
          reading: divisor ? convertRate(candidate, divisor) : undefined,
        };
      }),
    ...listAxisReadings(plot).map((reading) => ({ baudHz: toBaudHz(reading.secondsPerPx), reading })),
  ];
  const periodTolerance = (PERIOD_DEVIATIONS * (plot.unitIntervalErrorPx ?? 0)) / plot.unitIntervalPx;
  const selected = estimates.find(({ reading }) => reading);
  const isConsistent =
    selected &&
    estimates.every(({ baudHz, tolerance, isRate }) =>
      isClose(baudHz, selected.baudHz, Math.max(tolerance ?? TOLERANCE, isRate ? 0 : periodTolerance)),
    );
  return isConsistent ? selected.reading : undefined;
}

/** OCR often reads "2.23ps" as "223ps". This adds that reading, which only a cross-check can accept. */
function restoreDecimalPoint(scale: OcrCandidate): OcrCandidate[] {
  if (!/^\d{3} ?[a-z]/i.test(scale.text)) return [scale];
  return [scale, { ...scale, value: scale.value / 100, text: `${scale.text[0]}.${scale.text.slice(1)}` }];
}

/** The network alone is not enough: it takes some closed PAM4 eyes for NRZ, with a high probability. */
function findBitsPerSymbol({ namedFormat }: OcrCandidate, { format, isConfirmedNrz }: PlotProperties) {
  if (!namedFormat) return isConfirmedNrz ? 1 : undefined;
  return (format ?? namedFormat) === namedFormat ? BITS_PER_SYMBOL[namedFormat] : undefined;
}

function convertRate({ text, value, roundingError }: OcrCandidate, bitsPerSymbol: number): TimeReading {
  return { text, baudHz: value / bitsPerSymbol, relativeError: roundingError / Z90 };
}

function convertScale({ text, value, roundingError }: OcrCandidate, { divisionPx, widthPx }: PlotProperties) {
  return {
    text: text.replace(/s.*/i, "s/div"),
    secondsPerPx: value / (divisionPx ?? widthPx / DEFAULT_DIVISION_COUNT),
    relativeError: Math.hypot(roundingError / Z90, GRATICULE_ERROR_PX / widthPx),
  };
}

function listAxisReadings({ timeAxis }: PlotProperties) {
  return timeAxis ? [{ text: timeAxis.text, secondsPerPx: timeAxis.slope, relativeError: timeAxis.relativeError }] : [];
}

function isClose(actual: number, expected: number, tolerance = TOLERANCE): boolean {
  return Math.abs(actual / expected - 1) <= tolerance;
}
