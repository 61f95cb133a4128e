import type { Data, ErrorBar, Layout, Shape } from "plotly.js";
import type { Interval } from "../core/result.ts";

/** A plot in Plotly's schema. Plotly draws it in the app, and `renderFigureSvg` in a report. */
export interface Figure {
  data: Data[];
  layout?: Partial<Layout>;
}

/** The colors of the light theme, for files that are printed. */
export const PRINT_PALETTE = {
  surface: "#ffffff",
  text: "#15202b",
  muted: "#526070",
  line: "#dbe1e7",
  accent: "#076d80",
  good: "#17703a",
  warn: "#8a5600",
  bad: "#b3261e",
};

/** A theme's colors, each as "#rrggbb". */
export type Palette = typeof PRINT_PALETTE;

export interface TitledFigure {
  title: string;
  draw(palette: Palette): Figure;
}

export const createTitledAxis = (text: string) => ({ title: { text } });

export function createErrorBars(estimates: { value: number; interval: Interval }[], { accent }: Palette): ErrorBar {
  return {
    type: "data",
    array: estimates.map(({ value, interval }) => interval[1] - value),
    arrayminus: estimates.map(({ value, interval }) => value - interval[0]),
    color: `${accent}80`,
    thickness: 1.2,
    width: 0,
  };
}

/** A horizontal dashed line at `y`. */
export function createGuideLine(y: number, color: string): Partial<Shape> {
  return { type: "line", xref: "paper", x0: 0, x1: 1, y0: y, y1: y, line: { color, width: 1.2, dash: "dash" } };
}
