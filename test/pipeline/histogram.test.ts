import { zipSync } from "fflate";
import { describe, expect, it } from "vitest";
import { Random } from "../../src/dsp/random.ts";
import { range } from "../../src/dsp/statistics.ts";
import { writeHistogramCsv } from "../../src/importers/histogram/writer.ts";
import { writeNpy } from "../../src/importers/numpy/npyWriter.ts";
import { openCaptures } from "../../src/importers/open.ts";
import { analyze } from "../../src/pipeline/analyze.ts";
import { normalizeColumns } from "../../src/pipeline/histogram/fold.ts";
import { measureHistogramSpan } from "../../src/pipeline/histogram/period.ts";
import { nodeHost } from "../../src/platform/node/host.ts";
import { digitize } from "../../src/simulator/direct/acquire.ts";
import { TRANSCEIVER_BENCH } from "../../src/simulator/direct/bench.ts";
import { simulateDirect } from "../../src/simulator/direct/link.ts";
import { createInputFile, inspectContent } from "../importers/support.ts";
import { writeMat5 } from "../importers/writers.ts";

const LINK = { format: "PAM4", baudGBd: 26, shapingRate: 1, rollOff: 1, osnrDb: 30, cdPsNm: 60 };
const SAMPLES_PER_SYMBOL = 11.0137;

function simulateSamples(link = {}, seed = 1) {
  const random = new Random(seed);
  const trace = simulateDirect({ ...LINK, ...link }, { ...TRANSCEIVER_BENCH, pattern: "random" }, 16_384, random);
  return digitize(trace, { samplesPerSymbol: SAMPLES_PER_SYMBOL, bits: 14 }, random);
}

/** Counts the hits as a sampling oscilloscope does, starting at `phase` unit intervals. */
function accumulateHits(
  samples,
  { unitIntervals = 2, columnCount = 90, rowCount = 100, phase = 0.3, margin = 0.05 } = {},
) {
  const [min, max] = [samples.reduce((a, b) => Math.min(a, b)), samples.reduce((a, b) => Math.max(a, b))];
  const hits = new Float32Array(columnCount * rowCount);
  samples.forEach((sample, i) => {
    const time = (i / SAMPLES_PER_SYMBOL + phase) % Math.ceil(unitIntervals);
    const row = Math.min(
      rowCount - 1,
      Math.floor((margin + ((1 - 2 * margin) * (sample - min)) / (max - min)) * rowCount),
    );
    if (time < unitIntervals) hits[row * columnCount + Math.floor((time / unitIntervals) * columnCount)]++;
  });
  const columnIntervalS = unitIntervals / 26e9 / columnCount;
  return { hits, columnCount, rowCount, columnIntervalS, amplitude: { origin: 1e-4, step: 1e-5, unit: "W" } };
}

const SAMPLES = simulateSamples();
const HISTOGRAM = accumulateHits(SAMPLES);
const ROWS = range(0, 100).map((row) => HISTOGRAM.hits.subarray(90 * row, 90 * (row + 1)));
const COLUMNS = range(0, 90).map((column) => Float32Array.from(ROWS, (row) => row[column]));
const TIMES = range(0, 90).map((column) => column * HISTOGRAM.columnIntervalS);
const AMPLITUDES = range(0, 100).map((row) => 1e-4 + row * 1e-5);

const joinLines = (rows, separator = ",") => rows.map((cells) => `${[...cells].join(separator)}\n`).join("");
const analyzeContent = async (content, settings = {}) =>
  (await analyze([createInputFile(content)], settings, nodeHost))[0];

