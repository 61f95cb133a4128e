import { formatNumber, formatPercent, appendUnit } from "../core/formatting.ts";
import { PARAMETER_NAMES, type Labels, type Parameter } from "../core/parameters.ts";
import { getLabel, getUnit, type NumericParameter } from "../core/quantities.ts";
import type { Interval, Result } from "../core/result.ts";
import { mean } from "../dsp/statistics.ts";
import { createClassifier, OTHER } from "./classes.ts";
import { getConstellation, FORMATS } from "./labels/values.ts";

export interface Example {
  result: Result;
  labels: Labels;
}

export const WITHHELD = "withheld";

// The fields of `Confusion`, `ParameterScore` and `Evaluation` are keys in the output of `lightbench evaluate --json`.

export interface Confusion {
  /** The true classes that occur. */
  truths: string[];
  /** The true or predicted classes that occur, then `OTHER` if it occurs, then `WITHHELD`, which includes the results with an error. */
  answers: string[];
  /** `cells[trueIndex][predictedIndex]` lists indices of examples. */
  cells: number[][][];
}

export interface ParameterScore {
  parameter: Parameter;
  /** The number of examples with a label for this parameter. */
  labelled: number;
  withheld: number;
  /** The number of predictions in the true class. */
  right: number;
  confusion: Confusion;
  /** Over the available estimates. `covered` counts the intervals that contain the label. Absent for the format. */
  errors?: { mae: number; rmse: number; bias: number; covered: number };
}

export interface Evaluation {
  captures: number;
  /** The number of captures with every labeled parameter in its true class. A withheld estimate counts as incorrect. */
  jointlyRight: number;
  parameters: ParameterScore[];
}

/** An estimate and its true value. */
export interface EstimatePair {
  exampleIndex: number;
  truth: number;
  value: number;
  interval: Interval;
}

export function hasLabels(labels: Labels | undefined): labels is Labels {
  return PARAMETER_NAMES.some((parameter) => labels?.[parameter] !== undefined);
}

/** The result that a capture's labels describe: its largest panel or its first lane. */
export function selectMainResult<T extends Pick<Result, "status" | "panel">>(results: T[]): T {
  const getPriority = ({ status, panel }: T) => (status !== "ok" ? -1 : panel ? panel.box[2] * panel.box[3] : 0);
  return results.reduce((best, result) => (getPriority(result) > getPriority(best) ? result : best));
}

function toMagnitudeInterval([low, high]: Interval): Interval {
  return [Math.max(0, low, -high), Math.max(-low, high)];
}

function createPair(
  { result, labels }: Example,
  parameter: NumericParameter,
): Omit<EstimatePair, "exampleIndex"> | undefined {
  const [truth, estimate] = [labels[parameter], result.estimates[parameter]];
  if (truth === undefined || estimate?.value == null) return undefined;
  const { value, interval } = estimate;
  if (parameter !== "cdPsNm") return { truth, value, interval };
  return { truth: Math.abs(truth), value: Math.abs(value), interval: toMagnitudeInterval(interval) };
}

export function collectPairs(examples: Example[], parameter: NumericParameter): EstimatePair[] {
  return examples.flatMap((example, index) => {
    const pair = createPair(example, parameter);
    return pair ? { ...pair, exampleIndex: index } : [];
  });
}

type Outcome = { truth: string; prediction: string } | undefined;

/** The class names in display order, and each example's outcome. An example without a label has none. */
interface Classification {
  classes: string[];
  outcomes: Outcome[];
}

function classifyFormats(examples: Example[]): Classification {
  const outcomes = examples.map(({ result, labels: { format } }): Outcome => {
    const estimate = result.estimates.format?.value;
    if (format === undefined) return undefined;
    return { truth: getConstellation(format), prediction: estimate == null ? WITHHELD : getConstellation(estimate) };
  });
  const names = outcomes.flatMap((outcome) => (outcome ? [outcome.truth, outcome.prediction] : []));
  return { classes: [...new Set([...FORMATS, ...names])].filter((name) => name !== WITHHELD), outcomes };
}

