import type { Shape } from "plotly.js";
import type { Plots } from "../core/result.ts";
import { mean } from "../dsp/statistics.ts";
import { createDensityFigure, type DensityAxis } from "./density.ts";
import { createTitledAxis, type Figure, type Palette, type TitledFigure } from "./figure.ts";

type PlotData = Required<Plots>;

function createSpectrumFigure(
  { frequencyGHz, powerDb, signalBandGHz, floorDb }: PlotData["spectrum"],
  palette: Palette,
): Figure {
  const shapes: Partial<Shape>[] = [];
  if (signalBandGHz) {
    const [x0, x1] = signalBandGHz;
    const label = { text: "Signal band", textposition: "bottom center" } as const;
    const fill = { fillcolor: `${palette.accent}1f`, line: { width: 0 }, layer: "below" } as const;
    shapes.push({ type: "rect", x0, x1, yref: "paper", y0: 0, y1: 1, label, ...fill });
  }
  if (floorDb !== undefined) {
    const line = { color: palette.muted, width: 1, dash: "dash" } as const;
    shapes.push({
      type: "line",
      xref: "paper",
      x0: 0,
      x1: 1,
      y0: floorDb,
      y1: floorDb,
      line,
      label: { text: "Noise floor" },
    });
  }
  return {
    data: [
      {
        x: frequencyGHz,
        y: powerDb,
        mode: "lines",
        line: { width: 1.3 },
        hovertemplate: "%{x:.2f} GHz, %{y:.1f} dB<extra></extra>",
      },
    ],
    layout: { xaxis: createTitledAxis("Frequency (GHz)"), yaxis: createTitledAxis("Power (dB)"), shapes },
  };
}

function createOsnrSeriesFigure({ timeS, osnrDb }: PlotData["osnrAlong"]): Figure {
  // A margin of 1 dB, so that autoscaling does not magnify the noise of a stable link.
  const finiteValues = osnrDb.filter(Number.isFinite);
  const range = [Math.min(...finiteValues) - 1, Math.max(...finiteValues) + 1];
  return {
    data: [
      { x: timeS, y: osnrDb, mode: "lines+markers", marker: { size: 5 }, hovertemplate: "%{y:.2f} dB<extra></extra>" },
    ],
    layout: {
      xaxis: { ...createTitledAxis("Time"), exponentformat: "SI", ticksuffix: "s" },
      yaxis: { ...createTitledAxis("OSNR (dB)"), range },
    },
  };
}

const BIN_COUNT = 96;

/** Plots a 2D histogram, since thousands of markers would block the main thread. */
function createConstellationFigure({ i, q }: PlotData["constellations"][number], palette: Palette): Figure {
  const halfWidth = 1.7 * Math.sqrt(mean(i.map((value, index) => value ** 2 + q[index] ** 2)));
  const binWidth = (2 * halfWidth) / BIN_COUNT;
  const rows = Array.from({ length: BIN_COUNT }, () => new Float32Array(BIN_COUNT));
  for (let index = 0; index < i.length; index++) {
    const [column, row] = [
      Math.floor((i[index] + halfWidth) / binWidth),
      Math.floor((q[index] + halfWidth) / binWidth),
    ];
    if (column >= 0 && column < BIN_COUNT && rows[row]) rows[row][column]++;
  }
  const createAxis = (name: string): DensityAxis => ({
    ...createTitledAxis(name),
    range: [-halfWidth, halfWidth],
    constrain: "domain",
  });
  return createDensityFigure(rows, createAxis("I"), { ...createAxis("Q"), scaleanchor: "x" }, palette);
}

/** The spectrum, the OSNR over time and the constellations, as far as `plots` has them. */
export function listCoherentFigures({ spectrum, osnrAlong, constellations = [] }: Plots): TitledFigure[] {
  const figures: (TitledFigure | undefined)[] = [
    spectrum && { title: "Spectrum", draw: (palette) => createSpectrumFigure(spectrum, palette) },
    osnrAlong && { title: "OSNR along the capture", draw: () => createOsnrSeriesFigure(osnrAlong) },
    ...constellations.map((points) => ({
      title: `Constellation ${points.name}`,
      draw: (palette: Palette) => createConstellationFigure(points, palette),
    })),
  ];
  return figures.filter((figure) => figure !== undefined);
}
