import Papa from "papaparse";
import { formatBound, listMeasurements } from "../core/formatting.ts";
import { NUMERIC_PARAMETER_NAMES, PARAMETER_NAMES } from "../core/parameters.ts";
import type { ExportEntry } from "./entry.ts";

type Cell = string | number | null | undefined;
type Column = [heading: string, getCell: (entry: ExportEntry) => Cell];

/** The start of a formula in a cell. With another list separator, a cell also starts after a semicolon, tab or line break. */
const FORMULA_START = /(?<=^|[;\t\r\n])(?=[\s"]{0,64}[=+\-@\uff1d\uff0b\uff0d\uff20]|[\s"]{64})/g;

function escapeFormula(cell: Cell): Cell {
  return typeof cell === "string" ? cell.replace(FORMULA_START, "'") : cell;
}

/** Text that a spreadsheet would evaluate as a formula is prefixed with an apostrophe. */
export function serializeRows(rows: Cell[][]): string {
  // Without the byte order mark, Excel reads the file in the system's code page.
  return `\ufeff${Papa.unparse(rows.map((row) => row.map(escapeFormula)))}\r\n`;
}

const ESTIMATE_COLUMNS: Column[] = [
  ["format", ({ result }) => result.estimates.format?.value],
  [
    "formatProbability",
    ({ result }) => {
      const { format } = result.estimates;
      return format?.value == null ? null : format.probabilities?.[format.value];
    },
  ],
  ...NUMERIC_PARAMETER_NAMES.flatMap((parameter): Column[] => [
    [parameter, ({ result }) => result.estimates[parameter]?.value],
    ...["Low", "High"].map((end, i): Column => [
      parameter + end,
      ({ result }) => {
        const estimate = result.estimates[parameter];
        return estimate?.value == null ? null : estimate.interval[i];
      },
    ]),
  ]),
];

function formatReasons({ result }: ExportEntry): string {
  return PARAMETER_NAMES.flatMap((parameter) => {
    const estimate = result.estimates[parameter];
    const bound = formatBound(result.estimates, parameter);
    return estimate?.value === null ? `${parameter}: ${bound ? `${bound}. ` : ""}${estimate.reason}` : [];
  }).join(" ");
}

/** One column for each combination of measurement, unit and list index, so that no column mixes units. */
function createMeasurementColumns(entries: ExportEntry[]): Column[] {
  const results = entries.map(({ result }) => result);
  const columns = new Map<string, Column[1]>();
  for (const { name } of listMeasurements(results)) {
    for (const { unit, value } of results.flatMap(({ measurements }) => measurements[name] ?? [])) {
      [value ?? []].flat().forEach((_, i) => {
        columns.set(`${name}${Array.isArray(value) ? i + 1 : ""}${unit && ` (${unit})`}`, ({ result }) => {
          const measurement = result.measurements[name];
          return measurement?.unit === unit ? [measurement.value].flat()[i] : null;
        });
      });
    }
  }
  return [...columns];
}

/** One row for each result. */
export function serializeCsv(entries: ExportEntry[]): string {
  const omitEmpty = (columns: Column[]) =>
    columns.filter(([, getCell]) => entries.some((entry) => getCell(entry) != null));
  const metadataColumns: Column[] = [
    ["time", ({ time }) => time],
    ["source", ({ simulated }) => simulated && "simulated"],
    ["verdict", ({ limits }) => limits?.verdict],
    ...PARAMETER_NAMES.map((parameter): Column => [`${parameter}True`, ({ labels }) => labels?.[parameter]]),
    ["note", ({ note }) => note || null],
  ];
  const columns: Column[] = [
    ["file", ({ name }) => name],
    ["kind", ({ result }) => result.kind],
    ["status", ({ result }) => result.status],
    ...ESTIMATE_COLUMNS,
    ...omitEmpty(metadataColumns),
    ...createMeasurementColumns(entries),
    ["withheld", formatReasons],
    ["message", ({ result }) => [result.message ?? [], result.notes].flat().join(" ")],
    ["model", ({ result }) => result.model],
    ...omitEmpty([
      ["code", ({ result }) => result.code],
      ["profile", ({ result }) => result.profile],
    ]),
  ];
  const rows = [
    columns.map(([heading]) => heading),
    ...entries.map((entry) => columns.map(([, getCell]) => getCell(entry))),
  ];
  return serializeRows(rows);
}
