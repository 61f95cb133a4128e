import type { Box, RgbaImage } from "../../core/capture.ts";
import { argMax } from "../../dsp/statistics.ts";
import { convertToGray } from "../../imaging/grayImage.ts";
import { type OcrCandidate, parseCandidates, parseFormatName } from "./candidates.ts";
import { countAmplitudeDivisions, measureDivisionWidth } from "./graticule.ts";
import type { PageLayout } from "./page.ts";
import { readAxis } from "./readAxis.ts";
import { parseReadouts, type Readout } from "./readouts.ts";
import { type OcrHost, type RecognizedLine, recognizeLines } from "./recognize.ts";
import {
  findCrossCheckedTimeBase,
  findUncontradictedTimeBase,
  type PlotProperties,
  type TimeReading,
} from "./selectTimeBase.ts";
import { computeBoxOverlap, findTextLines, type TextLine } from "./textLines.ts";
import { hasColoredBadge, parseVerticalScales } from "./verticalScale.ts";

export interface Plot extends Pick<
  PlotProperties,
  "unitIntervalPx" | "unitIntervalErrorPx" | "format" | "isConfirmedNrz"
> {
  /** The graticule. */
  box: Box;
}

/** The amplitude at pixel row y is `(zeroRow - y) * unitsPerPx`. */
export interface AmplitudeReading {
  text: string;
  unit: string;
  unitsPerPx: number;
  /** Absent if the screen gives a scale but no offset. */
  zeroRow?: number;
}

/** What the text of an image states about one of its plots. */
export interface ScreenReading {
  time?: TimeReading;
  amplitude?: AmplitudeReading;
  readouts: Pick<Readout, "name" | "value" | "unit">[];
}

/** A plot's lines in the first pass, and those that the second pass recognized again. */
interface Passes {
  first: RecognizedLine[];
  second: RecognizedLine[];
}

const FIRST_PASS: PageLayout = { textHeightPx: 22, horizontalPadding: 0.6 };
/** OCR errors rarely repeat at another size. The larger padding recovers the digits of a partially detected line. */
const SECOND_PASS: PageLayout = { textHeightPx: 31, horizontalPadding: 2.5 };
/** The minimum width of a part of a line, in multiples of its height. */
const MIN_PART_ASPECT = 4;
const MAX_LINE_COUNT = 60;
/** Smaller text is accepted only if it is cross-checked. */
const MIN_RELIABLE_HEIGHT_PX = 7;
/** The axes of more plots are too small to read, and would take seconds. */
const MAX_PLOTS_WITH_AXES = 12;

/**
 * Reads the time base, the vertical scale and the readouts of each of `plots`. `otherBoxes` are further plots in the
 * image, whose text does not apply to `plots`.
 */
export async function readScreen(
  image: RgbaImage,
  plots: Plot[],
  host: OcrHost,
  otherBoxes: Box[] = [],
): Promise<ScreenReading[]> {
  const boxes = [...plots.map(({ box }) => box), ...otherBoxes];
  const detectedLines = findTextLines(image)
    .flatMap((line) => splitAtPlots(line, boxes))
    .filter((line) => (findOwner(line, boxes) ?? 0) < plots.length);
  const selectedLines = sortByPriority(detectedLines, image, plots).slice(0, MAX_LINE_COUNT);
  const first = await recognizeLines(selectedLines, FIRST_PASS, host);
  const second = await recognizeLines(listLinesToConfirm(first), SECOND_PASS, host);
  const selectLines = (owner?: number): Passes => ({
    first: first.filter((line) => findOwner(line, boxes) === owner),
    second: second.filter((line) => findOwner(line, boxes) === owner),
  });
  const gray = plots.length <= MAX_PLOTS_WITH_AXES ? convertToGray(image, 1) : undefined;
  const readings: ScreenReading[] = [];
  for (const [i, plot] of plots.entries()) {
    const passes = selectLines(i);
    const timeAxis = gray && (await readAxis(gray, plot.box, "time", host));
    const amplitudeAxis = gray && (await readAxis(gray, plot.box, "amplitude", host));
    const properties = { ...plot, widthPx: plot.box[2], divisionPx: measureDivisionWidth(image, plot.box), timeAxis };
    readings.push({
      time: selectTimeBase(passes, selectLines(undefined), properties),
      amplitude: amplitudeAxis
        ? {
            ...amplitudeAxis,
            unitsPerPx: -amplitudeAxis.slope,
            zeroRow: -amplitudeAxis.intercept / amplitudeAxis.slope,
          }
        : selectVerticalScale(passes, image, plot.box),
      readouts: selectReadouts(passes),
    });
  }
  return readings;
}

function listLinesToConfirm(lines: RecognizedLine[]): TextLine[] {
  const parsedLines = new Set([...parseReadouts(lines), ...parseVerticalScales(lines)].flatMap((item) => item.lines));
  const hasRateOrScale = lines.some(({ text }) => parseCandidates(text).some(({ kind }) => kind !== "time"));
  // A misread scale or rate still has a digit and part of its unit.
  const mayBeTimeBase = ({ text }: RecognizedLine) => hasRateOrScale && /\d.*([fpn]s|[GM] ?[bB8])/.test(text);
  return lines.filter(
    (line) => line.box[3] >= MIN_RELIABLE_HEIGHT_PX && (parsedLines.has(line) || mayBeTimeBase(line)),
  );
}

