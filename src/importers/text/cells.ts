export interface Dialect {
  /** A space matches any run of whitespace. */
  separator: "," | ";" | "\t" | "|" | " ";
  decimal: "." | ",";
}

const NUMBER = { ".": /^[-+]?(\d+\.?\d*|\.\d+)([ed][-+]?\d+)?$/i, ",": /^[-+]?(\d+,?\d*|,\d+)([ed][-+]?\d+)?$/i };
const MISSING_VALUE =
  /^([-+]?(nan|inf(inity)?|∞|1\.#(inf|ind|qnan)0*)|#?n\/?a|#(num|value|div\/0)!|null|none|[-–—?]+|)$/i;
const decoder = new TextDecoder();

export const LF = 10;
export const CR = 13;

/** Returns the offset of the first line break at or after `start`, or `bytes.length`. */
export function findLineEnd(bytes: Uint8Array, start: number): number {
  let index = start;
  while (index < bytes.length && bytes[index] !== LF && bytes[index] !== CR) index++;
  return index;
}

export function decodeText(bytes: Uint8Array, start: number, end: number): string {
  return decoder.decode(bytes.subarray(start, end));
}

export function getLineNumber(bytes: Uint8Array, offset: number): number {
  let line = 1;
  for (let index = 0; index < offset; index++)
    if (bytes[index] === LF || (bytes[index] === CR && bytes[index + 1] !== LF)) line++;
  return line;
}

export function isComment(line: string): boolean {
  return /^\s*"?(#(?!n\/a|num!|value!|div\/0!)|%|\/\/|!)/i.test(line);
}

export function splitCells(line: string, { separator }: Pick<Dialect, "separator">): string[] {
  if (separator === " ") return line.replaceAll('"', "").trim().split(/\s+/);
  const cells = [""];
  line.split('"').forEach((part, i) => {
    const pieces = i % 2 ? [part] : part.split(separator);
    cells[cells.length - 1] += pieces[0];
    for (let k = 1; k < pieces.length; k++) cells.push(pieces[k]);
  });
  return cells.map((cell) => cell.trim());
}

/** Returns the cell's number, NaN for an empty cell or a missing-value marker, and undefined for other text. */
export function parseCell(cell: string, { decimal }: Pick<Dialect, "decimal">): number | undefined {
  // Spreadsheets' accounting formats put a negative number in parentheses.
  const normalized = cell
    .normalize("NFKC")
    .replaceAll("−", "-")
    .replace(/^\(([\d.,][^()]*)\)$/, "-$1");
  if (normalized.length < 400 && NUMBER[decimal].test(normalized))
    return Number(normalized.replace(",", ".").replace(/d/i, "e"));
  return MISSING_VALUE.test(normalized) ? NaN : undefined;
}

export function isNumber(cell: string | undefined, dialect: Pick<Dialect, "decimal">): boolean {
  return cell !== undefined && !Number.isNaN(parseCell(cell, dialect) ?? NaN);
}
