import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { analyzeScreenshot } from "../../src/pipeline/screenshot/analyze.ts";
import { nodeHost } from "../../src/platform/node/host.ts";
import { photographScreen } from "./photos.ts";
import { renderRandomScreen, classifySymbolRate } from "./randomScreens.ts";
import PANELS from "./screens/panels.json" with { type: "json" };

/** A difficult simulated screen. It is stored as an image, since a seed gives another screen when the simulator changes. */
async function readScreen(name) {
  const bytes = readFileSync(new URL(`screens/${PANELS[name].file}`, import.meta.url));
  return { ...PANELS[name], image: await nodeHost.decodeImage(bytes) };
}

describe("symbol rate from detectPlots", () => {
  it.each([
    "noisy-trace",
    "noisy-open-eyes",
    "noisy-closed-eye",
    "interrupted-by-grid",
    "dim-beside-toolbar",
    "periodic-caption",
    "mask-in-opening",
    "partial-plot-1",
    "partial-plot-2",
    "partial-plot-3",
  ])("measures the rate of the screen %s", async (name) => {
    expect(await classifySymbolRate(await readScreen(name))).toBe("correct");
  });

  it.each(["single-opening", "noisy-single-opening", "closed-eye-with-drift"])(
    "gives no rate for the screen %s",
    async (name) => {
      expect(await classifySymbolRate(await readScreen(name))).toBe("unavailable");
    },
  );

  it("requests a crop if a side of the plot is not in the photo, and still accepts a specified rate", async () => {
    const screen = await readScreen("mask-in-opening");
    const { image } = photographScreen(screen.image, [20, -20, 190, 10, 160, 25, -10, -15]);
    const estimateBaud = async (settings) =>
      (await analyzeScreenshot(image, { files: ["screen.png"], host: nodeHost, settings }))[0].estimates.baudGBd;
    expect(await estimateBaud({ timeSpanS: screen.timeSpanS })).toMatchObject({
      value: null,
      reason: expect.stringMatching(/Crop to the graticule/),
    });
    expect((await estimateBaud({ timeSpanS: screen.timeSpanS, baudHz: 26e9 })).value).toBe(26);
  });

  it("rejects no random screen, measures the rate of nearly all, and reports no wrong one", async () => {
    const outcomes = [];
    for (let seed = 0; seed < 25; seed++) outcomes.push(await classifySymbolRate(await renderRandomScreen(seed)));
    expect(outcomes).not.toContain("refused");
    expect(outcomes).not.toContain("incorrect");
    expect(outcomes.filter((outcome) => outcome === "correct").length).toBeGreaterThanOrEqual(21);
  });
});
