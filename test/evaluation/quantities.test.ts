import Papa from "papaparse";
import { describe, expect, test } from "vitest";
import { formatDifferenceTable } from "../../src/app/compare/differences.ts";
import { createMeasurements } from "../../src/core/measurements.ts";
import {
  isNumericParameter,
  MEASUREMENTS,
  QUANTITIES,
  type Quantity,
  QUANTITY_NAMES,
} from "../../src/core/quantities.ts";
import type { Result } from "../../src/core/result.ts";
import { checkLimits, parseLimit } from "../../src/evaluation/limits.ts";
import { EXPORTS } from "../../src/export/exporters.ts";
import { collectTrend, listSelectableMeasurements } from "../../src/monitor/trends.ts";
import { createEstimate, createResult } from "./results.ts";

/** A result that has only the quantity `name`. A list has two items equal to `value`. */
function createQuantityResult(name: Quantity, value: number): Result {
  if (isNumericParameter(name)) return createResult(createEstimate(name, value, 0.01));
  const values = { [name]: { value: QUANTITIES[name].isList ? [value, value] : value } };
  return createResult({}, { measurements: createMeasurements(values, "V") });
}

describe.each(QUANTITY_NAMES)("QUANTITIES.%s", (name) => {
  const { label, isList } = QUANTITIES[name];
  // These values are plausible for all five parameters.
  const [passing, failing] = [0.25, 0.75].map((value) => createQuantityResult(name, value));
  // These are displayed without rounding or a unit prefix.
  const [smaller, larger] = [25, 75].map((value) => createQuantityResult(name, value));
  const absent = createResult({});
  const limits = { [name]: { max: 0.5 } };

  test("can have a limit", () => {
    expect(parseLimit(`${name}=..0.5`)).toEqual(limits);
    const verdicts = [passing, failing, absent].map((result) => checkLimits(result, limits)?.parameters[name]);
    expect(verdicts).toEqual(["pass", "fail", "unknown"]);
  });

  test("has a trend", () => {
    const { points, unavailableIndices } = collectTrend([passing, absent, failing], name, limits);
    expect(points).toHaveLength(isList ? 4 : 2);
    expect(points[0]).toMatchObject({ resultIndex: 0, value: 0.25, verdict: "pass" });
    expect(points.at(-1)).toMatchObject({ resultIndex: 2, value: 0.75, verdict: "fail" });
    expect(unavailableIndices).toEqual([1]);
    expect(listSelectableMeasurements([passing], {})).toEqual(name in MEASUREMENTS ? [name] : []);
  });

  test("has a row in Compare", () => {
    const [, a, b, difference] = formatDifferenceTable(smaller, larger).find((row) => row[0] === label)!;
    expect([parseFloat(a), parseFloat(b)]).toEqual([25, 75]);
    expect(difference).toMatch(isList ? /^\+50[.0]*, \+50/ : /^\+/);
  });

  test("is in every export", () => {
    const entries = [{ name: "a", result: larger, limits: checkLimits(larger, limits) }];
    const [headings, cells] = Papa.parse<string[]>(EXPORTS.csv.write(entries)).data;
    expect(cells[headings.findIndex((heading) => heading.split(" ")[0] === name + (isList ? "1" : ""))]).toBe("75");
    expect(JSON.parse(EXPORTS.json.write(entries))[0].limits.parameters).toEqual({ [name]: "fail" });
    const reportRow = EXPORTS.html
      .write(entries)
      .split("<tr>")
      .find((row) => row.startsWith(`<td>${label}</td>`));
    expect(reportRow).toMatch(/<td>75.*FAIL/s);
  });
});

describe("a stored measurement that QUANTITIES lacks", () => {
  const result = createResult(
    {},
    {
      measurements: {
        jitterPs: { label: "Jitter", unit: "ps", value: 1.5 },
        ...createMeasurements({ rlm: { value: 1 } }),
      },
    },
  );

  test("follows the known measurements in Compare", () => {
    expect(formatDifferenceTable(result, result).at(-1)).toEqual(["Jitter", "1.50 ps", "1.50 ps", "0 ps"]);
  });

  test("is in the CSV and the report", () => {
    expect(EXPORTS.csv.write([{ name: "a", result }])).toContain("rlm,jitterPs (ps)");
    expect(EXPORTS.html.write([{ name: "a", result }])).toContain("1.50 ps");
  });
});
