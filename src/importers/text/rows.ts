import { InputError } from "../../core/errors.ts";
import { createTruncatedFileError } from "../common/errors.ts";
import {
  parseCell,
  CR,
  isComment,
  isNumber,
  LF,
  findLineEnd,
  getLineNumber,
  splitCells,
  decodeText,
  type Dialect,
} from "./cells.ts";
import type { Layout } from "./layout.ts";

type Column = Float32Array | Float64Array;

interface Cursor {
  offset: number;
  rowCount: number;
  capacity: number;
}

/** Powers up to 1e22 are exact in float64, so a number of up to 15 digits parses as it does with `Number`. */
const POWERS_OF_TEN = Float64Array.from({ length: 23 }, (_, i) => Number(`1e${i}`));
/** Instruments write sentinel values such as 9.9e37 for a missing sample. */
const MIN_MISSING_SENTINEL = 9e31;
const TAB = 0x09;
/** V8 optimizes a function that is called repeatedly better than one long call. */
const CHUNK_BYTES = 1 << 16;
const MAX_ROW_BYTES = 1 << 16;
const MAX_FOOTER_LINES = 1000;

/** Reads the numeric columns of every row from offset `start`. Skips empty rows, comments and a footer. */
export function readRows(
  bytes: Uint8Array,
  start: number,
  layout: Layout,
  formatLocation = (offset: number) => `Line ${getLineNumber(bytes, offset)}`,
): Column[] {
  let columns = allocateColumns(bytes, layout, estimateRowCount(bytes, start));
  const indexColumnsByCell = () =>
    Array.from({ length: layout.width }, (_, cell) => columns[layout.columns.indexOf(cell)]);
  let targets = indexColumnsByCell();
  // The fast path reads up to three bytes beyond a line break.
  const fastBytes = bytes.subarray(0, -3);
  const lastBreak = Math.max(
    fastBytes.lastIndexOf(LF),
    bytes[findLineEnd(bytes, start)] === CR ? fastBytes.lastIndexOf(CR) : -1,
  );
  const cursor: Cursor = { offset: start, rowCount: 0, capacity: columns[0].length };
  let invalidRow: { offset: number; text: string; rowCount: number; lineCount: number } | undefined;
  let isUnterminated = false;
  for (;;) {
    for (let end = -1; cursor.offset > end && end < lastBreak;) {
      end = Math.min(lastBreak, cursor.offset + CHUNK_BYTES);
      readPlainRows(bytes, end, layout, targets, cursor);
    }
    if (invalidRow && (cursor.rowCount > invalidRow.rowCount || invalidRow.lineCount > MAX_FOOTER_LINES)) {
      throw new InputError(
        "invalid-table",
        `${formatLocation(invalidRow.offset)} has "${invalidRow.text.slice(0, 40)}" where a sample should be. Correct or remove it.`,
      );
    }
    if (cursor.offset >= bytes.length) break;
    if (cursor.rowCount === cursor.capacity) {
      columns = allocateColumns(bytes, layout, 2 * cursor.capacity, columns);
      targets = indexColumnsByCell();
      cursor.capacity *= 2;
      continue;
    }
    const { offset } = cursor;
    const end = findLineEnd(bytes, offset);
    cursor.offset = end + 1;
    const line = decodeText(bytes, offset, Math.min(end, offset + MAX_ROW_BYTES));
    const cells = splitCells(line, layout);
    // In a single-column table, pandas writes a missing value as "" to distinguish it from an empty row.
    if (isComment(line) || (!layout.columns.some((i) => cells[i]) && !(layout.width === 1 && line === '""'))) continue;
    const values = layout.columns.map((i) => parseCell(cells[i] ?? "", layout));
    const hasExtraCells = isNumber(cells[layout.width], layout);
    isUnterminated = end === bytes.length && /^[\s"]*[-+\d.]/.test(cells[layout.columns[0]] ?? "");
    if (isUnterminated && (values.includes(undefined) || cells.length <= layout.columns.at(-1)!))
      throw createTruncatedFileError("the last row is incomplete");
    if (values.includes(undefined) || hasExtraCells) {
      invalidRow ??= {
        offset,
        text: hasExtraCells ? line : cells[layout.columns[values.indexOf(undefined)]],
        rowCount: cursor.rowCount,
        lineCount: 0,
      };
      invalidRow.lineCount++;
      continue;
    }
    values.forEach(
      (value, i) => (columns[i][cursor.rowCount] = Math.abs(value!) < MIN_MISSING_SENTINEL ? value! : NaN),
    );
    cursor.rowCount++;
  }
  const trimmedColumns = columns.map((column) => column.subarray(0, cursor.rowCount));
  if (isUnterminated && isLastValueOutlier(trimmedColumns.at(-1)!))
    throw createTruncatedFileError("the last number is incomplete");
  return trimmedColumns;
}

/** Reads one long row of numbers, whose first cell may be a name. */
export function readSingleRow(line: Uint8Array, { separator, decimal }: Dialect): Column {
  const separatorCode = separator.charCodeAt(0);
  const stacked = new Uint8Array(line.length + 1).fill(LF);
  for (let i = 0; i < line.length; i++) if (line[i] !== separatorCode && line[i] !== TAB) stacked[i] = line[i];
  const firstEnd = findLineEnd(stacked, 0);
  const hasName =
    parseCell(decodeText(stacked, 0, Math.min(firstEnd, 500)).replaceAll('"', "").trim(), { decimal }) === undefined;
  const layout: Layout = { separator: ";", decimal, columns: [0], width: 1 };
  return readRows(
    stacked,
    hasName ? firstEnd : 0,
    layout,
    (offset) => `Cell ${getLineNumber(stacked, offset)} of a row`,
  )[0];
}

/**
 * Extrapolates from one block, since counting all lines takes as long as parsing them. It adds a 25% margin, because
 * unwritten pages use no memory.
 */
function estimateRowCount(bytes: Uint8Array, start: number): number {
  const block = bytes.subarray(Math.max(start, bytes.length >> 1)).subarray(0, 1 << 14);
  const countLines = (lineBreak: number) => block.reduce((sum, byte) => sum + Number(byte === lineBreak), 1);
  return (
    16 + Math.ceil((1.25 * Math.max(countLines(LF), countLines(CR)) * (bytes.length - start)) / (block.length + 1))
  );
}

/** Large tables of short cells use float32: they have few digits, and float64 would take more memory than the text. */
function allocateColumns(
  bytes: Uint8Array,
  layout: Layout,
  rowCount: number,
  previousColumns: Column[] = [],
): Column[] {
  const cells = rowCount * layout.columns.length;
  if (cells > 2 * bytes.length + 2 ** 20)
    throw new InputError(
      "invalid-table",
      "Most cells of the table are empty. Save the samples with one column for each channel.",
    );
  const hasShortCells = cells > 2 ** 23 && bytes.length < 5 * cells;
  return layout.columns.map((_, i) => {
    const isFloat32 = previousColumns[i]
      ? previousColumns[i] instanceof Float32Array
      : hasShortCells && (i > 0 || layout.width === 1);
    const column = isFloat32 ? new Float32Array(rowCount) : new Float64Array(rowCount);
    column.set(previousColumns[i] ?? []);
    return column;
  });
}

/** Detects a truncated last number: "1.5e-03" truncated to "1.5" still parses, but far exceeds all other values. */
function isLastValueOutlier(column: Column): boolean {
  const last = Math.abs(column.at(-1) ?? 0);
  return column.length > 16 && last > 0 && !column.subarray(0, -1).some((value) => 4 * Math.abs(value) > last);
}

/** The fast path. Stops at the start of the first row that is not plain numbers, or that starts after `end`. */
function readPlainRows(
  bytes: Uint8Array,
  end: number,
  dialect: Dialect,
  targets: (Column | undefined)[],
  cursor: Cursor,
): void {
  // The compiler folds local constants, but loads those of a bundled module on each use.
  const SPACE = 0x20,
    QUOTE = 0x22,
    PLUS = 0x2b,
    MINUS = 0x2d,
    ZERO = 0x30,
    LOWER_E = 0x65;
  const powersOfTen = POWERS_OF_TEN;
  const separator = dialect.separator.charCodeAt(0);
  const decimal = dialect.decimal.charCodeAt(0);
  const blank = separator === TAB ? SPACE : TAB;
  const lastCell = targets.length - 1;
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  let rowStart = cursor.offset;
  let rowCount = cursor.rowCount;
  const { capacity } = cursor;
  rowLoop: while (rowStart <= end && rowCount < capacity) {
    let offset = rowStart;
    let byte = bytes[offset];
    if (byte === LF || byte === CR) {
      rowStart++;
      continue;
    }
    for (let cell = 0; ; cell++) {
      const target = targets[cell];
      while (byte === SPACE || byte === blank) byte = bytes[++offset];
      const isQuoted = byte === QUOTE;
      if (isQuoted) byte = bytes[++offset];
      if (target === undefined) {
        if (cell === 0 && byte < 0x30 && byte !== separator && byte !== QUOTE) break rowLoop;
        const stop = isQuoted ? QUOTE : separator;
        while (byte !== stop && byte !== LF && byte !== CR) byte = bytes[++offset];
      } else {
        // The sign of a sample is unpredictable, so it is handled without a branch.
        const minusCount = +(byte === MINUS);
        byte = bytes[(offset += minusCount | +(byte === PLUS))];
        let digitsStart = offset;
        let value = 0;
        let exponent = 0;
        for (; (byte - ZERO) >>> 0 < 10; byte = bytes[++offset]) value = value * 10 + (byte - ZERO);
        if (byte === decimal && (isQuoted || decimal !== separator)) {
          const point = offset;
          // Four digits per step (SWAR). A byte is a digit if neither it nor its sum with 6 exceeds 15 after the XOR.
          let word = view.getInt32(++offset, true) ^ 0x30303030;
          while (((word | (word + 0x06060606)) & 0xf0f0f0f0) === 0) {
            const pairs = (Math.imul(word, 10) + (word >> 8)) | 0;
            value = value * 1e4 + ((pairs & 0xff) * 100 + ((pairs >> 16) & 0xff));
            word = view.getInt32((offset += 4), true) ^ 0x30303030;
          }
          for (; (word & 0xff) < 10; word >>= 8, offset++) value = value * 10 + (word & 0xff);
          byte = (word & 0xff) ^ ZERO;
          exponent = point + 1 - offset;
          digitsStart++;
        }
        if (offset === digitsStart) break rowLoop;
        if ((byte | 0x20) === LOWER_E) {
          byte = bytes[++offset];
          const sign = byte === MINUS ? -1 : 1;
          if (byte === MINUS || byte === PLUS) byte = bytes[++offset];
          let power = 0;
          for (digitsStart = offset; (byte - ZERO) >>> 0 < 10; byte = bytes[++offset])
            power = Math.min(power * 10 + (byte - ZERO), 999) | 0;
          if (offset === digitsStart) break rowLoop;
          exponent += sign * power;
        }
        if (exponent < -44 || exponent > 22) break rowLoop;
        if (exponent < -22) value = value / powersOfTen[-22 - exponent] / 1e22;
        else value = exponent < 0 ? value / powersOfTen[-exponent] : value * powersOfTen[exponent];
        if (!(value < MIN_MISSING_SENTINEL)) break rowLoop;
        target[rowCount] = value * (1 - 2 * minusCount);
      }
      if (isQuoted) {
        if (byte !== QUOTE) break rowLoop;
        byte = bytes[++offset];
      }
      const cellEnd = offset;
      while (byte === SPACE || byte === blank) byte = bytes[++offset];
      if (cell === lastCell) break;
      if (byte === separator) byte = bytes[++offset];
      else if (separator !== SPACE || offset === cellEnd) break rowLoop;
    }
    if (byte !== LF && byte !== CR) break;
    rowCount++;
    rowStart = offset + 1;
  }
  cursor.offset = rowStart;
  cursor.rowCount = rowCount;
}
