import { createCanvas, ImageData, type SKRSContext2D } from "@napi-rs/canvas";
import { describe, expect, it } from "vitest";
import type { RgbaImage } from "../../src/core/capture.ts";
import { Random } from "../../src/dsp/random.ts";
import { compositeOnBackdrop } from "../../src/imaging/transparency.ts";
import { analyzeScreenshot } from "../../src/pipeline/screenshot/analyze.ts";
import { nodeHost } from "../../src/platform/node/host.ts";
import { type DirectLink, TYPICAL_BENCH } from "../../src/simulator/direct/bench.ts";
import { simulateDirect } from "../../src/simulator/direct/link.ts";
import { COLOR_GRADED, renderScreen } from "../../src/simulator/screen/screen.ts";

const LINK: DirectLink = { format: "NRZ", baudGBd: 26, shapingRate: 1, rollOff: 1, osnrDb: 36, cdPsNm: 0 };
const SIZE = { width: 560, height: 360, symbols: 4096 };
const [LEFT, TOP, WIDTH, HEIGHT] = [50, 20, 360, 260];

async function analyzeImage(image: RgbaImage, timeSpanS: number) {
  const results = await analyzeScreenshot(image, { files: ["plot.png"], host: nodeHost, settings: { timeSpanS } });
  expect(results).toHaveLength(1);
  const { format, baudGBd } = results[0].estimates;
  return { format: format.value, baudGBd: baudGBd.value };
}

interface LinePlot {
  link?: Partial<DirectLink>;
  unitIntervals: number;
  sweepCount: number;
  color: string;
  /** Transparent if it is not set. */
  page?: string;
  paintUnderlay?: (context: SKRSContext2D) => void;
}

/** Draws an eye as a plotting library does, with antialiased lines inside a frame, and analyzes it as a PNG file. */
async function analyzeLinePlot({ link, unitIntervals, sweepCount, color, page, paintUnderlay }: LinePlot) {
  const { samples, samplesPerSymbol } = simulateDirect({ ...LINK, ...link }, TYPICAL_BENCH, 512, new Random(1));
  const canvas = createCanvas(500, 310);
  const context = canvas.getContext("2d");
  context.fillStyle = page ?? "transparent";
  context.fillRect(0, 0, canvas.width, canvas.height);
  paintUnderlay?.(context);
  context.strokeStyle = page ? "black" : color;
  context.strokeRect(LEFT + 0.5, TOP + 0.5, WIDTH - 1, HEIGHT - 1);
  context.strokeStyle = color;
  const [low, high] = [Math.min(...samples), Math.max(...samples)];
  const pointCount = unitIntervals * samplesPerSymbol;
  for (let sweep = 1; sweep <= sweepCount; sweep++) {
    context.beginPath();
    for (let i = 0; i <= pointCount; i++) {
      const level = (samples[(sweep + 2) * samplesPerSymbol - pointCount / 2 + i] - low) / (high - low);
      context.lineTo(LEFT + (WIDTH * i) / pointCount, TOP + HEIGHT * (0.88 - 0.76 * level));
    }
    context.stroke();
  }
  return analyzeImage(await nodeHost.decodeImage(canvas.encodeSync("png")), unitIntervals / 26e9);
}

function fillPolygon(context: SKRSContext2D, color: string, points: number[][]) {
  context.fillStyle = color;
  context.beginPath();
  for (const [x, y] of points) context.lineTo(LEFT + x * WIDTH, TOP + y * HEIGHT);
  context.fill();
}

