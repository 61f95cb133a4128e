import { copyFileSync, existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Canvas, createCanvas, ImageData } from "@napi-rs/canvas";
import type { Corners, RgbaImage } from "../src/core/capture.ts";
import { PAM_FORMATS } from "../src/core/parameters.ts";
import { Random } from "../src/dsp/random.ts";
import { range } from "../src/dsp/statistics.ts";
import { computeHomography, invertHomography, warpImage } from "../src/imaging/homography.ts";
import { writeHistogramCsv } from "../src/importers/histogram/writer.ts";
import { writeNpy } from "../src/importers/numpy/npyWriter.ts";
import { generateSsprq } from "../src/pam/patterns/ssprq.ts";
import { accumulateHits, digitize } from "../src/simulator/direct/acquire.ts";
import { simulateTypicalCoherent } from "../src/simulator/coherent/link.ts";
import { simulateDirect } from "../src/simulator/direct/link.ts";
import { TYPICAL_BENCH, type DirectLink } from "../src/simulator/direct/bench.ts";
import { renderScreen } from "../src/simulator/screen/screen.ts";

export const SAMPLE_RATE_HZ = 80e9;
const LINK: DirectLink = { format: "PAM4", baudGBd: 26, shapingRate: 1, rollOff: 0.5, osnrDb: 35, cdPsNm: 0 };

/** Writes its files to `directory` unless they exist, and returns their paths. */
export type InputWriter = (directory: string) => string[];

function defineFile(name: string, createContent: () => Uint8Array | string): InputWriter {
  return (directory) => {
    const path = join(directory, name);
    if (!existsSync(path)) writeFileSync(path, createContent());
    return [path];
  };
}

function drawImage({ width, height, rgba }: RgbaImage): Canvas {
  const canvas = createCanvas(width, height);
  canvas.getContext("2d").putImageData(new ImageData(rgba, width, height), 0, 0);
  return canvas;
}

export const defineScreenshot = (width: number, height: number, seed = 1, link = LINK) =>
  defineFile(`screen-${width}-${seed}.png`, () =>
    drawImage(renderScreen(link, TYPICAL_BENCH, seed, { width, height }).image).toBuffer("image/png"),
  );

/** The corners of the screen in a photo, as fractions of its width and height. */
const PHOTO_CORNERS = [0.1, 0.2, 0.88, 0.13, 0.93, 0.84, 0.07, 0.78];

/** A JPEG of a screen in perspective. */
export const definePhoto = (width: number, height: number) =>
  defineFile(`photo-${width}.jpg`, () => {
    const { image } = renderScreen(LINK, TYPICAL_BENCH, 1, { width: 1280, height: 800 });
    const corners = PHOTO_CORNERS.map((fraction, i) => fraction * (i % 2 ? height : width)) as Corners;
    const toScreen = invertHomography(computeHomography([0, 0, image.width, image.height], corners));
    return drawImage(warpImage(image, toScreen, width, height)).toBuffer("image/jpeg", 85);
  });

/** Hit counts over two unit intervals, as CSV. */
export const defineHistogram = (columnCount: number, rowCount: number) =>
  defineFile(`histogram-${columnCount}.csv`, () => {
    const random = new Random(1);
    const trace = simulateDirect(LINK, TYPICAL_BENCH, 16_384, random);
    const fromTop = accumulateHits(
      trace,
      { width: columnCount, height: rowCount, unitIntervals: 2, hits: 3e6 },
      random,
    );
    const hits = fromTop.map(
      (_, i) => fromTop[(rowCount - 1 - Math.floor(i / columnCount)) * columnCount + (i % columnCount)],
    );
    return writeHistogramCsv({ hits, columnCount, rowCount, columnIntervalS: 2 / (LINK.baudGBd * 1e9) / columnCount });
  });

/** Screens of one bench at the rate of `LINK`, named after their true values. */
export const defineLabeledScreenshots =
  (count: number): InputWriter =>
  (directory) =>
    range(0, count).flatMap((index) => {
      const random = new Random(index);
      const link: DirectLink = { ...LINK, osnrDb: random.integer(25, 40), cdPsNm: random.integer(0, 120) };
      const name = `${index}_PAM4_${link.baudGBd}GBd_ps1_ro${link.rollOff}_osnr${link.osnrDb}_cd${link.cdPsNm}.png`;
      const bench = { ...TYPICAL_BENCH, chirp: 0.7 };
      const createContent = () => drawImage(renderScreen(link, bench, index).image).toBuffer("image/png");
      return defineFile(name, createContent)(directory);
    });

/** Every format, at OSNRs from a closed eye to an open one. */
const BATCH_LINKS = [25, 32, 40].flatMap((osnrDb, i) =>
  PAM_FORMATS.map((format): DirectLink => ({ ...LINK, format, osnrDb, cdPsNm: 40 * i })),
);

export const defineScreenshotBatch =
  (width: number, height: number, count: number): InputWriter =>
  (directory) => {
    mkdirSync(join(directory, "batch"), { recursive: true });
    const originals = BATCH_LINKS.flatMap((link, i) => defineScreenshot(width, height, 2 + i, link)(directory));
    return Array.from({ length: count }, (_, i) => {
      const path = join(directory, "batch", `screen-${i}.png`);
      copyFileSync(originals[i % originals.length], path);
      return path;
    });
  };

/** Four channels of int8. */
export const defineCoherentDump = (sampleCount: number) =>
  defineFile(`coherent-${sampleCount}.npy`, () => writeNpy(simulateTypicalCoherent(sampleCount).channels));

export const PAM_SAMPLES_PER_SYMBOL = SAMPLE_RATE_HZ / (LINK.baudGBd * 1e9);

export function simulatePamSamples(length: number): Float32Array {
  const random = new Random(1);
  const trace = simulateDirect(LINK, TYPICAL_BENCH, 65_536, random);
  return digitize(trace, { samplesPerSymbol: PAM_SAMPLES_PER_SYMBOL, bits: 8, length }, random);
}

export const definePamDump = (length: number) =>
  defineFile(`pam-${length}.npy`, () => writeNpy([simulatePamSamples(length)]));

const TRANSMITTER_SAMPLES_PER_SYMBOL = 8;
export const TRANSMITTER_SAMPLE_RATE_HZ = TRANSMITTER_SAMPLES_PER_SYMBOL * 53.125e9;

/** SSPRQ through two poles, with an extinction ratio of 4.8 dB and white noise. */
export const defineTransmitterDump = (length: number) =>
  defineFile(`transmitter-${length}.npy`, () => {
    const symbols = generateSsprq();
    const samples = Float32Array.from(
      { length },
      (_, i) => 1.5 + symbols[Math.floor(i / TRANSMITTER_SAMPLES_PER_SYMBOL) % symbols.length],
    );
    for (let pole = 0; pole < 2; pole++)
      for (let i = 1; i < length; i++) samples[i] += 0.5 * (samples[i - 1] - samples[i]);
    return writeNpy([new Random(1).addNoise(samples, 0.06)]);
  });

/** Times and volts. The times have no unit, so the app stops after reading, to ask for the rate. */
export const defineCsv = (rowCount: number) =>
  defineFile(`table-${rowCount}.csv`, () => {
    const random = new Random(1);
    const formatRow = (_: unknown, i: number) =>
      `${(i * 0.0125).toExponential(9)},${(0.1 * random.normal()).toExponential(6)}\n`;
    return `time,volts\n${Array.from({ length: rowCount }, formatRow).join("")}`;
  });
