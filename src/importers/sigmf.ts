import { createStridedChannel, MAX_CHANNELS } from "../core/capture.ts";
import { getErrorMessage, InputError } from "../core/errors.ts";
import { z } from "../core/zod.ts";
import { range, sum } from "../dsp/statistics.ts";
import { createFieldReader, decodeSamples, findSampleType, getBytesPerSample, sliceBytes } from "./common/bytes.ts";
import { createCorruptFileError, createTruncatedFileError } from "./common/errors.ts";
import { getSegmentIndex, type PairReader, type Reader } from "./common/reader.ts";
import { listFileUnits } from "./companions.ts";

const KINDS = { f: "float", i: "int", u: "uint" } as const;
const TAR_BLOCK_BYTES = 512;

const count = z.number().int().min(0);
const metadataSchema = z.object({
  global: z.object({
    "core:datatype": z.string(),
    "core:sample_rate": z.number().positive().optional(),
    "core:num_channels": count.min(1).default(1),
    "core:offset": count.default(0),
    "core:trailing_bytes": count.default(0),
  }),
  captures: z
    .array(z.object({ "core:sample_start": count.default(0), "core:header_bytes": count.default(0) }))
    .default([]),
});

/** A SigMF recording: JSON metadata and interleaved samples. Each entry of `captures` is a segment. */
export const readSigmf: PairReader = (header, dataset, settings) => {
  const { global, captures } = parseMetadata(header);
  const [, domain, kind, bits, byteOrder] = /^([cr])([fiu])(\d+)(_le|_be)?$/.exec(global["core:datatype"]) ?? [];
  const type = kind && findSampleType(KINDS[kind as keyof typeof KINDS], Number(bits) / 8);
  if (!type) throw createCorruptFileError(`core:datatype is "${global["core:datatype"]}", not a type such as cf32_le`);
  const suffixes = domain === "c" ? [".re", ".im"] : [""];
  const stride = global["core:num_channels"] * suffixes.length;
  if (stride > MAX_CHANNELS) {
    throw new InputError("size-limit-exceeded", `The file has ${stride} channels, and the limit is ${MAX_CHANNELS}.`);
  }
  const rowBytes = stride * getBytesPerSample(type);
  const headerBytes = captures.map((capture) => capture["core:header_bytes"]);
  const rowCount = (dataset.length - sum(headerBytes) - global["core:trailing_bytes"]) / rowBytes;
  if (!Number.isInteger(rowCount)) {
    throw createTruncatedFileError(`the samples do not divide into rows of ${rowBytes} bytes`);
  }
  // Sample indices should be absolute, but some writers set core:offset and still count from 0.
  const firstIndex = Math.min(global["core:offset"], captures[0]?.["core:sample_start"] ?? 0);
  const starts = captures.length ? captures.map((capture) => capture["core:sample_start"] - firstIndex) : [0];
  if (starts.at(-1)! > rowCount) {
    throw createTruncatedFileError(`a capture starts at sample ${starts.at(-1)}, but there are ${rowCount}`);
  }
  const index = getSegmentIndex(starts.length, settings);
  const length = (starts[index + 1] ?? rowCount) - starts[index];
  const data = sliceBytes(dataset, sum(headerBytes.slice(0, index + 1)) + starts[index] * rowBytes, length * rowBytes);
  const codes = decodeSamples(data, type, byteOrder !== "_be");
  const sampleRateHz = global["core:sample_rate"];
  return {
    kind: "waveform",
    format: "SigMF",
    channels: range(0, global["core:num_channels"])
      .flatMap((channel) => suffixes.map((suffix) => `CH${channel + 1}${suffix}`))
      .map((name, i) => ({
        ...createStridedChannel(name, codes, i, length, stride),
        sampleIntervalS: sampleRateHz && 1 / sampleRateHz,
      })),
    segments: starts.length,
    notes: [],
  };
};

/** A SigMF archive is an uncompressed tar file. */
export const readSigmfArchive: Reader = (bytes, settings) => {
  const recordings = listFileUnits(listTarMembers(bytes)).filter(
    (unit) => unit.length === 2 && unit[0].name.endsWith(".sigmf-meta"),
  );
  if (recordings.length !== 1) {
    throw new InputError(
      "unsupported-format",
      `The file is a tar archive that does not hold exactly one SigMF recording. Extract it and open the files in it.`,
    );
  }
  const [[header, dataset]] = recordings;
  return readSigmf(header.data, dataset.data, settings);
};

function parseMetadata(header: Uint8Array) {
  let json: unknown;
  try {
    json = JSON.parse(new TextDecoder().decode(header));
  } catch (cause) {
    throw createCorruptFileError(`the SigMF metadata is not valid JSON (${getErrorMessage(cause)})`, { cause });
  }
  const { data, error } = metadataSchema.safeParse(json);
  if (!data) throw createCorruptFileError(`the SigMF metadata has no valid ${error.issues[0].path.at(-1)?.toString()}`);
  return data;
}

function listTarMembers(bytes: Uint8Array): { name: string; data: Uint8Array }[] {
  const { readString } = createFieldReader(bytes);
  const members = [];
  for (let offset = 0; offset < bytes.length && bytes[offset];) {
    const data = sliceBytes(bytes, offset + TAR_BLOCK_BYTES, parseInt(readString(offset + 124, 12), 8));
    const isRegularFile = ["", "0"].includes(readString(offset + 156, 1));
    if (isRegularFile) members.push({ name: readString(offset, 100), data });
    offset += TAR_BLOCK_BYTES * (1 + Math.ceil(data.length / TAR_BLOCK_BYTES));
  }
  return members;
}
