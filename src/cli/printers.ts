import type { ReasonCode } from "../core/codes/codes.ts";
import {
  formatAbsence,
  formatBound,
  formatEstimate,
  formatInterval,
  formatMeasurement,
  getResultNames,
  listMeasurements,
} from "../core/formatting.ts";
import type { LimitCheck, Limits } from "../core/limits.ts";
import { PARAMETER_NAMES, type Parameter } from "../core/parameters.ts";
import { getLabel } from "../core/quantities.ts";
import { toPublicResult, type Result, type Unavailable, type UnavailableEstimate } from "../core/result.ts";
import { getSettingInfo, type SettingName } from "../core/settings.ts";
import { checkLimits, formatLimit } from "../evaluation/limits.ts";
import { EXIT_FAILURE, formatErrorStatus, reportStatus } from "./errors.ts";
import { alignRow, formatTable, printJson, printLines } from "./terminal.ts";

export interface OutputFlags {
  json?: boolean;
  details?: boolean;
  limit?: Limits;
}

/** In the order of `PARAMETER_NAMES`. Fixed, because each row is printed before the next is known. */
const COLUMN_WIDTHS = [12, 12, 12, 8, 22, 22];
/** An eye determines these with a wide interval, so a row shows the interval beside the value. */
const PARAMETERS_WITH_INTERVAL: Parameter[] = ["osnrDb", "cdPsNm"];

/** The setting that makes a measurement available. */
const SETTINGS_BY_REASON: { [Code in ReasonCode]?: SettingName } = {
  "missing-zero-level": "zeroLevel",
  "missing-noise-bandwidth": "noiseBandwidthHz",
  "unknown-reference-filter": "referenceFilter",
};

/** Notes contain measured values, so the number of distinct ones grows for as long as `watch` runs. */
const MAX_RETAINED_FOOTNOTES = 1000;

/** Numbers the reasons and notes, so that a repeated one is printed once, below the table. */
class Footnotes {
  private readonly numbers = new Map<string, number>();
  private readonly pendingLines: string[] = [];
  private noteCount = 0;

  /** Returns the marker of `text`, such as "[1]". */
  addNote(text: string): string {
    if (!this.numbers.has(text)) {
      this.numbers.set(text, ++this.noteCount);
      this.pendingLines.push(`  [${this.noteCount}] ${text}`);
    }
    return `[${this.numbers.get(text)}]`;
  }

  /** Returns the footnotes added since the previous call. */
  flushLines(): string[] {
    if (this.numbers.size > MAX_RETAINED_FOOTNOTES) this.numbers.clear();
    return this.pendingLines.splice(0);
  }
}

function formatReason({ reason, needsRate }: UnavailableEstimate): string {
  return needsRate ? `${reason} (--baud or --time-span)` : reason;
}

function formatMeasurementReason({ code, reason }: Unavailable): string {
  const setting = SETTINGS_BY_REASON[code];
  return setting ? `${reason} (${getSettingInfo(setting).flag!.split(" ")[0]})` : reason;
}

function listVerdicts(check: LimitCheck | undefined) {
  return Object.entries(check?.parameters ?? {}).map(([name, verdict]) => ({ name: name as keyof Limits, verdict }));
}

/** "PASS", or the verdict with the quantities that caused it: "FAIL (OSNR, TDECQ)". */
function formatVerdict(check: LimitCheck): string {
  if (check.verdict === "pass") return "PASS";
  const causes = listVerdicts(check).filter(({ verdict }) => verdict === check.verdict);
  return `${check.verdict.toUpperCase()} (${causes.map(({ name }) => getLabel(name)).join(", ")})`;
}

