import { createCanvas, ImageData } from "@napi-rs/canvas";
import { nodeHost } from "../../src/platform/node/host.ts";
import type { RgbaImage } from "../../src/core/capture.ts";
import { InputError } from "../../src/core/errors.ts";
import { Random } from "../../src/dsp/random.ts";
import { analyzeScreenshot } from "../../src/pipeline/screenshot/analyze.ts";
import { drawResearchBench, drawLink } from "../../src/simulator/direct/researchScenes.ts";
import { drawProductionScene } from "../../src/simulator/direct/productionScenes.ts";
import { drawPlotStyle } from "../../src/simulator/screen/style.ts";
import { renderScreen, type ScreenPanel } from "../../src/simulator/screen/screen.ts";

/** Renders a random link in a random style, with overlays, 1.3 to 7.5 unit intervals and often less than one hit per pixel. Half are JPEG. */
export async function renderRandomScreen(seed: number) {
  const random = new Random(seed);
  const { link, bench } = random.bernoulli(0.8)
    ? { link: drawLink(random), bench: drawResearchBench(random) }
    : drawProductionScene(random);
  const width = random.integer(560, 1100);
  const height = Math.round(width * random.uniform(0.55, 0.75));
  const screen = renderScreen(link, bench, seed, {
    width,
    height,
    unitIntervals: random.bernoulli(0.5) ? random.uniform(1.7, 3) : random.logUniform(1.3, 7.5),
    hits: random.logUniform(6e4, 2e6),
    symbols: random.pick([2048, 4096, 8192, 16_384]),
    style: drawPlotStyle(random),
    headroom: random.uniform(0.9, 1.5),
  });
  if (!random.bernoulli(0.5)) return screen;
  const canvas = createCanvas(width, height);
  canvas.getContext("2d").putImageData(new ImageData(screen.image.rgba, width, height), 0, 0);
  return { ...screen, image: await nodeHost.decodeImage(canvas.encodeSync("jpeg", random.integer(60, 95))) };
}

/**
 * Classifies the symbol rate that the product reports for a screen and its time span. A rate is wrong if it is off by over 3% and
 * by over twice the half width of its interval.
 */
export async function classifySymbolRate({
  image,
  box,
  unitIntervalPx,
  timeSpanS,
}: ScreenPanel & { image: RgbaImage }) {
  const expectedGBd = box[2] / unitIntervalPx / timeSpanS / 1e9;
  try {
    const results = await analyzeScreenshot(image, { files: ["screen.png"], host: nodeHost, settings: { timeSpanS } });
    const outcomes = results.map(({ estimates: { baudGBd } }) => {
      if (baudGBd.value === null) return "unavailable";
      const tolerance = Math.max(0.03 * expectedGBd, baudGBd.interval[1] - baudGBd.interval[0]);
      return Math.abs(baudGBd.value - expectedGBd) > tolerance ? "incorrect" : "correct";
    });
    return outcomes.includes("incorrect") ? "incorrect" : outcomes[0];
  } catch (error) {
    if (error instanceof InputError) return "refused";
    throw error;
  }
}
