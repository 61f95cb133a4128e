import { formatEstimate, formatInterval } from "../../core/formatting.ts";
import { PARAMETER_NAMES } from "../../core/parameters.ts";
import { getLabel } from "../../core/quantities.ts";
import type { ExportEntry } from "../entry.ts";
import { createElement, createTable, type Content } from "../markup.ts";
import type { ImageIds } from "./captureFigures.ts";
import { createCaptureSection, formatTime } from "./captureSection.ts";
import { createEvaluationSection } from "./evaluationSection.ts";

function createSummaryRow({ name, result: { estimates, status }, labels, limits }: ExportEntry): Content[] {
  const values = PARAMETER_NAMES.map((parameter) => {
    const interval = formatInterval(estimates, parameter);
    return [
      estimates[parameter] && formatEstimate(estimates, parameter),
      interval && createElement("small", interval),
      labels?.[parameter] !== undefined && createElement("small", `true: ${labels[parameter]}`),
    ];
  });
  return [name, ...values, status !== "ok" && status, limits?.verdict.toUpperCase()];
}

const STYLE = `
@page { margin: 15mm }
body { font: 10pt/1.35 system-ui, sans-serif; font-variant-numeric: tabular-nums; color: #16191d; background: #fff;
  max-width: 190mm; margin: 2em auto }
h1 { font-size: 17pt; margin: 0 }
h2 { font-size: 11.5pt; margin: 0 }
h2, p, td:first-child { overflow-wrap: anywhere }
p { white-space: pre-wrap; margin: 0.5em 0 }
small, figcaption { display: block; font-size: 8.5pt; color: #555c66 }
section { border-top: 1.5pt solid #16191d; margin-top: 1.5em; padding-top: 0.5em }
h3 { font-size: 10pt; margin: 1.2em 0 0.4em }
h2, h3, h2 + small { break-after: avoid }
tr, figure, svg { break-inside: avoid }
.figures, .matrices { display: flex; flex-wrap: wrap; gap: 3mm; align-items: start }
.matrices svg { max-width: 100%; height: auto }
figure { width: calc((100% - 3.1mm) / 2); margin: 0 }
figure > svg { display: block; width: 100% }
.original { width: 100% }
.original > svg { max-height: 95mm }
table { border-collapse: collapse; width: 100%; margin: 0.5em 0; font-size: 9pt }
th, td { text-align: left; vertical-align: top; padding: 0.2em 0.8em 0.2em 0; border-bottom: 0.5pt solid #c5cad1 }
td:first-child { min-width: 22mm }
.summary { margin-top: 1.5em }
.summary td:not(:first-child), .estimates td:is(:nth-child(2), :nth-child(3)):not(:last-child) { white-space: nowrap }
.settings td:first-child { width: 45mm }`;

/** A self-contained HTML document without scripts. Printing splits no figure and no table row. */
export function renderHtmlReport(entries: ExportEntry[], createdDate = new Date()): string {
  const headings = ["Capture", ...PARAMETER_NAMES.map(getLabel), "Status", "Limits"];
  const profiles = [...new Set(entries.flatMap(({ result }) => result.profile ?? []))];
  const metadata = [formatTime(createdDate.toISOString()), `results: ${entries.length}`];
  if (profiles.length) metadata.push(`profile: ${profiles.join(", ")}`);
  const imageIds: ImageIds = new Map();
  const body = createElement(
    "main",
    createElement("h1", "Lightbench report"),
    createElement("small", metadata.join(" · ")),
    createElement("p", "Each interval has a nominal coverage of 90%. These results are not a compliance test."),
    createEvaluationSection(entries),
    entries.length > 1 && createTable(headings, entries.map(createSummaryRow), "summary"),
    entries.map((entry) => createCaptureSection(entry, imageIds)),
  );
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>Lightbench report</title>
<style>${STYLE}</style>
${body.markup}</html>
`;
}
