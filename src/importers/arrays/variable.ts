import { createStridedChannel, type Channel, type SampleArray } from "../../core/capture.ts";
import { InputError } from "../../core/errors.ts";
import type { Settings } from "../../core/settings.ts";
import type { SampleType } from "../common/bytes.ts";
import { getSegmentIndex } from "../common/reader.ts";
import { countElements } from "../../dsp/shape.ts";

/** Limits on the traversal of a container file, far above what a capture needs. */
export const MAX_VARIABLES = 100_000;
const MAX_DEPTH = 8;
const MAX_ARRAY_CHANNELS = 16;

/** Describes the limit that a traversal exceeds at `depth`, after `variableCount` variables. */
export function describeExceededLimit(depth: number, variableCount: number): string | undefined {
  if (depth > MAX_DEPTH) return `The file nests structs, cells or groups deeper than the limit of ${MAX_DEPTH} levels.`;
  if (variableCount >= MAX_VARIABLES) return `The file has more variables than the limit of ${MAX_VARIABLES}.`;
  return undefined;
}

/** A numeric array in a MAT, NumPy or HDF5 file. */
export interface ArrayVariable {
  /** The path, with a dot after each struct or group. */
  name: string;
  shape: number[];
  type: SampleType;
  isComplex: boolean;
  isColumnMajor: boolean;
  /** Returns one array, with real and imaginary parts interleaved if complex, or one array per part. */
  loadParts(): SampleArray[];
}

export type Variable = ArrayVariable | { name: string; value: number | string };

export function createTextVariable(name: string, characters: SampleArray): Variable {
  return { name, value: String.fromCharCode(...characters.subarray(0, 256)) };
}

export function describeArray({ shape, isComplex, type }: ArrayVariable): string {
  return `${shape.join(" x ")} ${isComplex ? "complex " : ""}${type}`;
}

/** Splits a path into the parent struct or group, with its trailing dot, and the variable's own name. */
export function splitPath(name: string): [parentPath: string, leaf: string] {
  const index = name.lastIndexOf(".") + 1;
  return [name.slice(0, index), name.slice(index)];
}

/** Looks up scalar variables by `parentPath` and the first of `leaves` that exists. */
export function createScalarLookup(variables: Variable[]) {
  const byName = new Map(variables.map((variable) => [variable.name, variable]));
  const findScalar = (parentPath: string, leaves: string[]) => {
    const variable = leaves.map((leaf) => byName.get(parentPath + leaf)).find(Boolean);
    return variable && readScalar(variable);
  };
  return {
    getNumber: (parentPath: string, ...leaves: string[]) =>
      [findScalar(parentPath, leaves)].find((value) => typeof value === "number"),
    getText: (parentPath: string, ...leaves: string[]) =>
      [findScalar(parentPath, leaves)].find((value) => typeof value === "string"),
  };
}

export function readScalar(variable: Variable): number | string | undefined {
  if ("value" in variable) return variable.value;
  return countElements(variable.shape) === 1 ? variable.loadParts()[0][0] : undefined;
}

/**
 * The longest axis is time. A short axis indexes channels, and a third or long axis indexes segments. With
 * `isSegmented`, the second-longest axis always indexes segments.
 */
export function extractChannels(array: ArrayVariable, name: string, settings: Settings, isSegmented = false) {
  const { shape, isColumnMajor, isComplex } = array;
  const [time = { size: 1, step: 1 }, ...others] = shape
    .map((size, axis) => ({ size, step: countElements(isColumnMajor ? shape.slice(0, axis) : shape.slice(axis + 1)) }))
    .filter(({ size }) => size > 1)
    .sort((a, b) => b.size - a.size);
  const traceCount = countElements(others.map(({ size }) => size));
  const areAllChannels = !isSegmented && traceCount <= (others.length === 1 ? MAX_ARRAY_CHANNELS : 4);
  const [segmentAxis = { size: 1, step: 0 }, ...channelAxes] = areAllChannels
    ? [{ size: 1, step: 0 }, ...others]
    : others;
  if (
    traceCount / segmentAxis.size > MAX_ARRAY_CHANNELS ||
    (!isSegmented && !areAllChannels && time.size < 8 * segmentAxis.size)
  ) {
    throw new InputError(
      "unsupported-content",
      `The array ${array.name} is ${describeArray(array)}, but a waveform has a few long channels. ` +
        "Save the samples with one row or column for each channel.",
    );
  }
  const starts = channelAxes.reduce(
    (offsets, { size, step }) => offsets.flatMap((start) => Array.from({ length: size }, (_, i) => start + i * step)),
    [getSegmentIndex(segmentAxis.size, settings) * segmentAxis.step],
  );
  const parts = array.loadParts();
  const channels = starts.flatMap((start, i): Channel[] => {
    const label = starts.length > 1 ? `${name}${/\d$/.test(name) ? "_" : ""}${i + 1}` : name;
    if (!isComplex) return [createStridedChannel(label, parts[0], start, time.size, time.step)];
    return [".re", ".im"].map((suffix, part) =>
      parts.length === 2
        ? createStridedChannel(label + suffix, parts[part], start, time.size, time.step)
        : createStridedChannel(label + suffix, parts[0], 2 * start + part, time.size, 2 * time.step),
    );
  });
  return { channels, segments: segmentAxis.size };
}
