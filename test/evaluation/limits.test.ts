import { describe, expect, test } from "vitest";
import { createMeasurements, type MeasurementValues } from "../../src/core/measurements.ts";
import { createUnavailable, type Estimates } from "../../src/core/result.ts";
import { checkLimits, parseLimit } from "../../src/evaluation/limits.ts";
import { createEstimate, createResult } from "./results.ts";

const unavailable = createUnavailable("closed-eye", "The eye is closed.");

describe("checkLimits", () => {
  test.each<[string, string, Estimates]>([
    ["pass", "inside the range", createEstimate("osnrDb", 33, 1)],
    ["fail", "below the range", createEstimate("osnrDb", 28, 1)],
    ["fail", "above the range", createEstimate("osnrDb", 42, 1)],
    ["unknown", "inside the range whose interval crosses the limit", createEstimate("osnrDb", 30.5, 1)],
    ["unknown", "outside the range whose interval crosses the limit", createEstimate("osnrDb", 29.5, 1)],
    ["unknown", "whose lower bound allows values above the range", { osnrDb: { ...unavailable, lowerBound: 35 } }],
    ["unknown", "that is absent", {}],
  ])("returns %s for an estimate %s", (verdict, _, estimates) => {
    expect(checkLimits(createResult(estimates), { osnrDb: { min: 30, max: 40 } })).toEqual({
      verdict,
      parameters: { osnrDb: verdict },
    });
  });

  test.each<[string, string, MeasurementValues]>([
    ["pass", "with all items in the inclusive range", { eyeWidths: { value: [0.3, 0.4, 0.5] } }],
    ["fail", "with one item out of range", { eyeWidths: { value: [0.4, 0.29, 0.4] } }],
    ["unknown", "with no items", { eyeWidths: { value: [] } }],
    ["unknown", "with a NaN item", { eyeWidths: { value: [0.4, NaN] } }],
    ["unknown", "that is unavailable", { eyeWidths: unavailable }],
    ["unknown", "that is absent", {}],
  ])("returns %s for a list measurement %s", (verdict, _, values) => {
    const result = createResult({}, { measurements: createMeasurements(values) });
    expect(checkLimits(result, { eyeWidths: { min: 0.3, max: 0.5 } })?.verdict).toBe(verdict);
  });

  test.each([
    ["pass", 0.95],
    ["unknown", 0.6],
    ["fail", 0.05],
  ])("returns %s if the expected format has probability %d", (verdict, PAM4) => {
    const format = { value: PAM4 > 0.5 ? "PAM4" : "NRZ", method: "", probabilities: { PAM4, NRZ: 1 - PAM4 } };
    expect(checkLimits(createResult({ format }), { format: "PAM4" })?.verdict).toBe(verdict);
  });

  test.each<[string, string, Estimates]>([
    ["pass", "osnrDb=30..", { osnrDb: { ...unavailable, lowerBound: 35 } }],
    ["unknown", "osnrDb=36..", { osnrDb: { ...unavailable, lowerBound: 35 } }],
    ["fail", "osnrDb=..30", { osnrDb: { ...unavailable, lowerBound: 35 } }],
    ["fail", "osnrDb=30..", { osnrDb: { ...unavailable, upperBound: 18 } }],
    ["unknown", "osnrDb=0..30", { osnrDb: { ...unavailable, upperBound: 18 } }],
    ["unknown", "osnrDb=30..", { osnrDb: unavailable }],
    ["pass", "cdPsNm=0..40", { cdPsNm: { ...unavailable, upperBound: 25 } }],
    ["unknown", "cdPsNm=10..40", { cdPsNm: { ...unavailable, upperBound: 25 } }],
    ["fail", "cdPsNm=..40", { cdPsNm: { ...unavailable, lowerBound: 150 } }],
  ])("returns %s for %s and the bound %j", (verdict, limit, estimates) => {
    expect(checkLimits(createResult(estimates), parseLimit(limit))?.verdict).toBe(verdict);
  });

  test.each<[string, string, MeasurementValues]>([
    ["pass", "ber=..2e-3", { log10Ber: { value: -3 } }],
    ["fail", "ber=..5e-4", { log10Ber: { value: -3 } }],
    ["pass", "log10Ber=..-3", { ber: { value: 0, upperBound: 1e-4 } }],
    ["unknown", "log10Ber=..-5", { ber: { value: 0, upperBound: 1e-4 } }],
    ["pass", "ber=0..2.4e-4", { ber: { value: 0, upperBound: 1e-4 } }],
    ["unknown", "ber=..1e-12", { ber: { value: 0, upperBound: 1e-4 } }],
    ["fail", "log10Ber=..-3", { ber: { value: 2e-3 } }],
    ["pass", "ER=3.5..", { extinctionRatioDb: { value: 4 } }],
    ["pass", "maskMarginPercent=10..", { maskMarginPercent: { value: 40 } }],
    ["unknown", "maskMarginPercent=10..", { maskMarginPercent: { value: 40, bound: "upper" } }],
    ["fail", "maskMarginPercent=10..", { maskMarginPercent: { value: 5, bound: "upper" } }],
    ["unknown", "maskHitRatio=..5e-5", { maskHitRatio: { value: 0, bound: "lower" } }],
    ["fail", "maskHitRatio=..5e-5", { maskHitRatio: { value: 1e-3, bound: "lower" } }],
  ])("returns %s for %s and %j", (verdict, limit, values) => {
    const result = createResult({}, { measurements: createMeasurements(values) });
    expect(checkLimits(result, parseLimit(limit))?.verdict).toBe(verdict);
  });

  test("applies a limit of 0, and gives fail precedence over unknown", () => {
    const result = createResult(createEstimate("cdPsNm", 80, 10));
    expect(checkLimits(result, { cdPsNm: { max: 0 }, osnrDb: { min: 30 } })?.verdict).toBe("fail");
  });

  test("returns undefined if every range is empty", () => {
    expect(checkLimits(createResult({}), { osnrDb: {}, tdecqDb: {} })).toBeUndefined();
  });
});

