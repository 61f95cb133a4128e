import { bisectCenter, groups, tickStep } from "d3-array";
import { formatNumber } from "../core/formatting.ts";
import type { NumericParameter } from "../core/quantities.ts";
import { clamp } from "../dsp/statistics.ts";

/** The predicted class of an estimate that is in none of the labels' classes. */
export const OTHER = "other";

interface ClassLimits {
  /** Labels that differ by less are readings of one setting, and share a class. */
  getResolution(value: number): number;
  /** The largest distance between a label and an estimate in its class. It covers half of each of the first paper's steps. */
  getTolerance(value: number): number;
}

const CLASS_LIMITS: Record<NumericParameter, ClassLimits> = {
  baudGBd: { getResolution: (value) => 0.01 * value, getTolerance: (value) => 0.02 * value },
  shapingRate: { getResolution: () => 0.015, getTolerance: () => 0.05 },
  rollOff: { getResolution: () => 0.035, getTolerance: (value) => clamp(0.75 * value, 0.03, 0.15) },
  osnrDb: { getResolution: () => 0.75, getTolerance: () => 2.5 },
  cdPsNm: {
    getResolution: (value) => Math.max(7.5, 0.01 * value),
    getTolerance: (value) => Math.max(20, 0.05 * value),
  },
};

/** The second paper steps the OSNR from 10 to 28 dB by 1 dB. */
const MAX_CLASS_COUNT = 20;
/** The approximate number of bins for labels that vary continuously. */
const BIN_COUNT = 4;

/** Groups sorted, distinct `values` into the settings that they form, or else into bins centered on round values. */
function groupValues(values: number[], { getResolution }: ClassLimits): number[][] {
  const settings: number[][] = [];
  values.forEach((value, i) => {
    if (i && value - values[i - 1] < getResolution(value)) settings.at(-1)!.push(value);
    else settings.push([value]);
  });
  const isNarrow = (setting: number[]) => setting.at(-1)! - setting[0] <= 2 * getResolution(setting[0]);
  if (settings.length <= MAX_CLASS_COUNT && settings.every(isNarrow)) return settings;
  const step = tickStep(values[0], values.at(-1)!, BIN_COUNT);
  return groups(values, (value) => Math.round(value / step)).map(([, bin]) => bin);
}

function formatClassName(values: number[]): string {
  return [...new Set([values[0], values.at(-1)!].map((value) => formatNumber(value, 8)))].join(" to ");
}

/** The classes that the `labels` of one parameter form. */
export function createClassifier(parameter: NumericParameter, labels: number[]) {
  const limits = CLASS_LIMITS[parameter];
  const values = [...new Set(labels)].sort((a, b) => a - b);
  const classes = groupValues(values, limits);
  const names = classes.map(formatClassName);
  const valueClasses = classes.flatMap((group, i) => group.map(() => names[i]));
  const classifyLabel = (label: number) => valueClasses[bisectCenter(values, label)];
  return {
    /** In ascending order. */
    names,
    classifyLabel,
    /** The class of the label nearest to `estimate`, or `OTHER` beyond its tolerance. */
    classifyEstimate(estimate: number, label: number): string {
      const nearest = values[bisectCenter(values, estimate)];
      const name = classifyLabel(nearest);
      // A bin may be wider than the tolerance, so the true class requires closeness to the capture's own label.
      const reference = name === classifyLabel(label) ? label : nearest;
      return Math.abs(estimate - reference) <= limits.getTolerance(reference) ? name : OTHER;
    },
  };
}
