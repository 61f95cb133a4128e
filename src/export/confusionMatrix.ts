import { formatHeading } from "../core/formatting.ts";
import type { Parameter } from "../core/parameters.ts";
import { sum } from "../dsp/statistics.ts";
import { formatCellCount, WITHHELD, type ParameterScore } from "../evaluation/metrics.ts";
import { PRINT_PALETTE } from "../figures/figure.ts";
import { serializeRows } from "./csv.ts";
import { createTag, type Markup } from "./markup.ts";

export const MATRIX_FORMATS = ["png", "svg", "csv"] as const;
export type MatrixFormat = (typeof MATRIX_FORMATS)[number];
/** Pixels of a PNG for each unit of the SVG. */
export const MATRIX_PNG_SCALE = 2;

const FONT_SIZE_PX = 12;
/** The mean advance of a digit or a capital letter at `FONT_SIZE_PX`. */
const CHARACTER_WIDTH_PX = 7.4;
const CELL_HEIGHT_PX = 30;
const MIN_CELL_WIDTH_PX = 42;
const MIN_WIDTH_PX = 200;
/** The space for the title and the axis titles. */
const [LEFT_PX, TOP_PX] = [26, 64];

const getTextWidth = (text: string) => Math.ceil(CHARACTER_WIDTH_PX * text.length) + 8;

export function getMatrixFileName(parameter: Parameter, format: MatrixFormat): string {
  return `confusion-${parameter}.${format}`;
}

/** A row for each true class, and a column for each predicted class. */
export function serializeMatrixCsv({ parameter, confusion: { truths, answers, cells } }: ParameterScore): string {
  return serializeRows([
    [`${formatHeading(parameter)}: true by row and predicted by column`, ...answers],
    ...cells.map((row, i) => [truths[i], ...row.map(({ length }) => length)]),
  ]);
}

/** A standalone SVG document. `isNormalized` shows each count as a percentage of its row. */
export function renderMatrixSvg(
  { parameter, confusion: { truths, answers, cells } }: ParameterScore,
  { isNormalized = false, scale = 1 } = {},
): Markup {
  const { accent, warn, muted, text, surface } = PRINT_PALETTE;
  const title = formatHeading(parameter);
  const gridLeft = LEFT_PX + Math.max(...truths.map(getTextWidth));
  const widths = answers.map((answer) => Math.max(MIN_CELL_WIDTH_PX, getTextWidth(answer)));
  const lefts = widths.map((_, column) => gridLeft + sum(widths.slice(0, column)));
  const gridHeight = CELL_HEIGHT_PX * truths.length;
  const [width, height] = [Math.max(MIN_WIDTH_PX, gridLeft + sum(widths) + 6), TOP_PX + gridHeight + 6];
  const createText = (content: string, x: number, y: number, attributes = {}) =>
    createTag("text", { x, y: y + 0.35 * FONT_SIZE_PX, ...attributes }, content);

  const rows = cells.map((row, i) => {
    const top = TOP_PX + i * CELL_HEIGHT_PX;
    const total = sum(row.map(({ length }) => length));
    return [
      createText(truths[i], gridLeft - 6, top + CELL_HEIGHT_PX / 2, { "text-anchor": "end" }),
      row.map(({ length: count }, column) => {
        const isCorrect = answers[column] === truths[i];
        return [
          createTag("rect", {
            ...{ x: lefts[column] + 1, y: top + 1, width: widths[column] - 2, height: CELL_HEIGHT_PX - 2, rx: 4 },
            fill: isCorrect ? accent : count && answers[column] !== WITHHELD ? warn : muted,
            "fill-opacity": count ? 0.12 + (0.33 * count) / total : 0.05,
          }),
          count > 0 &&
            createText(
              formatCellCount(count, total, isNormalized),
              lefts[column] + widths[column] / 2,
              top + CELL_HEIGHT_PX / 2,
              { fill: text, "font-weight": isCorrect ? 700 : undefined },
            ),
        ];
      }),
    ];
  });
  return createTag(
    "svg",
    {
      xmlns: "http://www.w3.org/2000/svg",
      width: scale * width,
      height: scale * height,
      viewBox: `0 0 ${width} ${height}`,
      role: "img",
      "aria-label": `Confusion matrix: ${title}`,
      "font-family": "Inter, system-ui, sans-serif",
      "font-size": FONT_SIZE_PX,
      "text-anchor": "middle",
      fill: muted,
    },
    createTag("rect", { width, height, fill: surface }),
    createText(title, 6, 13, { "text-anchor": "start", "font-weight": 700, fill: text }),
    createText("Predicted", gridLeft + sum(widths) / 2, TOP_PX - 31),
    createText("True", 0, 0, { transform: `translate(13 ${TOP_PX + gridHeight / 2}) rotate(-90)` }),
    answers.map((answer, column) => createText(answer, lefts[column] + widths[column] / 2, TOP_PX - 11)),
    rows,
  );
}
