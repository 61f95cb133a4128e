import { evaluateExamples, formatFraction, formatScoreTable } from "../../evaluation/metrics.ts";
import { listMissingEstimateNotes } from "../../evaluation/notes.ts";
import { listErrorFigures } from "../../figures/errors.ts";
import { renderMatrixSvg } from "../confusionMatrix.ts";
import type { ExportEntry } from "../entry.ts";
import { renderFigureSvg } from "../figureSvg.ts";
import { createElement, createFigureElement, createTable, createTag, type Content } from "../markup.ts";

const DEFINITIONS =
  "The classes come from the labels. An estimate is in the class of the nearest label, or in “other” if it is far from " +
  "every label. A withheld estimate counts as incorrect. Errors are the estimate minus the true value, over the " +
  "available estimates.";

/** The scores, confusion matrices and error plots of the entries that have `isScored`. */
export function createEvaluationSection(entries: ExportEntry[]): Content {
  const examples = entries.flatMap(({ labels, isScored, ...entry }) =>
    isScored && labels ? { ...entry, labels } : [],
  );
  if (!examples.length) return undefined;
  const evaluation = evaluateExamples(examples);
  const [headings, ...rows] = formatScoreTable(evaluation);
  const calibratedCount = examples.filter(({ settings }) => settings?.calibration).length;
  const notes = [
    examples.some(({ simulated }) => simulated) && "These captures are simulated.",
    ...listMissingEstimateNotes(examples.map(({ result }) => result)).map(({ text }) => text),
    calibratedCount > 0 &&
      `Captures with a calibration: ${calibratedCount}. Those that it was fitted to score better than new ones.`,
  ];
  return createTag(
    "section",
    { class: "evaluation" },
    createElement("h2", "Evaluation"),
    createElement("h3", `Joint accuracy: ${formatFraction(evaluation.jointlyRight, evaluation.captures)}`),
    createElement("small", "The captures that have every labeled parameter in the correct class."),
    notes.map((note) => note && createElement("p", note)),
    createTable(headings, rows),
    createElement("small", DEFINITIONS),
    createElement("h3", "Confusion matrices"),
    createTag(
      "div",
      { class: "matrices" },
      evaluation.parameters.map((score) => renderMatrixSvg(score, { scale: 0.85 })),
    ),
    createElement("h3", "Errors"),
    createTag(
      "div",
      { class: "figures" },
      listErrorFigures(examples).map((figure) => createFigureElement(figure.title, renderFigureSvg(figure))),
    ),
  );
}
