import { expect, it, vi } from "vitest";
import { Random } from "../../src/dsp/random.ts";
import { completeScreenshot, predictPlots } from "../../src/pipeline/screenshot/analyze.ts";
import { nodeHost } from "../../src/platform/node/host.ts";
import { accumulateHits } from "../../src/simulator/direct/acquire.ts";
import { TYPICAL_BENCH } from "../../src/simulator/direct/bench.ts";
import { simulateDirect } from "../../src/simulator/direct/link.ts";
import { renderPlot } from "../../src/simulator/screen/plot.ts";
import { COLOR_GRADED } from "../../src/simulator/screen/screen.ts";
import { LINK } from "./eyes.ts";

const [WIDTH, HEIGHT] = [320, 200];

vi.mock("../../src/pipeline/screenshot/screenText.ts", () => ({
  NO_TEXT: { readouts: [], notes: [] },
  recognizePlotTexts: async () => [{ readouts: [{ name: "extinctionRatioDb", value: 5, unit: "dB" }], notes: [] }],
}));

it("keeps a screen's extinction ratio out of the features that a calibration is fitted and applied to", async () => {
  const random = new Random(1);
  const trace = simulateDirect(LINK, TYPICAL_BENCH, 4096, random);
  const view = { width: WIDTH, height: HEIGHT, unitIntervals: 2, hits: 1e6, levels: [0, 2] };
  const image = renderPlot(accumulateHits(trace, view, random), WIDTH, HEIGHT, COLOR_GRADED, random);
  const context = { files: [], host: nodeHost, settings: { baudHz: 26e9, crop: [0, 0, WIDTH, HEIGHT] } };
  const plots = await predictPlots(image, context);
  const analyzePlot = async (settings) =>
    (await completeScreenshot(image, plots, { ...context, settings: { ...context.settings, ...settings } }))[0];
  const [withReadout, withoutReadout] = [await analyzePlot({ ocr: true }), await analyzePlot({ ocr: false })];
  expect(withReadout.estimates.osnrDb.value).not.toBe(withoutReadout.estimates.osnrDb.value);
  expect(withReadout.calibrationFeatures).toEqual(withoutReadout.calibrationFeatures);

  const calibration = { kind: "screenshot", model: withReadout.model, scores: [] };
  expect((await analyzePlot({ ocr: true, calibration })).estimates).toEqual(withoutReadout.estimates);
});
