import fc from "fast-check";
import { describe, expect, it } from "vitest";
import type { InputErrorCode } from "../../src/core/codes/codes.ts";
import { generateCodes, inspectContent, openWaveform, roundValues, readSamples } from "./support.ts";
import { concatBytes } from "./writers.ts";

const ROW_COUNT = 400;
const [a, b] = [1, 2].map((seed) => generateCodes(ROW_COUNT, seed).map((code) => code / 400));
const formatTable = (getRow: (i: number) => unknown, length = ROW_COUNT) =>
  Array.from({ length }, (_, i) => `${String(getRow(i))}\n`).join("");
const formatSeconds = (i: number) => ((i - 50) * 12.5e-12).toExponential(6);
const body = formatTable((i) => [formatSeconds(i), a[i], b[i]]);
const canonicalCsv = `Time,CH1,CH2\n${body}`;
const toGermanLocale = (text: string) => text.replaceAll(",", ";").replaceAll(".", ",");
const nanosecondRows = formatTable((i) => [(i * 0.0125).toFixed(4), a[i], b[i]]);
const singleChannelRows = formatTable((i) => [formatSeconds(i), a[i]]);

async function expectSamples(content: string | Uint8Array, channels: number[][], intervalS: number | null = 12.5e-12) {
  const waveform = await openWaveform(content);
  expect(readSamples(waveform)).toEqual(channels.map(roundValues));
  const { sampleIntervalS } = waveform.channels[0];
  expect(sampleIntervalS && Number(sampleIntervalS.toPrecision(4))).toBe(intervalS ?? undefined);
  return waveform;
}

