import { describe, expect, it } from "vitest";
import { formatDifferenceTable } from "../../src/app/compare/differences.ts";

const getDifference = (label, a, b) =>
  formatDifferenceTable({ estimates: {}, measurements: {}, ...a }, { estimates: {}, measurements: {}, ...b }).find(
    ([rowLabel]) => rowLabel === label,
  )[3];

describe("formatDifferenceTable", () => {
  const createRate = (value, halfWidth) => ({
    estimates: { baudGBd: { value, interval: [value - halfWidth, value + halfWidth], method: "measured" } },
  });

  it.each([
    [25, 25.0045, 0.0001, "+0.0045 GBd"],
    [25, 25.0045, 0, "+0.0045 GBd"],
    [25.0045, 25, 0.002, "-0.0045 GBd"],
    [25, 26, 0, "+1.00 GBd"],
    [25, 24.9999, 0.1, "0.00 GBd (the intervals overlap)"],
  ])("subtracts %f from %f GBd with a half width of %f", (from, to, halfWidth, expected) => {
    expect(getDifference("Baud rate", createRate(from, halfWidth), createRate(to, halfWidth))).toBe(expected);
  });

  it.each([
    ["levels", [0.1, 0.4, 0.7], [0.1, 0.412, 0.695], "V", "V", "0.0, +12.0, -5.0 mV"],
    ["eyeHeights", [20], [22.5], "%", "%", "+2.50 %"],
    ["tdecqDb", 2.4, 2.15, "dB", "dB", "-0.25 dB"],
    ["ber", 1e-4, 3e-4, "", "", "+2.0e-4"],
    ["outerOma", 0.3, 0.1 + 0.2, "V", "V", "0 V"],
    ["levels", [0, 1], [0, 1, 2, 3], "V", "V", "2 against 4 values"],
    ["levels", [0, 1], [0, 1], "V", "%", "different units"],
    ["pattern", "SSPRQ", "PRBS13Q", "", "", "differs"],
    ["snrDb", -Infinity, 14, "dB", "dB", "-"],
  ])("compares %s of %j and %j", (name, from, to, fromUnit, toUnit, expected) => {
    const createResult = (value, unit) => ({ measurements: { [name]: { label: "Row", unit, value } } });
    expect(getDifference("Row", createResult(from, fromUnit), createResult(to, toUnit))).toBe(expected);
  });
});
