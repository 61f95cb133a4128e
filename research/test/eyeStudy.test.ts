import { describe, expect, it } from "vitest";
import { range, sum } from "../../src/dsp/statistics.ts";
import { getNominalLink, PLOT_PX, renderHits, simulateHits, TIME_SPAN_S } from "../comparison/eye/bench.ts";
import { detectPlot } from "../comparison/eye/frontEnd.ts";
import { classifyEstimates } from "../comparison/eye/lightbench.ts";
import { computeRowScores } from "../comparison/eye/scores.ts";
import {
  getTrueClasses,
  getCombination,
  isWithinRepeats,
  SPLITS,
  TEST_IMAGES,
  UNSEEN_BENCHES,
} from "../comparison/eye/sets.ts";

const collectCombinations = (imageIndices: number[]) => new Set(imageIndices.map(getCombination));

describe("SPLITS", () => {
  it.each(Object.values(SPLITS))("uses each of the 17,280 images once", ({ training, validation, test }) => {
    expect([...training, ...validation, ...test].sort((a, b) => a - b)).toEqual(range(0, 17_280));
  });

  it("holds out three images of every combination", () => {
    const { training, test } = SPLITS.image;
    expect(test).toHaveLength(3 * 1728);
    expect(new Set(test.map((imageIndex) => getTrueClasses(imageIndex).join())).size).toBe(1728);
    expect(collectCombinations(training).size).toBe(1728);
  });

  it("holds out 346 complete combinations", () => {
    const { training, validation, test } = SPLITS.combination;
    expect([training, validation, test].map((set) => collectCombinations(set).size)).toEqual([1332, 50, 346]);
  });
});

describe("simulateHits", () => {
  it("is deterministic, with 500,000 hits and a different pattern per image", () => {
    const hits = simulateHits(0);
    expect(sum(hits) / 500_000).toBeCloseTo(1, 2);
    expect(Buffer.compare(new Uint8Array(hits), new Uint8Array(simulateHits(0)))).toBe(0);
    expect(getNominalLink(1728)).toEqual(getNominalLink(0));
    expect(Buffer.compare(new Uint8Array(hits), new Uint8Array(simulateHits(1728)))).not.toBe(0);
  });
});

describe("detectPlot", () => {
  it.each([
    ["an open eye", 0, 0.1],
    ["a closed eye with shot noise and a non-monotonic palette", 16, 0.5],
    ["a closed eye whose colors mask its period", 91, 1.5],
  ])("measures the baud rate of %s", (_, imageIndex, toleranceGBd) => {
    const { unitIntervalPx } = detectPlot(renderHits(imageIndex, simulateHits(imageIndex)))!;
    const baudGBd = PLOT_PX / unitIntervalPx / TIME_SPAN_S / 1e9;
    expect(Math.abs(baudGBd - getNominalLink(imageIndex).baudGBd)).toBeLessThan(toleranceGBd);
  });

  it("returns undefined for a rejected image", () => {
    expect(detectPlot(renderHits(0, simulateHits(0).fill(0)))).toBeUndefined();
  });
});

describe("computeRowScores", () => {
  it("counts a wrong class only in its own subsets, and a rejected image in all", () => {
    const predictions = TEST_IMAGES.image.map(getTrueClasses);
    const { length } = SPLITS.image.test;
    predictions[0][4] = (predictions[0][4] + 1) % 4;
    predictions[1] = [];
    predictions[TEST_IMAGES.image.indexOf(UNSEEN_BENCHES[0])] = [];
    const scores = computeRowScores(predictions);
    expect(scores).toMatchObject({
      jointAccuracy: (length - 2) / length,
      linkAccuracy: (length - 2) / length,
      signalAccuracy: (length - 1) / length,
      parameters: { osnrDb: (length - 2) / length, cdPsNm: (length - 1) / length },
      unseenCombinations: null,
      unseenBenches: { jointAccuracy: 863 / 864 },
      unseenScreens: { jointAccuracy: 1 },
    });
    expect(sum(scores.confusion.osnrDb.flat())).toBe(length - 1);
    expect(scores.confusion.osnrDb[getTrueClasses(TEST_IMAGES.image[0])[4]][predictions[0][4]]).toBe(1);
  });
});

describe("a shortened run", () => {
  it("is scored on the images that it predicts, which include every unseen bench", () => {
    const isUsed = (imageIndex: number) => isWithinRepeats(imageIndex, { trainingRepeats: 2, testRepeats: 1 });
    const predictions = TEST_IMAGES.image.map((imageIndex) =>
      isUsed(imageIndex) ? getTrueClasses(imageIndex) : undefined,
    );
    const scores = computeRowScores(predictions.with(0, []));
    expect(scores).toMatchObject({ jointAccuracy: 1727 / 1728, unseenBenches: { jointAccuracy: 1 } });
    expect(SPLITS.image.training.filter(isUsed)).toHaveLength(2 * 1728);
  });
});

describe("classifyEstimates", () => {
  it("takes the nearest class, and no class for an unavailable estimate or another format", () => {
    const values = { format: "NRZ", baudGBd: 24.2, shapingRate: 0.9, rollOff: 0.9, osnrDb: null, cdPsNm: 99 };
    const estimates = Object.fromEntries(Object.entries(values).map(([name, value]) => [name, { value }]));
    expect(classifyEstimates(estimates)).toEqual([-1, 0, 1, 2, -1, 2]);
  });
});
