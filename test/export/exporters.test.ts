import fc from "fast-check";
import Papa from "papaparse";
import { describe, expect, test } from "vitest";
import type { CalibrationFeatures } from "../../src/core/calibration.ts";
import { InputError } from "../../src/core/errors.ts";
import { createErrorResult, createUnavailable } from "../../src/core/result.ts";
import { EXPORTS } from "../../src/export/exporters.ts";
import { createEstimate, createResult } from "../evaluation/results.ts";

const result = createResult({
  ...createEstimate("osnrDb", -2, 1),
  cdPsNm: createUnavailable("unspecified", "No rate."),
});

describe("EXPORTS", () => {
  test("csv writes negative numbers unescaped, and one column for each unit", () => {
    const createLevelsResult = (unit: string) => ({
      ...result,
      measurements: { levels: { label: "Levels", unit, value: [-1, 1] } },
    });
    const text = EXPORTS.csv.write([
      { name: 'a, "b".png', result: createLevelsResult("V"), labels: { osnrDb: 3 } },
      { name: "c.png", result: createLevelsResult("px") },
    ]);
    const [first, second] = Papa.parse(text, { header: true }).data;
    expect(first).toMatchObject({ file: 'a, "b".png', osnrDb: "-2", osnrDbTrue: "3", cdPsNm: "", "levels1 (V)": "-1" });
    expect(second).toMatchObject({ "levels2 (V)": "", "levels2 (px)": "1", withheld: "cdPsNm: No rate." });
  });

  test("csv appends the code column only if a result has an error code", () => {
    const failed = createErrorResult(["b.png"], new InputError("empty-file", "The file is empty."));
    const okEntry = { name: "a.png", result };
    const [headings, ...rows] = Papa.parse<string[]>(
      EXPORTS.csv.write([okEntry, { name: "b.png", result: failed }]).trim(),
    ).data;
    expect([headings.slice(-2), ...rows.map((row) => row.at(-1))]).toEqual([["model", "code"], "", "empty-file"]);
    expect(EXPORTS.csv.write([okEntry])).toContain(",model\r\n");
  });

  test("csv escapes formulas for every spreadsheet separator", () => {
    const text = fc.string({ unit: fc.constantFrom(..."=+-@ \t\r\n;,\"'x") });
    fc.assert(
      fc.property(text, text, (name, note) => {
        const csv = EXPORTS.csv.write([{ name, note, result: createResult({}, { notes: [note] }) }]);
        const cells = [...Papa.parse<string[]>(csv, { delimiter: "," }).data.flat(), ...csv.split(/[;\t\r\n]/)];
        expect(cells.filter((cell) => /^[\s"]*[=+\-@]/.test(cell))).toEqual([]);
      }),
      { seed: 1, numRuns: 500 },
    );
  });

  test("json omits plots and calibrationFeatures", () => {
    const text = EXPORTS.json.write([
      { name: "a", note: "n", result: { ...result, calibrationFeatures: {} as CalibrationFeatures, plots: {} } },
    ]);
    expect(JSON.parse(text)).toEqual([{ ...result, note: "n" }]);
  });

  test("html escapes markup and references no external resource", () => {
    const text = "<script src=//x></script>";
    const entry = {
      name: text,
      note: text,
      labels: { format: text },
      result: { ...result, notes: [text], model: text, profile: text },
      settings: { maskName: text },
      isScored: true,
    };
    const html = EXPORTS.html.write([entry, entry]);
    expect(html).not.toMatch(/<script|<link|url\(/);
    expect(html).toContain("&#60;script src=//x&#62;");
    expect(html).toContain("-3.0 to -1.0");
  });

  test("html lists a measurement that has a limit but is absent from the result", () => {
    const limits = { verdict: "unknown", parameters: { tdecqDb: "unknown" } } as const;
    expect(EXPORTS.html.write([{ name: "a", result, limits }])).toMatch(/TDECQ.*UNKNOWN.*Not measured/s);
  });

  test.each(["csv", "json", "html"] as const)("%s names the profile", (kind) => {
    expect(EXPORTS[kind].write([{ name: "a", result: { ...result, profile: "Bench 7" } }])).toContain("Bench 7");
  });

  test.each(["csv", "html"] as const)("%s writes the lower bound of an unavailable estimate, rounded down", (kind) => {
    const bounded = createResult({
      osnrDb: { ...createUnavailable("unspecified", "Only a lower bound."), lowerBound: 31.29 },
    });
    expect(EXPORTS[kind].write([{ name: "a", result: bounded }])).toContain("≥ 31.2 dB");
  });
});
