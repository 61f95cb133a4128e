import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { type SampleArray } from "../../src/core/capture.ts";
import type { NumericEstimate } from "../../src/core/result.ts";
import { fft, ifft } from "../../src/dsp/fft.ts";
import { Random } from "../../src/dsp/random.ts";
import { analyzeChannels, expectCovered, expectNear, OSNR_ONLY, simulateChannels } from "../coherent/captures.ts";

const getLowerMargin = (estimate?: NumericEstimate) => (estimate?.value ? estimate.value - estimate.interval[0] : NaN);
const generateNoise = (seed: number, length = 32_768) => new Random(seed).addNoise(new Float32Array(length), 1);
const typical = simulateChannels();

describe("analyzeCoherent", { timeout: 60_000 }, () => {
  it.each(["QPSK", "16QAM", "64QAM"] as const)("estimates every parameter of DP-%s", async (format) => {
    const previews = [];
    const { estimates, measurements, plots, calibrationFeatures } = await analyzeChannels(
      simulateChannels({ format, osnrDb: 26 }),
      {},
      (preview) => previews.push(...preview),
    );
    expect(estimates.format?.value).toBe(`DP-${format}`);
    expectNear(estimates.osnrDb, 26, 0.5);
    expectCovered(estimates.osnrDb, 26);
    expectNear(estimates.baudGBd, 32, 0.003);
    expectNear(estimates.rollOff, 0.1, 0.02);
    expectNear(estimates.cdPsNm, 6800, 30);
    expect(Math.abs(Number(measurements.frequencyOffsetMHz.value) - 420)).toBeLessThan(6);
    // 26 dB in 12.5 GHz is 21.9 dB at 32 GBd, and the transmitter's own 30 dB leave 21.3.
    expect(Math.abs(Number(measurements.snrDb.value) - 21)).toBeLessThan(0.6);
    expect(Math.abs(Number(measurements.amplitudeCdfOsnrDb.value) - 25.1)).toBeLessThan(0.8);
    expect(Math.abs(Number(measurements.spectralFloorOsnrDb.value) - 26)).toBeLessThan(0.5);
    expect(Number(measurements.evmPercent.value) / 10 ** (2 - Number(measurements.snrDb.value) / 20)).toBeCloseTo(1, 1);
    expect(plots?.constellations).toHaveLength(2);
    expect(calibrationFeatures.parameters.osnrDb.value).toBe(estimates.osnrDb?.value);
    expect(previews).toHaveLength(1);
    expectNear(previews[0].estimates.osnrDb, 26, 0.4);
  });

  it("does not underestimate the EVM when decision errors are frequent", async () => {
    const { measurements } = await analyzeChannels(simulateChannels({ format: "16QAM", osnrDb: 15 }));
    // 15 dB in 12.5 GHz is an SNR of 10.9 dB at 32 GBd. The distance to the nearest points is about 23%.
    expect(Math.abs(Number(measurements.evmPercent.value) - 100 * 10 ** (-10.9 / 20))).toBeLessThan(2);
  });

  it("measures 100,000 ps/nm at a roll-off of 0.01, with skew and carrier leakage", async () => {
    const bench = { transmitter: { carrierDb: -13 }, receiver: { skew: [0.35, -0.3] as [number, number] } };
    const { estimates, measurements } = await analyzeChannels(
      simulateChannels({ cdPsNm: -1e5, rollOff: 0.01 }, bench, 65_536),
    );
    expectNear(estimates.cdPsNm, 1e5, 50);
    expect(estimates.format?.value).toBe("DP-16QAM");
    expect(measurements.snrDb.value).toBeGreaterThan(17);
  });

  it("gives an OSNR that is invariant to scale, offset and swapped I and Q", async () => {
    const { value } = (await analyzeChannels(typical, OSNR_ONLY)).estimates.osnrDb!;
    const changes = fc.tuple(fc.integer({ min: -9, max: 9 }), fc.integer({ min: -999, max: 999 }), fc.boolean());
    const isInvariant = fc.asyncProperty(changes, async ([exponent, offset, swapped]) => {
      const codes = typical.map((_, i) =>
        Float64Array.from(typical[i ^ +swapped], (v) => (v + offset) * 10 ** exponent),
      );
      expectNear((await analyzeChannels(codes, OSNR_ONLY)).estimates.osnrDb, value!, 0.1);
    });
    await fc.assert(isInvariant, { seed: 1, numRuns: 6 });
  });

  it("widens the interval of a short capture, and gives it no format", async () => {
    const long = await analyzeChannels(typical, OSNR_ONLY);
    const short = await analyzeChannels(typical.map((codes) => codes.subarray(0, 1024)));
    expectNear(short.estimates.osnrDb, 24, 1);
    expect(getLowerMargin(short.estimates.osnrDb)).toBeGreaterThan(1.4 * getLowerMargin(long.estimates.osnrDb));
    expect(short.estimates.format?.value).toBeNull();
    expect(long.estimates.format).toBeUndefined();
  });

  it("estimates the OSNR between WDM neighbors", async () => {
    const neighbours = [-1, 1].map((side) => ({ spacing: 1.5 * side, powerDb: 1 }));
    const { estimates } = await analyzeChannels(
      simulateChannels({ baudGBd: 16 }, { path: { neighbors: neighbours } }),
      OSNR_ONLY,
    );
    expectNear(estimates.baudGBd, 16, 0.003);
    expectNear(estimates.osnrDb, 24, 0.5);
  });

  it("gives only an in-band lower bound behind a ROADM", async () => {
    const roadm = { width: 1.08, center: 0, order: 12, postFilterAseFraction: 0 };
    const { estimates, measurements, plots } = await analyzeChannels(simulateChannels({}, { path: { roadm } }));
    expect(estimates.osnrDb).toMatchObject({ value: null, lowerBound: expect.closeTo(22.5, -0.4) });
    expect(measurements.spectralFloorOsnrDb.value).toBeNull();
    expect(plots?.osnrAlong).toBeUndefined();
    expect(estimates.format?.value).toBe("DP-16QAM");
  });

  it("measures the rate but no OSNR for rectangular pulses", async () => {
    const { estimates } = await analyzeChannels(
      simulateChannels({ baudGBd: 14, osnrDb: 28 }, { transmitter: { isRectangular: true } }),
      OSNR_ONLY,
    );
    expectNear(estimates.baudGBd, 14, 0.003);
    expect([estimates.osnrDb?.value, estimates.rollOff?.value]).toEqual([null, null]);
  });

  it("gives no OSNR for clipped samples", async () => {
    const { estimates } = await analyzeChannels(
      simulateChannels({ osnrDb: 30 }, { receiver: { headroom: 1.8 } }),
      OSNR_ONLY,
    );
    expect(estimates.osnrDb).toMatchObject({ value: null, code: "clipped-samples" });
  });

  it("gives no OSNR if it changes within the capture", async () => {
    const [good, poor] = [simulateChannels({ osnrDb: 26 }), simulateChannels({ osnrDb: 16 })];
    const { estimates } = await analyzeChannels(
      good.map((codes, i) => Int8Array.from([...codes, ...poor[i]])),
      OSNR_ONLY,
    );
    expect(estimates.osnrDb).toMatchObject({ value: null, code: "unstable-osnr" });
  });

  it("notes its assumption for two channels, and gives no format for mixed polarizations", async () => {
    const mixed = await analyzeChannels(typical.slice(0, 2));
    expectNear(mixed.estimates.osnrDb, 24, 0.3);
    expect(mixed.notes.join()).toContain("one polarization");
    expect(mixed.estimates.format?.value).toBeNull();
    const pure = await analyzeChannels(simulateChannels({}, { path: { rotation: [0, 0] } }).slice(0, 2));
    expect(pure.estimates.format?.value).toBe("16QAM");
  });

  it("demodulates a single-polarization signal from four channels", async () => {
    const [i, q] = simulateChannels({ format: "QPSK", osnrDb: 30 }, { path: { rotation: [0, 0] } });
    const rotated = [i, q, i, q].map((codes, n) =>
      generateNoise(n).map((v, index) => 3 * v + (n < 2 ? 0.8 : 0.6) * codes[index]),
    );
    expect((await analyzeChannels(rotated)).estimates.format?.value).toBe("QPSK");
  });
});

