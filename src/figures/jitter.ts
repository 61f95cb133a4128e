import type { JitterPlots } from "../core/result.ts";
import { createGuideLine, createTitledAxis, type Figure, type Palette, type TitledFigure } from "./figure.ts";

/** The bathtub's axis extends this many decades below the BER of the total jitter. */
const EXTRA_DECADES = 1.5;

function createJitterHistogramFigure({ timeErrorPs, edgeCounts }: JitterPlots): Figure {
  const line = { shape: "hvh", width: 1.2 } as const;
  return {
    data: [
      {
        x: timeErrorPs,
        y: edgeCounts,
        mode: "lines",
        line,
        fill: "tozeroy",
        hovertemplate: "%{x:.3g} ps: %{y}<extra></extra>",
      },
    ],
    layout: {
      xaxis: createTitledAxis("Time interval error (ps)"),
      yaxis: { ...createTitledAxis("Edges"), rangemode: "tozero" },
    },
  };
}

function createBathtubFigure({ bathtubLog10Ber, targetBer }: JitterPlots, { muted }: Palette): Figure {
  const x = bathtubLog10Ber.map((_, i) => i / (bathtubLog10Ber.length - 1));
  return {
    data: [
      {
        x,
        y: bathtubLog10Ber,
        mode: "lines",
        line: { width: 1.5 },
        hovertemplate: "%{x:.3f} UI: %{y:.1f}<extra></extra>",
      },
    ],
    layout: {
      xaxis: { ...createTitledAxis("Sampling phase (UI)"), range: [0, 1] },
      yaxis: { ...createTitledAxis("log10 BER"), range: [Math.log10(targetBer) - EXTRA_DECADES, 0] },
      shapes: [createGuideLine(Math.log10(targetBer), muted)],
    },
  };
}

export function listJitterFigures(jitter: JitterPlots): TitledFigure[] {
  return [
    { title: "Jitter histogram", draw: () => createJitterHistogramFigure(jitter) },
    { title: "Bathtub", draw: (palette) => createBathtubFigure(jitter, palette) },
  ];
}
