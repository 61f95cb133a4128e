import {
  type CalibrationFeatures,
  type Conversion,
  hasCurrentFeatures,
  MIN_CALIBRATION_CAPTURES,
} from "../core/calibration.ts";
import { InputError } from "../core/errors.ts";
import { type Labels, PARAMETER_NAMES } from "../core/parameters.ts";
import type { NumericParameter } from "../core/quantities.ts";
import { type Example, hasLabels } from "../evaluation/metrics.ts";
import { getConversion } from "../inference/eye/grid.ts";

/** A labeled capture that a fit can use. */
export interface Case {
  exampleIndex: number;
  features: CalibrationFeatures;
  labels: Labels;
  /** The same for captures with the same labels. They share their systematic errors, so they are held out together. */
  group: number;
}

/** Converts the network's value of `parameter` to the link's, with the labeled symbol rate if none was measured. */
export function getCaseConversion({ features, labels }: Case, parameter: NumericParameter): Conversion | undefined {
  const wavelengthNm = features.kind === "eye" ? features.wavelengthNm : undefined;
  return features.parameters[parameter]?.conversion ?? getConversion(parameter, labels.baudGBd, wavelengthNm);
}

/** Selects the usable examples without their duplicates. Throws an `InputError` if they are too few or not alike. */
export function collectCases(examples: Example[]) {
  const labeled = examples.flatMap((example, exampleIndex) =>
    hasLabels(example.labels) ? [{ ...example, exampleIndex }] : [],
  );
  const usable = labeled.flatMap(({ result: { kind, model, calibrationFeatures: features }, labels, exampleIndex }) =>
    kind && model && features ? [{ kind, model, features, labels, exampleIndex }] : [],
  );
  const distinct = [...new Map(usable.toReversed().map((item) => [JSON.stringify(item.features), item])).values()].sort(
    (a, b) => a.exampleIndex - b.exampleIndex,
  );
  const duplicateCount = usable.length - distinct.length;
  if (distinct.length < MIN_CALIBRATION_CAPTURES) {
    throw new InputError(
      "too-few-labels",
      `Calibration needs ${MIN_CALIBRATION_CAPTURES} or more analyzed captures with labels, and has ${distinct.length}` +
        (duplicateCount ? `, not counting ${duplicateCount} duplicates.` : "."),
    );
  }
  const [{ kind, model }] = distinct;
  if (distinct.some((item) => item.kind !== kind)) {
    throw new InputError(
      "mixed-captures",
      "A calibration is for one kind of capture: screenshots, histograms, PAM waveforms or coherent waveforms.",
    );
  }
  if (distinct.some((item) => item.model !== model || !hasCurrentFeatures(item.features))) {
    throw new InputError(
      "mixed-captures",
      "These captures were analyzed by different versions of the model. Analyze them again first.",
    );
  }

  const groupsByLabels = new Map<string, number>();
  const cases = distinct.map(({ exampleIndex, features, labels: given }): Case => {
    const labels = { ...given, cdPsNm: given.cdPsNm && Math.abs(given.cdPsNm) };
    const key = JSON.stringify(PARAMETER_NAMES.map((parameter) => labels[parameter]));
    if (!groupsByLabels.has(key)) groupsByLabels.set(key, groupsByLabels.size);
    return { exampleIndex, features, labels, group: groupsByLabels.get(key)! };
  });
  const unusableCount = labeled.length - usable.length;
  const notes = [
    ...(duplicateCount ? [`Duplicates of other captures, which are not used: ${duplicateCount}.`] : []),
    ...(unusableCount
      ? [`Captures without an estimate by the default model, which are not used: ${unusableCount}.`]
      : []),
  ];
  return { kind, model, cases, notes };
}

export function countGroups(cases: Case[]): number {
  return new Set(cases.map(({ group }) => group)).size;
}

/** Up to `maxCount` cases, with each group's first capture before any group's second. */
export function sampleCases<T extends Case>(cases: T[], maxCount: number): T[] {
  const groupSizes = new Map<number, number>();
  const ranked = cases.map((item, index) => {
    groupSizes.set(item.group, (groupSizes.get(item.group) ?? 0) + 1);
    // The golden-ratio sequence spreads the sample over files that are sorted by their labels.
    return { item, rank: groupSizes.get(item.group)! + ((index * 0.618034) % 1) };
  });
  return ranked
    .sort((a, b) => a.rank - b.rank)
    .slice(0, maxCount)
    .map(({ item }) => item);
}
