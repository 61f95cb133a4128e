import { afterEach, describe, expect, test, vi } from "vitest";
import { CommandError, reportFatalError } from "../../src/cli/errors.ts";
import { createResultPrinter } from "../../src/cli/printers.ts";
import { InputError } from "../../src/core/errors.ts";
import { createMeasurements } from "../../src/core/measurements.ts";
import { createErrorResult, createUnavailable } from "../../src/core/result.ts";
import { createResult } from "../evaluation/results.ts";

function captureOutput(run: () => void) {
  const spies = [process.stdout, process.stderr].map((stream) => vi.spyOn(stream, "write").mockReturnValue(true));
  run();
  const [stdout, stderr] = spies.map((spy) => spy.mock.calls.join(""));
  return { stdout, stderr, status: process.exitCode };
}

afterEach(() => {
  vi.restoreAllMocks();
  process.exitCode = undefined;
});

describe("createResultPrinter", () => {
  test.each([true, false])("prints the lower bound of an unavailable OSNR (details: %s)", (details) => {
    const result = createResult({ osnrDb: { ...createUnavailable("unspecified", "Bounded."), lowerBound: 31.29 } });
    const { stdout } = captureOutput(() => createResultPrinter({ details }).printResults([result]));
    expect(stdout).toContain("≥ 31.2 dB [1]");
  });

  test.each([
    [true, "FAIL: TDECQ must be at most 3.4 dB"],
    [false, "FAIL (TDECQ)"],
  ])("prints the verdict of a limit on a measurement (details: %s)", (details, expected) => {
    const result = { ...createResult({}), measurements: createMeasurements({ tdecqDb: { value: 4 } }) };
    const printer = createResultPrinter({ details, limit: { tdecqDb: { max: 3.4 } } });
    const output = captureOutput(() => printer.printResults([result]));
    expect(output).toMatchObject({ stdout: expect.stringContaining(expected), status: 1 });
  });

  test("prints a repeated note once, and again with a new number after 1,000 other notes", () => {
    const printer = createResultPrinter({});
    const notes = ["Repeated.", "Repeated.", ...Array.from({ length: 1000 }, (_, i) => `Note ${i}.`), "Repeated."];
    const { stdout } = captureOutput(() => {
      for (const note of notes) {
        printer.printResults([createResult({}, { notes: [note] })]);
        printer.printFootnotes();
      }
    });
    expect(stdout.match(/\[\d+\] Repeated/g)).toEqual(["[1] Repeated", "[1002] Repeated"]);
  });

  test("prints the stack of a failed result to stderr and sets exit status 1", () => {
    const result = createErrorResult(["eye.png"], new TypeError("x is undefined"));
    const { stdout, stderr, status } = captureOutput(() => createResultPrinter({ json: true }).printResults([result]));
    expect(JSON.parse(stdout)).toMatchObject({ status: "failed", code: "internal-error" });
    expect(stderr).toMatch(/^TypeError: x is undefined\n +at /);
    expect(status).toBe(1);
  });
});

describe("reportFatalError", () => {
  test.each([
    [new InputError("invalid-setting", "Invalid."), 2, /^error: Invalid\.\n$/],
    [new CommandError("In use."), 1, /^error: In use\.\n$/],
    [new TypeError("x is undefined"), 1, /^Internal error in Lightbench: TypeError: x is undefined\n +at /],
  ])("reports %s with exit status %i", (error, status, stderr) => {
    expect(captureOutput(() => reportFatalError(error))).toMatchObject({
      status,
      stderr: expect.stringMatching(stderr),
    });
  });
});
