import { PAPER_CLASSES, PARAMETER_NAMES } from "../../../src/core/parameters.ts";
import { Random } from "../../../src/dsp/random.ts";
import { range } from "../../../src/dsp/statistics.ts";

/** The class count of each parameter. Class indices are always in the order of `PARAMETER_NAMES`. */
export const CLASS_COUNTS = PARAMETER_NAMES.map((name) => PAPER_CLASSES[name].length);
export const COMBINATION_COUNT = CLASS_COUNTS.reduce((product, count) => product * count);

const REPEATS = 10;
const TRAINING_REPEATS = 7;
const TRAINING_COMBINATIONS = 1382;
const VALIDATION_IMAGES = 500;
const BENCH_IMAGES = REPEATS * COMBINATION_COUNT;
const UNSEEN_IMAGES = COMBINATION_COUNT / 2;
export const IMAGE_COUNT = BENCH_IMAGES + 2 * UNSEEN_IMAGES;

/** Images cycle through the combinations in this order, so that any contiguous range is an unbiased sample. */
const COMBINATION_ORDER = shuffleItems(range(0, COMBINATION_COUNT), new Random(1));

function shuffleItems(items: number[], random: Random): number[] {
  const keys = items.map(() => random.uniform());
  return items.toSorted((a, b) => keys[a] - keys[b]);
}

export function getCombination(imageIndex: number): number {
  return COMBINATION_ORDER[imageIndex % COMBINATION_COUNT];
}

export function decodeCombination(combination: number): number[] {
  return CLASS_COUNTS.map((count) => {
    const classIndex = combination % count;
    combination = (combination - classIndex) / count;
    return classIndex;
  });
}

/** Returns an image's six true class indices. */
export function getTrueClasses(imageIndex: number): number[] {
  return decodeCombination(getCombination(imageIndex));
}

/** Image indices. */
export type Split = Record<"training" | "validation" | "test", number[]>;

function createSplit(imageIndices: number[], trainingCount: number): Split {
  return {
    training: imageIndices.slice(0, trainingCount - VALIDATION_IMAGES),
    validation: imageIndices.slice(trainingCount - VALIDATION_IMAGES, trainingCount),
    test: imageIndices.slice(trainingCount),
  };
}

const benchImages = range(0, BENCH_IMAGES);
const byCombination = benchImages.toSorted((a, b) => (a % COMBINATION_COUNT) - (b % COMBINATION_COUNT));

/**
 * The paper's two splits: 70/30 by image, and 80/20 by combination. The validation set is taken from the training part.
 */
export const SPLITS = {
  image: createSplit(benchImages, TRAINING_REPEATS * COMBINATION_COUNT),
  combination: createSplit(byCombination, REPEATS * TRAINING_COMBINATIONS),
};
export type SplitName = keyof typeof SPLITS;

export const UNSEEN_BENCHES = range(BENCH_IMAGES, BENCH_IMAGES + UNSEEN_IMAGES);
export const UNSEEN_SCREENS = range(BENCH_IMAGES + UNSEEN_IMAGES, IMAGE_COUNT);

/** How many of each combination's training and test images, in the split by image, a shortened run uses. */
export interface Repeats {
  trainingRepeats: number;
  testRepeats: number;
}
export const ALL_REPEATS: Repeats = { trainingRepeats: TRAINING_REPEATS, testRepeats: REPEATS - TRAINING_REPEATS };

/** True for every image of an unseen bench or screen. */
export function isWithinRepeats(imageIndex: number, { trainingRepeats, testRepeats }: Repeats): boolean {
  const repeat = Math.floor(imageIndex / COMBINATION_COUNT);
  return repeat >= REPEATS || repeat < (repeat < TRAINING_REPEATS ? trainingRepeats : TRAINING_REPEATS + testRepeats);
}

/** The images that a method predicts after training on each split. */
export const TEST_IMAGES: Record<SplitName, number[]> = {
  image: [...SPLITS.image.test, ...UNSEEN_BENCHES, ...UNSEEN_SCREENS],
  combination: SPLITS.combination.test,
};
