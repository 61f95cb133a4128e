import { extent } from "d3-array";
import { formatHeading } from "../core/formatting.ts";
import type { Parameter } from "../core/parameters.ts";
import { getLabel, getUnit, type NumericParameter } from "../core/quantities.ts";
import { collectPairs, type EstimatePair, type Example } from "../evaluation/metrics.ts";
import { createErrorBars, createGuideLine, createTitledAxis, type TitledFigure } from "./figure.ts";
import { createHistogramTrace } from "./histogram.ts";

export interface NamedExample extends Example {
  name: string;
  /** The `customdata` of the example's markers. */
  id?: string;
}

const SCATTER_PARAMETERS: NumericParameter[] = ["osnrDb", "cdPsNm", "baudGBd", "shapingRate", "rollOff"];
const CONDITION_PARAMETERS: Parameter[] = ["osnrDb", "cdPsNm", "baudGBd", "format"];
const ERROR_AXIS = createTitledAxis("OSNR error (dB)");

const computeError = ({ value, truth }: EstimatePair) => value - truth;
const lowerInitial = (label: string) => label.replace(/^[A-Z](?=[a-z])/, (initial) => initial.toLowerCase());

/** Every `stride`th pair, and the title suffix that says so. */
function decimatePairs(pairs: EstimatePair[], maxPointCount: number) {
  const stride = Math.max(1, Math.ceil(pairs.length / maxPointCount));
  return { pairs: pairs.filter((_, i) => i % stride === 0), suffix: stride > 1 ? `, 1 in ${stride}` : "" };
}

function createMarkerTrace(examples: NamedExample[], pairs: EstimatePair[], parameter: NumericParameter) {
  return {
    mode: "markers",
    marker: { size: 7, opacity: 0.75 },
    text: pairs.map(({ exampleIndex }) => examples[exampleIndex].name),
    customdata: pairs.map(({ exampleIndex }) => examples[exampleIndex].id ?? null),
    hovertemplate: `%{text}<br>%{y:.2f} ${getUnit(parameter)}<extra></extra>`,
  } as const;
}

function listScatterFigures(examples: NamedExample[], maxPointCount: number): TitledFigure[] {
  return SCATTER_PARAMETERS.flatMap((parameter): TitledFigure | [] => {
    const { pairs, suffix } = decimatePairs(collectPairs(examples, parameter), maxPointCount);
    if (!pairs.length) return [];
    const heading = lowerInitial(formatHeading(parameter));
    const [min, max] = extent(pairs, ({ truth }) => truth) as [number, number];
    const margin = 0.05 * (max - min || Math.abs(max) || 1);
    const [low, high] = [min - margin, max + margin];
    return {
      title: `Estimated against true ${lowerInitial(getLabel(parameter))}${suffix}`,
      draw: (palette) => ({
        data: [
          {
            ...createMarkerTrace(examples, pairs, parameter),
            x: pairs.map(({ truth }) => truth),
            y: pairs.map(({ value }) => value),
            error_y: createErrorBars(pairs, palette),
          },
        ],
        layout: {
          xaxis: createTitledAxis(`True ${heading}`),
          yaxis: createTitledAxis(`Estimated ${heading}`),
          shapes: [{ ...createGuideLine(low, palette.muted), xref: "x", x0: low, x1: high, y1: high }],
        },
      }),
    };
  });
}

function listOsnrErrorFigures(examples: NamedExample[], maxPointCount: number): TitledFigure[] {
  const allPairs = collectPairs(examples, "osnrDb");
  if (!allPairs.length) return [];
  const histogram: TitledFigure = {
    title: "OSNR error histogram",
    draw: () => ({
      data: [createHistogramTrace(allPairs.map(computeError))],
      layout: { xaxis: ERROR_AXIS, yaxis: createTitledAxis("Captures") },
    }),
  };
  const conditions = CONDITION_PARAMETERS.flatMap((parameter): TitledFigure | [] => {
    const getCondition = ({ exampleIndex }: EstimatePair) => examples[exampleIndex].labels[parameter];
    const labeledPairs = allPairs.filter((pair) => getCondition(pair) !== undefined);
    const { pairs, suffix } = decimatePairs(labeledPairs, maxPointCount);
    if (!pairs.length) return [];
    return {
      title: `OSNR error against ${lowerInitial(getLabel(parameter))}${suffix}`,
      draw: (palette) => ({
        data: [
          {
            ...createMarkerTrace(examples, pairs, "osnrDb"),
            x: pairs.map((pair) => getCondition(pair)!),
            y: pairs.map(computeError),
          },
        ],
        layout: {
          xaxis: { ...createTitledAxis(formatHeading(parameter)), categoryorder: "category ascending" },
          yaxis: ERROR_AXIS,
          shapes: [createGuideLine(0, palette.muted)],
        },
      }),
    };
  });
  return [histogram, ...conditions];
}

/** The plots of an evaluation. Scatter plots are decimated to `maxPointCount`; the histogram counts all examples. */
export function listErrorFigures(examples: NamedExample[], maxPointCount = Infinity): TitledFigure[] {
  return [...listScatterFigures(examples, maxPointCount), ...listOsnrErrorFigures(examples, maxPointCount)];
}
