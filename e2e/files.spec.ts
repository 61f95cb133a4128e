import { Random } from "../src/dsp/random.ts";
import { writeHistogramCsv } from "../src/importers/histogram/writer.ts";
import { foldWaveform } from "../src/pam/fold.ts";
import { digitize } from "../src/simulator/direct/acquire.ts";
import { TRANSCEIVER_BENCH } from "../src/simulator/direct/bench.ts";
import { simulateDirect } from "../src/simulator/direct/link.ts";
import { addFiles, createFile, expect, getCaptureRows, getRegion, LINK, submitField, test } from "./support.ts";

test("an eye histogram and a two-file recording are analyzed, and survive a reload", async ({ page }) => {
  const random = new Random(1);
  const trace = simulateDirect({ ...LINK, shapingRate: 1, rollOff: 1 }, TRANSCEIVER_BENCH, 8192, random);
  const { hits, bottom, step } = foldWaveform(trace.samples, trace.samplesPerSymbol);
  const amplitude = { origin: 1e-3 * bottom, step: 1e-3 * step, unit: "W" };
  await page.goto("./");
  await addFiles(
    page,
    createFile("eye.csv", writeHistogramCsv({ hits, columnCount: 32, rowCount: hits.length / 32, amplitude })),
  );
  await expect(getRegion(page, "Format")).toContainText("PAM4", { timeout: 60_000 });
  await submitField(page.getByRole("region", { name: "Question" }), "Symbol rate (GBd)", "26");
  await expect(getRegion(page, "OSNR")).toContainText(/3\d\.\d/);
  await expect(getRegion(page, "Measurements")).toContainText(/Outer OMA[\d. ]+[mµ]W/);

  const samples = Float32Array.from(digitize(trace, { samplesPerSymbol: 4, bits: 8 }, random));
  const metadata = { global: { "core:datatype": "rf32_le", "core:sample_rate": 104e9 } };
  await addFiles(
    page,
    createFile("run.sigmf-data", new Uint8Array(samples.buffer)),
    createFile("run.sigmf-meta", JSON.stringify(metadata)),
  );
  await expect(getCaptureRows(page).filter({ hasText: "run" })).toContainText("26.00", { timeout: 60_000 });
  await page.reload();
  await expect(getCaptureRows(page)).toHaveCount(2);
  await getCaptureRows(page).filter({ hasText: "run" }).click();
  await page.getByRole("button", { name: "Analyze again" }).click();
  await expect(page.getByRole("article")).toHaveAttribute("aria-busy", "false", { timeout: 60_000 });
  await expect(page.getByRole("article")).toContainText("SigMF");
  await expect(getRegion(page, "Format")).toContainText("PAM4");
});
