import { type Channel, createStridedChannel, MAX_CHANNELS } from "../../core/capture.ts";
import { InputError } from "../../core/errors.ts";
import { createFieldReader, decodeSamples, getBytesPerSample, type SampleType, sliceBytes } from "../common/bytes.ts";
import { createCorruptFileError, createUnsupportedContentError } from "../common/errors.ts";
import { getSegmentIndex, type PairReader, PEAK_PAIRS, SPECTRUM } from "../common/reader.ts";

const PAYLOAD_HEADER_BYTES = 8;
const TIMESTAMP_BYTES = 8;
/** By the payload's type code. In type 6, each row starts with a float64 time. */
const PAYLOAD_TYPES: Record<number, { type: SampleType; timeBytes?: number; signalFormat: RegExp } | undefined> = {
  0: { type: "int8", signalFormat: /INT8/ },
  1: { type: "int16", signalFormat: /INT16/ },
  4: { type: "float32", signalFormat: /_FLOAT/ },
  5: { type: "float64", signalFormat: /_DOUBLE/ },
  6: { type: "float32", timeBytes: 8, signalFormat: /XYDOUBLEFLOAT/ },
};

type Properties = ReturnType<typeof parseProperties>;

/** The XML header (.bin) and the payload (.Wfm.bin) of Rohde & Schwarz RTO, RTE and RTP oscilloscopes. */
export const readRohdeSchwarz: PairReader = (header, payload, settings) => {
  const properties = parseProperties(header);
  const { getText, getNumber } = properties;
  if (getText("SourceType").includes("DIGITAL")) throw createUnsupportedContentError("logic levels");
  if (/SPECTRUM|FFT/.test(getText("SourceType"))) throw createUnsupportedContentError(SPECTRUM);
  if (/ENVELOPE|PEAK/.test(getText("TraceType"))) throw createUnsupportedContentError(PEAK_PAIRS);

  const typeCode = createFieldReader(payload).readUint32(0);
  const { type, timeBytes = 0, signalFormat } = PAYLOAD_TYPES[typeCode] ?? {};
  if (!type || !signalFormat) {
    throw new InputError(
      "unsupported-format",
      `The .Wfm.bin file has the unsupported sample type ${typeCode}. Export the waveform as floats.`,
    );
  }
  const slots = listChannelSlots(properties);
  const width = getBytesPerSample(type);
  const rowBytes = timeBytes + slots.length * width;
  const [length, storedLength, leadingCount] = [
    "RecordLength",
    "SignalHardwareRecordLength",
    "LeadingSettlingSamples",
  ].map((name) => getNumber(name));
  const segments = getText("NumberOfAcquisitions") ? getNumber("NumberOfAcquisitions") : 1;
  const timestampBytes = getText("TimestampState").endsWith("_ON") ? TIMESTAMP_BYTES : 0;
  const segmentBytes = timestampBytes + storedLength * rowBytes;
  const data = sliceBytes(payload, PAYLOAD_HEADER_BYTES, segments * segmentBytes);
  const hasOtherFormat = getText("SignalFormat") && !signalFormat.test(getText("SignalFormat"));
  if (hasOtherFormat || payload.length - data.length >= PAYLOAD_HEADER_BYTES + rowBytes + timestampBytes) {
    throw createCorruptFileError("the header and the .Wfm.bin file are not from the same export");
  }
  if (!Number.isInteger(length) || leadingCount + length > storedLength) {
    throw createCorruptFileError(`the header's RecordLength ${length} does not fit the ${storedLength} stored samples`);
  }
  const start = getSegmentIndex(segments, settings) * segmentBytes + timestampBytes + leadingCount * rowBytes;
  const codes = decodeSamples(sliceBytes(data, start, length * rowBytes), type);
  const sampleIntervalS = (getNumber("XStop") - getNumber("XStart")) / length;
  return {
    kind: "waveform",
    format: "Rohde & Schwarz BIN",
    channels: slots.map((slot, i) => {
      const name = /SOURCE_([A-Z]+\d+)/.exec(getText("Source", slot))?.[1] ?? `CH${i + 1}`;
      return {
        ...createStridedChannel(name, codes, timeBytes / width + i, length, rowBytes / width),
        ...(type.startsWith("int") && computeCodeScale(properties, slot)),
        unit: /_LEVEL_([VAW])$/.exec(getText("ViewUnit", slot))?.[1],
        sampleIntervalS,
        timeOriginSamples: getNumber("XStart") / sampleIntervalS,
      };
    }),
    segments,
    notes: [],
  };
};

/** With a `slot`, the getters read that channel's attribute of the property's `MultiChannel` counterpart. */
function parseProperties(header: Uint8Array) {
  const properties = new Map<string | undefined, Map<string, string>>();
  for (const [element] of new TextDecoder().decode(header).matchAll(/<Prop\b[^<>]*>/g)) {
    const attributes = new Map(Array.from(element.matchAll(/ (\w+)="([^"]*)"/g), ([, name, value]) => [name, value]));
    if (!properties.has(attributes.get("Name"))) properties.set(attributes.get("Name"), attributes);
  }
  const getText = (name: string, slot?: number) =>
    (slot === undefined
      ? properties.get(name)?.get("Value")
      : properties.get(`MultiChannel${name}`)?.get(`I_${slot}`)) ?? "";
  const getNumber = (name: string, slot?: number) => {
    const value = parseFloat(getText(name, slot));
    if (!Number.isFinite(value)) throw createCorruptFileError(`the Rohde & Schwarz header has no number for ${name}`);
    return value;
  };
  return { getText, getNumber };
}

/** The indices of the exported channels. A single channel has none. */
function listChannelSlots({ getText }: Properties): (number | undefined)[] {
  if (!getText("MultiChannelExport").endsWith("_ON")) return [undefined];
  return [...Array(MAX_CHANNELS).keys()].filter((slot) => getText("ExportState", slot).endsWith("_ON"));
}

function computeCodeScale({ getNumber }: Properties, slot?: number): Pick<Channel, "scale" | "offset"> {
  const voltsPerDivision = getNumber("VerticalScale", slot);
  return {
    scale: (voltsPerDivision * getNumber("VerticalDivisionCount")) / getNumber("NofQuantisationLevels"),
    offset: getNumber("VerticalOffset", slot) - getNumber("VerticalPosition", slot) * voltsPerDivision,
  };
}
