import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { parseMask } from "../../src/core/mask.ts";
import { type Settings, validateSettings } from "../../src/core/settings.ts";
import { evaluateNormalCdf } from "../../src/dsp/statistics.ts";
import { measureMask } from "../../src/eye/mask.ts";
import { normalizeEye } from "../../src/eye/normalize.ts";
import { foldInterleaved } from "../../src/pam/fold.ts";
import { runPamReceiver } from "../../src/pam/receiver.ts";
import { createSquarePulse, generateSymbols, generateWaveform } from "../pam/signals.ts";
import { expectNear } from "../pam/support.ts";
import { applyBesselFilter } from "../pam/transmitter.ts";

function createMaskTest(samples: Float32Array) {
  const { fold, spline, clock } = runPamReceiver(samples)!;
  const folds = foldInterleaved(spline, clock);
  return (settings: Settings, isImage = false) =>
    measureMask(normalizeEye(fold), "NRZ", settings, isImage ? undefined : () => folds)!;
}

describe("parseMask", () => {
  it("distinguishes six numbers from a triangle", () => {
    expect(parseMask("{0.25, 0.4, 0.45, 0.25, 0.28, 0.4}")).toHaveLength(3);
    expect(parseMask("0.3,0.5 0.5,0.7 0.7,0.5")).toEqual([
      [
        [0.3, 0.5],
        [0.5, 0.7],
        [0.7, 0.5],
      ],
    ]);
  });

  it.each([
    ["", /expected X1/],
    ["0.3,0.5 0.5,x 0.7,0.5", /expected X1/],
    ["0.3,0.5 0.5,0.7", /three or more/],
    ["30,50 50,70 70,50", /from 0 to 1 UI/],
    ["0.1,0.1 0.2,0.2 0.3,0.3", /enclose an area/],
    ["0.4,0.25,0.45,0.25,0.28,0.4", /X1 <= X2/],
  ])("rejects %j as a setting", (mask, message) => {
    expect(() => validateSettings({ mask })).toThrow(message);
  });
});

describe("measureMask", () => {
  const bits = generateSymbols([2, 4], 6000);
  // Each edge is 0.5 + 0.5 sin(2 pi x) for x within 0.25 UI of the crossing.
  const testClean = createMaskTest(generateWaveform(bits, 16.3, { noise: 0.002 }));

  it("gives the fraction of hits in a Gaussian tail", () => {
    const samples = applyBesselFilter(generateWaveform(bits, 16, { pulse: createSquarePulse(0.2), noise: 0.4 }), 1 / 8);
    const deviation = 0.2 * Math.sqrt((2 * 1.046) / 8);
    const { maskHitRatio } = createMaskTest(samples)({ mask: "0.375,0.2 0.625,0.2 0.625,0.8 0.375,0.8" }).measurements;
    const expected = 0.25 * evaluateNormalCdf(-0.2 / deviation);
    expectNear(maskHitRatio, expected, 0.12 * expected);
  });

  it("gives the margin at which a rectangle's corner reaches the edge", () => {
    const settings = { mask: "0.3,0.3 0.7,0.3 0.7,0.7 0.3,0.7", maskName: "<b>", maskHitRatio: 0 };
    // At a margin m the corner is at x = 0.3 (1 - m), y = 0.7 + 0.3 m, which is on the edge for m = 0.558.
    const { measurements, plots } = testClean(settings);
    expectNear(measurements.maskMarginPercent, 55.8, 3);
    expect(measurements).toMatchObject({ maskHitRatio: { value: 0 }, maskName: { value: "<b>" } });
    expect(plots!.mask![0][0]).toEqual([expect.closeTo(-0.2, 1), expect.closeTo(2.6, 1)]);
    const image = testClean(settings, true).measurements.maskMarginPercent;
    expectNear(image, 55.8, 10);
    expect(image).toHaveProperty("bound", "upper");
    expect(measurements.maskMarginPercent).not.toHaveProperty("bound");
  });

  it("has a negative margin exactly when the mask fails, and counts overlapping polygons once", () => {
    const property = fc.property(
      fc.integer({ min: 5, max: 45 }),
      fc.integer({ min: 5, max: 45 }),
      (xPercent, yPercent) => {
        const [x, y] = [xPercent / 100, yPercent / 100];
        const mask = `${x},${y} ${1 - x},${y} ${1 - x},${1 - y} ${x},${1 - y}`;
        const { maskHitRatio, maskMarginPercent } = testClean({ mask }).measurements;
        expect((maskHitRatio.value as number) > 5e-5).toBe(((maskMarginPercent.value as number | null) ?? -1) < 0);
        expect(testClean({ mask: `${mask}; ${mask}` }).measurements.maskHitRatio).toEqual(maskHitRatio);
      },
    );
    fc.assert(property, { seed: 1, numRuns: 8 });
  });

  it("has no margin for a mask on a level", () => {
    expect(testClean({ mask: "0,-1 1,-1 1,0.4 0,0.4" }).measurements.maskMarginPercent).toMatchObject({
      code: "mask-margin-out-of-range",
    });
  });
});
