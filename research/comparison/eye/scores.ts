import type { EyeRow, EyeScores, EyeAccuracies } from "../../../src/core/comparison.ts";
import { PAPER_CLASSES, type Parameter, PARAMETER_NAMES } from "../../../src/core/parameters.ts";
import { CLASS_COUNTS, getTrueClasses, SPLITS, TEST_IMAGES, UNSEEN_BENCHES, UNSEEN_SCREENS } from "./sets.ts";

/** The class index of an estimate that is unavailable, or is none of the paper's classes. It counts as incorrect. */
export const UNAVAILABLE = -1;

/** Six class indices per image, in the set's order. */
export type Classes = number[][];
/** An image that a shortened run skips is undefined, and is not scored. */
export type PartialClasses = (number[] | undefined)[];

export function computeScores(imageIndices: number[], predictions: PartialClasses): EyeScores {
  const cases = imageIndices.flatMap((imageIndex, i) =>
    predictions[i] ? [{ truth: getTrueClasses(imageIndex), prediction: predictions[i] }] : [],
  );
  const computeAccuracy = (subset: typeof cases, names: Parameter[]) => {
    const tasks = names.map((name) => PARAMETER_NAMES.indexOf(name));
    return (
      subset.filter(({ truth, prediction }) => tasks.every((task) => prediction[task] === truth[task])).length /
      subset.length
    );
  };
  const computeAccuracies = (subset: typeof cases): EyeAccuracies => ({
    jointAccuracy: computeAccuracy(subset, PARAMETER_NAMES),
    linkAccuracy: computeAccuracy(subset, ["osnrDb", "cdPsNm"]),
    signalAccuracy: computeAccuracy(subset, ["baudGBd", "shapingRate", "rollOff"]),
  });
  const filterByFormat = (format: number) => cases.filter(({ truth }) => truth[0] === format);
  return {
    ...computeAccuracies(cases),
    parameters: mapParameters((name) => computeAccuracy(cases, [name])),
    formats: Object.fromEntries(
      PAPER_CLASSES.format.map((name, format) => [name, computeAccuracies(filterByFormat(format))]),
    ),
  };
}

/** Unavailable estimates are not counted. */
export function computeConfusion(imageIndices: number[], predictions: PartialClasses): EyeRow["confusion"] {
  const truths = imageIndices.map(getTrueClasses);
  return mapParameters((_, task) => {
    const counts = Array.from({ length: CLASS_COUNTS[task] }, () => Array<number>(CLASS_COUNTS[task]).fill(0));
    truths.forEach((truth, i) => {
      const predicted = predictions[i]?.[task] ?? UNAVAILABLE;
      if (predicted !== UNAVAILABLE) counts[truth[task]][predicted]++;
    });
    return counts;
  });
}

/** Scores the predictions for `TEST_IMAGES.image` and, if the method has them, for `TEST_IMAGES.combination`. */
export function computeRowScores(byImage: PartialClasses, byCombination?: PartialClasses) {
  const { test } = SPLITS.image;
  const scoreUnseen = (imageIndices: number[]) =>
    computeScores(imageIndices, byImage.slice(TEST_IMAGES.image.indexOf(imageIndices[0])));
  return {
    ...computeScores(test, byImage),
    confusion: computeConfusion(test, byImage),
    unseenCombinations: byCombination ? computeScores(TEST_IMAGES.combination, byCombination) : null,
    unseenBenches: scoreUnseen(UNSEEN_BENCHES),
    unseenScreens: scoreUnseen(UNSEEN_SCREENS),
  };
}

function mapParameters<T>(getValue: (name: Parameter, task: number) => T): Record<Parameter, T> {
  return Object.fromEntries(PARAMETER_NAMES.map((name, task) => [name, getValue(name, task)])) as Record<Parameter, T>;
}
