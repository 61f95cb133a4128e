import { MAX_CHANNELS, createChannel, type Channel } from "../../core/capture.ts";
import { InputError } from "../../core/errors.ts";
import { createFieldReader, decodeSamples, sliceBytes } from "../common/bytes.ts";
import { createCorruptFileError, createUnsupportedContentError } from "../common/errors.ts";
import { PEAK_PAIRS, getSegmentIndex, SPECTRUM, type Reader } from "../common/reader.ts";

const UNITS: Record<number, string | undefined> = { 1: "V", 4: "A", 5: "dB" };
const UNIT_HERTZ = 6;
const BUFFER_TYPES = { samples: 1, maxima: 2, minima: 3, logic: 6 };
const MIN_HEADER_BYTES = 128;
const MAX_TRAILING_BYTES = 512;

interface Trace {
  label: string;
  segment: number;
  /** See `Recording.otherContent`. */
  otherContent?: string;
  toChannel(name: string): Channel;
}

/** The binary format of Agilent and Keysight oscilloscopes, also used by Rigol. */
export const readKeysightBin: Reader = (bytes, settings) => {
  const isRigol = createFieldReader(bytes).readString(0, 2) === "RG";
  const traces = readTraces(bytes);
  const usable = traces.filter(({ otherContent }) => !otherContent);
  if (traces.length && !usable.length) throw createUnsupportedContentError(traces[0].otherContent!);

  // Each segment is a separate trace with the label of its channel.
  const sources: Trace[][] = [];
  for (const trace of usable) {
    const source = sources.find(
      (candidate) => !isRigol && candidate[0].label === trace.label && candidate.at(-1)!.segment < trace.segment,
    );
    if (source) source.push(trace);
    else if (sources.push([trace]) > MAX_CHANNELS)
      throw createCorruptFileError(`the header lists more than ${MAX_CHANNELS} channels`);
  }
  const segments = Math.min(...sources.map(({ length }) => length));
  const omissionNotes = new Set(
    traces.flatMap(({ label, otherContent }) =>
      otherContent ? `${label || "A trace"} contains ${otherContent} and is skipped.` : [],
    ),
  );
  return {
    kind: "waveform",
    format: isRigol ? "Rigol BIN" : "Keysight BIN",
    channels: sources.map((source, i) => {
      const label = source[0].label || String(i + 1);
      return source[getSegmentIndex(segments, settings)].toChannel(/^\d+$/.test(label) ? `CH${label}` : label);
    }),
    segments,
    notes: [...omissionNotes],
  };
};

function readTraces(bytes: Uint8Array): Trace[] {
  const { readUint16, readUint32, readUint64, readFloat64, readString } = createFieldReader(bytes);
  // Version 03 has a 64-bit file size field. The field is skipped, because it is often wrong.
  let offset = readString(2, 2) === "03" && readUint32(16) >= MIN_HEADER_BYTES ? 16 : 12;
  const traces: Trace[] = [];
  for (let remaining = readUint32(offset - 4); remaining > 0; remaining--) {
    const header = offset;
    if (readUint32(header) < MIN_HEADER_BYTES) throw createCorruptFileError("a waveform header is too short");
    offset += readUint32(header);
    for (let buffers = readUint32(header + 8); buffers > 0; buffers--) {
      const [headerSize, type, width] = [readUint32(offset), readUint16(offset + 4), readUint16(offset + 6)];
      if (headerSize < 10) throw createCorruptFileError("a buffer header is too short");
      const payload = sliceBytes(
        bytes,
        offset + Math.max(12, headerSize),
        headerSize >= 16 ? readUint64(offset + 8) : readUint32(offset + 8),
      );
      offset += Math.max(12, headerSize) + payload.length;
      const otherContent = describeOtherContent(type, readUint32(header + 48));
      if (!otherContent && (width !== 4 || payload.length !== 4 * readUint32(header + 12))) {
        throw createCorruptFileError("the point count does not match the data size, so the time base is unreliable");
      }
      traces.push({
        label: readString(header + 112, 16),
        segment: readUint32(header) >= 140 ? readUint32(header + 136) : 0,
        otherContent,
        toChannel: (name) => ({
          ...createChannel(name, decodeSamples(payload, "float32"), readFloat64(header + 32)),
          unit: UNITS[readUint32(header + 52)],
          // Rigol stores half the time span in this field.
          timeOriginSamples:
            readString(0, 2) === "RG" ? undefined : readFloat64(header + 40) / readFloat64(header + 32),
        }),
      });
    }
  }
  // Rigol MSO5000 firmware writes the 8-bit codes of all channels under the header of 1,000 floats of one.
  if (readString(0, 2) === "RG" && bytes.length - offset > MAX_TRAILING_BYTES) {
    throw new InputError(
      "corrupt-file",
      `The header declares ${offset} bytes, but the file has ${bytes.length}. Some Rigol MSO5000 firmware writes 8-bit codes ` +
        "under such a header, with no valid scale or sample interval. Save the waveform as CSV.",
    );
  }
  return traces;
}

function describeOtherContent(bufferType: number, horizontalUnit: number): string | undefined {
  if (bufferType === BUFFER_TYPES.samples) return horizontalUnit === UNIT_HERTZ ? SPECTRUM : undefined;
  if (bufferType === BUFFER_TYPES.maxima || bufferType === BUFFER_TYPES.minima) return PEAK_PAIRS;
  return bufferType === BUFFER_TYPES.logic ? "logic levels" : "counts";
}
