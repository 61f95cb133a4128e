import type { Channel, SampleArray } from "../../core/capture.ts";
import { InputError } from "../../core/errors.ts";
import { parseTimeUnit } from "../common/units.ts";

const TIME_TITLE = /^(t|times?|time[ _]?(stamp|axis|base)|x-axis|zeit|temps|tiempo|tempo|seconds?)$/i;
const COUNT_TITLE =
  /^(index|idx|n|no\.?|nr\.?|#|row|sample( ?(no\.?|number|index))?|sequence|point|id|unnamed.*|x|freq.*)$/i;
const CHANNEL_TITLE = /^(c|ch|chan|channel) ?\d/i;
/** A step this many times the previous one is the dead time between two triggers. */
const SEGMENT_STEP_RATIO = 16;

function isRowCounter({ codes, length }: Channel): boolean {
  return Number.isInteger(codes[0]) && codes[length - 1] === codes[0] + length - 1;
}

/** A signal decreases about as often as it increases. Time is monotonic, except at a new segment or an invalid row. */
function isMostlyMonotonic({ codes, length }: Channel): boolean {
  let increaseCount = 0;
  let decreaseCount = 0;
  for (let i = 1; i < Math.min(length, 1 << 16); i++) {
    if (codes[i] > codes[i - 1]) increaseCount++;
    else if (codes[i] < codes[i - 1]) decreaseCount++;
  }
  return (
    Math.max(increaseCount, decreaseCount) >= Math.min(32, length - 1) &&
    Math.max(increaseCount, decreaseCount) > 7 * Math.min(increaseCount, decreaseCount)
  );
}

function isLinearRamp({ codes, length }: Channel): boolean {
  const step = (codes[length - 1] - codes[0]) / (length - 1);
  const isOnLine = (i: number) => Math.abs(codes[i] - codes[0] - i * step) < step * Math.max(0.1, length / 200);
  return length >= 16 && [1, 2, 3, 4, 5, 6, 7].every((eighth) => isOnLine(Math.floor((eighth * length) / 8)));
}

/** Separates the time column from the channels, and drops row counters and duplicate time columns. */
export function findTimeColumn(columns: Channel[]): { time?: Channel; channels: Channel[] } {
  const titled = columns.filter(({ name, unit }) => TIME_TITLE.test(name) || parseTimeUnit(unit) !== undefined);
  const candidates = columns.filter(
    ({ name, unit = "", length }) =>
      columns.length > 1 && length > 1 && !CHANNEL_TITLE.test(name) && !/^[mu]?[VWA]$/.test(unit),
  );
  const canBeCounter = (column: Channel) => column === columns[0] || COUNT_TITLE.test(column.name);
  const counters = candidates.filter(
    (column) => canBeCounter(column) && isRowCounter(column) && isMostlyMonotonic(column),
  );
  const rest = candidates.filter((column) => !counters.includes(column));
  const canBeTime = (column: Channel) =>
    columns.length - counters.length > 1 && isLinearRamp(column) && isMostlyMonotonic(column);
  const time =
    titled[0] ??
    rest.find(canBeTime) ??
    rest.find((column) => canBeCounter(column) && isMostlyMonotonic(column)) ??
    counters[0];
  const isTimeDuplicate = ({ codes }: Channel) =>
    time !== undefined && [0, 1, -1].every((i) => codes.at(i) === time.codes.at(i));
  const channels = columns.filter(
    (column) =>
      !titled.includes(column) &&
      !counters.includes(column) &&
      column !== time &&
      !(candidates.includes(column) && isTimeDuplicate(column)),
  );
  return { time: time?.length > 1 ? time : undefined, channels };
}

/** The usual case, in a loop that is several times as fast as the general one. */
function isSmoothlyIncreasing(times: SampleArray, length: number): boolean {
  const maxStep = SEGMENT_STEP_RATIO * (times[1] - times[0]);
  const minStep = maxStep / SEGMENT_STEP_RATIO / 2;
  for (let i = 1; i < length; i++) {
    const step = times[i] - times[i - 1];
    if (!(step > minStep && 2 * step < maxStep)) return false;
  }
  return true;
}

/** Returns the rows per segment: the total length, unless the time restarts or jumps at equal intervals. */
export function detectSegmentLength({ codes: times, length }: Channel): number {
  if (isSmoothlyIncreasing(times, length)) return length;
  const breaks: number[] = [];
  let firstInvalidIndex = -1;
  for (let i = 1, previousStep = Infinity; i < length && breaks.length < 1e6; i++) {
    const step = times[i] - times[i - 1];
    if (!(step >= 0) && firstInvalidIndex < 0) firstInvalidIndex = i;
    if (step < 0 || step > SEGMENT_STEP_RATIO * previousStep) breaks.push(i);
    else if (step > 0) previousStep = step;
  }
  const [size = length] = breaks;
  const hasMissingTimes = firstInvalidIndex >= 0 && times.some(Number.isNaN);
  if (!hasMissingTimes && size >= 8 && size * (breaks.length + 1) === length && breaks.every((row) => row % size === 0))
    return size;
  if (firstInvalidIndex < 0) return length;
  const problem = hasMissingTimes
    ? `Sample ${times.findIndex(Number.isNaN) + 1} has no time`
    : `Time decreases at sample ${firstInvalidIndex + 1}`;
  throw new InputError("invalid-time-axis", `${problem}. Save one acquisition, with its rows in order.`);
}
