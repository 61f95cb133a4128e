import type { CaptureSuggestion } from "../core/calibration.ts";
import { appendUnit, formatNumber } from "../core/formatting.ts";
import { type Labels, NUMERIC_PARAMETER_NAMES } from "../core/parameters.ts";
import { NUMERIC_PARAMETERS, type NumericParameter } from "../core/quantities.ts";
import { Random } from "../dsp/random.ts";
import { argMax, computeDotProduct, mean, sum } from "../dsp/statistics.ts";
import type { Case } from "./cases.ts";
import type { ParameterSelection } from "./selection.ts";

const SUGGESTION_COUNT = 3;
const CANDIDATE_COUNT = 300;
/** A parameter with more distinct labels is continuous, and is suggested at `CONTINUOUS_STEPS` even steps. */
const MAX_LEVEL_COUNT = 8;
const CONTINUOUS_STEPS = 6;
/** The rms fractions of the labeled ranges within which captures are redundant, and have similar errors. */
const RADII = { redundancy: 0.13, error: 0.22 };
/** A region whose errors exceed the mean by this factor is suggested for its errors, and otherwise for its sparsity. */
const HIGH_ERROR_RATIO = 1.25;
const LABEL_PREFIXES: Record<NumericParameter, string> = {
  baudGBd: "",
  shapingRate: "shaping rate ",
  rollOff: "roll-off ",
  osnrDb: "OSNR ",
  cdPsNm: "dispersion ",
};

function listSteps(cases: Case[], parameter: NumericParameter): number[] {
  const levels = [...new Set(cases.flatMap(({ labels }) => labels[parameter] ?? []))].sort((a, b) => a - b);
  if (levels.length <= MAX_LEVEL_COUNT) return levels;
  const step = (levels.at(-1)! - levels[0]) / CONTINUOUS_STEPS;
  return Array.from({ length: CONTINUOUS_STEPS + 1 }, (_, i) => Number(formatNumber(levels[0] + i * step, 2)));
}

function formatLabels(labels: Labels): string {
  const values = NUMERIC_PARAMETER_NAMES.flatMap((name) =>
    labels[name] === undefined
      ? []
      : LABEL_PREFIXES[name] + appendUnit(String(labels[name]), NUMERIC_PARAMETERS[name].unit),
  );
  return [labels.format ?? [], values].flat().join(", ");
}

/** Selects settings within the labeled ranges, greedily by the nearby held-out error over the nearby capture count. */
export function suggestCaptures(cases: Case[], selections: ParameterSelection[]): CaptureSuggestion[] {
  const formats = [...new Set(cases.flatMap(({ labels }) => labels.format ?? []))];
  const axes = NUMERIC_PARAMETER_NAMES.map((name) => ({ name, steps: listSteps(cases, name) })).filter(
    ({ steps }) => steps.length,
  );
  const computeSimilarity = (a: Labels, b: Labels, radius: number) => {
    const offsets = axes.map(({ name, steps }) => (a[name]! - b[name]!) / (steps.at(-1)! - steps[0]) || 0);
    return Math.exp(
      -(computeDotProduct(offsets, offsets) + Number(a.format !== b.format) / 2) /
        (2 * Math.max(1, axes.length) * radius ** 2),
    );
  };
  const relativeErrors = selections.flatMap(({ heldOut, score }) =>
    score.errorAfter
      ? heldOut.map(({ item, error }) => ({ labels: item.labels, error: error / score.errorAfter }))
      : [],
  );

  const random = new Random(1);
  let candidates = Array.from({ length: CANDIDATE_COUNT }, () => {
    const labels: Labels = Object.fromEntries(axes.map(({ name, steps }) => [name, random.pick(steps)]));
    if (formats.length) labels.format = random.pick(formats);
    if (labels.format === "NRZ" && labels.shapingRate) labels.shapingRate = 1;
    const weights = relativeErrors.map((entry) => computeSimilarity(labels, entry.labels, RADII.error));
    // One pseudo-observation of the mean error keeps a region without captures at that mean.
    const error = (1 + sum(relativeErrors.map((entry, i) => weights[i] * entry.error))) / (1 + sum(weights));
    const density = sum(cases.map((item) => computeSimilarity(labels, item.labels, RADII.redundancy)));
    return { labels, error, density };
  });
  const meanError = mean(candidates.map(({ error }) => error));
  const suggestions: CaptureSuggestion[] = [];
  while (suggestions.length < SUGGESTION_COUNT && candidates.length) {
    const { labels, error } = candidates[argMax(candidates.map((item) => item.error / Math.sqrt(1 + item.density)))];
    const reason =
      error > HIGH_ERROR_RATIO * meanError ? "the held-out errors are large there" : "few labeled captures are near it";
    suggestions.push({ labels, text: `${formatLabels(labels)}: ${reason}.` });
    candidates = candidates.filter((item) => computeSimilarity(item.labels, labels, RADII.redundancy) < 0.5);
  }
  return suggestions;
}