describe("readText", () => {
  it.each<[string, string | Uint8Array]>([
    ["the canonical form", canonicalCsv],
    ["no titles", body],
    ["CRLF and a byte order mark", `\ufeff${canonicalCsv.replaceAll("\n", "\r\n")}`],
    ["CR", canonicalCsv.replaceAll("\n", "\r")],
    ["UTF-16", new Uint8Array(Buffer.from(`\ufeff${canonicalCsv.replaceAll(",", "\t")}`, "utf16le"))],
    ["aligned with spaces", canonicalCsv.replaceAll(",", "   ").replaceAll("\n", " \n  ")],
    ["semicolons and decimal commas", toGermanLocale(canonicalCsv)],
    ["tabs and decimal commas", toGermanLocale(canonicalCsv).replaceAll(";", "\t")],
    [
      "quoted decimal commas",
      toGermanLocale(canonicalCsv)
        .replace(/[^;\n]+/g, '"$&"')
        .replaceAll(";", ","),
    ],
    ["title rows and a footer", `Run 7, bench 2\n2024\n\n${canonicalCsv}\nEnd of data\n`],
    ["empty rows and comments", canonicalCsv.replace(/(.*\n){7}/g, "$&\n,,\n# moved the probe\n")],
    ["trailing separators", canonicalCsv.replaceAll("\n", ", \n")],
    ["no final line break", canonicalCsv.trimEnd()],
    ["a column of remarks", formatTable((i) => [formatSeconds(i), '"ok, 5"', a[i], b[i]])],
    ["typographic minus signs", canonicalCsv.replaceAll("-", "−")],
    ["time last", formatTable((i) => [a[i], b[i], formatSeconds(i)])],
    ["pandas' index and titles", `,0,1,2\n${formatTable((i) => [i, formatSeconds(i), a[i], b[i]])}`],
    ["time in brackets", `TIME [ns],a,b\n${nanosecondRows}`],
    ["time as a suffix", `time_ns,a,b\n${nanosecondRows}`],
    ["time in a row of units", `#Time,a,b\n#(ns),(V),(V)\n${nanosecondRows}`],
    [
      "time in a Latin-1 title",
      concatBytes(`t (\xb5s),a,b\n${formatTable((i) => [(i * 12.5e-6).toFixed(7), a[i], b[i]])}`),
    ],
    ["a rate and no times", `# Sample rate: 80 GSa/s\nI,Q\n${formatTable((i) => [a[i], b[i]])}`],
    [
      "complex as NumPy writes it",
      `# fs = 80e9\n${formatTable((i) => ` (${a[i].toExponential(18)}+${b[i].toExponential(18)}j)`)}`,
    ],
    ["complex as MATLAB writes it", formatTable((i) => [formatSeconds(i), `${a[i]}${b[i] < 0 ? "" : "+"}${b[i]}i`])],
    ["a row for each channel", `fs = 80e9\nI,${a.join()}\nQ,${b.join()}\n`],
    [
      "times rounded until they repeat",
      `Sample Interval,1.25e-11\n${formatTable((i) => [(1e-6 + i * 12.5e-12).toExponential(4), a[i], b[i]])}`,
    ],
  ])("reads the same samples from a variant: %s", async (_, content) => {
    expect((await expectSamples(content, [a, b])).notes).toEqual([]);
  });

  it.each<[string, string, number[][]]>([
    [
      "Keysight FlexDCA text",
      `File Format, WaveformYValues\nFormat Version, 2\nDataDigest, 12\nPoints, ${ROW_COUNT}\nXInc, 1.25E-11\n\nData,\nfloat\n${formatTable((i) => a[i])}`,
      [a],
    ],
    [
      "Keysight FlexDCA text",
      `File Format, WaveformXYValues\nPoints, ${ROW_COUNT}\nX Units, Second\nData,\ndouble, float\n${singleChannelRows}`,
      [a],
    ],
    [
      "Keysight Infiniium text",
      `Revision:  0\nPoints:  ${ROW_COUNT}\nXInc:  1.25E-11\nYInc:  1E-5\nTime:  12:45:40\nData: \n${formatTable((i) => a[i])}`,
      [a],
    ],
    ["Keysight InfiniiVision CSV", `x-axis,1,2\nsecond,Volt,Volt\n${body}`, [a, b]],
    [
      "Tektronix CSV",
      `Model,MSO2024\n\nWaveform Type,ANALOG,\nSample Interval,1.25e-11,\nRecord Length,${ROW_COUNT},\n,,\nTIME,CH1,CH1 Peak Detect\n${body}`,
      [a],
    ],
    [
      "Tektronix CSV",
      formatTable((i) => [
        [`"Record Length",${ROW_COUNT},"Points"`, '"Sample Interval",1.25e-11,"s"'][i] ?? '"",,',
        formatSeconds(i),
        a[i],
      ]),
      [a],
    ],
    [
      "LeCroy text",
      `LECROYWM 7 Waveform\nSegments 1 SegmentSize ${ROW_COUNT}\nSegment TrigTime\n#1 08-Nov-2019 23:15:25 0\nTime Ampl\n${singleChannelRows.replaceAll(",", " ")}`,
      [a],
    ],
    [
      "Rigol CSV",
      `X,CH1,CH2,Start,Increment,\nSequence,Volt,Volt,-3e-07,1.25e-11\n${formatTable((i) => [i + 22, a[i], b[i], ""])}`,
      [a, b],
    ],
    ["Rigol CSV", `,CH2,CH4\nSecond,Volt,Volt\n${body}`, [a, b]],
    [
      "Siglent CSV",
      `Record Length,Analog:14000\nSample Interval,CH1:0.000000000013\nHorizontal Units,us\nSource,CH1\nSecond,Volt\n${singleChannelRows}`,
      [a],
    ],
  ])("recognizes %s, case %#", async (format, content, channels) => {
    expect((await expectSamples(content, channels)).format).toBe(format);
  });

  it("deinterleaves Tektronix I and Q rows", async () => {
    const header = "Model,MSO64\nWaveform Type,ANALOG\nSample Interval,6.25e-12\nIQ_span,1e6\nTIME,CH1\n";
    await expectSamples(header + formatTable((i) => [formatSeconds(i / 2), (i % 2 ? b : a)[i >> 1]], 2 * ROW_COUNT), [
      a,
      b,
    ]);
  });

  it("reads the symbol rate and the unit from a FlexDCA pattern header", async () => {
    const header =
      "File Format, WaveformPattern\nSource Name, 1A\nXInc, 1.25E-11\nSymbol Rate (Baud), 2.65625E+10\nY Units, Watt\nData,\n";
    expect(await openWaveform(header + formatTable((i) => a[i]))).toMatchObject({
      baudHz: 26.5625e9,
      channels: [{ name: "1A", unit: "W" }],
    });
  });

  it("parses numbers as Number does, within 1e-15", async () => {
    const number = fc.tuple(
      fc.integer({ min: -999_999, max: 999_999 }),
      fc.integer({ min: -60, max: 20 }),
      fc.integer({ min: 0, max: 18 }),
    );
    await fc.assert(
      fc.asyncProperty(fc.array(number, { minLength: 2 }), async (numbers) => {
        const cells = numbers.map(([mantissa, power, digits]) => (mantissa * 10 ** power).toExponential(digits));
        const { codes } = (await openWaveform(`CH1\n${cells.join("\n")}\n`)).channels[0];
        cells.forEach((cell, i) =>
          expect(Math.abs(codes[i] - Number(cell))).toBeLessThanOrEqual(1e-15 * Math.abs(Number(cell))),
        );
      }),
      { seed: 1 },
    );
  });

  it("reads lines longer than the block sampled for layout detection", async () => {
    const long = generateCodes(20_000);
    await expectSamples(`${long.join()}\n${long.toReversed().join()}\n`, [long, long.toReversed()], null);
  });

  it("grows the columns if the row count was underestimated", async () => {
    const values = [...generateCodes(20_000), ...generateCodes(2000)];
    await expectSamples(
      `CH1\n${formatTable((i) => values[i].toFixed(i < 20_000 ? 0 : 80), values.length)}`,
      [values],
      null,
    );
  });
});

