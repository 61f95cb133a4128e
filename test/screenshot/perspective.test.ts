import fc from "fast-check";
import { describe, expect, it } from "vitest";
import type { Corners } from "../../src/core/capture.ts";
import { mergeSettings } from "../../src/core/settings.ts";
import { analyzeScreenshot } from "../../src/pipeline/screenshot/analyze.ts";
import { nodeHost } from "../../src/platform/node/host.ts";
import { detectPlots, recoverPlotDensity } from "../../src/screenshot/detection/detectPlots.ts";
import { findTiltedScreen } from "../../src/screenshot/detection/perspective/findTiltedScreen.ts";
import { foldDensity } from "../../src/screenshot/density/fold.ts";
import { normalizeEye } from "../../src/eye/normalize.ts";
import { type DirectLink, TYPICAL_BENCH } from "../../src/simulator/direct/bench.ts";
import { renderPanels, renderScreen } from "../../src/simulator/screen/screen.ts";
import { photographScreen } from "./photos.ts";

const link: DirectLink = { format: "PAM4", baudGBd: 26, shapingRate: 1, rollOff: 0.5, osnrDb: 36, cdPsNm: 0 };
const SIZE = { width: 560, height: 360, symbols: 4096 };
const screen = renderScreen(link, TYPICAL_BENCH, 1, SIZE);
const KEYSTONE = [40, -25, -10, 30, 25, -20, -35, 45];
const photo = photographScreen(screen.image, KEYSTONE);

function expectCorners(actual: Corners, expected: Corners) {
  expected.forEach((value, i) => expect(Math.abs(actual[i] - value)).toBeLessThan(3));
}

describe("detectPlots on a photo", () => {
  it("finds the corners, and a period whose error covers the truth", () => {
    const offsets = fc.array(fc.integer({ min: -45, max: 45 }), { minLength: 8, maxLength: 8 });
    const property = fc.property(fc.noBias(offsets), (cornerOffsets) => {
      const { image, locateBox } = photographScreen(screen.image, cornerOffsets);
      const [plot, ...others] = detectPlots(image);
      expect(others).toEqual([]);
      expectCorners(plot.corners, locateBox(screen.box));
      const error = Math.abs(plot.unitIntervalPx - (plot.box[2] * screen.unitIntervalPx) / screen.box[2]);
      expect(error).toBeLessThan(Math.min(0.01 * plot.unitIntervalPx, 2 * plot.unitIntervalErrorPx));
    });
    fc.assert(property, { seed: 1, numRuns: 4 });
  });

  it("gives each panel its own corners", () => {
    const { image, panels } = renderPanels([link, link], TYPICAL_BENCH, 2, { ...SIZE, width: 700, height: 300 });
    const tilted = photographScreen(image, KEYSTONE);
    const plots = detectPlots(tilted.image);
    expect(plots).toHaveLength(2);
    plots.forEach((plot, i) => expectCorners(plot.corners, tilted.locateBox(panels[i].box)));
  });

  it("does not resample a frontal screen", () => {
    expect(findTiltedScreen(screen.image)).toBeUndefined();
    expect(findTiltedScreen(photographScreen(screen.image, Array(8).fill(0)).image)).toBeUndefined();
  });

  it("repeats the density of a rectified plot", () => {
    const [plot] = detectPlots(photo.image);
    const eye = normalizeEye(foldDensity(recoverPlotDensity(photo.image, plot), plot.unitIntervalPx));
    expect(Math.max(...eye.density.map((hits, i) => Math.abs(hits - plot.eye.density[i])))).toBeLessThan(0.01);
  });
});

describe("settings.corners", () => {
  const corners = photo.locateBox(screen.box).map(Math.round) as Corners;

  it("gives the format and the rate of the plot inside them", async () => {
    const settings = { corners, timeSpanS: screen.timeSpanS };
    const [{ panel, estimates }] = await analyzeScreenshot(photo.image, {
      files: ["photo.jpg"],
      host: nodeHost,
      settings,
    });
    expect(panel.corners).toEqual(corners);
    expect(estimates.format.value).toBe("PAM4");
    expect(estimates.baudGBd.value / 26).toBeCloseTo(1, 2);
  });

  it("keeps a specified unit interval", () => {
    expect(detectPlots(photo.image, { corners, unitIntervalPx: 190 })[0].unitIntervalPx).toBeCloseTo(190);
  });

  it.each<[Corners, RegExp]>([
    [[10, 10, 10, 300, 400, 300, 400, 10], /in the order top left/],
    [[10, 10, 400, 10, 10, 300, 400, 300], /not a convex/],
    [[10, 10, 10, 10, 10, 10, 10, 10], /not a convex/],
    [[10, 10, 900, 10, 900, 300, 10, 300], /beyond the image/],
    [[10, 10, 30, 10, 30, 20, 10, 20], /too few/],
  ])("rejects %j", (invalidCorners, message) => {
    expect(() => detectPlots(photo.image, { corners: invalidCorners })).toThrow(
      expect.objectContaining({ code: "invalid-crop", message: expect.stringMatching(message) }),
    );
  });

  it("replaces the crop of a profile, and is replaced by a crop", () => {
    expect(mergeSettings({ crop: screen.box }, { corners })).toEqual({ corners });
    expect(mergeSettings({ corners }, { crop: screen.box })).toEqual({ crop: screen.box });
  });
});
