import { type Channel, type EyeHistogram } from "../../core/capture.ts";
import { median } from "../../dsp/statistics.ts";
import { type Axis, createHistogram, findTimeDimension, type Grid, MAX_AXIS_LENGTH, MIN_AXIS_LENGTH } from "./grid.ts";

const HITS_TITLE = /hit|count|density|weight|^n$/i;

/** Reads three columns of time, amplitude and hits, in any row order. Rows without hits may be absent. */
export function readTriplets(
  columns: Channel[],
  metadata: Pick<EyeHistogram, "format" | "baudHz" | "frontEnd">,
): EyeHistogram | undefined {
  if (columns.length !== 3 || columns[0].length > MAX_AXIS_LENGTH ** 2) return undefined;
  const hitsColumn = columns.find(({ name }) => HITS_TITLE.test(name)) ?? columns[2];
  const coordinates = columns.filter((column) => column !== hitsColumn);
  const distinct = listDistinctCoordinates(coordinates);
  if (!distinct) return undefined;
  const [first, second] = distinct.map(assignBins);
  if (!first || !second) return undefined;

  const values = new Float32Array(first.length * second.length);
  // `readBlock` would replace a missing count by its neighbor.
  const hits = Float32Array.from({ length: hitsColumn.length }, (_, i) => hitsColumn.codes[i * hitsColumn.stride]);
  const [a, b] = coordinates;
  for (let i = 0; i < hits.length; i++) {
    values[first.bins.get(a.codes[i * a.stride])! * second.length + second.bins.get(b.codes[i * b.stride])!] = hits[i];
  }
  const grid: Grid = { values, shape: [first.length, second.length] };
  const timeDimension = findTimeDimension(grid);
  if (timeDimension === undefined) return undefined;
  const axes = [first, second].map(({ axis }, i) => ({ ...axis, unit: coordinates[i].unit }));
  return createHistogram(grid, timeDimension, {
    ...metadata,
    time: axes[timeDimension],
    amplitude: axes[1 - timeDimension],
  });
}

/** Returns undefined as soon as a pair repeats or a column has too many values, as in any waveform. */
function listDistinctCoordinates([a, b]: Channel[]): number[][] | undefined {
  const indices = [new Map<number, number>(), new Map<number, number>()];
  const getIndex = (known: Map<number, number>, value: number) =>
    known.get(value) ?? known.set(value, known.size).size - 1;
  const isSeen = new Uint8Array(MAX_AXIS_LENGTH ** 2);
  for (let i = 0; i < a.length; i++) {
    const first = getIndex(indices[0], a.codes[i * a.stride]);
    const second = getIndex(indices[1], b.codes[i * b.stride]);
    if (Math.max(first, second) >= MAX_AXIS_LENGTH || isSeen[first * MAX_AXIS_LENGTH + second]++) return undefined;
  }
  return indices.map((known) => [...known.keys()].sort((x, y) => x - y));
}

/** Maps ascending values, which may be rounded and may skip bins, to the bins of a uniform axis. */
function assignBins(values: number[]): { axis: Axis; length: number; bins: Map<number, number> } | undefined {
  if (values.length < MIN_AXIS_LENGTH) return undefined;
  const differences = values.slice(1).map((value, i) => value - values[i]);
  const typicalStep = median(differences);
  const bins = new Map([[values[0], 0]]);
  let lastBin = 0;
  for (const [i, difference] of differences.entries()) {
    const binCount = Math.round(difference / typicalStep);
    if (!(binCount >= 1)) return undefined;
    bins.set(values[i + 1], (lastBin += binCount));
  }
  const step = (values.at(-1)! - values[0]) / lastBin;
  return lastBin < MAX_AXIS_LENGTH ? { axis: { origin: values[0], step }, length: lastBin + 1, bins } : undefined;
}