function formatDetails(title: string, result: Result, limits: Limits): string[] {
  const verdictLines = listVerdicts(checkLimits(result, limits)).map(
    ({ name, verdict }) => `  ${verdict.toUpperCase()}: ${getLabel(name)} must be ${formatLimit(limits, name)}`,
  );
  if (result.status !== "ok") return [title, `  ${formatErrorStatus(result)}`, ...verdictLines, ""];

  const { estimates, measurements, panel, source } = result;
  const footnotes = new Footnotes();
  const origin = panel
    ? `plot at ${panel.box.map(Math.round).join(",")}, ${panel.unitIntervalPx.toFixed(1)} px per symbol`
    : `${source.format}: ${source.channels.join(", ") || "eye histogram"}`;
  const estimateRows = PARAMETER_NAMES.flatMap((parameter) => {
    const estimate = estimates[parameter];
    if (!estimate) return [];
    const cells =
      estimate.value === null
        ? [`${formatEstimate(estimates, parameter)} ${footnotes.addNote(formatReason(estimate))}`]
        : [formatEstimate(estimates, parameter), formatInterval(estimates, parameter) ?? "", estimate.method];
    return [[getLabel(parameter), ...cells]];
  });
  const measurementRows = listMeasurements([result]).map(({ name, label }) => {
    const measurement = measurements[name];
    if (measurement.value === null)
      return [label, `withheld ${footnotes.addNote(formatMeasurementReason(measurement))}`];
    return [
      label,
      `${formatMeasurement(name, measurement)} ${measurement.note ? footnotes.addNote(measurement.note) : ""}`,
    ];
  });
  return [
    `${title} (${origin})`,
    ...formatTable([["", "Value", "90% interval", "Method"], ...estimateRows, ...measurementRows], "  "),
    ...footnotes.flushLines(),
    ...(panel?.timeBase ? [`  Read off the screen: ${panel.timeBase.text}`] : []),
    ...(result.profile ? [`  Profile: ${result.profile}`] : []),
    ...result.notes.map((note) => `  Note: ${note}`),
    ...verdictLines,
    "",
  ];
}

function formatRow(title: string, result: Result, check: LimitCheck | undefined, footnotes: Footnotes): string {
  const { estimates } = result;
  const cells = PARAMETER_NAMES.map((parameter) => {
    const estimate = estimates[parameter];
    if (!estimate) return "-";
    if (estimate.value === null) {
      return `${formatAbsence(estimates, parameter) ?? formatBound(estimates, parameter) ?? "-"} ${footnotes.addNote(formatReason(estimate))}`;
    }
    const value = formatEstimate(estimates, parameter);
    if (parameter === "format") return `${value} ${formatInterval(estimates, parameter)?.split(" ")[0] ?? ""}`;
    return PARAMETERS_WITH_INTERVAL.includes(parameter) ? `${value} (${formatInterval(estimates, parameter)})` : value;
  });
  const remarks =
    result.status === "ok" ? result.notes.map((note) => footnotes.addNote(note)) : [formatErrorStatus(result)];
  return alignRow([...cells, [title, ...(check ? [formatVerdict(check)] : []), ...remarks].join("  ")], COLUMN_WIDTHS);
}

export function createResultPrinter({ json, details, limit: limits = {} }: OutputFlags) {
  const footnotes = new Footnotes();
  const pendingHeader = [alignRow([...PARAMETER_NAMES.map(getLabel), "Capture"], COLUMN_WIDTHS)];
  return {
    /** Also sets the exit status, unless every result is ok and passes its limits. */
    printResults(results: Result[], time?: Date, jsonFields?: object): void {
      const titles = getResultNames(results).map((name) =>
        time ? `${time.toTimeString().slice(0, 8)} ${name}` : name,
      );
      results.forEach((result, i) => {
        const check = checkLimits(result, limits);
        if (check && check.verdict !== "pass") process.exitCode = EXIT_FAILURE;
        reportStatus(result);
        if (json) printJson({ ...toPublicResult(result), time, limits: check, ...jsonFields });
        else if (details) printLines(formatDetails(titles[i], result, limits));
        else {
          if (pendingHeader.length && result.profile) pendingHeader.unshift(`Profile: ${result.profile}`);
          printLines([...pendingHeader.splice(0), formatRow(titles[i], result, check, footnotes)]);
        }
      });
    },
    printFootnotes: () => printLines(footnotes.flushLines()),
  };
}
