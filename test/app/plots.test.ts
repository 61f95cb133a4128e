import { describe, expect, it } from "vitest";
import { formatSiCount } from "../../src/app/models/numbers.ts";
import { createHistogramTrace } from "../../src/figures/histogram.ts";

describe("createHistogramTrace", () => {
  it("counts every value in bins with round edges", () => {
    const { x, y } = createHistogramTrace([-0.3, -0.1, 0.1, 0.2, 0.4, 0.45, 0.6, 0.7, 1.4]);
    expect({ x, y }).toEqual({ x: [-0.25, 0.25, 0.75, 1.25], y: [2, 4, 2, 1] });
    expect(createHistogramTrace([0.2, 0.2]).y).toEqual([2]);
  });
});

describe("formatSiCount", () => {
  it.each([
    [0, "0"],
    [0.1, "0.1"],
    [1000, "1 k"],
    [693_950, "694 k"],
    [999_800, "1 M"],
    [16.44e9, "16.4 G"],
  ])("formats %d as %s", (count, text) => expect(formatSiCount(count)).toBe(text));
});
