import type { EyeHistogram } from "../../core/capture.ts";
import { InputError } from "../../core/errors.ts";
import { computeVariance, mean, range, sum } from "../../dsp/statistics.ts";
import { MAX_UNITLESS_INTERVAL_S } from "../common/timeAxis.ts";
import { normalizeUnit, parseTimeUnit } from "../common/units.ts";

export const MIN_AXIS_LENGTH = 16;
export const MAX_AXIS_LENGTH = 4096;
/** Every time column of an eye has the same number of hits. This bounds the relative deviation of blocks of columns. */
const MAX_TIME_VARIATION = 0.12;
/** Hits are concentrated around the levels, so blocks of amplitude rows vary at least this much. */
const MIN_AMPLITUDE_VARIATION = 0.2;
const MIN_BLOCK_LENGTH = 4;
const MAX_BLOCK_COUNT = 16;
/** An eye leaves at least this fraction of the cells nearly empty, which the unsigned codes of a waveform do not. */
const MIN_EMPTY_FRACTION = 0.1;

/** Bin i is centered on `origin + i * step`. */
export interface Axis {
  /** Absent if the file specifies only the step. */
  origin?: number;
  step: number;
  unit?: string;
}

/** A matrix of unknown orientation: `values[i * shape[1] + j]`. */
export interface Grid {
  values: ArrayLike<number>;
  shape: [number, number];
}

/** The index in `shape` of the time axis, or undefined if `grid` does not have the statistics of an eye's hit counts. */
export function findTimeDimension({ values, shape }: Grid): 0 | 1 | undefined {
  if (shape.some((length) => length < MIN_AXIS_LENGTH || length > MAX_AXIS_LENGTH)) return undefined;
  const marginals = shape.map((length) => new Float64Array(length));
  for (let i = 0, index = 0; i < shape[0]; i++) {
    for (let j = 0; j < shape[1]; j++, index++) {
      // `createHistogram` reports a cell that is not finite.
      if (!Number.isFinite(values[index])) continue;
      if (values[index] < 0) return undefined;
      marginals[0][i] += values[index];
      marginals[1][j] += values[index];
    }
  }
  const emptyThreshold = (0.05 * sum(marginals[0])) / values.length;
  let emptyCount = 0;
  for (let index = 0; index < values.length; index++) if (values[index] < emptyThreshold) emptyCount++;
  if (emptyCount < MIN_EMPTY_FRACTION * values.length) return undefined;
  // A waveform with an integer number of samples per symbol leaves time columns empty.
  const variations = marginals.map((marginal) => computeBlockVariation(marginal.filter((hits) => hits > 0)));
  const time = variations[0] < variations[1] ? 0 : 1;
  const isEye =
    variations[time] < MAX_TIME_VARIATION && computeBlockVariation(marginals[1 - time]) > MIN_AMPLITUDE_VARIATION;
  return isEye ? time : undefined;
}

/** The coefficient of variation of the means of consecutive blocks. */
function computeBlockVariation(values: Float64Array): number {
  const blockCount = Math.min(MAX_BLOCK_COUNT, Math.floor(values.length / MIN_BLOCK_LENGTH));
  if (blockCount < 2) return Infinity;
  const getEdge = (block: number) => Math.round((block * values.length) / blockCount);
  const means = range(0, blockCount).map((block) => mean(values.subarray(getEdge(block), getEdge(block + 1))));
  return Math.sqrt(computeVariance(means)) / mean(means);
}

/** The axis of `length` bins, if `values` are their evenly spaced centers, or their `length + 1` edges. */
export function fitAxis(values: ArrayLike<number>, length: number, unit?: string): Axis | undefined {
  const edgeCount = values.length - length;
  if (edgeCount !== 0 && edgeCount !== 1) return undefined;
  const step = (values[values.length - 1] - values[0]) / (values.length - 1);
  const isUniform = range(0, values.length).every((i) => Math.abs((values[i] - values[0]) / step - i) < 0.3);
  return isUniform ? { origin: values[0] + (edgeCount * step) / 2, step, unit } : undefined;
}

type Metadata = Pick<EyeHistogram, "format" | "baudHz" | "frontEnd"> & { time?: Axis; amplitude?: Axis };

/** Orients `grid` so that time increases along each row and amplitude increases with the row index. */
export function createHistogram(
  grid: Grid,
  timeDimension: 0 | 1,
  { time, amplitude, ...rest }: Metadata,
): EyeHistogram {
  const [columnCount, rowCount] = [grid.shape[timeDimension], grid.shape[1 - timeDimension]];
  const [columnStride, rowStride] = timeDimension ? [1, columnCount] : [rowCount, 1];
  const [isTimeReversed, isAmplitudeReversed] = [time, amplitude].map((axis) => axis && axis.step < 0);
  const hits = new Float32Array(columnCount * rowCount);
  for (let row = 0, index = 0; row < rowCount; row++) {
    const start = (isAmplitudeReversed ? rowCount - 1 - row : row) * rowStride;
    for (let column = 0; column < columnCount; column++) {
      hits[index++] = grid.values[start + (isTimeReversed ? columnCount - 1 - column : column) * columnStride];
    }
  }
  if (!hits.every(Number.isFinite)) {
    throw new InputError(
      "invalid-table",
      "The eye histogram has a cell that is empty or not a finite number. Write 0 for a bin without hits.",
    );
  }
  return {
    kind: "histogram",
    ...rest,
    columnCount,
    rowCount,
    hits,
    ...(time && describeTimeAxis(time)),
    amplitude: amplitude && {
      origin:
        amplitude.origin === undefined
          ? undefined
          : amplitude.origin + (isAmplitudeReversed ? (rowCount - 1) * amplitude.step : 0),
      step: Math.abs(amplitude.step),
      unit: normalizeUnit(amplitude.unit),
    },
    notes: describeAmplitudeAxis(amplitude),
  };
}

function describeAmplitudeAxis(axis?: Axis): string[] {
  if (!axis) return ["The histogram has no amplitude axis, so its first bin is taken as the lowest amplitude."];
  return axis.origin === undefined ? ["The file has no YOrg, so the levels are relative to the lowest bin."] : [];
}

function describeTimeAxis({ step: signedStep, unit }: Axis): Partial<EyeHistogram> {
  const step = Math.abs(signedStep);
  if (/^(ui|unit ?intervals?|symbols?)$/i.test(unit ?? "")) return { columnsPerUnitInterval: 1 / step };
  // Steps of a few thousandths are those of an axis in unit intervals or nanoseconds.
  const unitS = parseTimeUnit(unit) ?? (step < MAX_UNITLESS_INTERVAL_S / 1000 ? 1 : undefined);
  return { columnIntervalS: unitS && step * unitS };
}
