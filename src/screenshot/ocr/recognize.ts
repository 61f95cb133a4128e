import type { Host } from "../../core/host.ts";
import { correctMicroseconds } from "./microSign.ts";
import { composePage, type PageLayout } from "./page.ts";
import type { TextLine } from "./textLines.ts";

export type OcrHost = Pick<Host, "recognizeText">;

export interface RecognizedLine extends TextLine {
  /** Empty if nothing was recognized. */
  text: string;
}

/** OCR's time grows with the area of a page, whose width is that of its longest line. */
const LINES_PER_PAGE = 12;
/** A table's first value lies within this many line heights of its label. */
const MAX_ROW_GAP = 30;

export async function recognizeLines(lines: TextLine[], layout: PageLayout, host: OcrHost): Promise<RecognizedLine[]> {
  const recognized: RecognizedLine[] = [];
  for (let start = 0; start < lines.length; start += LINES_PER_PAGE) {
    const pageLines = lines.slice(start, start + LINES_PER_PAGE);
    const { image, rowBottoms } = composePage(pageLines, layout);
    const texts = await host.recognizeText(image, rowBottoms);
    for (const [i, line] of pageLines.entries()) {
      recognized.push({
        ...line,
        text: correctMicroseconds(texts[i] ?? "", image, rowBottoms[i - 1] ?? 0, rowBottoms[i]),
      });
    }
  }
  return recognized;
}

/** The lines that follow `line` in the same row, from left to right. */
export function listLinesToRight(line: RecognizedLine, lines: RecognizedLine[]): RecognizedLine[] {
  const [x, y, width, height] = line.box;
  return lines
    .filter(({ box }) => box[0] > x + width / 2 && box[0] < x + width + MAX_ROW_GAP * height)
    .filter(({ box }) => Math.abs(box[1] + box[3] / 2 - y - height / 2) < height / 2)
    .sort((a, b) => a.box[0] - b.box[0]);
}
