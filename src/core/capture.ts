export type SampleArray =
  Int8Array | Uint8Array | Int16Array | Uint16Array | Int32Array | Uint32Array | Float32Array | Float64Array;

/** A view of a file's own codes: sample i is `codes[i * stride] * scale + offset`. A missing sample is NaN or infinite. */
export interface Channel {
  name: string;
  codes: SampleArray;
  length: number;
  stride: number;
  scale: number;
  offset: number;
  /** "V", "W" and so on; absent for unscaled codes. */
  unit?: string;
  sampleIntervalS?: number;
  /** The time of the first sample relative to the trigger, in sample intervals, if the file specifies it. */
  timeOriginSamples?: number;
}

/** What a file's header states about the instrument's channel. */
export interface FrontEnd {
  /** The 3 dB bandwidth. */
  bandwidthHz?: number;
  /** The rms noise in that bandwidth, in the unit of the samples. */
  noise?: number;
}

export interface Waveform {
  kind: "waveform";
  /** The format's display name, such as "Keysight BIN". */
  format: string;
  channels: Channel[];
  /** The symbol rate, if the file specifies it. */
  baudHz?: number;
  frontEnd?: FrontEnd;
  /** How many segments the file holds; `channels` holds one of them. */
  segments?: number;
  /** Warnings about the samples: missing samples, clipping, resampling. */
  notes: string[];
}

export interface RgbaImage {
  kind: "image";
  width: number;
  height: number;
  /** Row-major from the top left; opaque. */
  rgba: Uint8ClampedArray;
}

/** The hit counts of an eye diagram on a uniform grid of time columns and amplitude rows. */
export interface EyeHistogram {
  kind: "histogram";
  /** The format's display name, such as "NumPy NPY". */
  format: string;
  columnCount: number;
  rowCount: number;
  /** `hits[row * columnCount + column]`, with row 0 the lowest amplitude. */
  hits: Float32Array;
  /** The time between columns, if the file specifies it. */
  columnIntervalS?: number;
  /** Set if the file's time axis is in unit intervals. */
  columnsPerUnitInterval?: number;
  /** Row r is centered on `origin + r * step`. Absent if the file has no amplitude axis. */
  amplitude?: { origin?: number; step: number; unit?: string };
  /** The symbol rate, if the file specifies it. */
  baudHz?: number;
  frontEnd?: FrontEnd;
  notes: string[];
}

export type Capture = Waveform | RgbaImage | EyeHistogram;

/** x, y, width and height in pixels. */
export type Box = [x: number, y: number, width: number, height: number];

/** x and y in pixels of the top left, top right, bottom right and bottom left corner of a quadrilateral. */
export type Corners = [number, number, number, number, number, number, number, number];

export interface InputFile {
  /** The path as the user gave or dropped it, with forward slashes. */
  name: string;
  size: number;
  bytes(): Promise<Uint8Array>;
}

export function createChannel(name: string, codes: SampleArray, sampleIntervalS?: number): Channel {
  return { name, codes, length: codes.length, stride: 1, scale: 1, offset: 0, sampleIntervalS };
}

/** Returns a view of every `stride`-th code from index `start`. */
export function createStridedChannel(
  name: string,
  codes: SampleArray,
  start: number,
  length: number,
  stride = 1,
): Channel {
  const end = length && start + (length - 1) * stride + 1;
  return { name, codes: codes.subarray(start, end), length, stride, scale: 1, offset: 0 };
}

export function sliceChannel(channel: Channel, start: number, length: number): Channel {
  const { codes } = createStridedChannel(channel.name, channel.codes, start * channel.stride, length, channel.stride);
  return { ...channel, codes, length };
}

/** Fills `out` with the samples from `start` on, in physical units. A missing sample takes the previous value. */
export function readBlock<T extends Float32Array | Float64Array>(channel: Channel, start: number, out: T): T {
  const { codes, stride, scale, offset } = channel;
  let lastValid = offset;
  for (let i = 0, offsetIndex = start * stride; i < out.length; i++, offsetIndex += stride) {
    const sample = codes[offsetIndex] * scale + offset;
    if (Number.isFinite(sample)) lastValid = sample;
    out[i] = lastValid;
  }
  return out;
}

/** Which of the pipelines analyzes a capture. */
export const CAPTURE_KINDS = ["screenshot", "histogram", "pam", "coherent"] as const;
export type CaptureKind = (typeof CAPTURE_KINDS)[number];

/** The maximum channel count of a file. */
export const MAX_CHANNELS = 32;
