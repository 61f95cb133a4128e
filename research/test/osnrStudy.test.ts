import { describe, expect, it } from "vitest";
import { createChannel } from "../../src/core/capture.ts";
import { Random } from "../../src/dsp/random.ts";
import { fromDb, toDb } from "../../src/dsp/statistics.ts";
import { computeInBandSnr } from "../../src/simulator/coherent/bench.ts";
import { fitSnrToOsnr, estimateEqualizedSnrDb } from "../comparison/osnr/amplitudeCdf.ts";
import { drawSetup } from "../comparison/osnr/bench.ts";
import { calibrateBench, fitPowers, computeSpectrum } from "../comparison/osnr/calibration.ts";
import { CAPTURE_SAMPLES, CAPTURE_WINDOWS, listLinks, SETS, simulateCapture } from "../comparison/osnr/captures.ts";
import { analyzeChannels } from "../comparison/osnr/lightbench.ts";
import { averageWindows, computeMeanAbsolute, scorePredictions } from "../comparison/osnr/scores.ts";
import { estimateCalibratedFloorOsnrDb, estimatePlainFloorOsnrDb } from "../comparison/osnr/spectralFloor.ts";
import { clampToOsnrRange } from "../comparison/osnr/untrained.ts";

const simulateCaptures = (first: number, length: number) =>
  Array.from({ length }, (_, i) => simulateCapture(first + i));

describe("OSNR data sets", () => {
  it("total the paper's 76,800 windows, with 25% for testing and no capture in two sets", () => {
    const { training, validation, test, unseen } = SETS;
    expect((training.count + validation.count + test.count) * CAPTURE_WINDOWS).toBe(76_800);
    expect(test.count * CAPTURE_WINDOWS).toBe(76_800 / 4);
    const osnrsDb = (["training", "validation", "test", "unseen"] as const)
      .flatMap(listLinks)
      .map((link) => link.osnrDb);
    expect(new Set(osnrsDb).size).toBe(unseen.first + unseen.count);
  });

  it("match listLinks, and are balanced in format and symbol rate", () => {
    const links = listLinks("test");
    expect(simulateCapture(SETS.test.first + 5).link).toEqual(links[5]);
    expect(links.filter(({ format, baudGBd }) => format === "QPSK" && baudGBd === 20)).toHaveLength(links.length / 6);
  });

  it("use one known receiver, or a new receiver per capture at the same sample rate", () => {
    const drawReceivers = (isKnown: boolean) =>
      [1, 2].map((seed) => drawSetup(0, isKnown, new Random(seed)).bench.receiver);
    const [first, second] = drawReceivers(false);
    expect(drawReceivers(true)[0]).toEqual(drawReceivers(true)[1]);
    expect(first.bandwidth).not.toBe(second.bandwidth);
    expect([first.sampleRateHz, second.sampleRateHz]).toEqual([50e9, 50e9]);
  });
});

describe("scorePredictions", () => {
  it("averages each capture's windows, and groups the errors by condition", () => {
    const windowsDb = listLinks("test").flatMap(({ osnrDb, baudGBd }) =>
      Array.from({ length: CAPTURE_WINDOWS }, (_, i) => osnrDb + (i % 2 ? 1 : -1) + (baudGBd === 28 ? 0.3 : 0)),
    );
    const scores = scorePredictions({
      test: averageWindows(Float32Array.from(windowsDb)),
      unseen: { capturesDb: Float32Array.from(listLinks("unseen"), ({ osnrDb }) => osnrDb - 2) },
    });
    const expectCloseTo = (value: number) => expect.closeTo(value, 4);
    expect(scores).toMatchObject({
      maeDb: expectCloseTo(0.1),
      rmseDb: expectCloseTo(0.3 / Math.sqrt(3)),
      windowMaeDb: expectCloseTo(1),
      unseenMaeDb: expectCloseTo(2),
      against: {
        baudGBd: [14, 20, 28].map((baudGBd) => ({ at: baudGBd, maeDb: expectCloseTo(baudGBd === 28 ? 0.3 : 0) })),
      },
    });
    expect(scores.against.osnrDb.map(({ at }) => at)).toEqual([11, 13, 15, 17, 19, 21, 23, 25, 27]);
  });
});

describe("clampToOsnrRange", () => {
  it("scores a missing estimate as the midpoint of the range", async () => {
    const noise = [1, 2, 3, 4].map((seed) => createChannel("", new Random(seed).addNoise(new Float32Array(8192), 1)));
    const osnrDb = (await analyzeChannels(noise, 8192))?.estimates.osnrDb?.value ?? NaN;
    expect([osnrDb, Infinity, 12].map(clampToOsnrRange)).toEqual([19, 28, 12]);
  });
});

describe("calibrateBench", () => {
  const [calibrations] = calibrateBench(simulateCaptures(0, 150), [CAPTURE_SAMPLES]);

  it("uses a fit that is invariant to the scale of the powers", () => {
    const columns = [Float64Array.of(1, 1, 0), Float64Array.of(1, 0.5, 2)];
    for (const gain of [1e-6, 1, 1e6]) {
      const factors = fitPowers(columns, Float64Array.of(3.1 * gain, 3.05 * gain, 0.2 * gain));
      expect(factors.map((factor) => factor / gain)).toEqual([expect.closeTo(3, 5), expect.closeTo(0.1, 5)]);
    }
  });

  it("reduces the spectral-floor MAE from above 0.3 dB to below 0.1 dB", () => {
    const captures = simulateCaptures(SETS.validation.first, 18);
    const computeMaeDb = (estimate: typeof estimatePlainFloorOsnrDb) =>
      computeMeanAbsolute(
        captures.map(({ channels, link }) => estimate(computeSpectrum(channels, CAPTURE_SAMPLES)) - link.osnrDb),
      );
    expect(computeMaeDb((spectrum) => estimateCalibratedFloorOsnrDb(spectrum, calibrations))).toBeLessThan(0.1);
    expect(computeMaeDb(estimatePlainFloorOsnrDb)).toBeGreaterThan(0.3);
  });
});

describe("estimateEqualizedSnrDb", () => {
  it("measures the combined ASE and transmitter noise after a long fiber", () => {
    const index = listLinks("training").findIndex(
      ({ osnrDb, cdPsNm, format }) => osnrDb < 18 && cdPsNm > 9000 && format === "QPSK",
    );
    const capture = simulateCapture(index);
    expect(
      Math.abs(estimateEqualizedSnrDb(capture) + toDb(1 / computeInBandSnr(capture.link) + fromDb(-23))),
    ).toBeLessThan(0.5);
  });
});

describe("fitSnrToOsnr", () => {
  it("subtracts the bench's noise floor, and ignores an outlier in the calibration", () => {
    const links = listLinks("validation");
    const snrsDb = links.map((link) => -toDb(0.006 + 1.05 / computeInBandSnr(link)));
    const toOsnrDb = fitSnrToOsnr(links, snrsDb.with(3, 0));
    expect(computeMeanAbsolute(links.map((link, i) => toOsnrDb(link, snrsDb[i]) - link.osnrDb))).toBeLessThan(0.01);
  });
});
