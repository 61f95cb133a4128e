import { describe, expect, it } from "vitest";
import { computeShapeFeatures } from "../../src/calibration/descriptor.ts";
import { EYE_COLUMNS, EYE_ROWS } from "../../src/core/eye.ts";
import { Random } from "../../src/dsp/random.ts";
import { estimateLevelCounts } from "../../src/screenshot/countEye.ts";

describe("estimateLevelCounts", () => {
  it.each([
    ["linear", (count) => 3 * count],
    ["square-root", (count) => Math.round(25 * Math.sqrt(count))],
    ["logarithmic", (count) => Math.round(50 * Math.log1p(count))],
  ])("recovers Poisson counts under a %s tone curve", (_, toLevel) => {
    const [width, height] = [400, 200];
    const random = new Random(1);
    const levels = Uint8Array.from({ length: width * height }, (_, index) =>
      toLevel(random.poisson(40 * Math.exp(-(((index / width - height / 2) / 35) ** 2)))),
    );
    const hitCounts = estimateLevelCounts(levels, width);
    expect(hitCounts[0]).toBe(0);
    for (const count of [2, 5, 12, 30]) expect(Math.abs(hitCounts[toLevel(count)] / count - 1)).toBeLessThan(0.1);
  });
});

describe("computeShapeFeatures", () => {
  it("does not depend on a shift of the eye's center by a fraction of a column", () => {
    const createEye = (shift) => ({
      density: Float32Array.from({ length: EYE_ROWS * EYE_COLUMNS }, (_, index) => {
        const deviation = 15 + 4 * Math.cos(2 * Math.PI * ((index + shift) / EYE_COLUMNS - 0.5));
        return Math.exp(-(((Math.floor(index / EYE_COLUMNS) - 60) / deviation) ** 2) / 2);
      }),
    });
    const centered = computeShapeFeatures(createEye(0));
    expect(Math.abs(centered[12])).toBeGreaterThan(0.1);
    expect(computeShapeFeatures(createEye(1.4))).toEqual(centered.map((value) => expect.closeTo(value, 5)));
  });
});
