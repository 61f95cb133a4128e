import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { InputError, MissingInputError } from "../../src/core/errors.ts";
import { NUMERIC_PARAMETER_NAMES, PAPER_CLASSES } from "../../src/core/parameters.ts";
import { createErrorResult, createUnavailable } from "../../src/core/result.ts";
import { evaluateExamples, selectMainResult } from "../../src/evaluation/metrics.ts";
import { listMissingEstimateNotes } from "../../src/evaluation/notes.ts";
import { createEstimate, createResult } from "./results.ts";

describe("evaluateExamples", () => {
  test("counts unavailable estimates and error results as withheld, and excludes them from the errors", () => {
    const labels = { osnrDb: 30 };
    const { captures, jointlyRight, parameters } = evaluateExamples([
      { labels, result: createResult(createEstimate("osnrDb", 31, 2)) },
      { labels, result: createResult(createEstimate("osnrDb", 27, 2)) },
      { labels, result: createResult({ osnrDb: createUnavailable("closed-eye", "The eye is closed.") }) },
      { labels, result: createErrorResult(["eye.png"], new InputError("empty-file", "The file is empty.")) },
    ]);
    expect([captures, jointlyRight]).toEqual([4, 1]);
    expect(parameters).toEqual([
      {
        parameter: "osnrDb",
        labelled: 4,
        withheld: 2,
        right: 1,
        confusion: { truths: ["30"], answers: ["30", "other", "withheld"], cells: [[[0], [1], [2, 3]]] },
        errors: { mae: 2, rmse: Math.sqrt(5), bias: -1, covered: 1 },
      },
    ]);
  });

  const scorePairs = (parameter, pairs: number[][]) =>
    evaluateExamples(
      pairs.map(([label, value]) => ({
        labels: { [parameter]: label },
        result: createResult(createEstimate(parameter, value, 1)),
      })),
    ).parameters[0];

  test.each([
    ["one label", [[96, 32]]],
    [
      "two labels",
      [
        [96, 32],
        [128, 64],
      ],
    ],
    [
      "distant labels",
      [
        [28, 92],
        [200, 136],
      ],
    ],
    ["a sweep", Array.from({ length: 300 }, (_, i) => [70 + i, 6 + i])],
  ])("counts no baud rate as correct that is 64 GBd from its label: %s", (_, pairs) => {
    expect(scorePairs("baudGBd", pairs).right).toBe(0);
  });

  test("takes the classes of coherent captures from their labels", () => {
    const { confusion, right } = scorePairs("cdPsNm", [
      [1340, 1362],
      [0, 8],
      [13_400, 13_150],
      [6700, 1330],
      [6700, 4000],
    ]);
    expect(confusion).toEqual({
      truths: ["0", "1340", "6700", "13400"],
      answers: ["0", "1340", "6700", "13400", "other", "withheld"],
      cells: [
        [[1], [], [], [], [], []],
        [[], [0], [], [], [], []],
        [[], [3], [], [], [4], []],
        [[], [], [], [2], [], []],
      ],
    });
    expect(right).toBe(3);
  });

  test.each(NUMERIC_PARAMETER_NAMES)("scores %s on the first paper's grid by the nearest class", (parameter) => {
    const grid = PAPER_CLASSES[parameter];
    const estimates = fc.integer({ min: 0, max: 997 }).map((i) => grid[0] + ((grid.at(-1) - grid[0]) * i) / 997);
    const checkEstimate = (value: number) => {
      const nearest = grid.toSorted((a, b) => Math.abs(a - value) - Math.abs(b - value))[0];
      const { confusion, right } = scorePairs(
        parameter,
        grid.map((label) => [label, value]),
      );
      expect([right, confusion.cells[0].findIndex(({ length }) => length)]).toEqual([1, grid.indexOf(nearest)]);
    };
    fc.assert(fc.property(estimates, checkEstimate), { seed: 1 });
  });

  test("merges readings of one setting, and bins labels that vary continuously", () => {
    const listClasses = (labels: number[]) =>
      scorePairs(
        "osnrDb",
        labels.map((label) => [label, label]),
      ).confusion.truths;
    expect(listClasses([24.9, 25.1, 30, 29.8, 35])).toEqual(["24.9 to 25.1", "29.8 to 30", "35"]);
    expect(listClasses(Array.from({ length: 19 }, (_, i) => 10 + i))).toHaveLength(19);
    expect(listClasses(Array.from({ length: 151 }, (_, i) => 25 + i / 10))).toEqual([
      "25 to 27.4",
      "27.5 to 32.4",
      "32.5 to 37.4",
      "37.5 to 40",
    ]);
  });

  test("counts every exact estimate as correct, in at most 20 classes with distinct names", () => {
    const labelLists = fc.array(fc.double({ min: 0, max: 1e5, noNaN: true }), {
      minLength: 1,
      maxLength: 60,
      size: "max",
    });
    const checkLabels = (parameter, labels: number[]) => {
      const { right, confusion } = scorePairs(
        parameter,
        labels.map((label) => [label, label]),
      );
      expect(right).toBe(labels.length);
      expect(new Set(confusion.truths).size).toBe(Math.min(20, confusion.truths.length));
    };
    fc.assert(fc.property(fc.constantFrom(...NUMERIC_PARAMETER_NAMES), labelLists, checkLabels), { seed: 1 });
  });

  test("compares dispersion by magnitude", () => {
    const { parameters } = evaluateExamples([
      { labels: { cdPsNm: -40 }, result: createResult(createEstimate("cdPsNm", 45, 10)) },
      { labels: { cdPsNm: 40 }, result: createResult(createEstimate("cdPsNm", -45, 10)) },
    ]);
    expect(parameters[0]).toMatchObject({ right: 2, errors: { mae: 5, covered: 2 } });
  });

  test("computes the joint accuracy over the labeled parameters only", () => {
    const result = createResult({
      format: { value: "DP-QPSK", method: "measured" },
      ...createEstimate("osnrDb", 35, 1),
    });
    const countCorrect = (labels: object) => evaluateExamples([{ result, labels }]).jointlyRight;
    expect([countCorrect({ format: "QPSK" }), countCorrect({ format: "QPSK", osnrDb: 30 })]).toEqual([1, 0]);
  });
});

describe("listMissingEstimateNotes", () => {
  test("counts the captures that need a sample rate", () => {
    const needsRate = createErrorResult(["a.npy"], new MissingInputError("No rate.", { what: "sample-rate" }));
    expect(listMissingEstimateNotes([needsRate, createResult({}), needsRate])).toEqual([
      { text: "Captures that need a sample rate: 2 of 3.", setting: "sampleRateHz" },
    ]);
  });
});

describe("selectMainResult", () => {
  test("returns the largest panel", () => {
    const panels = [100, 400, 200].map((width) =>
      createResult({}, { panel: { box: [0, 0, width, 90], unitIntervalPx: 50 } }),
    );
    expect(selectMainResult(panels)).toBe(panels[1]);
  });
});
