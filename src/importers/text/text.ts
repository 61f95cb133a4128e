import { sliceChannel, MAX_CHANNELS, createChannel, type Channel } from "../../core/capture.ts";
import { InputError } from "../../core/errors.ts";
import type { Settings } from "../../core/settings.ts";
import { splitIq } from "../common/channels.ts";
import { createTruncatedFileError, createNoSamplesError, createUnsupportedContentError } from "../common/errors.ts";
import { getSegmentIndex, SPECTRUM, type Reader, type Recording } from "../common/reader.ts";
import { normalizeUnit, parseTimeUnit } from "../common/units.ts";
import { applyTimeAxis, MAX_UNITLESS_INTERVAL_S } from "../common/timeAxis.ts";
import { readHistogramMatrix } from "../histogram/fromText.ts";
import { readTriplets } from "../histogram/triplets.ts";
import { parseCell, isComment, isNumber, findLineEnd, splitCells, decodeText } from "./cells.ts";
import { splitComplexCells } from "./complex.ts";
import {
  parseColumnTitles,
  parseHeaderFields,
  parseSignalFields,
  parseTitle,
  type HeaderFields,
  type Title,
} from "./header.ts";
import { findHeader, detectLayout, type Layout } from "./layout.ts";
import { readSingleRow, readRows } from "./rows.ts";
import { findTimeColumn, detectSegmentLength } from "./timeColumn.ts";
import { VENDORS } from "./vendors.ts";

interface Table {
  header: string[];
  /** The name and unit of each come from its title. The name may be empty. */
  columns: Channel[];
}

/** Tektronix TDS and DPO oscilloscopes write their header fields in columns left of the first samples. */
const SIDE_HEADER_BYTES = 2048;
const INTERVAL_KEY = /^(xinc(r|rement)?|xdelta|tinc|sampl(e|ing)(interval|period)|dt|deltat|timestep)$/;
const RATE_KEY = /^(sampl(e|ing)(rate|freq(uency)?)|fs)$/;

/** Reads delimited text, exported by an instrument or written by a user. */
export const readText: Reader = (file, settings) => {
  const bytes = splitComplexCells(convertToUtf8(file));
  const head = decodeText(bytes, 0, 256);
  const layout = detectLayout(bytes);
  const matrix = readHistogramMatrix(bytes, layout);
  if (matrix) return matrix;
  const { header, columns } =
    layout.columns.length > MAX_CHANNELS ? readRowTable(bytes, layout) : readColumnTable(bytes, layout);
  const fields = parseHeaderFields(header, layout);
  const triplets = readTriplets(columns, { format: "Text", ...parseSignalFields(fields) });
  if (triplets) return triplets;
  if (/^LECROY.*Histogram/i.test(head) || /^File Format\W+.*(Database|Histogram|Eye)/i.test(head))
    throw createUnsupportedContentError("a histogram in an unknown layout");
  const headerText = header.slice(0, 200).join("\n");
  const vendor = VENDORS.find(({ signature }) => signature.test(headerText));
  const declaredCount = vendor?.getDeclaredRowCount?.(fields) ?? 0;
  if (declaredCount > columns[0].length)
    throw createTruncatedFileError(`expected ${declaredCount} samples, found ${columns[0].length}`);

  // Tektronix interleaves I and Q rows, so the interval comes from the header and not from the time column.
  const isIq = /^"?IQ_/m.test(headerText) && columns.length === 2;
  const sampled = applyTimeBase(
    isIq
      ? [columns[1]]
      : columns.map((column) => (vendor?.isUntitled ? { ...column, name: "", unit: undefined } : column)),
    { header, fields, layout, isInstrumentFile: Boolean(vendor) },
    settings,
  );
  const source = fields.getText(/^source(name)?$/);
  const channels = sampled.channels
    .filter(({ name }) => !/peak detect/i.test(name))
    .map((channel, i, { length }) => ({
      ...channel,
      name: channel.name.replace(/^(?=\d+$)/, "CH") || (length === 1 && source) || `CH${i + 1}`,
      unit: normalizeUnit(
        channel.unit ??
          fields
            .getText(/^(y|vertical)units?$/)
            ?.replace(/^CH\d:/, "")
            .split(/\s/)[0],
      ),
    }));
  return {
    kind: "waveform",
    format: vendor?.format ?? "Text",
    ...sampled,
    channels: isIq ? channels.flatMap(splitIq) : channels,
    ...parseSignalFields(fields),
    triggerTimestamp: /^#1\W+(\d+-\w+-\d+ [\d:]+)/m.exec(headerText)?.[1],
  };
};

function convertToUtf8(bytes: Uint8Array): Uint8Array {
  if (bytes[0] === 0xef && bytes[1] === 0xbb) return bytes.subarray(3);
  if (bytes[0] + bytes[1] !== 0xff + 0xfe) return bytes;
  return new TextEncoder().encode(new TextDecoder(bytes[0] === 0xff ? "utf-16le" : "utf-16be").decode(bytes));
}

function createTitledChannel(values: Float32Array | Float64Array, { name, unit }: Title): Channel {
  return { ...createChannel(name, values), unit };
}