describe("eye histogram files", () => {
  const triplets = TIMES.flatMap((time, i) => AMPLITUDES.map((amplitude, j) => [time, amplitude, ROWS[j][i]]));
  const edges = (centers, step) => Float64Array.from([...centers, centers.at(-1) + step], (value) => value - step / 2);
  it.each([
    ["CSV with header fields", () => writeHistogramCsv(HISTOGRAM)],
    [
      "CSV with axes, from the highest amplitude",
      () => joinLines([["", ...TIMES], ...ROWS.map((row, i) => [AMPLITUDES[i], ...row]).reverse()]),
    ],
    [
      "CSV with one row per time, semicolons and decimal commas",
      () =>
        joinLines([["t", ...AMPLITUDES], ...COLUMNS.map((hits, i) => [TIMES[i], ...hits])], ";").replaceAll(".", ","),
    ],
    ...[40, 90].map((column) => [
      `CSV with the amplitudes in column ${column}`,
      () =>
        joinLines([
          TIMES.toSpliced(column, 0, "Amplitude"),
          ...ROWS.map((row, i) => [...row].toSpliced(column, 0, AMPLITUDES[i])),
        ]),
    ]),
    [
      "CSV with decimal commas below a title row with decimal points",
      () =>
        joinLines([["t", ...TIMES]], ";") +
        joinLines(
          ROWS.map((row, i) => [AMPLITUDES[i], ...row]),
          ";",
        ).replaceAll(".", ","),
    ],
    ["rows of time, amplitude and hits", () => joinLines(triplets)],
    [
      "titled rows in picoseconds, with the hits first",
      () =>
        joinLines([
          ["Hits", "Time (ps)", "Power (W)"],
          ...triplets.map(([time, amplitude, hits]) => [hits, (time * 1e12).toFixed(3), amplitude]),
        ]),
    ],
    [
      "NPZ of numpy.histogram2d",
      () =>
        zipSync({
          "H.npy": writeNpy(COLUMNS),
          "xedges.npy": writeNpy([edges(TIMES, HISTOGRAM.columnIntervalS)]),
          "yedges.npy": writeNpy([edges(AMPLITUDES, 1e-5)]),
        }),
    ],
    [
      "MAT with scalar axes",
      () =>
        writeMat5({
          eye: { shape: [100, 90], re: COLUMNS.flatMap((hits) => [...hits]) },
          XInc: HISTOGRAM.columnIntervalS,
          YOrg: 1e-4,
          YInc: 1e-5,
        }),
    ],
  ])("reads %s", async (_, write) => {
    const [{ capture }] = await openCaptures([createInputFile(write())], {}, nodeHost);
    expect(capture).toMatchObject({ kind: "histogram", columnCount: 90, rowCount: 100 });
    expect(capture.hits.every((hits, i) => hits === HISTOGRAM.hits[i])).toBe(true);
    expect(capture.columnIntervalS / HISTOGRAM.columnIntervalS).toBeCloseTo(1, 4);
    expect(capture.amplitude.origin / 1e-4).toBeCloseTo(1, 6);
    expect(capture.amplitude.step / 1e-5).toBeCloseTo(1, 6);
  });

  it("reads rows that omit the cells without hits", async () => {
    const { histogram } = await inspectContent(joinLines(triplets.filter(([, , hits]) => hits)));
    expect(histogram).toMatchObject({ columnCount: 90, hitCount: SAMPLES.length });
  });

  it.each([
    ["NaN in a matrix", () => joinLines(ROWS.with(50, [...ROWS[50]].with(30, NaN)))],
    ["an empty cell in a matrix", () => joinLines(ROWS.with(50, [...ROWS[50]].with(3, "")))],
    ["Infinity in an array", () => writeNpy(ROWS.with(50, ROWS[50].with(30, Infinity)))],
    ["NaN in a row of time, amplitude and hits", () => joinLines(triplets.with(500, triplets[500].with(2, NaN)))],
  ])("names the cause for %s", async (_, write) => {
    expect(await inspectContent(write())).toMatchObject({
      code: "invalid-table",
      message: expect.stringContaining("empty or not a finite number"),
    });
  });

  it("does not take unsigned waveform segments for a histogram", async () => {
    const random = new Random(2);
    const segments = range(0, 20).map(() => Uint8Array.from({ length: 400 }, () => 255 * random.uniform()));
    expect(await inspectContent(writeNpy(segments))).toMatchObject({ status: "ok", segments: 20 });
  });
});

