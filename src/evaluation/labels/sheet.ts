import Papa from "papaparse";
import { InputError } from "../../core/errors.ts";
import { PARAMETER_NAMES, type Labels } from "../../core/parameters.ts";
import { isResultsHeader, parseResultName } from "./resultsTable.ts";
import { normalizeName, findParameter, parseLabel } from "./values.ts";

/** The labels of one capture's main result. Those of a results export may instead be by `part`: "panel 2", or a lane. */
export type CaptureLabels = Labels | { part: string; labels: Labels }[];

export interface LabelSheet {
  rows: { file: string; labels: CaptureLabels }[];
  /** Headings that name no parameter. */
  ignoredHeadings: string[];
}

const MAX_TEXT_LENGTH = 2 ** 24;

const createLabelsError = (message: string, options?: ErrorOptions) =>
  new InputError("invalid-labels", message, options);
const isFileHeading = (cell: string) => /^(files?|filename|filepath|path|capture)$/.test(normalizeName(cell));
/** The parameter of a heading such as "osnrDbTrue" or "True OSNR (dB)". */
const findTrueParameter = (cell: string) => (/true/i.test(cell) ? findParameter(cell.replace(/true/i, "")) : undefined);
const isHeader = (cells: string[]) =>
  cells.some(isFileHeading) && cells.some((cell) => findParameter(cell) ?? findTrueParameter(cell));

/** Decoding as UTF-8 gives this for each non-ASCII byte of another encoding. */
const REPLACEMENT_CHARACTER = "\ufffd";
const ENCODING_HINT = "The labels file is not UTF-8, and probably Windows-1252. Save it as CSV UTF-8.";

/** The parameter of each column. A true-value column takes precedence, and is the only kind read from a results export. */
function findColumnParameters(header: string[]) {
  const trueParameters = header.map(findTrueParameter);
  if (isResultsHeader(header)) {
    if (trueParameters.some(Boolean)) return trueParameters;
    throw createLabelsError(
      "This is a results export, whose values are estimates. It has no true-value column, such as osnrDbTrue.",
    );
  }
  return header
    .map(findParameter)
    .map((parameter, i) => trueParameters[i] ?? (trueParameters.includes(parameter) ? undefined : parameter));
}

/** Uses the first delimiter that yields a header row. Detection by counting fails on title rows and decimal commas. */
function findTable(text: string) {
  if (text.length > MAX_TEXT_LENGTH) throw createLabelsError("The labels file exceeds the limit of 16 MiB.");
  if (text.startsWith("PK\x03\x04")) throw createLabelsError("This is a workbook. Save the labels as CSV.");
  if (text.includes("\0")) throw createLabelsError("This is not UTF-8 text. Save the labels as CSV UTF-8.");
  for (const delimiter of [",", ";", "\t", "|"]) {
    const { data, errors } = Papa.parse<string[]>(text.replace(/\r\n?/g, "\n"), { delimiter, newline: "\n" });
    const headerIndex = data.findIndex(isHeader);
    if (headerIndex < 0) continue;
    const parseError = errors.find(({ row = 0 }) => row > headerIndex);
    if (parseError)
      throw createLabelsError(`Row ${(parseError.row ?? 0) + 1} has a quotation mark that is not closed properly.`);
    return {
      lines: data.map((cells) => cells.map((cell) => cell.trim().replace(/^"(.*)"$/, "$1"))),
      headerIndex,
    };
  }
  throw createLabelsError(
    `No header was found. It needs a column "file" and at least one of ${PARAMETER_NAMES.join(", ")}.`,
  );
}

/** Whether `prefix`, the start of a text file, contains the header row of a label sheet. */
export function isLabelSheet(prefix: string): boolean {
  return prefix.split(/[\r\n]+/).some((line) => isHeader(line.split(/[,;\t|]/)));
}

