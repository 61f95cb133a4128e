import type { Panel } from "../../core/result.ts";
import { listCoherentFigures } from "../../figures/coherent.ts";
import { createEyeFigure, type EyeContent } from "../../figures/eye.ts";
import { PRINT_PALETTE, type TitledFigure } from "../../figures/figure.ts";
import { listJitterFigures } from "../../figures/jitter.ts";
import { getBoxCorners } from "../../imaging/homography.ts";
import type { ExportEntry, ReportImage } from "../entry.ts";
import { renderFigureSvg } from "../figureSvg.ts";
import { createElement, createFigureElement, createTag, type Content } from "../markup.ts";

/** Maps each image to its element id, so that the panels of one screenshot share one copy. */
export type ImageIds = Map<ReportImage, string>;

function createImageFigure(image: ReportImage, panel: Panel | undefined, imageIds: ImageIds): Content {
  const { url, width, height } = image;
  if (!url) return createElement("p", "The image is omitted, because this report's images exceed their size limit.");
  const existingId = imageIds.get(image);
  const id = existingId ?? `image-${imageIds.size}`;
  imageIds.set(image, id);
  const outline =
    panel &&
    createTag("polygon", {
      points: (panel.corners ?? getBoxCorners(panel.box)).map(Math.round).join(" "),
      fill: "none",
      stroke: PRINT_PALETTE.accent,
      "stroke-width": 2,
      "vector-effect": "non-scaling-stroke",
    });
  const svg = createTag(
    "svg",
    { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": "Original image" },
    existingId ? createTag("use", { href: `#${id}` }) : createTag("image", { id, width, height, href: url }),
    outline,
  );
  return createFigureElement(panel ? "Original image, with the analyzed plot" : "Original image", svg, "original");
}

function listPlotFigures({ result: { plots = {} }, simulatedEye }: ExportEntry): TitledFigure[] {
  const { eye, equalizedEye, amplitudeUnit: unit, mask, jitter } = plots;
  const eyes: [string, EyeContent | undefined][] = [
    ["Folded eye", eye && { eye, unit, mask }],
    ["Equalized eye", equalizedEye && { eye: equalizedEye, unit }],
    ["Simulated eye, drawn from the estimates", simulatedEye && { eye: simulatedEye }],
  ];
  return [
    ...eyes.flatMap(([title, content]): TitledFigure | [] =>
      content ? { title, draw: (palette) => createEyeFigure(content, palette) } : [],
    ),
    ...(jitter ? listJitterFigures(jitter) : []),
    ...listCoherentFigures(plots),
  ];
}

/** The image and the plots that the capture's page shows. */
export function createCaptureFigures(entry: ExportEntry, imageIds: ImageIds): Content {
  return createTag(
    "div",
    { class: "figures" },
    entry.image && createImageFigure(entry.image, entry.result.panel, imageIds),
    listPlotFigures(entry).map((figure) => createFigureElement(figure.title, renderFigureSvg(figure))),
  );
}
