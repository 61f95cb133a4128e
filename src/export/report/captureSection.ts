import { formatEstimate, formatInterval, formatMeasurement, listMeasurements } from "../../core/formatting.ts";
import { listClassNames, PARAMETER_NAMES, type Parameter } from "../../core/parameters.ts";
import { getLabel, isNumericParameter, QUANTITY_NAMES } from "../../core/quantities.ts";
import { describeSettings } from "../../core/settingFormatting.ts";
import type { ExportEntry } from "../entry.ts";
import { createElement, createTable, type Content, type Markup } from "../markup.ts";
import { createCaptureFigures, type ImageIds } from "./captureFigures.ts";

export function formatTime(iso: string): string {
  return `${iso.slice(0, 19).replace("T", " ")} UTC`;
}

/** "30: 88%, 35: 12%". Omits the classes under 0.5%, and all if none of the named ones is likely. */
function formatClassProbabilities(parameter: Parameter, probabilities: Record<string, number> | undefined): string {
  if (!probabilities || probabilities.below + probabilities.above > 0.95) return "";
  const names = parameter === "format" ? Object.keys(probabilities) : listClassNames(probabilities);
  // Like `formatInterval`, this caps the probability of a format at 99%.
  const maxPercent = parameter === "format" ? 99 : 100;
  return names
    .filter((name) => probabilities[name] >= 0.005)
    .map((name) => `${name}:\u00a0${Math.min(maxPercent, Math.round(100 * probabilities[name]))}%`)
    .join(", ");
}

/** A measurement that has a limit gets a row even if the result lacks it, to explain the verdict "unknown". */
function createMeasurementRows({ result, limits }: ExportEntry): Content[][] {
  const verdicts: Record<string, string | undefined> = { ...limits?.parameters };
  const firstLabelsByNote = new Map<string, string>();
  const rows = listMeasurements([result]).map(({ name, label }) => {
    const measurement = result.measurements[name];
    const [value, note] =
      measurement.value === null ? ["-", measurement.reason] : [formatMeasurement(name, measurement), measurement.note];
    const firstLabel = note && firstLabelsByNote.get(note);
    if (note && !firstLabel) firstLabelsByNote.set(note, label);
    return [label, value, verdicts[name]?.toUpperCase(), firstLabel ? `As for ${firstLabel}.` : note];
  });
  const absentRows = QUANTITY_NAMES.filter(
    (name) => verdicts[name] && !isNumericParameter(name) && !result.measurements[name],
  ).map((name) => [getLabel(name), "-", verdicts[name]?.toUpperCase(), "Not measured for this capture."]);
  return [...rows, ...absentRows];
}

export function createCaptureSection(entry: ExportEntry, imageIds: ImageIds): Markup {
  const { name, result, time, labels, note, simulated, limits, settings = {} } = entry;
  const { estimates, model, source, profile, panel } = result;
  const rows = PARAMETER_NAMES.flatMap((parameter) => {
    const estimate = estimates[parameter];
    if (!estimate) return [];
    const methodText = estimate.value === null ? estimate.reason : estimate.method;
    const valueCells = [formatEstimate(estimates, parameter), formatInterval(estimates, parameter)];
    return [
      [
        getLabel(parameter),
        ...valueCells,
        labels?.[parameter],
        limits?.parameters[parameter]?.toUpperCase(),
        estimate.value !== null && formatClassProbabilities(parameter, estimate.probabilities),
        methodText,
      ],
    ];
  });
  const metadata = [
    simulated && "simulated",
    time && formatTime(time),
    source?.format,
    source?.channels.join(", "),
    model && `model ${model}`,
    profile ? `profile ${profile}` : "no profile",
  ];
  const settingRows = describeSettings({ ...settings, appliedProfile: undefined }).map(({ label, value }) => [
    label,
    value,
  ]);
  const paragraphs = [
    result.message,
    ...result.notes,
    panel?.timeBase && `Read off the screen: ${panel.timeBase.text}`,
    note && `Note: ${note}`,
  ];
  return createElement(
    "section",
    createElement("h2", name),
    createElement("small", metadata.filter(Boolean).join(" · ")),
    createTable(["Parameter", "Value", "90% interval", "True", "Limit", "Classes", "Method"], rows, "estimates"),
    paragraphs.map((text) => text && createElement("p", text)),
    createCaptureFigures(entry, imageIds),
    createTable(["Measurement", "Value", "Limit", "Note"], createMeasurementRows(entry)),
    createTable(["Setting", "Value"], settingRows, "settings"),
  );
}
