import type { EyeHistogram } from "../../core/capture.ts";
import { range } from "../../dsp/statistics.ts";
import { createTruncatedFileError } from "../common/errors.ts";
import { decodeText, findLineEnd, isComment, parseCell, splitCells } from "../text/cells.ts";
import { type HeaderFields, parseHeaderFields, parseSignalFields } from "../text/header.ts";
import type { Layout } from "../text/layout.ts";
import { readSingleRow } from "../text/rows.ts";
import {
  type Axis,
  createHistogram,
  findTimeDimension,
  fitAxis,
  type Grid,
  MAX_AXIS_LENGTH,
  MIN_AXIS_LENGTH,
} from "./grid.ts";

const MAX_CELL_BYTES = 32;
const MAX_HEADER_LINES = 200;

type Row = Float32Array | Float64Array;

/**
 * Reads a matrix of hit counts. Its axes come from its first row and one of its columns, or from the header's `XInc`, `YOrg` and
 * `YInc`. Returns undefined if the table is not an eye histogram.
 */
export function readHistogramMatrix(bytes: Uint8Array, layout: Layout): EyeHistogram | undefined {
  const table = layout.columns.length >= MIN_AXIS_LENGTH ? splitMatrixLines(bytes, layout) : undefined;
  if (!table || table.lines.length < MIN_AXIS_LENGTH) return undefined;
  const [firstLine, ...otherLines] = table.lines;
  const otherRows = otherLines.map((line) => readSingleRow(line, layout));
  const width = Math.max(...otherRows.map(({ length }) => length));
  // `readSingleRow` skips empty cells.
  const restoreEmptyCells = (row: Row, line: Uint8Array) =>
    row.length < width ? parseCells(line, layout).subarray(0, width) : row;
  const rows = otherRows.map((row, i) => restoreEmptyCells(row, otherLines[i]));
  const axisColumn = range(0, width).find((column) => isAxis(rows.map((row) => row[column])));
  const columnCount = axisColumn === undefined ? width : width - 1;
  const omitAxisColumn = (row: Row) => (axisColumn === undefined ? row : row.filter((_, i) => i !== axisColumn));
  const firstNumbers = parseCells(firstLine, layout).filter(Number.isFinite);
  const columnLabels = firstNumbers.length === width ? omitAxisColumn(firstNumbers) : firstNumbers;
  const hasAxisRow = isAxis(columnLabels);
  if (!hasAxisRow) rows.unshift(restoreEmptyCells(readSingleRow(firstLine, layout), firstLine));
  if (rows.slice(0, -1).some(({ length }) => length !== width)) return undefined;
  if (rows.at(-1)!.length < width) throw createTruncatedFileError("the last row is incomplete");

  const values = new Float32Array(rows.length * columnCount);
  rows.forEach((row, i) => values.set(omitAxisColumn(row), i * columnCount));
  const grid: Grid = { values, shape: [rows.length, columnCount] };
  const timeDimension = findTimeDimension(grid);
  if (timeDimension === undefined) return undefined;
  const fields = parseHeaderFields(table.header, layout);
  const labels = [axisColumn !== undefined && rows.map((row) => row[axisColumn]), hasAxisRow && columnLabels];
  const findAxis = (prefix: "x" | "y", dimension: number) => {
    const unit = fields.getText(new RegExp(`^${prefix}units?$`));
    const axis = labels[dimension] ? fitAxis(labels[dimension], grid.shape[dimension], unit) : undefined;
    // pandas numbers the rows and the columns from 0.
    const isIndex = axis?.step === 1 && axis.origin === 0;
    return (isIndex ? undefined : axis) ?? parseHeaderAxis(fields, prefix, unit);
  };
  return createHistogram(grid, timeDimension, {
    format: "Text",
    ...parseSignalFields(fields),
    time: findAxis("x", timeDimension),
    amplitude: findAxis("y", 1 - timeDimension),
  });
}

/** Accepts both decimal marks, since a spreadsheet converts the numbers of a table but not the text of its title row. */
function parseNumber(cell: string): number {
  return parseCell(cell.replace(",", "."), { decimal: "." }) ?? NaN;
}

function parseCells(line: Uint8Array, layout: Layout): Float64Array {
  return Float64Array.from(splitCells(decodeText(line, 0, line.length), layout), parseNumber);
}

function isAxis(values: ArrayLike<number>): boolean {
  return values.length >= MIN_AXIS_LENGTH && fitAxis(values, values.length) !== undefined;
}

/** Returns undefined as soon as the table is larger than any histogram. */
function splitMatrixLines(bytes: Uint8Array, layout: Layout) {
  const header: string[] = [];
  const lines: Uint8Array[] = [];
  for (let offset = 0, end = 0; offset < bytes.length; offset = end + 1) {
    end = findLineEnd(bytes, offset);
    if (end - offset > MAX_AXIS_LENGTH * MAX_CELL_BYTES || lines.length > MAX_AXIS_LENGTH + 1) return undefined;
    const start = decodeText(bytes, offset, Math.min(end, offset + (MIN_AXIS_LENGTH + 2) * MAX_CELL_BYTES));
    const cells = splitCells(start, layout).slice(0, MIN_AXIS_LENGTH + 2);
    if (!isComment(start) && cells.filter((cell) => !Number.isNaN(parseNumber(cell))).length >= MIN_AXIS_LENGTH) {
      lines.push(bytes.subarray(offset, end));
    } else if (start && header.length < MAX_HEADER_LINES) header.push(start);
  }
  return { header, lines };
}

function parseHeaderAxis(fields: HeaderFields, prefix: "x" | "y", unit?: string): Axis | undefined {
  const [step, origin] = ["inc(r|rement)?", "(org|origin|bottom)"].map((suffix) =>
    parseNumber(fields.getText(new RegExp(`^${prefix}${suffix}$`)) ?? ""),
  );
  return step ? { origin: Number.isFinite(origin) ? origin : undefined, step, unit } : undefined;
}