/** Parses a table with a `file` column and one column for each known parameter. */
export function parseLabels(text: string): LabelSheet {
  const { lines, headerIndex } = findTable(text);
  const header = lines[headerIndex];
  const fileColumn = header.findIndex(isFileHeading);
  const isExport = isResultsHeader(header);
  const parameters = findColumnParameters(header);
  const duplicate = parameters.find((parameter, column) => parameter && parameters.indexOf(parameter) !== column);
  if (duplicate) throw createLabelsError(`Two columns give ${duplicate}. Remove one.`);
  const columnCount = header.findLastIndex(Boolean) + 1;

  const hasDecimalCommas = lines.some((cells) => cells.some((cell, i) => parameters[i] && /^-?\d+,\d+$/.test(cell)));

  const partsByFile = new Map<string, Map<string | undefined, Labels>>();
  lines.forEach((cells, rowIndex) => {
    const name = cells[fileColumn] ?? "";
    const { file, part } = isExport ? parseResultName(name) : { file: name, part: undefined };
    const isUnitsOrBlank = !file && !/\d/.test(cells.join(""));
    const isComment = /^#\s/.test(cells[0]) && !/\.\w+$/.test(cells[0]);
    if (rowIndex <= headerIndex || isUnitsOrBlank || isHeader(cells) || isComment) return;
    try {
      if (cells.length > header.length && cells.slice(columnCount).some(Boolean)) {
        throw createLabelsError("It has more cells than the header. Quote any cell that contains a comma.");
      }
      const dispersion = cells[parameters.indexOf("cdPsNm")] ?? "";
      if (hasDecimalCommas && /^-?[1-9]\d{0,2}\.\d{3}\b/.test(dispersion)) {
        throw createLabelsError(`The point in "${dispersion}" could mark thousands or decimals. Write it without one.`);
      }
      const labels: Labels = {};
      parameters.forEach((parameter, i) => parameter && Object.assign(labels, parseLabel(parameter, cells[i] ?? "")));
      if (!part && !Object.keys(labels).length) return;
      if (!file) throw createLabelsError("It has values but names no file.");
      const parts = partsByFile.get(file) ?? new Map<string | undefined, Labels>();
      if (parts.has(part) && JSON.stringify(parts.get(part)) !== JSON.stringify(labels)) {
        throw createLabelsError(`An earlier row gives other values for ${name}.`);
      }
      partsByFile.set(file, parts.set(part, labels));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      const hint = error.message.includes(REPLACEMENT_CHARACTER) ? ` ${ENCODING_HINT}` : "";
      throw createLabelsError(`Row ${rowIndex + 1}: ${error.message}${hint}`, { cause: error });
    }
  });
  const rows = [...partsByFile]
    .filter(([, parts]) => [...parts.values()].some((labels) => Object.keys(labels).length))
    .map(([file, parts]) => ({
      file,
      labels: parts.get(undefined) ?? [...parts].map(([part, labels]) => ({ part: part!, labels })),
    }));
  if (!rows.length) throw createLabelsError("The table has a header but no labels.");
  return {
    rows,
    ignoredHeadings: header.filter(
      (heading, column) => !isExport && heading && column !== fileColumn && !parameters[column],
    ),
  };
}

/** The lowercase components of `path`, file name first. NFKC equates a no-break space with a space. Both slash and backslash are separators. */
function splitPathReversed(path: string): string[] {
  const parts = path.normalize("NFKC").toLowerCase().split(/[\\/]/);
  return parts.filter((part) => !/^\.{0,2}$/.test(part)).reverse();
}

/** The component count of the shorter reversed path if its directories are a suffix of the other's, and 0 otherwise. */
function countSuffixMatches(a: string[], b: string[]): number {
  const length = Math.min(a.length, b.length);
  return a.slice(1, length).every((part, i) => part === b[i + 1]) ? length : 0;
}

function formatNameList(names: string[]): string {
  return names.slice(0, 3).join(", ") + (names.length > 3 ? ` and ${names.length - 3} more` : "");
}

/**
 * Matches rows to captures by file path. A row may omit the extension and the parent directories.
 * An ambiguous match assigns no labels and adds a notice.
 */
export function matchLabels(sheet: LabelSheet, captures: string[][]) {
  const rows = sheet.rows.map((row) => ({ ...row, parts: splitPathReversed(row.file), captures: new Set<string>() }));
  const rowsByFileName = new Map<string, typeof rows>();
  for (const row of rows) rowsByFileName.set(row.parts[0], [...(rowsByFileName.get(row.parts[0]) ?? []), row]);

  const candidates = captures.map((files) => {
    const bestRows = files.flatMap((file) => {
      const parts = splitPathReversed(file);
      const namedRows = rowsByFileName.get(parts[0]) ?? rowsByFileName.get(parts[0].replace(/\.[^.]*$/, "")) ?? [];
      const maxMatchCount = Math.max(1, ...namedRows.map((row) => countSuffixMatches(row.parts, parts)));
      return namedRows.filter((row) => countSuffixMatches(row.parts, parts) === maxMatchCount);
    });
    for (const row of bestRows) row.captures.add(files.join("\n"));
    return bestRows;
  });

  const ambiguousFiles = new Set<string>();
  const labels = candidates.map((bestRows): CaptureLabels | undefined => {
    const isConsistent = new Set(bestRows.map((row) => JSON.stringify(row.labels))).size <= 1;
    if (isConsistent && bestRows.every((row) => row.captures.size === 1)) return bestRows[0]?.labels;
    for (const row of bestRows) ambiguousFiles.add(row.file);
    return undefined;
  });

  const unmatchedFiles = rows.filter((row) => !row.captures.size).map((row) => row.file);
  const notices = [
    sheet.ignoredHeadings.length
      ? `These columns name no parameter and were ignored: ${formatNameList(sheet.ignoredHeadings)}.`
      : "",
    unmatchedFiles.length ? `No capture matches the labels of ${formatNameList(unmatchedFiles)}.` : "",
    unmatchedFiles.some((file) => file.includes(REPLACEMENT_CHARACTER)) ? ENCODING_HINT : "",
    ambiguousFiles.size
      ? `The labels of ${formatNameList([...ambiguousFiles])} are ambiguous and were ignored. Add the directory to the path.`
      : "",
  ];
  return { labels, notices: notices.filter(Boolean) };
}
