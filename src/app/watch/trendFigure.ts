import type { Data, Shape } from "plotly.js";
import type { Limits } from "../../core/limits.ts";
import type { Interval } from "../../core/result.ts";
import { quantile } from "../../dsp/statistics.ts";
import type { Trend, TrendPoint } from "../../monitor/trends.ts";
import { toLocalTimeMs } from "../ui/formatting.ts";
import type { Figure, Palette } from "../ui/Plot.tsx";
import { createGuideLine } from "../../figures/figure.ts";
import { getFrameName } from "./frameCapture.ts";
import type { TrendSample } from "./runDatabase.ts";

/** By verdict, in drawing order. */
const MARKER_STYLES = {
  none: { symbol: "circle", color: "accent" },
  pass: { symbol: "circle", color: "good" },
  fail: { symbol: "x", color: "bad" },
  unknown: { symbol: "diamond-open", color: "warn" },
} as const;

/** Plotly decimates each trace to this many markers. More would overlap and block the main thread. */
const MAX_MARKERS = 150;
const DECIMATION = { maxdisplayed: MAX_MARKERS };
const OUTLIER_QUANTILES = [0.02, 0.98];

/** The shaping rate of an unshaped link is exactly 1, for which Plotly would choose an axis from 0 to 2. */
const SHAPING_AXIS = { range: [0.65, 1.03] };

/** Splits the points by verdict, by format and into outliers and inliers, so that decimation retains the rare ones. */
function groupPoints(points: TrendPoint[]): TrendPoint[][] {
  const values = points.map(({ value }) => Number(value));
  const [low, high] = OUTLIER_QUANTILES.map((fraction) => quantile(values, fraction));
  const getGroupKey = ({ value }: TrendPoint) =>
    typeof value === "string" ? value : points.length > MAX_MARKERS && (value < low || value > high);
  return Object.keys(MARKER_STYLES).flatMap((style) => {
    const styled = points.filter(({ verdict = "none" }) => verdict === style);
    return [...new Set(styled.map(getGroupKey))].map((key) => styled.filter((point) => getGroupKey(point) === key));
  });
}

function createMarkerTrace(samples: TrendSample[]) {
  return {
    mode: "markers",
    // Plotly has no time zone support.
    x: samples.map(({ timeMs }) => toLocalTimeMs(timeMs)),
    text: samples.map(getFrameName),
    customdata: samples.map(({ captureId }) => captureId ?? null),
  } satisfies Data;
}

/** An SVG path segment in Plotly's data coordinates, where "_" separates the date from the time. */
function createErrorBarPath(timeMs: number, [low, high]: Interval): string {
  return `M${new Date(toLocalTimeMs(timeMs)).toISOString().slice(0, -1).replace("T", "_")},${low}V${high}`;
}

/** The result indices of `trend` refer to `samples`. */
export function createTrendFigure(
  { points, unavailableIndices }: Trend,
  samples: TrendSample[],
  name: keyof Limits,
  limits: Limits,
  palette: Palette,
): Figure {
  const valueTraces = groupPoints(points).map((group): Data => {
    const { symbol, color } = MARKER_STYLES[group[0].verdict ?? "none"];
    return {
      ...createMarkerTrace(group.map(({ resultIndex }) => samples[resultIndex])),
      y: group.map(({ value }) => value),
      marker: { size: 7, symbol, color: palette[color], ...DECIMATION },
      hovertemplate: `%{text}<br>%{y${name === "format" ? "" : ":.4~g"}}<extra></extra>`,
      showlegend: false,
    };
  });
  const unavailableTrace: Data = {
    ...createMarkerTrace(unavailableIndices.map((index) => samples[index])),
    name: "no value",
    y: unavailableIndices.map(() => 0.04),
    yaxis: "y2",
    marker: { symbol: "line-ns-open", size: 9, color: palette.muted, ...DECIMATION },
    hovertemplate: "%{text}<br>no value<extra></extra>",
  };
  // All error bars form one path, because 1,000 of Plotly's own would block the main thread.
  const path = points
    .map(({ resultIndex, interval }) => (interval ? createErrorBarPath(samples[resultIndex].timeMs, interval) : ""))
    .join("");
  const errorBars: Partial<Shape> = {
    type: "path",
    path,
    layer: "below",
    line: { color: `${palette.accent}80`, width: 1.2 },
  };
  const limitValues = name === "format" ? [] : [limits[name]?.min ?? [], limits[name]?.max ?? []].flat();
  return {
    data: [...valueTraces, unavailableTrace],
    layout: {
      xaxis: { type: "date", nticks: 5 },
      yaxis: {
        categoryorder: "category ascending",
        visible: points.length > 0,
        ...(name === "shapingRate" && SHAPING_AXIS),
      },
      yaxis2: { overlaying: "y", range: [0, 1], visible: false, fixedrange: true },
      shapes: [...(path ? [errorBars] : []), ...limitValues.map((value) => createGuideLine(value, palette.bad))],
      showlegend: unavailableIndices.length > 0,
    },
  };
}