function selectTimeBase({ first, second }: Passes, shared: Passes, plot: PlotProperties): TimeReading | undefined {
  const parseLines = (...lines: RecognizedLine[][]): OcrCandidate[] =>
    lines.flat().flatMap(({ text }) => parseCandidates(text));
  const crossChecked = findCrossCheckedTimeBase(parseLines(first, second, shared.first, shared.second), plot);
  if (crossChecked) return crossChecked;
  const repeated = parseLines(second).filter(({ value }) => parseLines(first).some((other) => other.value === value));
  const namesOtherFormat = first.some(({ text }) => (parseFormatName(text) ?? "NRZ") !== "NRZ" && /\d/.test(text));
  const checkedPlot = { ...plot, isConfirmedNrz: plot.isConfirmedNrz && !namesOtherFormat };
  return (
    findUncontradictedTimeBase(parseLines(first, second), checkedPlot) &&
    findUncontradictedTimeBase(repeated, checkedPlot)
  );
}

/** Keeps a readout if every occurrence in both passes has the same value. Several sources make it ambiguous. */
function selectReadouts({ first, second }: Passes): ScreenReading["readouts"] {
  const [readouts, repeated] = [parseReadouts(first), parseReadouts(second)];
  return [...new Map(repeated.map(({ name, value, unit }) => [name, { name, value, unit }])).values()].filter(
    ({ name, value, unit }) =>
      readouts.some((other) => other.name === name) &&
      [...readouts, ...repeated].some((other) => other.name === name && !other.isRestored) &&
      [...readouts, ...repeated].every(
        (other) => other.name !== name || (other.value === value && other.unit === unit),
      ),
  );
}

function selectVerticalScale({ first, second }: Passes, image: RgbaImage, box: Box): AmplitudeReading | undefined {
  const [scales, repeated] = [first, second].map((lines) =>
    parseVerticalScales(lines).filter(
      ({ lines: [line] }) => computeBoxOverlap(line.box, box) > 0 || hasColoredBadge(image, line.box),
    ),
  );
  const all = [...scales, ...repeated];
  const [scale] = scales;
  const isRepeated =
    scale && repeated.length && all.every(({ value, unit }) => value === scale.value && unit === scale.unit);
  const divisionCount = isRepeated && countAmplitudeDivisions(image, box);
  if (!divisionCount) return undefined;
  const unitsPerPx = (scale.value * divisionCount) / box[3];
  const withOffset = scales.find(({ offset }) => offset && repeated.some((other) => other.offset === offset));
  const zeroRow = withOffset && box[1] + box[3] / 2 + withOffset.offset! / unitsPerPx;
  return { text: withOffset?.text ?? scale.text.split(", ")[0], unit: scale.unit, unitsPerPx, zeroRow };
}

/** The captions of adjacent plots are detected as one line. This divides it at the sides of the plots. */
function splitAtPlots(line: TextLine, boxes: Box[]): TextLine[] {
  const [x, y, width, height] = line.box;
  const scale = line.sourceBox[2] / width;
  const parts = boxes
    .filter((box) => computeBoxOverlap(box, line.box) > MIN_PART_ASPECT * height ** 2)
    .map(([left, , plotWidth]): TextLine => {
      const [start, end] = [Math.max(x, left), Math.min(x + width, left + plotWidth)];
      const [sourceX, sourceY, , sourceHeight] = line.sourceBox;
      const sourceStart = Math.round(sourceX + (start - x) * scale);
      const sourceBox: Box = [sourceStart, sourceY, Math.round((end - start) * scale), sourceHeight];
      return { source: line.source, sourceBox, box: [start, y, end - start, height] };
    });
  return parts.length > 1 ? parts : [line];
}

/** The index of the plot that a line refers to. Undefined if there are several and none contains it. */
function findOwner({ box }: TextLine, boxes: Box[]): number | undefined {
  const overlaps = boxes.map((plotBox) => computeBoxOverlap(plotBox, box));
  return boxes.length === 1 || Math.max(...overlaps) > 0.5 * box[2] * box[3] ? argMax(overlaps) : undefined;
}

/** Instruments display their time base at the bottom of the screen, and figures display it in or near the plot. */
function sortByPriority(lines: TextLine[], image: RgbaImage, plots: Plot[]): TextLine[] {
  const computeDistance = ({ box: [x, y, width, height] }: TextLine) => {
    const gaps = plots.map(({ box: [left, top, plotWidth, plotHeight] }) =>
      Math.max(0, left - x - width, x - left - plotWidth, top - y - height, y - top - plotHeight),
    );
    return Math.min(image.height - y, 0.09 * image.height + Math.min(...gaps));
  };
  return lines.toSorted((a, b) => computeDistance(a) - computeDistance(b));
}
