import type { Box, RgbaImage } from "../../core/capture.ts";
import { clamp } from "../../dsp/statistics.ts";
import { AMPLITUDE_UNIT, getAmplitudeFactor, NUMBER, parseDecimal } from "./numbers.ts";
import { listLinesToRight, type RecognizedLine } from "./recognize.ts";

export interface VerticalScale {
  /** Watts or volts per division. */
  value: number;
  unit: string;
  /** The power at the center of the graticule. */
  offset?: number;
  text: string;
  /** The lines that it was parsed from, starting with that of the scale. */
  lines: RecognizedLine[];
}

/** Instruments end a scale with only a slash, which OCR often misreads. */
const SCALE_PATTERN = new RegExp(String.raw`${NUMBER}${AMPLITUDE_UNIT}(?: ?/ ?div| ?/(?! ?[a-z])|[)}f](?!\w))`);
const OFFSET_PATTERN = new RegExp(String.raw`^[^\d\-−–—~]*${NUMBER}([mnuµμpy])[Ww](?![vwy]?[/)}f])`);
/** A larger scale or offset has lost its decimal point. */
const MAX_WATTS_PER_DIVISION = 0.01;
const MAX_OFFSET_DIVISIONS = 20;
/** A channel's badge lies within this many line heights to the left of its scale. */
const BADGE_WIDTH = 4;
const MIN_BADGE_CHROMA = 60;
const MIN_BADGE_FRACTION = 0.08;

/**
 * Finds scales such as "340 µW/" and "100 mV/div". An offset beside or below a scale is read only in watts: the sign
 * convention of an offset in volts depends on the vendor, and OCR easily drops a minus sign.
 */
export function parseVerticalScales(lines: RecognizedLine[]): VerticalScale[] {
  return lines.flatMap((line) => {
    const match = SCALE_PATTERN.exec(line.text);
    if (!match) return [];
    const [scaleText, digits, prefix] = match;
    const unit = match[3].toUpperCase();
    const scale = {
      value: parseDecimal(digits) * getAmplitudeFactor(prefix),
      unit,
      text: `${formatAmplitude(digits, prefix, unit)}/div`,
    };
    // Instruments that end a scale with a slash print it with a decimal point, except in microwatts.
    const hasLostPoint = !scaleText.endsWith("div") && prefix === "m" && /^\d+$/.test(digits);
    if (hasLostPoint || (unit === "W" && scale.value > MAX_WATTS_PER_DIVISION)) return [];
    const [x, y, , height] = line.box;
    const below = lines.find(
      ({ box }) => Math.abs(box[0] - x) < 5 * height && box[1] > y + 0.7 * height && box[1] < y + 2.5 * height,
    );
    const rest = { ...line, text: line.text.slice(match.index + scaleText.length) };
    const beside = listLinesToRight(line, lines).find(({ box }) => box[0] < x + line.box[2] + 4 * height);
    const offsetLine = [rest, beside, below].find((other) => unit === "W" && other && OFFSET_PATTERN.test(other.text));
    if (!offsetLine) return [{ ...scale, lines: [line] }];
    const [, offsetDigits, offsetPrefix] = OFFSET_PATTERN.exec(offsetLine.text)!;
    const offset = parseDecimal(offsetDigits) * getAmplitudeFactor(offsetPrefix);
    if (offset > MAX_OFFSET_DIVISIONS * scale.value) return [{ ...scale, lines: [line] }];
    return {
      ...scale,
      offset,
      text: `${scale.text}, offset ${formatAmplitude(offsetDigits, offsetPrefix, unit)}`,
      lines: offsetLine === rest ? [line] : [line, offsetLine],
    };
  });
}

function formatAmplitude(digits: string, prefix: string, unit: string): string {
  return `${digits} ${getAmplitudeFactor(prefix) === 1e-6 ? "µ" : prefix}${unit}`;
}

/** Instruments list the scales of all channels, and color the badges of only the displayed ones. */
export function hasColoredBadge({ width, height, rgba }: RgbaImage, [x, y, , lineHeight]: Box): boolean {
  let [coloredCount, pixelCount] = [0, 0];
  for (let row = y - lineHeight; row < y + 2 * lineHeight; row++) {
    for (let column = x - BADGE_WIDTH * lineHeight; column < x + lineHeight; column++, pixelCount++) {
      const offset = 4 * (clamp(row, 0, height - 1) * width + clamp(column, 0, width - 1));
      const color = rgba.subarray(offset, offset + 3);
      if (Math.max(...color) - Math.min(...color) > MIN_BADGE_CHROMA) coloredCount++;
    }
  }
  return coloredCount > MIN_BADGE_FRACTION * pixelCount;
}
