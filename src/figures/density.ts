import { encode } from "fast-png";
import type { LayoutAxis } from "plotly.js";
import type { Interval } from "../core/result.ts";
import { createDataUrl } from "./dataUrl.ts";
import type { Figure, Palette } from "./figure.ts";

/** An axis, with the values at the outer edges of the first and the last cell. */
export type DensityAxis = Partial<LayoutAxis> & { range: Interval };

/** The normalized density that maps to the accent color. */
const ACCENT_LEVEL = 0.6;

const parseHexColor = (color: string) => [1, 3, 5].map((offset) => parseInt(color.slice(offset, offset + 2), 16));

function renderDensityImage(rows: ArrayLike<number>[], palette: Palette): string {
  const [low, middle, high] = [palette.surface, palette.accent, palette.text].map(parseHexColor);
  const [width, height] = [rows[0].length, rows.length];
  const maxCount = Math.max(...rows.map((row) => Math.max(...Array.from(row))));
  const data = new Uint8ClampedArray(3 * width * height);
  for (let pixelIndex = 0; pixelIndex < width * height; pixelIndex++) {
    // A gamma of 0.75 makes the low-density tails visible.
    const level = (rows[height - 1 - Math.floor(pixelIndex / width)][pixelIndex % width] / maxCount || 0) ** 0.75;
    const [from, to, fraction] =
      level < ACCENT_LEVEL
        ? [low, middle, level / ACCENT_LEVEL]
        : [middle, high, (level - ACCENT_LEVEL) / (1 - ACCENT_LEVEL)];
    for (let channel = 0; channel < 3; channel++)
      data[3 * pixelIndex + channel] = from[channel] + fraction * (to[channel] - from[channel]);
  }
  return createDataUrl("image/png", encode({ width, height, data, channels: 3 }));
}

/** Plots a 2D histogram, row 0 at the bottom. It is drawn as an image, since Plotly's basic bundle has no heat map. */
export function createDensityFigure(
  rows: ArrayLike<number>[],
  x: DensityAxis,
  y: DensityAxis,
  palette: Palette,
): Figure {
  const [[left, right], [bottom, top]] = [x.range, y.range];
  const placement = { xref: "x", yref: "y", x: left, y: top, sizex: right - left, sizey: top - bottom } as const;
  return {
    // An invisible trace that defines the autorange extent.
    data: [{ x: [left, right], y: [bottom, top], mode: "none", hoverinfo: "skip" }],
    layout: {
      xaxis: { showgrid: false, ...x },
      yaxis: { showgrid: false, ...y },
      images: [{ source: renderDensityImage(rows, palette), sizing: "stretch", layer: "below", ...placement }],
    },
  };
}