function readColumnTable(bytes: Uint8Array, layout: Layout): Table {
  const { lines, dataStart } = findHeader(bytes, layout);
  const titles = parseColumnTitles(lines, layout);
  const columns = readRows(bytes, dataStart, layout).map((values, i) => createTitledChannel(values, titles[i]));
  const sideLines =
    layout.columns[0] > 1 ? decodeText(bytes, dataStart, dataStart + SIDE_HEADER_BYTES).split(/[\r\n]+/) : [];
  const nonEmptyColumns = columns.filter(({ codes }) => codes.some((value) => !Number.isNaN(value)));
  if (!nonEmptyColumns.length) throw createNoSamplesError();
  return { header: [...lines, ...sideLines], columns: nonEmptyColumns };
}

/** Reads a table with one row per channel. */
function readRowTable(bytes: Uint8Array, layout: Layout): Table {
  const table: Table = { header: [], columns: [] };
  for (let offset = 0, end = 0; offset < bytes.length; offset = end + 1) {
    end = findLineEnd(bytes, offset);
    if (end === offset) continue;
    const start = decodeText(bytes, offset, Math.min(end, offset + 4096));
    const cells = splitCells(start, layout);
    if (isComment(start) || cells.filter((cell) => isNumber(cell, layout)).length < MAX_CHANNELS) {
      if (table.header.length < 200) table.header.push(start);
    } else {
      const title = parseTitle(parseCell(cells[0], layout) === undefined ? cells[0] : "");
      table.columns.push(createTitledChannel(readSingleRow(bytes.subarray(offset, end), layout), title));
    }
    if (table.columns.length > MAX_CHANNELS) break;
  }
  if (table.columns.length > MAX_CHANNELS || !table.columns.length) {
    throw new InputError(
      "size-limit-exceeded",
      `The table has more than ${MAX_CHANNELS} columns and rows, and the limit is ${MAX_CHANNELS} channels, including time. ` +
        "Save fewer channels. An eye histogram may be larger, but needs non-negative counts with equal sums at each time.",
    );
  }
  if (table.columns.some(({ length }) => length !== table.columns[0].length))
    throw createTruncatedFileError("the rows differ in length");
  return table;
}

interface TimeBaseContext {
  header: string[];
  fields: HeaderFields;
  layout: Layout;
  isInstrumentFile: boolean;
}

function applyTimeBase(
  columns: Channel[],
  context: TimeBaseContext,
  settings: Settings,
): Pick<Recording, "channels" | "notes" | "segments" | "otherContent"> {
  const { fields, isInstrumentFile } = context;
  const interval = fields.getSeconds(INTERVAL_KEY);
  const rateHz = fields.getHertz(RATE_KEY);
  const isIntervalTrusted =
    interval && (isInstrumentFile || interval.hasUnit || interval.value < MAX_UNITLESS_INTERVAL_S);
  const nominalIntervalS = isIntervalTrusted ? interval.value : rateHz && 1 / rateHz;
  const { time, channels } = findTimeColumn(columns);
  const axisUnit = time?.unit ?? fields.getText(/^(x|horizontal)units?$/);
  const otherContent =
    /^([kmg]?hz|hertz)\b/i.test(axisUnit ?? "") || /^freq/i.test(time?.name ?? "") ? SPECTRUM : undefined;
  const { length } = columns[0];
  const declaredCount =
    fields.getCount(/^segmentsize$/) ?? (isInstrumentFile ? fields.getCount(/^points$/) : undefined);
  const samplesPerSegment =
    declaredCount && length % declaredCount === 0 ? declaredCount : time ? detectSegmentLength(time) : length;
  const segments = length / samplesPerSegment;
  const sliceSegment = (column: Channel) =>
    sliceChannel(column, getSegmentIndex(segments, settings) * samplesPerSegment, samplesPerSegment);
  const sampled = time
    ? applyTimeAxis(channels.map(sliceSegment), sliceSegment(time), {
        nominalIntervalS,
        unitS: getTimeUnitS(time, context),
      })
    : {
        channels: channels.map((channel) => ({ ...sliceSegment(channel), sampleIntervalS: nominalIntervalS })),
        notes: [],
      };
  return { ...sampled, segments, otherContent };
}

function getTimeUnitS(
  time: Channel,
  { header, fields, layout, isInstrumentFile }: TimeBaseContext,
): number | undefined {
  // Rigol's time column is a row counter, and the interval is under the title "Increment".
  const [titles = [], values = []] = header.slice(-2).map((line) => splitCells(line, layout));
  const increment = parseCell(values[titles.findIndex((title) => /^increment$/i.test(title))] ?? "", layout);
  if (increment) return increment;
  if (time.unit) return parseTimeUnit(time.unit);
  // Instruments write seconds, regardless of the display unit in the header.
  if (isInstrumentFile) return Number.isInteger(time.codes[0]) && time.codes[1] === time.codes[0] + 1 ? undefined : 1;
  const headerUnit = /\b(?:time|t)\s*(?:[([]|in )\s*([^\s)\],;]+)/i.exec(header.slice(-4).join("\n"))?.[1];
  return parseTimeUnit(fields.getText(/^(x|time|horizontal)units?$/) ?? headerUnit);
}
