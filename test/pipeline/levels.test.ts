import { describe, expect, it } from "vitest";
import { PAM_FORMATS } from "../../src/core/parameters.ts";
import { detectSymbols } from "../../src/pam/symbols.ts";
import { createUniformLevels, generateSymbols, generateWaveform } from "../pam/signals.ts";
import { estimateEye, predictLink } from "./eyes.ts";

describe("combineWithLevels", async () => {
  const prediction = await predictLink();
  const symbols = detectSymbols(generateWaveform(generateSymbols(createUniformLevels(4), 3000), 1, { noise: 0.05 }), 1);

  function estimateWithFormat(predictedFormat, observation, probability = 0.996) {
    const format = PAM_FORMATS.map((name) => (name === predictedFormat ? probability : (1 - probability) / 4));
    return estimateEye({ ...prediction, heads: { ...prediction.heads, format } }, {}, observation).estimates;
  }

  it("keeps the network's estimates if the formats agree, and measures the shaping rate", () => {
    expect(estimateWithFormat("PAM4", { kind: "pam", symbols })).toMatchObject({
      format: { value: "PAM4" },
      osnrDb: { value: expect.any(Number) },
      shapingRate: { interval: [expect.closeTo(1, 1.5), 1] },
    });
  });

  it.each([
    ["equalized levels", { kind: "pam", symbols }],
    ["a level count", { levelCount: 4 }],
  ])("invalidates the network's outputs if its format conflicts with %s", (_, observation) => {
    const conflict = { value: null, code: "level-conflict" };
    expect(estimateWithFormat("PAM8", observation)).toMatchObject({
      format: { value: "PAM4" },
      baudGBd: { value: 26 },
      rollOff: conflict,
      osnrDb: conflict,
      cdPsNm: conflict,
    });
  });

  it("ignores a level count above the network's", () => {
    expect(estimateWithFormat("PAM4", { levelCount: 8 }).format.value).toBe("PAM4");
  });

  it("makes a weak format of an image unavailable, with the shaping rate that depends on it", () => {
    const ambiguous = { value: null, code: "ambiguous-format", reason: expect.stringContaining("NRZ and") };
    expect(estimateWithFormat("NRZ", {}, 0.41)).toMatchObject({
      format: ambiguous,
      shapingRate: ambiguous,
      baudGBd: { value: 26 },
    });
    expect(estimateWithFormat("NRZ", {}, 0.7).format.value).toBe("NRZ");
  });

  it("discounts the format of an image unless its level count confirms it", () => {
    expect(estimateWithFormat("PAM4", { levelCount: 4 }).format.probabilities.PAM4).toBeCloseTo(0.996, 3);
    expect(estimateWithFormat("PAM4", {}).format.probabilities.PAM4).toBeCloseTo(0.95 * 0.996 + 0.01, 3);
  });

  it("uses the network to decide between formats that the levels allow", () => {
    const probabilities = { NRZ: 0, PAM3: 0, PAM4: 0.6, PAM6: 0.4, PAM8: 0 };
    expect(estimateWithFormat("PAM6", { kind: "pam", symbols: { ...symbols, probabilities } }).format.value).toBe(
      "PAM6",
    );
  });

  it("limits the probability without levels, and rejects an uncertain format whose levels would be detectable", () => {
    expect(estimateWithFormat("PAM8", { kind: "pam" }).format.probabilities.PAM8).toBeCloseTo(0.88, 1.5);
    expect(estimateWithFormat("NRZ", { kind: "pam" }).format.value).toBe("NRZ");
    expect(estimateWithFormat("NRZ", { kind: "pam" }, 0.7)).toMatchObject({
      format: { code: "no-levels" },
      osnrDb: { code: "no-levels" },
    });
  });
});
