import { extent } from "d3-array";
import { scaleLinear, type ScaleLinear } from "d3-scale";
import type { Image, LayoutAxis, Shape } from "plotly.js";
import { PRINT_PALETTE, type TitledFigure } from "../figures/figure.ts";
import { createTag, type Attributes, type Content, type Markup } from "./markup.ts";

/** The part of Plotly's trace schema that the figures in `src/figures` use. */
interface Trace {
  type?: "bar";
  x: ArrayLike<number | string>;
  y: ArrayLike<number>;
  mode?: string;
  width?: number;
  fill?: "toself" | "tozeroy";
  fillcolor?: string;
  line?: { color?: string };
  error_y?: { array: number[]; arrayminus: number[] };
}

interface Axis {
  scale: ScaleLinear<number, number>;
  /** The position of a number or a category, in pixels from the corner of the plot area. */
  getPosition(value: unknown): number;
  ticks: { position: number; text: string }[];
}

const [WIDTH_PX, HEIGHT_PX] = [330, 230];
const [LEFT_PX, TOP_PX] = [54, 8];
const [AREA_WIDTH_PX, AREA_HEIGHT_PX] = [WIDTH_PX - LEFT_PX - 14, HEIGHT_PX - TOP_PX - 38];
const TICK_COUNT = 5;
/** The margin around the data of an axis without a `range`, as a fraction of its span. */
const AUTORANGE_MARGIN = 0.05;
const { accent, line, muted } = PRINT_PALETTE;

function createAxis(layout: Partial<LayoutAxis> = {}, values: unknown[], pixelRange: [number, number]): Axis {
  const categories = [...new Set(values.filter((value) => typeof value === "string"))].sort();
  if (categories.length) {
    const scale = scaleLinear([-0.5, categories.length - 0.5], pixelRange);
    const ticks = categories.map((text, i) => ({ position: scale(i), text }));
    return { scale, getPosition: (value) => scale(categories.indexOf(value as string)), ticks };
  }
  const [min = 0, max = 0] = extent((values as number[]).filter(Number.isFinite));
  const margin = AUTORANGE_MARGIN * (max - min || Math.abs(max) || 1);
  const scale = scaleLinear((layout.range as number[] | undefined) ?? [min - margin, max + margin], pixelRange);
  const formatTick = scale.tickFormat(TICK_COUNT, layout.exponentformat === "SI" ? "s" : "f");
  const ticks = scale
    .ticks(TICK_COUNT)
    .map((value) => ({ position: scale(value), text: formatTick(value) + (layout.ticksuffix ?? "") }));
  return { scale, getPosition: (value) => scale(value as number), ticks };
}

/** The values that the autorange of each axis must include. */
function listExtents(traces: Trace[], shapes: Partial<Shape>[]): { x: unknown[]; y: unknown[] } {
  const x = traces.flatMap<unknown>(({ x, width }) =>
    width ? Array.from(x).flatMap((center) => [-0.5, 0.5].map((side) => +center + side * width)) : Array.from(x),
  );
  const y = traces.flatMap(({ y, type, fill, error_y: errors }) => [
    ...(type === "bar" || fill === "tozeroy" ? [0] : []),
    ...Array.from(y).flatMap((value, i) => (errors ? [value - errors.arrayminus[i], value + errors.array[i]] : value)),
  ]);
  return {
    x: [...x, ...shapes.flatMap(({ xref, x0, x1 }) => (xref === "paper" ? [] : [x0, x1]))],
    y: [...y, ...shapes.flatMap(({ yref, y0, y1 }) => (yref === "paper" ? [] : [y0, y1]))],
  };
}

function createRectangle([x0, x1]: number[], [y0, y1]: number[]): Attributes {
  return { x: Math.min(x0, x1), y: Math.min(y0, y1), width: Math.abs(x1 - x0), height: Math.abs(y1 - y0) };
}

function renderTrace(trace: Trace, x: Axis, y: Axis): Content {
  const points = Array.from(trace.y, (value, i) => ({
    i,
    value,
    left: x.getPosition(trace.x[i]),
    top: y.scale(value),
  }));
  const finitePoints = points.filter(({ left, top }) => Number.isFinite(left + top));
  if (trace.type === "bar") {
    const halfWidth = (x.scale(trace.width!) - x.scale(0)) / 2;
    return finitePoints.map(({ left, top }) =>
      createTag("rect", { ...createRectangle([left - halfWidth, left + halfWidth], [top, y.scale(0)]), fill: accent }),
    );
  }
  const { mode = "", error_y: errors } = trace;
  const errorPath =
    errors &&
    finitePoints.map(({ i, value, left }) => {
      const [low, high] = [value - errors.arrayminus[i], value + errors.array[i]].map((end) => y.scale(end).toFixed(1));
      return `M${left.toFixed(1)} ${low}V${high}`;
    });
  return [
    errorPath && createTag("path", { d: errorPath.join(""), stroke: accent, "stroke-opacity": 0.4 }),
    mode.includes("lines") &&
      createTag("polyline", {
        points: finitePoints.map(({ left, top }) => `${left.toFixed(1)},${top.toFixed(1)}`).join(" "),
        fill: trace.fillcolor ?? "none",
        stroke: trace.line?.color ?? accent,
      }),
    mode.includes("markers") &&
      createTag(
        "g",
        { fill: accent, "fill-opacity": 0.75 },
        finitePoints.map(({ left, top }) => createTag("circle", { cx: left, cy: top, r: 2.5 })),
      ),
  ];
}

