import { createRequire } from "node:module";
import { createCanvas, GlobalFonts, ImageData } from "@napi-rs/canvas";
import { describe, expect, it } from "vitest";
import { range } from "../../src/dsp/statistics.ts";
import { analyzeScreenshot } from "../../src/pipeline/screenshot/analyze.ts";
import { nodeHost } from "../../src/platform/node/host.ts";
import { fitAxis } from "../../src/screenshot/ocr/axisFit.ts";
import { parseReadouts } from "../../src/screenshot/ocr/readouts.ts";
import { parseVerticalScales } from "../../src/screenshot/ocr/verticalScale.ts";
import { Random } from "../../src/dsp/random.ts";
import { renderPlot } from "../../src/simulator/screen/plot.ts";
import { COLOR_GRADED } from "../../src/simulator/screen/screen.ts";

GlobalFonts.registerFromPath(
  createRequire(import.meta.url).resolve("@fontsource-variable/inter/files/inter-latin-wght-normal.woff2"),
  "Inter",
);

const [WIDTH, HEIGHT, UNIT_INTERVAL_PX] = [400, 240, 160];
/** The two levels lie this far above and below the center of the plot, which is two divisions. */
const LEVEL_PX = 60;

/** An NRZ eye with half-cosine edges and Gaussian noise. */
const PLOT = (() => {
  const random = new Random(1);
  const hits = new Float32Array(WIDTH * HEIGHT);
  for (let i = 0; i < 400_000; i++) {
    const x = i % WIDTH;
    const [from, to] = [random.bernoulli(0.5) ? 1 : -1, random.bernoulli(0.5) ? 1 : -1];
    const phase = Math.min(1, Math.max(0, 1.6 * ((x / UNIT_INTERVAL_PX + 0.2) % 1) - 0.3));
    const level = from + ((to - from) * (1 - Math.cos(Math.PI * phase))) / 2;
    hits[Math.floor(HEIGHT / 2 - LEVEL_PX * level + 4 * random.normal()) * WIDTH + x]++;
  }
  return renderPlot(hits, WIDTH, HEIGHT, COLOR_GRADED, random);
})();

/** Draws `PLOT` at each origin, and then each [text, x, y, alignment, angle]. */
function renderFigure(size, background, origins, texts, paint?) {
  const context = createCanvas(...size).getContext("2d");
  context.fillStyle = background;
  context.fillRect(0, 0, ...size);
  for (const origin of origins) context.putImageData(new ImageData(PLOT.rgba, WIDTH, HEIGHT), ...origin);
  paint?.(context);
  Object.assign(context, {
    font: "15px Inter",
    textBaseline: "middle",
    fillStyle: background === "white" ? "black" : "white",
  });
  for (const [text, x, y, textAlign = "left", angle = 0] of texts) {
    context.setTransform(Math.cos(angle), Math.sin(angle), -Math.sin(angle), Math.cos(angle), x, y);
    context.textAlign = textAlign;
    context.fillText(text, 0, 0);
  }
  return { kind: "image", width: size[0], height: size[1], rgba: context.getImageData(0, 0, ...size).data };
}

const analyzeImage = (image, settings = {}) => analyzeScreenshot(image, { files: [], host: nodeHost, settings });
const createLines = (...rows) =>
  rows.flatMap((row, y) => [row].flat().map((text, x) => ({ text, box: [120 * x, 15 * y, 100, 10] })));

function expectCovered({ value, interval }, truth, tolerance) {
  expect(Math.abs(value / truth - 1)).toBeLessThan(tolerance);
  expect(interval[0]).toBeLessThanOrEqual(truth);
  expect(interval[1]).toBeGreaterThanOrEqual(truth);
}

