import { AMPLITUDE_UNIT, getAmplitudeFactor, NUMBER, parseDecimal } from "./numbers.ts";
import { listLinesToRight, type RecognizedLine } from "./recognize.ts";

export type ReadoutName = "extinctionRatioDb" | "oma" | "tdecqDb";

/** A measurement that the instrument or the figure's author printed. */
export interface Readout {
  name: ReadoutName;
  value: number;
  unit: string;
  /** OCR found no decimal point, so one was put after the first digit. Another reading must confirm it. */
  isRestored?: boolean;
  /** The lines that it was parsed from. */
  lines: RecognizedLine[];
}

const DECIBELS = String.raw`${NUMBER}d[B8](?![a-z/])`;
/** The ranges exclude values that no working transmitter has. */
const READOUT_PATTERNS: { name: ReadoutName; label: string; value: string; range?: [number, number] }[] = [
  { name: "extinctionRatioDb", label: String.raw`O?ER|Ext\w*\.? ?Ratio`, value: DECIBELS, range: [1, 25] },
  { name: "tdecqDb", label: "TDEC[QO]", value: DECIBELS, range: [0, 15] },
  { name: "oma", label: String.raw`(?:Outer|O)?OMA(?: ?\(?outer\)?)?`, value: `${NUMBER}${AMPLITUDE_UNIT}\\b` },
  {
    name: "oma",
    label: String.raw`(?:Outer|O)?OMA(?: ?\(?outer\)?)?`,
    value: String.raw`([-−]?\d{1,2}[.,]\d+) ?(dBm)`,
  },
];
/** By unit. A value outside has lost or gained a decimal mark. */
const OMA_RANGES: Record<string, [number, number]> = { W: [1e-5, 0.02], V: [2e-3, 5] };
/** A table has a badge with the source, such as "1A" or "F2", between a label and its value. */
const SOURCE_BADGE = /(?<= )[([]?(?:\d[A-D]|[A-Z]{1,2}\d[A-D]?)[)\]]?(?= +-?\d)/g;

/** A caption such as "5.2 dB ER", whose label has no value after it. */
const VALUE_FIRST = /^(\W*)([\d.]+ ?dB) ?ER\b(?![ :=]*\d)/;

/** Finds "ER = 4.05 dB" in a caption, and "Outer OMA" followed by its current value in a row of a table. */
export function parseReadouts(lines: RecognizedLine[]): Readout[] {
  return lines.flatMap((line) => {
    const row = [line, ...listLinesToRight(line, lines).slice(0, 2)];
    const text = row
      .map((part) => part.text)
      .join(" ")
      .replace(SOURCE_BADGE, (badge) => " ".repeat(badge.length))
      .replace(VALUE_FIRST, "$1ER $2");
    return READOUT_PATTERNS.flatMap(({ name, label, value: valuePattern, range }) => {
      // "OMA - TDECQ" is another quantity.
      const pattern = new RegExp(String.raw`(?<![A-Za-z]|[-–] ?)(?:${label})(?![A-Za-z])[ :=|]*${valuePattern}`, "g");
      return [...text.matchAll(pattern)].flatMap(({ 0: match, 1: digits, 2: prefix, 3: baseUnit, index }) => {
        const isRestored = Boolean(range) && /^\d{2,}$/.test(digits);
        const number = parseDecimal(isRestored ? `${digits[0]}.${digits.slice(1)}` : digits.replace("−", "-"));
        const isInvalid = range && (number < range[0] || number > range[1]);
        if (index >= line.text.length || isInvalid) return [];
        const usedLines = index + match.length <= line.text.length ? [line] : row;
        if (range) return [{ name, value: number, unit: "dB", isRestored, lines: usedLines }];
        const value = baseUnit ? number * getAmplitudeFactor(prefix) : 1e-3 * 10 ** (number / 10);
        const unit = baseUnit?.toUpperCase() ?? "W";
        const [min, max] = OMA_RANGES[unit];
        return value >= min && value <= max ? [{ name, value, unit, lines: usedLines }] : [];
      });
    });
  });
}