function renderShape(shape: Partial<Shape>, x: Axis, y: Axis): Content {
  const [x1, x2] = [shape.x0, shape.x1].map((value) =>
    shape.xref === "paper" ? Number(value) * AREA_WIDTH_PX : x.getPosition(value),
  );
  const [y1, y2] = [shape.y0, shape.y1].map((value) =>
    shape.yref === "paper" ? (1 - Number(value)) * AREA_HEIGHT_PX : y.getPosition(value),
  );
  return [
    shape.type === "rect"
      ? createTag("rect", { ...createRectangle([x1, x2], [y1, y2]), fill: shape.fillcolor })
      : createTag("line", { x1, x2, y1, y2, stroke: shape.line?.color, "stroke-dasharray": "5 4" }),
    shape.label?.text && createTag("text", { x: (x1 + x2) / 2, y: y1 - 4 }, shape.label.text),
  ];
}

function renderImage({ source, x: left, y: top, sizex, sizey }: Partial<Image>, x: Axis, y: Axis): Content {
  const rectangle = createRectangle([+left!, +left! + sizex!].map(x.scale), [+top!, +top! - sizey!].map(y.scale));
  return createTag("image", { ...rectangle, href: source, preserveAspectRatio: "none" });
}

function getAxisTitle(axis?: Partial<LayoutAxis>): string | undefined {
  return axis?.title?.text;
}

/** Draws a figure without a DOM, which Plotly needs. */
export function renderFigureSvg({ title, draw }: TitledFigure): Markup {
  const { data, layout: { xaxis, yaxis, shapes = [], images = [] } = {} } = draw(PRINT_PALETTE);
  const traces = data as Trace[];
  const extents = listExtents(traces, shapes);
  // With `scaleanchor`, both axes have the same range and must have the same length.
  const inset = yaxis?.scaleanchor ? (AREA_WIDTH_PX - AREA_HEIGHT_PX) / 2 : 0;
  const x = createAxis(xaxis, extents.x, [inset, AREA_WIDTH_PX - inset]);
  const y = createAxis(yaxis, extents.y, [AREA_HEIGHT_PX, 0]);
  const gridPath = [
    ...x.ticks.map(({ position }) => `M${position.toFixed(1)} 0V${AREA_HEIGHT_PX}`),
    ...y.ticks.map(({ position }) => `M${inset} ${position.toFixed(1)}H${AREA_WIDTH_PX - inset}`),
  ];
  const labelLeft = LEFT_PX + inset;
  return createTag(
    "svg",
    {
      viewBox: `0 0 ${WIDTH_PX} ${HEIGHT_PX}`,
      role: "img",
      "aria-label": title,
      "font-size": 10,
      "text-anchor": "middle",
      fill: muted,
    },
    // A nested `svg` element clips its content.
    createTag(
      "svg",
      { x: LEFT_PX, y: TOP_PX, width: AREA_WIDTH_PX, height: AREA_HEIGHT_PX },
      xaxis?.showgrid !== false && createTag("path", { d: gridPath.join(""), stroke: line }),
      images.map((image) => renderImage(image, x, y)),
      shapes.map((shape) => renderShape(shape, x, y)),
      traces.map((trace) => renderTrace(trace, x, y)),
    ),
    x.ticks.map(({ position, text }) =>
      createTag("text", { x: LEFT_PX + position, y: TOP_PX + AREA_HEIGHT_PX + 14 }, text),
    ),
    y.ticks.map(({ position, text }) =>
      createTag("text", { x: labelLeft - 5, y: TOP_PX + position + 3.5, "text-anchor": "end" }, text),
    ),
    createTag("text", { x: LEFT_PX + AREA_WIDTH_PX / 2, y: HEIGHT_PX - 6 }, getAxisTitle(xaxis)),
    createTag(
      "text",
      { transform: `translate(${inset + 12} ${TOP_PX + AREA_HEIGHT_PX / 2}) rotate(-90)` },
      getAxisTitle(yaxis),
    ),
  );
}
