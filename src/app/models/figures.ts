import type { Data, LayoutAxis } from "plotly.js";
import type { ComparisonRow, FirstLayerResponse } from "../../core/comparison.ts";
import { formatNumber } from "../../core/formatting.ts";
import type { Figure, Palette } from "../ui/Plot.tsx";
import { createTitledAxis } from "../../figures/figure.ts";
import { formatMethodName, LIGHTBENCH_ID, type Task } from "./tasks.ts";
import { COSTS, formatSiCount, type Cost } from "./numbers.ts";

const SYMBOLS = [
  "circle",
  "square",
  "diamond",
  "triangle-up",
  "triangle-down",
  "cross",
  "x",
  "star",
  "hourglass",
  "bowtie",
];
const DASHES = ["solid", "dash", "dot"] as const;
const ORIGIN_COLORS = { lightbench: "accent", paper: "muted", formula: "text" } as const;
/** Errors are clamped to this, because a logarithmic axis cannot show 0. */
const MIN_PLOTTED_ERROR = 0.001;

/** Sets explicit tick labels, because Plotly's default abbreviates them as 2, 5, 0.1, 2, 5. */
function createLogAxis(title: string, values: number[], steps = [1, 2, 5], format = formatNumber): Partial<LayoutAxis> {
  const [minExponent, maxExponent] = [
    Math.floor(Math.log10(Math.min(...values))),
    Math.ceil(Math.log10(Math.max(...values))),
  ];
  const tickvals = Array.from({ length: maxExponent - minExponent + 1 }, (_, i) =>
    steps.map((step) => step * 10 ** (minExponent + i)),
  ).flat();
  return { ...createTitledAxis(title), type: "log", tickvals, ticktext: tickvals.map((value) => format(value)) };
}

const getIndexWithinOrigin = (rows: ComparisonRow[], row: ComparisonRow) =>
  rows.filter(({ origin }) => origin === row.origin).indexOf(row);

export function createCostFigure<Row extends ComparisonRow>(
  task: Task<Row>,
  rows: Row[],
  cost: Cost,
  palette: Palette,
): Figure {
  const plottedRows = rows.filter((row) => row[cost] > 0 && !row.isUnconverged);
  const errors = plottedRows.map((row) => Math.max(MIN_PLOTTED_ERROR, task.toError(task.getScore(row))));
  return {
    data: plottedRows.map((row, i) => ({
      name: row.name,
      x: [row[cost]],
      y: [errors[i]],
      text: [`${row.name}: ${task.formatScore(task.getScore(row))}, ${COSTS[cost].format(row[cost])}`],
      hovertemplate: "%{text}<extra></extra>",
      mode: "markers",
      marker: {
        symbol: SYMBOLS[getIndexWithinOrigin(rows, row) % SYMBOLS.length] + (row.origin === "paper" ? "-open" : ""),
        size: 11,
        color: palette[ORIGIN_COLORS[row.origin]],
        line: { width: row.origin === "paper" ? 1.5 : 1, color: palette.surface },
      },
    })),
    layout: {
      xaxis: createLogAxis(
        COSTS[cost].axis,
        plottedRows.map((row) => row[cost]),
        [1],
        formatSiCount,
      ),
      yaxis: createLogAxis(task.errorAxis, errors),
      showlegend: true,
    },
  };
}

export interface Curve {
  row: ComparisonRow;
  x: (number | string)[];
  errors: number[];
}

/** Highlights Lightbench and the method `highlightedId`. The other curves are drawn behind them in gray. */
export function createCurvesFigure(
  curves: Curve[],
  highlightedId: string,
  axes: { x: Partial<LayoutAxis>; error: string },
  palette: Palette,
): Figure {
  const isHighlighted = ({ row }: Curve) => row.id === highlightedId || row.id === LIGHTBENCH_ID;
  const createTrace = (curve: Curve, i: number): Data => {
    const { row, x, errors } = curve;
    const baseTrace = {
      x,
      y: errors.map((error) => Math.max(MIN_PLOTTED_ERROR, error)),
      text: errors.map((error) => `${formatMethodName(row)}: ${formatNumber(error, 3)}`),
      hovertemplate: "%{text}<extra></extra>",
      mode: "lines+markers",
    } as const;
    if (!isHighlighted(curve)) {
      const style = { line: { width: 1, color: `${palette.muted}66` }, marker: { size: 3 } };
      return { ...baseTrace, ...style, name: "Others", legendgroup: "others", legendrank: 2000, showlegend: i === 0 };
    }
    const isLightbench = row.id === LIGHTBENCH_ID;
    return {
      ...baseTrace,
      name: formatMethodName(row),
      line: { width: 2, color: isLightbench ? palette.accent : palette.warn },
      marker: { size: 7, symbol: isLightbench ? "circle" : "square" },
    };
  };
  const data = curves.toSorted((a, b) => Number(isHighlighted(a)) - Number(isHighlighted(b))).map(createTrace);
  const errors = curves.flatMap((curve) => curve.errors.map((error) => Math.max(MIN_PLOTTED_ERROR, error)));
  return { data, layout: { xaxis: axes.x, yaxis: createLogAxis(axes.error, errors), showlegend: true } };
}

/** The frequency responses of one branch's kernels, with a vertical line at each band edge. */
export function createKernelsFigure(
  { bandGHz }: FirstLayerResponse,
  gainsDb: number[][],
  edgesGHz: number[],
  palette: Palette,
): Figure {
  const colors = [palette.accent, palette.warn, palette.text, palette.muted];
  return {
    data: gainsDb.map((y, i) => ({
      y,
      x0: bandGHz / 2,
      dx: bandGHz,
      mode: "lines",
      line: {
        width: 1.3,
        color: colors[i % colors.length],
        dash: DASHES[Math.floor(i / colors.length) % DASHES.length],
      },
      hovertemplate: `Kernel ${i + 1}: %{y:.1f} dB at %{x:.1f} GHz<extra></extra>`,
    })),
    layout: {
      xaxis: { ...createTitledAxis("Frequency (GHz)"), showgrid: false, range: [0, bandGHz * gainsDb[0].length] },
      yaxis: createTitledAxis("Gain (dB)"),
      shapes: edgesGHz.map((x) => ({
        ...({ type: "line", x0: x, x1: x, yref: "paper", y0: 0, y1: 1, layer: "below" } as const),
        line: { color: palette.muted, width: 1, dash: "dash" },
      })),
    },
  };
}
