import { beforeAll, describe, expect, test } from "vitest";
import type { RgbaImage } from "../../src/core/capture.ts";
import { Random } from "../../src/dsp/random.ts";
import type { Context } from "../../src/pipeline/context.ts";
import { analyzeVideoFrame, type VideoAnalysis } from "../../src/pipeline/video/analyze.ts";
import { hasFrameChanged, sampleFrame } from "../../src/pipeline/video/frameChange.ts";
import { nodeHost } from "../../src/platform/node/host.ts";
import { TYPICAL_BENCH } from "../../src/simulator/direct/bench.ts";
import { fillBox } from "../../src/simulator/screen/overlays.ts";
import { renderScreen } from "../../src/simulator/screen/screen.ts";

/** The time span is the same at every `baudGBd`. */
function renderFrame(seed: number, { baudGBd = 26, osnrDb = 33 } = {}) {
  const link = { format: "PAM4", baudGBd, shapingRate: 1, rollOff: 0.5, osnrDb, cdPsNm: 0 } as const;
  const options = { width: 640, height: 400, symbols: 4096, unitIntervals: baudGBd / 10, hasTimeBase: false };
  return renderScreen(link, TYPICAL_BENCH, seed, options);
}

function mapPixels(image: RgbaImage, getValue: (index: number) => number): RgbaImage {
  return { ...image, rgba: image.rgba.map((value, index) => (index % 4 === 3 ? value : getValue(index))) };
}

const first = renderFrame(1);
const second = renderFrame(2).image;
const context: Context = { files: ["frame.png"], host: nodeHost, settings: { timeSpanS: first.timeSpanS } };

describe("analyzeVideoFrame", () => {
  let keyframe: VideoAnalysis;
  const analyzeNext = async (image: RgbaImage) => (await analyzeVideoFrame(image, keyframe, context))!;
  beforeAll(async () => void (keyframe = (await analyzeVideoFrame(first.image, undefined, context))!));

  test("tracks a changed eye, with the estimate of a complete analysis", async () => {
    const { image } = renderFrame(3, { osnrDb: 31 });
    const [tracked, complete] = [await analyzeNext(image), (await analyzeVideoFrame(image, undefined, context))!];
    expect([tracked.isTracked, complete.isTracked]).toEqual([true, false]);
    const [trackedDb, completeDb] = [tracked, complete].map(({ results }) => results[0].estimates.osnrDb!.value!);
    expect(Math.abs(trackedDb - completeDb)).toBeLessThan(0.3);
    expect(Math.abs(trackedDb - 31)).toBeLessThan(1);
  });

  test.each([26.4, 31, 52])("measures the symbol rate again when it changes to %d GBd", async (baudGBd) => {
    const { results } = await analyzeNext(renderFrame(4, { baudGBd }).image);
    expect(Math.abs(results[0].estimates.baudGBd!.value! / baudGBd - 1)).toBeLessThan(0.007);
  });

  test("detects a plot again after it moves", async () => {
    const { results } = await analyzeNext(mapPixels(second, (index) => second.rgba[index + 4 * 12] ?? 0));
    expect(Math.abs(results[0].panel!.box[0] - (first.box[0] - 12))).toBeLessThan(4);
  });

  test("refuses a cleared plot", async () => {
    const image = structuredClone(second);
    fillBox(image, ...first.box, [0, 0, 0]);
    const { results } = await analyzeNext(image);
    expect(results.filter(({ panel }) => panel && panel.box[2] > 100)).toEqual([]);
  });

  test("skips a frozen plot beside a running clock and under a pointer", async () => {
    const image = structuredClone(first.image);
    fillBox(image, 400, 385, 200, 12, [255, 255, 255]);
    fillBox(image, 300, 200, 16, 24, [255, 255, 255]);
    expect(await analyzeNext(image)).toBeUndefined();
  });
});

describe("hasFrameChanged", () => {
  test.each([1, 4, 8])(
    "distinguishes a live eye from a frozen one under sensor noise of %d levels rms",
    (deviation) => {
      const random = new Random(deviation);
      const [before, frozen, live] = [first.image, first.image, second].map((image) =>
        sampleFrame(mapPixels(image, (index) => image.rgba[index] + random.normal(0, deviation))),
      );
      expect([frozen, live].map((samples) => hasFrameChanged(before, samples, [first.box]))).toEqual([false, true]);
    },
  );
});