describe("analyzeScreenshot on line plots", () => {
  it("reads a few thin lines", async () => {
    expect(await analyzeLinePlot({ unitIntervals: 2, sweepCount: 40, color: "#77d", page: "white" })).toEqual({
      format: "NRZ",
      baudGBd: expect.closeTo(26, 0),
    });
  });

  it.each([0.15, 0.3])("reads one unit interval with a mask of half height %f", async (halfHeight) => {
    const paintUnderlay = (context: SKRSContext2D) => {
      const [top, bottom] = [0.5 - halfHeight, 0.5 + halfHeight];
      fillPolygon(context, "red", [
        [0.1, 0.5],
        [0.35, top],
        [0.65, top],
        [0.9, 0.5],
        [0.65, bottom],
        [0.35, bottom],
      ]);
      for (const y of [0.02, 0.95]) context.fillRect(LEFT, TOP + Math.round(y * HEIGHT), WIDTH, 7);
    };
    const plot = {
      link: { osnrDb: 31 },
      unitIntervals: 1,
      sweepCount: 150,
      color: "purple",
      page: "white",
      paintUnderlay,
    };
    expect((await analyzeLinePlot(plot)).format).toBe("NRZ");
  });

  it("excludes a histogram beside the frame from the time span", async () => {
    const outline = Array.from({ length: 61 }, (_, i) => [
      1.02 + 0.12 * Math.sin((Math.PI * i) / 20) ** 2,
      0.12 + (0.76 * i) / 60,
    ]);
    const paintUnderlay = (context: SKRSContext2D) => fillPolygon(context, "blue", [[1, 0.12], ...outline, [1, 0.88]]);
    const plot = {
      link: { format: "PAM3" },
      unitIntervals: 2,
      sweepCount: 400,
      color: "blue",
      page: "white",
      paintUnderlay,
    };
    expect(await analyzeLinePlot(plot)).toEqual({ format: "PAM3", baudGBd: expect.closeTo(26, 0) });
  });

  it.each(["black", "white"])("reads %s lines on a transparent page", async (color) => {
    expect((await analyzeLinePlot({ unitIntervals: 2, sweepCount: 200, color })).format).toBe("NRZ");
  });
});

describe("analyzeScreenshot on screens", () => {
  it.each([0.33, 0.5, 0.67])("reads return-to-zero pulses with a duty cycle of %f", async (dutyCycle) => {
    const bench = { ...TYPICAL_BENCH, isNyquist: false, dutyCycle, transmitterBandwidth: 2.5, receiverBandwidth: 2.5 };
    const { image, timeSpanS } = renderScreen(LINK, bench, 1, SIZE);
    expect(await analyzeImage(image, timeSpanS)).toEqual({ format: "RZ", baudGBd: expect.closeTo(26, 0) });
  });

  it("reads a grayscale screen whose black is transparent", async () => {
    const style = {
      ...COLOR_GRADED,
      palette: [
        [70, 70, 70],
        [255, 255, 255],
      ],
      graticule: { ...COLOR_GRADED.graticule, color: [200, 200, 200] },
    };
    const { image, timeSpanS } = renderScreen({ ...LINK, format: "PAM4" }, TYPICAL_BENCH, 1, { ...SIZE, style });
    const keyed = image.rgba.map((value, i) => (i % 4 === 3 && image.rgba[i - 1] === 0 ? 0 : value));
    const canvas = createCanvas(image.width, image.height);
    canvas.getContext("2d").putImageData(new ImageData(keyed, image.width, image.height), 0, 0);
    const decoded = await nodeHost.decodeImage(canvas.encodeSync("png"));
    expect(await analyzeImage(decoded, timeSpanS)).toEqual({ format: "PAM4", baudGBd: expect.closeTo(26, 0) });
  });
});

describe("compositeOnBackdrop", () => {
  it("gives the same color for straight and for premultiplied alpha", () => {
    const composite = (pixel: number[], alphaMode) => [
      ...compositeOnBackdrop({ kind: "image", width: 1, height: 1, rgba: Uint8ClampedArray.from(pixel) }, alphaMode)
        .rgba,
    ];
    expect(composite([200, 100, 0, 51], "straight")).toEqual([244, 224, 204, 255]);
    expect(composite([40, 20, 0, 51], "premultiplied")).toEqual([244, 224, 204, 255]);
  });
});
