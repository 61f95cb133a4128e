import { describe, expect, test } from "vitest";
import { checkCaptureLimits } from "../../src/evaluation/limits.ts";
import { createPlotCountCheck } from "../../src/monitor/plotCount.ts";
import { createOsnrResult, LIMITS } from "./support.ts";

describe("createPlotCountCheck", () => {
  test.each([
    ["a plot that disappears and returns", [2, 1, 1, 1, 1, 2], "pass unknown unknown unknown unknown pass"],
    ["a brief false detection", [1, 2, 2, 1], "pass pass pass pass"],
    ["a plot that is added and later disappears", [1, 2, 2, 2, 1], "pass pass pass pass unknown"],
  ])("gives the verdicts for %s, with a frame every 5 s", (_, plotCounts, expected) => {
    const checkPlotCount = createPlotCountCheck();
    const verdicts = plotCounts.map((length, index) => {
      const results = Array.from({ length }, () => createOsnrResult(35));
      const frame = checkPlotCount({ arrivedMs: 5000 * index, results, loadFiles: async () => [] });
      return checkCaptureLimits(frame.results, LIMITS);
    });
    expect(verdicts.join(" ")).toBe(expected);
  });
});