describe("readText with a comma that is a decimal mark or a separator", () => {
  const [p, q] = [a, b].map((values) => values.map((value) => 200 + Math.round(400 * value)));
  const pairs = formatTable((i) => [p[i], q[i]]);

  it("decides by the digits or by the title row", async () => {
    await expectSamples(toGermanLocale(formatTable((i) => a[i])), [a], null);
    await expectSamples(`I,Q\n${pairs}`, [p, q], null);
    await expectSamples(`volts\n${pairs}`, [p.map((integer, i) => integer + q[i] / 1000)], null);
  });

  it("reports ambiguous-file otherwise", () =>
    expect(openWaveform(pairs)).rejects.toMatchObject({ code: "ambiguous-file" }));
});

describe("readText with a time column", () => {
  it("leaves the sample interval unset if the times have no unit and seconds are implausible", async () => {
    await expectSamples(`time,a,b\n${nanosecondRows}`, [a, b], null);
    await expectSamples(`Sample rate,80\n${formatTable((i) => [i, a[i]])}`, [a], null);
  });

  it("reads missing-value markers as NaN at their index", async () => {
    const missingCells: Record<number, string> = { 0: "Infinity", 5: "", 6: "NaN", 9: "-Infinity", 11: "9.9E+37" };
    const waveform = await openWaveform(formatTable((i) => [formatSeconds(i), missingCells[i] ?? a[i]]));
    expect([...waveform.channels[0].codes]).toEqual(a.map((value, i) => (i in missingCells ? NaN : value)));
    expect(waveform.notes).toEqual([expect.stringContaining("5 of 400 samples")]);
  });

  it("fills missing rows with NaN", async () => {
    const missing = [200, 300, 301];
    const waveform = await openWaveform(formatTable((i) => (missing.includes(i) ? "" : [formatSeconds(i), a[i]])));
    expect([...waveform.channels[0].codes]).toEqual(a.map((value, i) => (missing.includes(i) ? NaN : value)));
    expect(waveform.notes[0]).toContain("skip 3 samples");
  });

  it("resamples non-uniform times by interpolation", async () => {
    const getJitteredTime = (i: number) => i + (i % 399 && 0.4 * Math.sin(i));
    const waveform = await openWaveform(
      `t (ps),CH1\n${formatTable((i) => [getJitteredTime(i), 2 * getJitteredTime(i)])}`,
    );
    waveform.channels[0].codes.forEach((value, i) => expect(value).toBeCloseTo(2 * i, 6));
    expect(waveform.notes).toEqual([expect.stringContaining("unevenly spaced")]);
  });

  it("splits segments where the time restarts", async () => {
    const waveform = await openWaveform(
      formatTable((i) => [formatSeconds(i % 100), a[i]]),
      { segment: 3 },
    );
    expect([waveform.segments, readSamples(waveform)]).toEqual([4, [a.slice(200, 300)]]);
  });
});

describe("readText with invalid input", () => {
  it.each<[string, string, InputErrorCode, string]>([
    [
      "fewer rows than declared",
      `File Format, WaveformXYValues\nPoints, 500\nData,\n${singleChannelRows}`,
      "truncated-file",
      "expected 500 samples",
    ],
    [
      "a last row without its cells",
      canonicalCsv.slice(0, canonicalCsv.lastIndexOf(",")),
      "truncated-file",
      "incomplete",
    ],
    [
      "a last number without its exponent",
      formatTable((i) => (a[i] / 100).toExponential(4)).slice(0, -4),
      "truncated-file",
      "incomplete",
    ],
    [
      "a word among the samples",
      canonicalCsv.replace(`${formatSeconds(9)},`, "$&about "),
      "invalid-table",
      'Line 11 has "about',
    ],
    [
      "a word in the first row",
      canonicalCsv.replace(`${formatSeconds(0)},`, "$&about "),
      "invalid-table",
      'Line 2 has "about',
    ],
    ["two files in one", `${canonicalCsv}${canonicalCsv}`, "invalid-table", "Line 402"],
    [
      "rows out of order",
      formatTable((i) => [formatSeconds(i === 30 ? 3 : i), a[i]]),
      "invalid-time-axis",
      "decreases at sample 31",
    ],
    [
      "thousands separators",
      formatTable((i) => `${Math.round(a[i] * 9000).toLocaleString("de")};0`),
      "invalid-table",
      "thousands separator",
    ],
    ["units in the cells", formatTable((i) => [formatSeconds(i), `${a[i]} mV`]), "invalid-table", "not plain numbers"],
    ["33 columns", formatTable(() => generateCodes(33), 100), "size-limit-exceeded", "the limit is 32 channels"],
    ["prose", "Dear all,\nthe laser in rack 3 is back.\n", "unsupported-format", "no table"],
  ])("rejects %s", async (_, content, code, expectedText) => {
    expect(await inspectContent(content)).toMatchObject({
      status: "refused",
      code,
      message: expect.stringContaining(expectedText),
    });
  });
});
