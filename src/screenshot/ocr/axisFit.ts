import { argMax, mean, median, sum, Z90 } from "../../dsp/statistics.ts";
import { AMPLITUDE_UNIT, getAmplitudeFactor, getResolution, parseDecimal } from "./numbers.ts";
import type { RecognizedLine } from "./recognize.ts";

/** The value at pixel column or row p is `slope * p + intercept`, in `unit`. */
export interface AxisFit {
  slope: number;
  intercept: number;
  unit: string;
  /** The relative standard deviation of `slope`. */
  relativeError: number;
  text: string;
}

interface Unit {
  symbol: string;
  factor: number;
  text: string;
}

interface Tick {
  position: number;
  value: number;
  /** The value of the label's last digit. */
  resolution: number;
  text: string;
}

export type Direction = "time" | "amplitude";

const TIME_FACTORS: Record<string, number> = { f: 1e-15, p: 1e-12, n: 1e-9, "": 1 };
/** OCR reads an adjacent tick mark as a bar or a bracket. */
const LABEL_PATTERN = /^[|[\]J ]*([-−–—]? ?\d+(?:[.,]\d+)?) ?([A-Za-zµμ]{0,2})[|[\] ]*$/;
const MIN_INLIER_COUNT = 3;
const MIN_INLIER_FRACTION = 0.5;
/** A label lies within this many of its heights from the position of its value. */
const POSITION_TOLERANCE = 0.5;
const MIN_POSITION_ERROR_PX = 0.7;

/**
 * Fits a line to the values of tick labels, by consensus over all pairs. The unit is that of the labels or of `title`.
 * Undefined if the unit is missing, or if too few labels agree.
 */
export function fitAxis(labels: RecognizedLine[], title: string, direction: Direction): AxisFit | undefined {
  const titleUnit = parseTitleUnit(title, direction);
  const parsed = labels.flatMap(({ text, box }) => {
    // A leading zero before a digit has lost its decimal point.
    const [, digits, suffix] = LABEL_PATTERN.exec(text.replace(/(?<![\d.,])0(?=\d)/, "0.")) ?? [];
    // A bare prefix, as in "5.38n", belongs to the unit of the title.
    const unit = suffix
      ? (parseUnit(suffix, direction) ?? (titleUnit?.factor === 1 && parseUnit(suffix + titleUnit.symbol, direction)))
      : titleUnit;
    if (!digits || !unit) return [];
    const value = parseDecimal(digits.replace(/^[-−–—] ?/, "-")) * unit.factor;
    return [{ box, unit, value, resolution: getResolution(digits) * unit.factor, text: `${digits} ${unit.text}` }];
  });
  if (parsed.length < MIN_INLIER_COUNT || new Set(parsed.map(({ unit }) => unit.symbol)).size > 1) return undefined;
  const tolerancePx = POSITION_TOLERANCE * median(labels.map(({ box }) => box[3]));
  // Labels of a time axis are centered on their ticks, or start at them. Amplitude increases upward.
  const fits = (direction === "time" ? [0.5, 0] : [0.5]).flatMap((alignment) => {
    const ticks = parsed.map(({ box: [x, y, width, height], ...tick }) => ({
      ...tick,
      position: direction === "time" ? x + alignment * width : -(y + alignment * height),
    }));
    const inliers = findInliers(ticks, tolerancePx);
    const isSupported = inliers.length >= Math.max(MIN_INLIER_COUNT, MIN_INLIER_FRACTION * labels.length);
    return isSupported ? [fitLine(inliers)] : [];
  });
  if (!fits.length) return undefined;
  const fit = fits[argMax(fits.map(({ relativeError }) => -relativeError))];
  return { ...fit, slope: direction === "time" ? fit.slope : -fit.slope, unit: parsed[0].unit.symbol };
}

function parseUnit(text: string, direction: Direction): Unit | undefined {
  const pattern = direction === "time" ? "([fpn]?)(s)" : AMPLITUDE_UNIT;
  const [, prefix, symbol] = new RegExp(`^${pattern}$`).exec(text.replace(/v$/, "V").replace(/S$/, "s")) ?? [];
  if (!symbol) return undefined;
  const factor = direction === "time" ? TIME_FACTORS[prefix] : getAmplitudeFactor(prefix);
  return { symbol, factor, text: `${factor === 1e-6 ? "µ" : prefix}${symbol}` };
}

/** Reads the unit that ends a title: "Time (ps)", "[mW]", "time, ns" or "Time / ns". */
function parseTitleUnit(title: string, direction: Direction): Unit | undefined {
  return parseUnit(/(?:[([{,./]|\bin )\s*([A-Za-zµμ]{1,2})\s*[)\]}/]?$/.exec(title.trim())?.[1] ?? "", direction);
}

/**
 * The largest set of ticks on an increasing line. Empty if another tick fits it only with its decimal point moved,
 * since OCR may then have dropped the decimal points of the majority.
 */
function findInliers(ticks: Tick[], tolerancePx: number): Tick[] {
  let best = { inliers: [] as Tick[], isAmbiguous: false };
  for (const a of ticks) {
    for (const b of ticks.filter(({ position, value }) => position > a.position && value > a.value)) {
      const slope = (b.value - a.value) / (b.position - a.position);
      const isOnLine = (position: number, value: number) =>
        Math.abs(a.position + (value - a.value) / slope - position) <= tolerancePx;
      const inliers = ticks.filter(({ position, value }) => isOnLine(position, value));
      if (inliers.length <= best.inliers.length) continue;
      const isAmbiguous = ticks.some(
        (tick) => !inliers.includes(tick) && [10, 100].some((factor) => isOnLine(tick.position, factor * tick.value)),
      );
      best = { inliers, isAmbiguous };
    }
  }
  return best.isAmbiguous ? [] : best.inliers;
}

/** Least squares. Labels at uneven steps, such as 3.3 and 6.7, are rounded, which adds to the error. */
function fitLine(ticks: Tick[]): Omit<AxisFit, "unit"> {
  const sorted = ticks.toSorted((a, b) => a.value - b.value);
  const [meanPosition, meanValue] = [
    mean(ticks.map(({ position }) => position)),
    mean(ticks.map(({ value }) => value)),
  ];
  const spread = sum(ticks.map(({ position }) => (position - meanPosition) ** 2));
  const slope = sum(ticks.map(({ position, value }) => (position - meanPosition) * (value - meanValue))) / spread;
  const residuals = ticks.map(({ position, value }) => position - meanPosition - (value - meanValue) / slope);
  const errorPx = Math.max(MIN_POSITION_ERROR_PX, Math.sqrt(sum(residuals.map((px) => px ** 2)) / (ticks.length - 2)));
  const steps = sorted.slice(1).map(({ value }, i) => value - sorted[i].value);
  const isRounded = steps.some(
    (step) => Math.abs(step / Math.min(...steps) - Math.round(step / Math.min(...steps))) > 1e-6,
  );
  const roundingError = isRounded ? Math.min(...ticks.map(({ resolution }) => resolution)) / sum(steps) / Z90 : 0;
  return {
    slope,
    intercept: meanValue - slope * meanPosition,
    relativeError: Math.hypot(errorPx / Math.sqrt(spread), roundingError),
    text: `axis from ${sorted[0].text} to ${sorted.at(-1)!.text}`,
  };
}
