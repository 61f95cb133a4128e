import { getResolution, NUMBER, parseDecimal } from "./numbers.ts";

/** A quantity that was parsed from recognized text. */
export interface OcrCandidate {
  /** Seconds per division, symbols per second, bits per second, or any time in seconds. */
  kind: "scale" | "baud" | "bit-rate" | "time";
  value: number;
  /** The bound on the relative error from the rounding of the printed number. */
  roundingError: number;
  text: string;
  /** Set if the same line names the format. */
  namedFormat?: string;
}

const SI_PREFIXES: Record<string, number> = { f: 1e-15, p: 1e-12, n: 1e-9, m: 1e6, g: 1e9 };
const QUANTITY_PATTERNS: [OcrCandidate["kind"], RegExp, min: number, max: number][] = [
  ["scale", new RegExp(String.raw`${NUMBER}([fpn])s ?(?:/(?! ?[a-ce-z])|\S{0,2} ?d[il1])`, "gi"), 3e-13, 1e-6],
  // Instruments end a scale with only a slash, which OCR often misreads, so any time may be a scale.
  ["time", new RegExp(String.raw`${NUMBER}([fpn])s`, "gi"), 3e-13, 1e-6],
  ["baud", new RegExp(String.raw`${NUMBER}-?([mg]) ?(?:[b8]d\b|baud|sym)`, "gi"), 1e6, 5e11],
  ["bit-rate", new RegExp(String.raw`${NUMBER}-?([mg]) ?(?:b(?:it)?[/l]s|bps)`, "gi"), 1e6, 1.5e12],
];
/** PAM3 and PAM6 are omitted, because their bits per symbol depend on the line code. */
export const BITS_PER_SYMBOL: Record<string, number | undefined> = { NRZ: 1, PAM4: 2, PAM8: 3 };
/** Limits on `roundingError`. A number such as 2, 5 or 10 is far more often a setting than a rounded value. */
const MAX_ROUNDING_ERROR = { preferredNumber: 0.05, otherNumber: 0.15 };

export function parseCandidates(line: string): OcrCandidate[] {
  const namedFormat = parseFormatName(line);
  return QUANTITY_PATTERNS.flatMap(([kind, pattern, min, max]) =>
    [...line.matchAll(pattern)]
      .map(([text, digits, prefix]) => {
        const number = parseDecimal(digits);
        // Rates are also truncated, as in "25 Gb/s" for 25.78125.
        const halfWidth = getResolution(digits) * (kind === "baud" || kind === "bit-rate" ? 1 : 0.5);
        const limit = MAX_ROUNDING_ERROR[/^[125]0*$/.test(digits) ? "preferredNumber" : "otherNumber"];
        const roundingError = Math.min(halfWidth / number, limit);
        return { kind, value: number * SI_PREFIXES[prefix.toLowerCase()], roundingError, text, namedFormat };
      })
      .filter(({ value }) => value >= min && value <= max),
  );
}

/** Reads "NRZ", "OOK", "PAM-4" and "4-PAM". TDECQ is defined only for PAM4. */
export function parseFormatName(line: string): string | undefined {
  const match = /NRZ|OOK|PAM[- ]?([2-8])|\b([2-8])-?PAM|(TDECQ)/i.exec(line);
  const levelCount = match?.[3] ? "4" : (match?.[1] ?? match?.[2] ?? "2");
  return match ? (levelCount === "2" ? "NRZ" : `PAM${levelCount}`) : undefined;
}