describe("analyzeScreenshot", () => {
  it("reads the rate and the levels from tick labels", async () => {
    const image = renderFigure(
      [540, 330],
      "white",
      [[100, 20]],
      [
        ...range(0, 6).map((i) => [`${20 * i}`, 100 + 80 * i, 275, "center"]),
        ["Time (ps)", 300, 302, "center"],
        ...range(0, 5).map((i) => [(0.5 * i).toFixed(1), 90, 260 - 60 * i, "right"]),
        ["Power (mW)", 40, 140, "center", -Math.PI / 2],
      ],
    );
    const [{ estimates, measurements }] = await analyzeImage(image);
    expectCovered(estimates.baudGBd, 25, 0.01);
    expect(measurements.levels.unit).toBe("W");
    expect(measurements.levels.value.map((watts) => 1e3 * watts)).toEqual([
      expect.closeTo(0.5, 1),
      expect.closeTo(1.5, 1),
    ]);
    expect(Math.abs(measurements.extinctionRatioDb.value - 10 * Math.log10(3))).toBeLessThan(0.2);
  });

  it("does not take microseconds for picoseconds", async () => {
    const image = renderFigure(
      [540, 330],
      "white",
      [[100, 20]],
      [...range(0, 6).map((i) => [`${20 * i}`, 100 + 80 * i, 275, "center"]), ["Time (µs)", 300, 302, "center"]],
    );
    expect((await analyzeImage(image))[0].estimates.baudGBd.code).toBe("missing-rate");
  });

  it("reads no axis that has a factor", async () => {
    const image = renderFigure(
      [540, 350],
      "white",
      [[100, 40]],
      [
        ...range(0, 6).map((i) => [`${2 * i}`, 100 + 80 * i, 295, "center"]),
        ["Time (s)", 300, 322, "center"],
        ["1e-11", 500, 316, "right"],
        ...range(0, 5).map((i) => [(0.5 * i).toFixed(1), 90, 280 - 60 * i, "right"]),
        ["Amplitude (V)", 40, 160, "center", -Math.PI / 2],
        ["1e-3", 100, 28],
      ],
    );
    const [{ estimates, measurements }] = await analyzeImage(image);
    expect([estimates.baudGBd.code, measurements.levels.unit]).toEqual(["missing-rate", "%"]);
  });

  const screen = renderFigure(
    [560, 420],
    "#303030",
    [[80, 20]],
    [
      ["Extinction Ratio", 80, 285],
      ["4.77 dB", 260, 285],
      ["Outer OMA", 80, 310],
      ["1.003 mW", 260, 310],
      ["2.0 mV/", 60, 365],
      ["250 µW/", 220, 365],
      ["1.000 mW", 220, 385],
      ["10.00 ps/div", 400, 365],
    ],
    (context) => Object.assign(context, { fillStyle: "#a00060" }).fillRect(180, 358, 22, 30),
  );

  it("reads an instrument's scales and readouts", async () => {
    const [{ estimates, measurements, notes }] = await analyzeImage(screen);
    expectCovered(estimates.baudGBd, 25, 0.01);
    expect(measurements.screenExtinctionRatioDb.value).toBe(4.77);
    expect(measurements.screenOma).toMatchObject({ value: expect.closeTo(1.003e-3, 9), unit: "W" });
    expect(measurements.levels.value.map((watts) => 1e3 * watts)).toEqual([
      expect.closeTo(0.5, 1),
      expect.closeTo(1.5, 1),
    ]);
    expect(notes.join()).toContain("250 µW/div, offset 1.000 mW");
  });

  it.each([{ crop: [91, 28, 374, 225] }, { corners: [84, 22, 476, 19, 477, 258, 83, 261] }])(
    "keeps the time base with %o",
    async (settings) => expectCovered((await analyzeImage(screen, settings))[0].estimates.baudGBd, 25, 0.015),
  );

  it("does not give a cropped panel the caption of another", async () => {
    const origins = [20, 460].map((x) => [x, 20]);
    const image = renderFigure([880, 280], "#303030", origins, [["40 GBd   ER = 3.3 dB", 560, 36]]);
    const [[left], [right]] = [
      await analyzeImage(image, { crop: [24, 20, 392, 240] }),
      await analyzeImage(image, { crop: [464, 20, 392, 240] }),
    ];
    expect([left.estimates.baudGBd.value, left.measurements.screenExtinctionRatioDb]).toEqual([null, undefined]);
    expect([right.estimates.baudGBd.value, right.measurements.screenExtinctionRatioDb.value]).toEqual([40, 3.3]);
  });
});

describe("parseReadouts", () => {
  it.each([
    ["TDECQ: 2.04dB ER: 4.05dB", { extinctionRatioDb: 4.05, tdecqDb: 2.04 }],
    ["5.23dB ER", { extinctionRatioDb: 5.23 }],
    [["Outer ER", "1A", "3.8 dB"], { extinctionRatioDb: 3.8 }],
    [["Outer OMA", "F1 500 uW", "400 uW"], { oma: expect.closeTo(500e-6, 9) }],
    ["OMA = -3.01 dBm", { oma: expect.closeTo(500e-6, 6) }],
    [["Extinction Ratio", "SNR", "12.1 dB"], {}],
    ["OMA 105 mW", {}],
    ["OMA 1,250 uW", {}],
    ["BER 3.1 dB", {}],
    ["OMA - TDECQ 1.2 dB", {}],
    ["ER 0.2 dB", {}],
  ])("parses %j", (row, expected) => {
    expect(Object.fromEntries(parseReadouts(createLines(row)).map(({ name, value }) => [name, value]))).toEqual(
      expected,
    );
  });
});

describe("parseVerticalScales", () => {
  it.each([
    [["340.00 pW/ 2.5400 mW"], [340e-6, 2.54e-3]],
    [
      ["1.38 mw)", "1.162 mw"],
      [1.38e-3, 1.162e-3],
    ],
    [["1.38 mW/", "1162 mW"], [1.38e-3]],
    [["560 uW/", "-835.0 uW"], [560e-6]],
    [["100.0 mV/div", "1.7 mV"], [0.1]],
    [["138 mW/"], []],
    [["20 mV/"], []],
    [["3 V/ns"], []],
  ])("parses %j", (rows, expected) => {
    const values = parseVerticalScales(createLines(...rows)).flatMap(({ value, offset }) =>
      offset ? [value, offset] : [value],
    );
    expect(values).toEqual(expected.map((value) => expect.closeTo(value, 12)));
  });
});

describe("fitAxis", () => {
  const fitLabels = (labels, title = "Time (ns)") => fitAxis(createLines(labels.split(" ")), title, "time");

  it.each(["0.0 05 1.0 1.5 20", "1.0 -0.5 0 0.5 1.0", "0ps 500ps 1ns ? 2ns"])("fits %s", (labels) => {
    expect((120 * fitLabels(labels).slope) / 0.5e-9).toBeCloseTo(1, 9);
  });

  it("covers the rounding of the labels", () => {
    const { slope, relativeError } = fitLabels("-6.7 -3.3 0.0 3.3 6.7");
    expect(Math.abs((120 * slope) / (10e-9 / 3) - 1)).toBeLessThan(1.645 * relativeError);
  });

  it.each([
    ["0 0.5 10 15 20", "Time (ns)"],
    ["0 1 2 3 4", "Time (UI)"],
    ["0 1 2 3 4", "Time (us)"],
    ["0 1 7 2 30", "Time (ns)"],
  ])("rejects %s under %s", (labels, title) => expect(fitLabels(labels, title)).toBeUndefined());
});
