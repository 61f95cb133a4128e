import type { Layout, LayoutAxis } from "plotly.js";
import { PRINT_PALETTE, type Figure, type Palette } from "../../figures/figure.ts";
import { waitForNextTask } from "./nextTask.ts";

export type { Figure, Palette };

export const PLOT_CONFIG = { displayModeBar: false, showSendToCloud: false, showTips: false };

const HIDDEN_AXIS = { visible: false };
const TITLED_AXIS = { title: { text: "x" } };
/** Each figure exercises more of Plotly than the previous one. */
const WARM_UP_FIGURES: Figure[] = [
  { data: [], layout: { xaxis: HIDDEN_AXIS, yaxis: HIDDEN_AXIS } },
  { data: [{ y: [0, 1], mode: "lines+markers" }], layout: { xaxis: HIDDEN_AXIS, yaxis: HIDDEN_AXIS } },
  { data: [{ y: [0, 1] }], layout: { xaxis: HIDDEN_AXIS, yaxis: { nticks: 2 } } },
  { data: [{ y: [0, 1] }], layout: { xaxis: TITLED_AXIS, yaxis: TITLED_AXIS, shapes: [{ label: { text: "x" } }] } },
];

/** The first plot costs several times as much as a later one. `WARM_UP_FIGURES` spread that cost over tasks. */
async function startPlotly() {
  const plotly = (await import("plotly.js-basic-dist-min")).default;
  for (const { data, layout } of WARM_UP_FIGURES) {
    await waitForNextTask();
    const element = document.createElement("div");
    plotly.purge(
      await plotly.newPlot(element, data, structuredClone(applyPlotTheme(layout, getCurrentPalette())), PLOT_CONFIG),
    );
  }
  return plotly;
}

let plotlyPromise: ReturnType<typeof startPlotly> | undefined;

export function loadPlotly() {
  return (plotlyPromise ??= startPlotly());
}

export function getCurrentPalette(): Palette {
  const style = getComputedStyle(document.documentElement);
  // The minifier shortens "#ffffff" to "#fff", to which no alpha could be appended.
  const readColor = (name: string) => style.getPropertyValue(`--${name}`).replace(/^#(.)(.)(.)$/, "#$1$1$2$2$3$3");
  return Object.fromEntries(Object.keys(PRINT_PALETTE).map((name) => [name, readColor(name)])) as Palette;
}

const TEXT_KEYS = new Set(["name", "text", "hovertext", "ticktext", "customdata", "categoryarray", "x", "y"]);

/** Escapes labels, which Plotly parses as HTML. Templates are not escaped, since they never contain user input. */
export function escapeFigureText<T>(value: T, isText = false): T {
  if (typeof value === "string") {
    return (isText ? value.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;") : value) as T;
  }
  if (Array.isArray(value)) return value.map((item) => escapeFigureText(item, isText)) as T;
  if (value?.constructor !== Object) return value;
  const entries = Object.entries(value).map(([key, field]) => [key, escapeFigureText(field, TEXT_KEYS.has(key))]);
  return Object.fromEntries(entries) as T;
}

export function applyPlotTheme(
  layout: Partial<Layout> = {},
  { surface, text, muted, line, accent }: Palette,
): Partial<Layout> {
  const axis: Partial<LayoutAxis> = {
    title: { font: { size: 12 }, standoff: 8 },
    gridcolor: line,
    linecolor: line,
    zeroline: false,
    automargin: true,
  };
  return {
    template: { layout: { xaxis: axis, yaxis: axis, colorway: [accent, muted, text] } },
    paper_bgcolor: surface,
    plot_bgcolor: surface,
    font: { family: "Inter, system-ui, sans-serif", size: 12, color: muted },
    hoverlabel: { bgcolor: surface, bordercolor: line, font: { color: text } },
    margin: { l: 52, r: 12, t: 8, b: 42 },
    legend: { orientation: "h", x: 0, y: 1, yanchor: "bottom" },
    showlegend: false,
    ...layout,
  };
}
