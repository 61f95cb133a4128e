import type { Waveform } from "../../core/capture.ts";
import { normalizeUnit, parseRateUnit, parseTimeUnit } from "../common/units.ts";
import { parseCell, splitCells } from "./cells.ts";
import type { Layout } from "./layout.ts";

/** Splits "Time (ns)", "time_ns", "t/ns" and "Time in ns" into a name and a unit. */
export function parseTitle(title: string): { name: string; unit?: string } {
  const text = title
    .normalize("NFKC")
    .replace(/^[#%/!\s]+/, "")
    .slice(0, 200)
    .trim();
  const bracketed = /^(.*?)[\s_]*[([]\s*(?:in )?(.*?)\s*[)\]]$/.exec(text);
  const [, name, unit] = bracketed ?? /^(.+?)(?: in |[\s_,/.-]+)([^\s_,/.-]+)$/.exec(text) ?? [];
  const hasUnit = bracketed || parseTimeUnit(unit) || parseRateUnit(unit) || /^([mu]?[VWA]|UI)$/.test(unit);
  return hasUnit ? { name, unit } : { name: text };
}

/** Parses the fields in the lines above the samples: "Key,value", "Key: value" or "key = value". */
export function parseHeaderFields(lines: string[], layout: Layout) {
  const entries: { key: string; value: string; unit?: string }[] = [];
  const addEntry = (title: string, value = "", unitCell?: string) => {
    const { name, unit = unitCell } = parseTitle(title);
    entries.push({ key: name.toLowerCase().replace(/[\s_:=]/g, ""), value: value.trim(), unit });
  };
  for (const line of lines.length > 400 ? [...lines.slice(0, 200), ...lines.slice(-200)] : lines) {
    // The rows of a single-column table contain no separator, but its header may.
    const separator =
      layout.width > 1 && layout.separator !== " "
        ? layout.separator
        : (["\t", ";", ","] as const).find((candidate) => line.includes(candidate));
    const cells = splitCells(line, { separator: separator ?? ";" });
    const hasDecimalComma = layout.decimal === "," && separator === "," && /^[^,]*[:=]/.test(line);
    for (const cell of hasDecimalComma ? [line] : cells) {
      const pair = /^([^:=]+)[:=](.+)$/.exec(cell);
      if (pair) addEntry(pair[1], pair[2]);
    }
    if (cells.length > 1) addEntry(cells[0], cells[1], cells[2]);
    else
      for (const [, key, value, unit] of line.slice(0, 200).matchAll(/(\D+?)\s+([-+.\d]\S*)(?=\s*(\S*))/g))
        addEntry(key, value, unit);
    if (cells.length > 3) addEntry(cells[2], cells[3]);
  }
  const findEntry = (key: RegExp) => entries.find((entry) => key.test(entry.key) && entry.value);
  const parseQuantity = (key: RegExp, parseUnit: (unit?: string) => number | undefined) => {
    const entry = findEntry(key);
    // Siglent puts the channel before the value: "CH1:0.000002".
    const [, digits = "", suffix] =
      /^(?:[A-Za-z]\w*:)?([-+]?[\d.,]+(?:e[-+]?\d+)?)\s*([^\s\d:]*)/i.exec(entry?.value ?? "") ?? [];
    const value = parseCell(digits.replace(",", "."), { decimal: "." }) ?? NaN;
    const factor = parseUnit(suffix || entry?.unit);
    return value > 0 && (factor || !suffix) ? { value: value * (factor ?? 1), hasUnit: Boolean(factor) } : undefined;
  };
  return {
    getText: (key: RegExp) => findEntry(key)?.value,
    getCount: (key: RegExp) => parseQuantity(key, () => 1)?.value,
    getSeconds: (key: RegExp) => parseQuantity(key, parseTimeUnit),
    /** Users also write 50 for 50 GSa/s, so a rate without a unit must be at least 1e6. */
    getHertz: (key: RegExp) =>
      [parseQuantity(key, parseRateUnit)].find((rate) => rate && (rate.hasUnit || rate.value >= 1e6))?.value,
  };
}
export type HeaderFields = ReturnType<typeof parseHeaderFields>;

/** The symbol rate and the instrument's front end. */
export function parseSignalFields(fields: HeaderFields): Pick<Waveform, "baudHz" | "frontEnd"> {
  const isNrz = fields.getText(/^signaltype$/) === "NRZ";
  // FlexDCA writes the noise as a bare number in the unit of the samples.
  const noise = Number(fields.getText(/^channelnoise$/));
  return {
    baudHz: fields.getHertz(/^(symbolrate|baudrate)$/) ?? (isNrz ? fields.getHertz(/^bitrate$/) : undefined),
    frontEnd: {
      bandwidthHz: fields.getHertz(/^channelbandwidth$/),
      noise: noise >= 0 && noise < Infinity ? noise : undefined,
    },
  };
}

export interface Title {
  name: string;
  unit?: string;
}

/** Lines that are not titles: Keysight's last header lines, and fields such as "fs = 80e9" (not femtoseconds). */
const NON_TITLE_PATTERNS = [
  /^"?(data\b[\s:,;"]*$|(double|float)\b)/i,
  /^[^\d,;\t]{1,40}([:=]\s*\d|[,;\t ][\s"]*\d+[.e\d]\d)/i,
];

/** Parses the name and unit of each numeric column from the last one or two header lines. */
export function parseColumnTitles(lines: string[], layout: Layout): Title[] {
  const splitTitleRow = (line = "") => {
    const text = line.replace(/^[#%!\s]+|^\/\//, "").replace(/^ +/, "");
    const cells =
      layout.separator === " "
        ? text
            .replaceAll('"', "")
            .trim()
            .split(/(?<!\bin)\s+(?![\s([]|in\b|\d\b)/)
        : splitCells(/^\t/.test(line) ? line : text, layout);
    return layout.columns.map((i) => cells[i] ?? "");
  };
  const stripBrackets = (cell: string) => cell.replace(/^[([]|[)\]]$/g, "");
  const isUnit = (cell: string) =>
    parseTimeUnit(stripBrackets(cell)) ||
    /^(\(.*\)|\[.*\]|[mu]?[VW]|volts?|watts?|amperes?|sequence|hz|hertz|a\.?u\.?|n\/a|none|[-–—]*)$/i.test(cell);
  const lastRow = splitTitleRow(lines.at(-1));
  if (NON_TITLE_PATTERNS.some((pattern) => pattern.test(lines.at(-1) ?? ""))) return lastRow.map(() => ({ name: "" }));
  if (!lastRow.some(Boolean) || !(lastRow.every(isUnit) || parseTimeUnit(stripBrackets(lastRow[0]))))
    return lastRow.map(parseTitle);
  const previousRow = splitTitleRow(lines.at(-2));
  const hasNameRow = lastRow.every(isUnit) && previousRow.slice(1).every(Boolean);
  return lastRow.map((cell, i) =>
    isUnit(cell)
      ? {
          name: hasNameRow ? parseTitle(previousRow[i]).name : "",
          unit: normalizeUnit(stripBrackets(cell)) ?? (hasNameRow ? parseTitle(previousRow[i]).unit : undefined),
        }
      : parseTitle(cell),
  );
}
