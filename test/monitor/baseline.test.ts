import { describe, expect, test } from "vitest";
import { createMeasurements } from "../../src/core/measurements.ts";
import { createUnavailable, type Estimates } from "../../src/core/result.ts";
import { Random } from "../../src/dsp/random.ts";
import { describeChanges } from "../../src/monitor/baseline.ts";
import { createEstimate, createResult } from "../evaluation/results.ts";
import { createRefusal } from "./support.ts";

const timeMs = new Date().setHours(14, 5);
const BASELINE: Estimates = {
  format: { value: "PAM4", method: "measured" },
  ...createEstimate("osnrDb", 33, 1),
  ...createEstimate("cdPsNm", 40, 10),
};
const createTdecqResult = (value: number) =>
  createResult({}, { measurements: createMeasurements({ tdecqDb: { value } }) });

describe("describeChanges", () => {
  test.each<[string, Estimates]>([
    ["OSNR down 3.1 dB since 14:05, dispersion unchanged", createEstimate("osnrDb", 29.9, 1)],
    // The uncertainty of a difference between two intervals of +-1 dB is sqrt(2) dB.
    ["No change beyond the uncertainty since 14:05", createEstimate("osnrDb", 31.6, 1)],
    ["OSNR up 1.5 dB since 14:05, dispersion unchanged", createEstimate("osnrDb", 34.5, 1)],
    ["Dispersion up 40 ps/nm since 14:05, OSNR unchanged", createEstimate("cdPsNm", 80, 10)],
    ["Format from PAM4 to NRZ since 14:05, OSNR and dispersion unchanged", { format: { value: "NRZ", method: "" } }],
    [
      "OSNR from 33.0 dB to No ASE detected since 14:05, dispersion unchanged",
      { osnrDb: { ...createUnavailable("no-ase", ""), lowerBound: 38 } },
    ],
    [
      "OSNR from 33.0 dB to withheld since 14:05, dispersion unchanged",
      { osnrDb: createUnavailable("missing-rate", "") },
    ],
  ])("returns %j", (expected, estimates) => {
    const result = createResult({ ...BASELINE, ...estimates });
    expect(describeChanges({ timeMs, result: createResult(BASELINE) }, result, [], {})).toBe(expected);
  });

  test("reports a possible change that is within the intervals but beyond the scatter", () => {
    const createOsnrResult = (osnrDb: number) => createResult(createEstimate("osnrDb", osnrDb, 3));
    const describeOsnr = (osnrDb: number, stepDb: number) => {
      const history = Array.from({ length: 10 }, (_, i) => createOsnrResult(33 + stepDb * (i % 2)));
      return describeChanges({ timeMs, result: createOsnrResult(33) }, createOsnrResult(osnrDb), history, {});
    };
    expect(describeOsnr(29.9, 0.2)).toBe("OSNR possibly down 3.1 dB since 14:05");
    for (const text of [describeOsnr(29.9, 1), describeOsnr(32, 0)]) expect(text).toMatch(/^No change/);
  });

  test("does not call a refused capture unchanged", () => {
    const text = describeChanges({ timeMs, result: createResult(BASELINE) }, createRefusal("empty-file", "a"), [], {});
    expect(text).toMatch(/^Change since 14:05 unknown/);
  });

  test("compares a measurement's change with its scatter", () => {
    const random = new Random(1);
    const history = Array.from({ length: 50 }, () => createTdecqResult(2 + 0.05 * random.normal()));
    const describeValue = (value: number, recentResults = history) =>
      describeChanges({ timeMs, result: createTdecqResult(2) }, createTdecqResult(value), recentResults, {
        tdecqDb: {},
      });
    // Three standard deviations of a difference are 3 x sqrt(2) x 0.05 = 0.21 dB.
    expect(describeValue(2.12)).toBe("No change beyond the uncertainty since 14:05");
    expect(describeValue(2.35)).toBe("TDECQ up 0.35 dB since 14:05");
    expect(describeValue(2.12, [])).toBe("TDECQ up 0.12 dB (scatter not known yet) since 14:05");
  });
});
