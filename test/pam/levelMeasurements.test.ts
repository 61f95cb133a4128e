import { describe, expect, it } from "vitest";
import { evaluateNormalCdf, toDb } from "../../src/dsp/statistics.ts";
import { measureErrorRatios } from "../../src/pam/errorRatio.ts";
import { measureStandardRate } from "../../src/pam/standardRates.ts";
import type { SymbolDetection } from "../../src/pam/symbols.ts";
import { addEcho, createSquarePulse, generateSymbols, generateWaveform } from "./signals.ts";
import { BAUD_HZ, expectNear, measureSamples, UNIT_INTERVAL_PS } from "./support.ts";
import {
  addIntensityNoise,
  applyBesselFilter,
  createGaussianPulse,
  generatePrbs,
  generatePrbs13q,
} from "./transmitter.ts";

describe("measureTransitions", () => {
  it("gives 1.683 standard deviations for a Gaussian edge", () => {
    const measurements = measureSamples(
      generateWaveform(generatePrbs13q(8300), 9.3, { pulse: createGaussianPulse(0.2) }),
      "PAM4",
    );
    for (const name of ["riseTimePs", "fallTimePs"])
      expectNear(measurements[name], 1.683 * 0.2 * UNIT_INTERVAL_PS, 0.05);
    expectNear(measurements.overshootPercent, 0, 0.1);
  });

  it("gives an overshoot of a / (1 - a) for a post-cursor of -a", () => {
    const samples = generateWaveform(generatePrbs([5, 9], 3000), 12.1, {
      pulse: addEcho(createSquarePulse(), 1, -0.15),
    });
    const { overshootPercent, undershootPercent } = measureSamples(samples, "NRZ");
    for (const measurement of [overshootPercent, undershootPercent]) expectNear(measurement, 15 / 0.85, 0.4);
  });
});

describe("findEyeCenter", () => {
  it("gives each opening's spacing over twice the noise as its Q factor", () => {
    const samples = applyBesselFilter(
      generateWaveform(generateSymbols([0, 1, 2.2, 3], 8000), 16, { noise: 0.1 }),
      1 / 8,
    );
    const noise = 0.1 * Math.sqrt((2 * 1.046) / 8);
    expectNear(
      measureSamples(samples, "PAM4").qFactors,
      [1, 1.2, 0.8].map((spacing) => spacing / (2 * noise)),
      0.4,
    );
  });
});

describe("measureRin", () => {
  it.each([
    ["NRZ", generatePrbs([5, 9], 16_000), 0.75],
    ["PAM4", generatePrbs13q(16_000).map((level) => level / 3), 0.5],
  ] as const)("gives RIN times ((P0 + P3) / OMA)^2 for %s with an echo", (format, levels, bandwidth) => {
    const rate = 6.4;
    const power = generateWaveform(
      levels.map((level) => 0.5 + level),
      rate,
      { pulse: addEcho(createSquarePulse(), 2.3, 0.05) },
    );
    const samples = applyBesselFilter(addIntensityNoise(power, -145, rate * BAUD_HZ), bandwidth / rate);
    const expectedDbHz = -145 + toDb(2 ** 2);
    expectNear(
      measureSamples(samples, format, { noiseBandwidthHz: 1.046 * bandwidth * BAUD_HZ }).rinOmaDbHz,
      expectedDbHz,
      0.25,
    );
    expectNear(
      measureSamples(samples, format, {}, { bandwidthHz: bandwidth * BAUD_HZ }).rinOmaDbHz,
      expectedDbHz,
      0.25,
    );
    expect(measureSamples(samples, format).rinOmaDbHz).toMatchObject({ code: "missing-noise-bandwidth" });
  });
});

describe("measureErrorRatios", () => {
  it("estimates 1.5 Q(d / 2 sigma) for PAM4, with no margin at the KP4 threshold", () => {
    const levels = { means: [0, 1, 2, 3], deviations: Array(4).fill(0.5 / 3.414), weights: Array(4).fill(0.25) };
    const { ser, ber, kp4MarginDb } = measureErrorRatios({ levels } as SymbolDetection);
    expect(ser).toEqual({ value: expect.closeTo(4.8e-4, 5), note: expect.stringMatching(/^Estimated/) });
    expect(ber!.value).toBeCloseTo(2.4e-4, 5);
    const pattern = { symbolCount: 10_000, errors: { symbolErrorCount: 0, bitErrorCount: 0 } };
    expect(measureErrorRatios({ levels, pattern } as SymbolDetection).ser).toMatchObject({
      value: 0,
      upperBound: 3e-4,
    });
    expect(kp4MarginDb!.value).toBeCloseTo(0, 2);
  });

  it("counts the errors of a noisy PRBS, and estimates the same ratio without a pattern", () => {
    const noise = generateSymbols([0], 30_000);
    const measure = (symbols: number[]) => {
      const noisy = generateWaveform(noise, 1, { noise: 0.2 });
      return measureSamples(
        generateWaveform(
          symbols.map((level, i) => level + noisy[i]),
          3.3,
        ),
        "PAM4",
      );
    };
    const expectedSer = 1.5 * evaluateNormalCdf(-0.5 / 0.2);
    const counted = measure(generatePrbs13q(noise.length));
    expect(counted.pattern.value).toBe("PRBS13Q");
    expectNear(counted.symbolErrorCount, expectedSer * noise.length, 50);
    expectNear(counted.ber, expectedSer / 2, 0.001);
    expect(counted.kp4MarginDb.value).toBeLessThan(-2);
    expectNear(measure(generateSymbols([0, 1, 2, 3], noise.length)).ser, expectedSer, 0.002);
  });
});

describe("measureStandardRate", () => {
  it.each([
    [10.3125, 0],
    [25.78125, 2.72],
    [26.5625, 5.84],
    [27.952493, 6.69],
    [53.125, 5.84],
    [113.4375, 12.89],
  ])("finds %d GBd with an overhead of %d%%", (baudGBd, overheadPercent) => {
    expect(measureStandardRate(baudGBd * 1e9 * (1 + 50e-6), "NRZ")).toMatchObject({
      standardRate: { value: expect.stringContaining(`${baudGBd} GBd`) },
      rateOffsetPpm: { value: expect.closeTo(50, 1) },
      fecOverheadPercent: { value: expect.closeTo(overheadPercent, 2) },
    });
  });

  it("infers no FEC far from a standard rate of the format", () => {
    expect(measureStandardRate(32e9, "PAM4").fecOverheadPercent).toMatchObject({
      value: null,
      code: "nonstandard-rate",
    });
  });
});
