import { describe, expect, it, vi } from "vitest";
import { nodeHost } from "../../src/platform/node/host.ts";
import type { Box } from "../../src/core/capture.ts";
import { readScreen } from "../../src/screenshot/ocr/readScreen.ts";
import { parseCandidates } from "../../src/screenshot/ocr/candidates.ts";
import { findCrossCheckedTimeBase, findUncontradictedTimeBase } from "../../src/screenshot/ocr/selectTimeBase.ts";
import { measureDivisionWidth } from "../../src/screenshot/ocr/graticule.ts";
import { TYPICAL_BENCH } from "../../src/simulator/direct/bench.ts";
import { renderScreen } from "../../src/simulator/screen/screen.ts";
import { applyJpegCompression, HEIGHT, simulateHits, renderHits, UNIT_INTERVAL_PX, WIDTH } from "./densityPlots.ts";

describe("parseCandidates", () => {
  const parseRatesAndScales = (line: string) => parseCandidates(line).filter(({ kind }) => kind !== "time");

  it.each([
    ["Timebase 8.33 ps/", "scale", 8.33e-12],
    ["Time:1.5ns/div", "scale", 1.5e-9],
    ["26,562500 GBd", "baud", 26.5625e9],
    ["32-Gbps NRZ", "bit-rate", 32e9],
    ["53 Gbaud", "baud", 53e9],
    ["10.3125 Gbps", "bit-rate", 10.3125e9],
    ["480 Mbit/s", "bit-rate", 480e6],
  ])("parses %s", (line, kind, value) => {
    const [candidate, ...others] = parseRatesAndScales(line);
    expect([candidate.kind, others]).toEqual([kind, []]);
    expect(candidate.value / value).toBeCloseTo(1, 9);
  });

  it.each([
    "17 ps/nm",
    "120 ps/km",
    "Pos: 24.05 ns",
    "44 14 Gb/s",
    "26. 5625 GBd",
    "000000 GBd",
    "20000000 GBd",
    "340 uW/div",
  ])("finds no rate or scale in %s", (line) => expect(parseRatesAndScales(line)).toEqual([]));
});

describe("findCrossCheckedTimeBase and findUncontradictedTimeBase", () => {
  const plot = { widthPx: 1000, unitIntervalPx: 400, divisionPx: 100 };
  const crossCheck = (lines, changes = {}) =>
    findCrossCheckedTimeBase(lines.flatMap(parseCandidates), { ...plot, ...changes });
  const selectAlone = (lines, changes = {}) =>
    findUncontradictedTimeBase(lines.flatMap(parseCandidates), { ...plot, ...changes });

  it("accepts a scale and a rate that are consistent with the period", () => {
    for (const scale of ["2.50 psf", "250 psf"]) {
      expect(crossCheck([scale, "100.00 GBd"])).toMatchObject({ text: "2.50 ps/div, 100.00 GBd", baudHz: 100e9 });
    }
  });

  it("rejects a scale and a rate that are inconsistent with the period", () => {
    const lines = ["39 ps/div", "100.00 GBd"];
    expect(crossCheck(lines) ?? selectAlone(lines)).toBeUndefined();
  });

  it("halves a bit rate only if the scale or the text indicates PAM4", () => {
    expect(crossCheck(["2.23ps/div", "224Gb/s"])?.baudHz).toBe(112e9);
    expect(selectAlone(["224Gb/s PAM-4"])?.baudHz).toBe(112e9);
    expect(selectAlone(["100.0Gbps 4-PAM"])?.baudHz).toBe(50e9);
    expect(selectAlone(["56 Gb/s"], { format: "PAM4" })).toBeUndefined();
    expect(selectAlone(["56 Gb/s"])).toBeUndefined();
  });

  it("converts no bit rate by a doubtful format", () => {
    expect(selectAlone(["256Gbps"], { format: "NRZ" })).toBeUndefined();
    expect(selectAlone(["256Gbps TDECQ=2.88dB"], { format: "NRZ" })).toBeUndefined();
    expect(selectAlone(["25 Gb/s NRZ"], { format: "PAM4" })).toBeUndefined();
    expect(selectAlone(["25 Gb/s"], { format: "NRZ", isConfirmedNrz: true })?.baudHz).toBe(25e9);
  });

  it.each([
    ["53 GBd", 53.125e9],
    ["25 GBd", 25.78125e9],
    ["10 GBd", 10.3125e9],
    ["26.6 GBd", 26.5625e9],
  ])("gives %s an interval that covers %d", (text, trueHz) => {
    const { baudHz, relativeError } = selectAlone([text]);
    expect(Math.abs(trueHz / baudHz - 1)).toBeLessThan(1.645 * relativeError);
    expect(relativeError).toBeLessThan(0.031);
  });

  it("accepts a displayed rate if the box is slightly wider than the graticule", () => {
    const wider = { unitIntervalPx: 1000 / 1.8, divisionPx: undefined };
    expect(selectAlone(["8.33 ps/", "20.000 GBd"], wider)?.baudHz).toBe(20e9);
    expect(selectAlone(["8.33 ps/", "40.000 GBd"], wider)).toBeUndefined();
  });

  it("rejects text with several different rates", () => {
    expect(selectAlone(["20 GBd", "40 GBd"])).toBeUndefined();
  });

  it("accepts a scale without a rate only if the divisions are visible", () => {
    expect(selectAlone(["10 ps/div"], { divisionPx: 125 })?.secondsPerPx).toBeCloseTo(80e-15, 20);
    expect(selectAlone(["10 ps/div"], { divisionPx: undefined })).toBeUndefined();
  });
});

describe("readScreen", () => {
  const link = { format: "PAM4", baudGBd: 25, shapingRate: 1, rollOff: 0.5, osnrDb: 35, cdPsNm: 0 } as const;
  const screen = renderScreen(link, TYPICAL_BENCH, 1, { symbols: 2048 });

  it("reads the time span from a screen, also after JPEG compression", async () => {
    for (const image of [screen.image, await applyJpegCompression(screen.image)]) {
      const [{ time }] = await readScreen(image, [screen], nodeHost);
      expect((time.secondsPerPx * screen.box[2]) / screen.timeSpanS).toBeCloseTo(1, 2);
    }
  });

  it("measures the divisions wherever the sides of the box lie", () => {
    const [x, y, width, height] = screen.box;
    for (const [left, right] of [
      [0, 0],
      [0, 0.07],
      [0.03, 0.01],
    ]) {
      const divisionPx = measureDivisionWidth(screen.image, [x + left * width, y, (1 - left - right) * width, height]);
      expect((10 * divisionPx) / width).toBeCloseTo(1, 2);
    }
  });

  it("rejects digits that differ between the two OCR passes", async () => {
    let callCount = 0;
    const recognizeText = async () => [callCount++ % 2 ? "9.41 ps/div ER 3.1 dB" : "3.41 ps/div ER 8.1 dB"];
    expect(await readScreen(screen.image, [screen], { recognizeText })).toEqual([{ readouts: [] }]);
  });

  it("starts no OCR for a plot without text", async () => {
    const recognizeText = vi.fn();
    const plot = { box: [0, 0, WIDTH, HEIGHT] as Box, unitIntervalPx: UNIT_INTERVAL_PX };
    expect(await readScreen(renderHits(simulateHits("PAM4")), [plot], { recognizeText })).toEqual([{ readouts: [] }]);
    expect(recognizeText).not.toHaveBeenCalled();
  });
});