describe("parseLimit", () => {
  test.each([
    ["osnrDb=30..", { osnrDb: { min: 30 } }],
    ["OSNR (dB)=29,5 dB..40", { osnrDb: { min: 29.5, max: 40 } }],
    ["cd=..40", { cdPsNm: { max: 40 } }],
    ["rolloff=10%..0.5", { rollOff: { min: 0.1, max: 0.5 } }],
    ["modulation=pam-4", { format: "PAM4" }],
    ["tdecqDb=..3.4", { tdecqDb: { max: 3.4 } }],
    ["tdecq=..3.4 dB", { tdecqDb: { max: 3.4 } }],
    ["evm=..12%", { evmPercent: { max: 12 } }],
    ["rlm=95%..", { rlm: { min: 0.95 } }],
    ["frequencyOffsetMHz=-200..200", { frequencyOffsetMHz: { min: -200, max: 200 } }],
  ])("parses %s", (text, expected) => {
    expect(parseLimit(text)).toEqual(expected);
  });

  test.each([
    ["jitter=1..2", /NAME is one of format, .*tdecqDb/],
    ["osnr=30", /MIN\.\.MAX/],
    ["osnr=..", /MIN\.\.MAX/],
    ["osnr=40..30", /minimum 40 is greater than the maximum 30/],
    ["osnr=300..", /outside -10 to 80 dB/],
    ["cd=-40..40", /magnitude/],
    ["format=PAM5", /is none of/],
    ["tdecqDb=..1e999", /not a finite number/],
    ["outerOma=5 mV..", /without a unit/],
    ["frequencyOffsetMHz=..1,200", /thousands or decimals/],
  ])("rejects %s with the code invalid-limit", (text, message) => {
    expect(() => parseLimit(text)).toThrow(
      expect.objectContaining({ code: "invalid-limit", message: expect.stringMatching(message) }),
    );
  });
});