describe("measureHistogramSpan", () => {
  it.each([{}, { format: "NRZ", osnrDb: 40, cdPsNm: 0 }, { osnrDb: 24, rollOff: 0.2 }])(
    "covers the span of %o",
    (link) => {
      const samples = simulateSamples(link, 3);
      for (const [i, unitIntervals] of [1, 1, 1.3, 1.5, 2, 2.37, 3, 5.2].entries()) {
        const histogram = accumulateHits(samples, { unitIntervals, columnCount: 64 + 40 * i, phase: 0.37 * i });
        const { cycles, deviation } = measureHistogramSpan(normalizeColumns(histogram));
        expect(Math.abs(cycles - unitIntervals), `${unitIntervals} UI`).toBeLessThan(3 * deviation);
        expect(deviation / cycles).toBeLessThan(0.04);
      }
    },
  );
});

describe("analyzeHistogram", () => {
  it("measures the rate, and gives levels in the file's unit", async () => {
    const { kind, estimates, measurements } = await analyzeContent(writeHistogramCsv(HISTOGRAM));
    expect([kind, estimates.format.value, measurements.levels.unit]).toEqual(["histogram", "PAM4", "W"]);
    expect(estimates.baudGBd.value).toBeCloseTo(26, 0);
    expect(Math.abs(estimates.osnrDb.value - 30)).toBeLessThan(2);
    expect(Math.abs(estimates.cdPsNm.value - 60)).toBeLessThan(25);
  });

  it("asks for the rate of a bare matrix, and uses it", async () => {
    expect((await analyzeContent(writeNpy(ROWS))).estimates.osnrDb).toMatchObject({ code: "missing-rate" });
    const { estimates } = await analyzeContent(writeNpy(ROWS), { baudHz: 26e9 });
    expect(Math.abs(estimates.osnrDb.value - 30)).toBeLessThan(2);
  });

  it("gives no estimate for noise, although the file specifies a rate", async () => {
    const random = new Random(4);
    const noise = accumulateHits(SAMPLES.map(() => random.normal()));
    const { estimates } = await analyzeContent(writeHistogramCsv({ ...noise, baudHz: 26e9 }));
    expect([estimates.format.code, estimates.baudGBd.code]).toEqual(["unresolved-eye", "unresolved-eye"]);
  });

  it.each([48, 66])("refuses a histogram that is cut off after %i of 100 rows", async (rowCount) => {
    expect(await analyzeContent(writeNpy(ROWS.slice(0, rowCount)))).toMatchObject({ code: "missing-samples" });
  });

  it.each(["NRZ", "PAM4"])("accepts a clean %s eye that is binned from its minimum to its maximum", async (format) => {
    const histogram = accumulateHits(simulateSamples({ format, osnrDb: 50, cdPsNm: 0 }), { rowCount: 32, margin: 0 });
    expect((await analyzeContent(writeHistogramCsv(histogram))).estimates.format.value).toBe(format);
  });

  it("refuses the lower half of a clean PAM4 eye, whose column totals are equal", async () => {
    const histogram = accumulateHits(simulateSamples({ osnrDb: 50, cdPsNm: 0 }), { margin: 0 });
    expect(await analyzeContent(writeHistogramCsv({ ...histogram, rowCount: 50 }))).toMatchObject({
      code: "missing-samples",
    });
  });

  it("gives no extinction ratio without the origin of the amplitude axis", async () => {
    const { measurements } = await analyzeContent(
      writeHistogramCsv({ ...HISTOGRAM, amplitude: { step: 1e-5, unit: "W" } }),
    );
    expect([measurements.outerOma.unit, measurements.extinctionRatioDb]).toEqual(["W", undefined]);
  });

  it("uses the measured rate if it contradicts the file's", async () => {
    const { estimates, notes } = await analyzeContent(writeHistogramCsv({ ...HISTOGRAM, baudHz: 52e9 }));
    expect(estimates.baudGBd.value).toBeCloseTo(26, 0);
    expect(notes.join()).toMatch(/not at the specified 52/);
  });
});
