import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { decode, encode } from "fast-png";
import { afterEach, describe, expect, test, vi } from "vitest";
import { runEvaluate } from "../../src/cli/commands/evaluate.ts";
import { printJson, printWarning } from "../../src/cli/terminal.ts";
import { writeNpy } from "../../src/importers/numpy/npyWriter.ts";
import { simulateTypicalCoherent } from "../../src/simulator/coherent/link.ts";
import { TYPICAL_BENCH } from "../../src/simulator/direct/bench.ts";
import { renderScreen } from "../../src/simulator/screen/screen.ts";
import { serializeProfile } from "../../src/storage/profile.ts";
import { createTemporaryDirectory } from "./temporaryDirectory.ts";

vi.mock("../../src/cli/terminal.ts", () => ({ printJson: vi.fn(), printWarning: vi.fn() }));
afterEach(() => void (process.exitCode = undefined));

const getPath = createTemporaryDirectory();

describe("runEvaluate", () => {
  test("saves a report and matrices, and reads the true values of its own CSV", async () => {
    const link = { format: "PAM4", baudGBd: 26, shapingRate: 1, rollOff: 0.5, osnrDb: 35, cdPsNm: 0 } as const;
    const { image, timeSpanS } = renderScreen(link, TYPICAL_BENCH, 1, { hasTimeBase: false });
    const [imagePath, profile, csvPath, reportPath] = ["90GBd.png", "p.json", "r.csv", "r.html"].map(getPath);
    writeFileSync(imagePath, encode({ width: image.width, height: image.height, data: image.rgba }));
    writeFileSync(profile, serializeProfile({ name: "Bench 7", settings: { timeSpanS } }));
    const flags = { json: true, profile, matrices: getPath("matrices") };

    await runEvaluate([imagePath], { ...flags, out: [csvPath, reportPath] });
    expect(readFileSync(reportPath, "utf8")).toMatch(/Bench 7.*Joint accuracy: 0%.*Original image.*Time span/s);
    expect(readdirSync(flags.matrices)).toEqual(["csv", "png", "svg"].map((format) => `confusion-baudGBd.${format}`));
    // Only text is this dark.
    const { data } = decode(readFileSync(getPath("matrices/confusion-baudGBd.png")));
    expect(data.filter((value) => value < 60).length).toBeGreaterThan(500);

    await expect(runEvaluate([imagePath], flags)).rejects.toThrow(/exists.*--force/);
    await runEvaluate([imagePath], { json: true, profile, labels: csvPath });
    const [[fromName], [fromCsv]] = vi.mocked(printJson).mock.calls;
    expect(fromCsv).toEqual(fromName);
    expect(fromCsv).toMatchObject({ profile: "Bench 7", parameters: [{ errors: { bias: expect.closeTo(-64, 0) } }] });
  });

  test("says that captures need a sample rate", async () => {
    writeFileSync(getPath("osnr24.npy"), writeNpy(simulateTypicalCoherent(1024).channels));
    await runEvaluate([getPath("osnr24.npy")], { json: true });
    expect(printWarning).toHaveBeenLastCalledWith("Captures that need a sample rate: 1 of 1. Specify --sample-rate.");
  });
});
