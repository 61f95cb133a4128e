import type { Data } from "plotly.js";
import { EYE_COLUMNS, EYE_HALF_SPAN, EYE_ROWS, type Eye } from "../core/eye.ts";
import { selectPrefixedUnit } from "../core/formatting.ts";
import type { Polygon } from "../core/mask.ts";
import type { Interval } from "../core/result.ts";
import { createDensityFigure } from "./density.ts";
import { createTitledAxis, type Figure, type Palette } from "./figure.ts";

export interface EyeContent {
  eye: Eye;
  /** The unit of the eye's rows. Without it, as for an image, the amplitude is in standard deviations. */
  unit?: string;
  mask?: Polygon[];
}

function createAmplitudeAxis({ eye: { bottom, step }, unit }: EyeContent) {
  if (unit === undefined)
    return { ...createTitledAxis("Amplitude / rms"), range: [-EYE_HALF_SPAN, EYE_HALF_SPAN] as Interval };
  const ends = [bottom, bottom + EYE_ROWS * step];
  const prefixed = selectPrefixedUnit(Math.max(...ends.map(Math.abs)), unit);
  return {
    ...createTitledAxis(`Amplitude (${prefixed.unit})`),
    range: ends.map((end) => end / prefixed.scale) as Interval,
  };
}

/** The rows that have hits, with a margin. A mask's outer regions need a wider one. */
function findVisibleRange({ eye: { density }, mask }: EyeContent, [low, high]: Interval): Interval {
  const [first, last] = [density.findIndex(Boolean), density.findLastIndex(Boolean)].map(
    (index) => index / density.length,
  );
  const margin = (mask ? 0.25 : 0.05) * (last - first);
  return [low + (high - low) * (first - margin), low + (high - low) * (last + margin)];
}

/** Each polygon is repeated in the three unit intervals that the plot shows in part or in full. */
function createMaskTraces(
  { eye: { bottom, step }, mask = [] }: EyeContent,
  [low, high]: Interval,
  { bad }: Palette,
): Data[] {
  return mask.flatMap((polygon) =>
    [-1, 0, 1].map((shift): Data => {
      const points = [...polygon, polygon[0]];
      return {
        x: points.map(([x]) => x + shift),
        y: points.map(([, y]) => low + ((high - low) * (y - bottom)) / (EYE_ROWS * step)),
        mode: "lines",
        fill: "toself",
        fillcolor: `${bad}26`,
        line: { color: bad, width: 1 },
        hoverinfo: "skip",
      };
    }),
  );
}

/** A folded eye, repeated over two unit intervals. */
export function createEyeFigure(content: EyeContent, palette: Palette): Figure {
  const { density } = content.eye;
  const rows = Array.from({ length: EYE_ROWS }, (_, row) =>
    Array.from(
      { length: 2 * EYE_COLUMNS },
      (_, i) => density[row * EYE_COLUMNS + ((i + EYE_COLUMNS / 2) % EYE_COLUMNS)],
    ),
  );
  const halfColumn = 0.5 / EYE_COLUMNS;
  const amplitudeAxis = createAmplitudeAxis(content);
  const { data, layout } = createDensityFigure(
    rows,
    { ...createTitledAxis("Time (UI)"), range: [-1 - halfColumn, 1 - halfColumn] },
    amplitudeAxis,
    palette,
  );
  return {
    data: [...data, ...createMaskTraces(content, amplitudeAxis.range, palette)],
    layout: { ...layout, yaxis: { ...layout?.yaxis, range: findVisibleRange(content, amplitudeAxis.range) } },
  };
}