describe("analyzeCoherent on invalid signals", { timeout: 60_000 }, () => {
  const createFourChannels = (generate: (channel: number) => SampleArray) => [0, 1, 2, 3].map(generate);
  const generateTones = (shape: (phase: number) => number) =>
    createFourChannels((n) => generateNoise(n).map((v, i) => 0.01 * v + shape(0.61 * i + (n * Math.PI) / 2)));
  const generateBandLimitedNoise = (n: number) => {
    const bins = fft(generateNoise(n, 131_072)).fill(0, 30_000, 131_072 - 29_998);
    const floor = generateNoise(9 + n, 65_536);
    return ifft(bins)
      .filter((_, index) => index % 2 === 0)
      .map((v, i) => v + 0.1 * floor[i]);
  };

  it.each<[string, () => SampleArray[], RegExp]>([
    ["white noise", () => createFourChannels((n) => generateNoise(n)), /noise/],
    ["short white noise", () => createFourChannels((n) => generateNoise(n, 1024)), /noise/],
    ["noise with a signal's spectrum", () => createFourChannels(generateBandLimitedNoise), /noise/],
    ["a receiver with ASE alone", () => simulateChannels({ osnrDb: -40 }), /noise/],
    ["a tone", () => generateTones(Math.sin), /tone/],
    ["a square clock", () => generateTones((phase) => Math.sign(Math.sin(phase))), /clock/],
    ["a constant channel", () => typical.with(2, new Int8Array(32_768).fill(3)), /YI is dead/],
    ["an unplugged channel", () => [...typical.slice(0, 3), generateNoise(1)], /YQ is dead/],
    ["a channel of missing samples", () => [generateNoise(1).fill(NaN), ...typical.slice(1)], /XI is dead/],
    ["too few samples", () => typical.map((codes) => codes.subarray(0, 1000)), /at least 1024/],
    ["three channels", () => typical.slice(1), /2 or 4/],
  ])("rejects %s", async (_, generate, message) => {
    await expect(analyzeChannels(generate())).rejects.toMatchObject({
      name: "InputError",
      message: expect.stringMatching(message),
    });
  });
});