function classifyNumbers(examples: Example[], parameter: NumericParameter): Classification {
  const normalize = (value: number) => (parameter === "cdPsNm" ? Math.abs(value) : value);
  const { names, classifyLabel, classifyEstimate } = createClassifier(
    parameter,
    examples.flatMap(({ labels }) => labels[parameter] ?? []).map(normalize),
  );
  const outcomes = examples.map(({ result, labels }): Outcome => {
    const [label, estimate] = [labels[parameter], result.estimates[parameter]?.value];
    if (label === undefined) return undefined;
    return {
      truth: classifyLabel(normalize(label)),
      prediction: estimate == null ? WITHHELD : classifyEstimate(normalize(estimate), normalize(label)),
    };
  });
  return { classes: [...names, OTHER], outcomes };
}

function computeErrors(pairs: EstimatePair[]): ParameterScore["errors"] {
  if (!pairs.length) return undefined;
  const errors = pairs.map(({ value, truth }) => value - truth);
  return {
    mae: mean(errors.map(Math.abs)),
    rmse: Math.sqrt(mean(errors.map((error) => error ** 2))),
    bias: mean(errors),
    covered: pairs.filter(({ truth, interval: [low, high] }) => low <= truth && truth <= high).length,
  };
}

function scoreParameter(
  examples: Example[],
  parameter: Parameter,
  { classes, outcomes }: Classification,
): ParameterScore {
  const labeled = outcomes.filter((outcome) => outcome !== undefined);
  const truths = classes.filter((name) => labeled.some(({ truth }) => truth === name));
  const predictions = [
    ...classes.filter((name) => labeled.some(({ truth, prediction }) => truth === name || prediction === name)),
    WITHHELD,
  ];
  const cells = truths.map(() => predictions.map((): number[] => []));
  outcomes.forEach((outcome, index) => {
    if (outcome) cells[truths.indexOf(outcome.truth)][predictions.indexOf(outcome.prediction)].push(index);
  });
  return {
    parameter,
    labelled: labeled.length,
    withheld: labeled.filter(({ prediction }) => prediction === WITHHELD).length,
    right: labeled.filter(({ truth, prediction }) => truth === prediction).length,
    confusion: { truths, answers: predictions, cells },
    errors: parameter === "format" ? undefined : computeErrors(collectPairs(examples, parameter)),
  };
}

/** Scores examples that each have at least one label. Dispersion is compared by magnitude. */
export function evaluateExamples(examples: Example[]): Evaluation {
  const classifications = PARAMETER_NAMES.map((parameter) =>
    parameter === "format" ? classifyFormats(examples) : classifyNumbers(examples, parameter),
  );
  const isJointlyCorrect = (_: Example, index: number) =>
    classifications.every(({ outcomes }) => outcomes[index]?.truth === outcomes[index]?.prediction);
  return {
    captures: examples.length,
    jointlyRight: examples.filter(isJointlyCorrect).length,
    parameters: PARAMETER_NAMES.map((parameter, i) => scoreParameter(examples, parameter, classifications[i])).filter(
      (score) => score.labelled,
    ),
  };
}

/** The text of a confusion matrix's cell: its count, or with `isNormalized` its percentage of the row's `total`. */
export function formatCellCount(count: number, total: number, isNormalized?: boolean): string {
  return isNormalized ? `${Math.round((100 * count) / total)}%` : String(count);
}

export function formatFraction(count: number, total: number): string {
  return `${formatPercent(count / total)} (${count} of ${total})`;
}

/** A header row and one row for each labeled parameter, for the app and the CLI. */
export function formatScoreTable({ parameters }: Evaluation): string[][] {
  const rows = parameters.map(({ parameter, labelled, withheld, right, errors }) => {
    const errorCells = errors && [
      formatFraction(errors.covered, labelled - withheld),
      ...[errors.mae, errors.rmse, errors.bias].map((error) => appendUnit(formatNumber(error, 2), getUnit(parameter))),
    ];
    return [
      getLabel(parameter),
      formatFraction(right, labelled),
      String(withheld),
      ...(errorCells ?? ["-", "-", "-", "-"]),
    ];
  });
  return [["Parameter", "Correct class", "Withheld", "90% interval coverage", "MAE", "RMSE", "Bias"], ...rows];
}
