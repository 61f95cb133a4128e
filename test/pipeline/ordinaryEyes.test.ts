import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { createChannel } from "../../src/core/capture.ts";
import { EYE_GRIDS } from "../../src/inference/eye/heads.ts";
import { Random } from "../../src/dsp/random.ts";
import { computeCorrelation, standardizeSamples } from "../../src/dsp/statistics.ts";
import { analyzeScreenshot } from "../../src/pipeline/screenshot/analyze.ts";
import { analyzeWaveform } from "../../src/pipeline/waveform/analyze.ts";
import { nodeHost } from "../../src/platform/node/host.ts";
import { digitize } from "../../src/simulator/direct/acquire.ts";
import { TRANSCEIVER_BENCH } from "../../src/simulator/direct/bench.ts";
import { simulateFittedEye } from "../../src/simulator/direct/fittedEye.ts";
import { simulateDirect } from "../../src/simulator/direct/link.ts";
import { drawOrdinaryScene } from "../../src/simulator/direct/ordinaryScenes.ts";
import { renderScreen } from "../../src/simulator/screen/screen.ts";
import { estimateEye, predictLink } from "./eyes.ts";

const LINK = { format: "PAM4", baudGBd: 26, shapingRate: 1, rollOff: 1, osnrDb: 30, cdPsNm: 60 };
const NRZ = { format: "NRZ", osnrDb: 24 };

/** An AC-coupled 8-bit capture. */
async function analyzeSamples(
  link = {},
  bench = {},
  settings = {},
  { samplesPerSymbol = 4.3, fields = {}, maxValue = Infinity, channelFields = {} } = {},
) {
  const random = new Random(1);
  const trace = simulateDirect(
    { ...LINK, ...link },
    { ...TRANSCEIVER_BENCH, pattern: "random", ...bench },
    16_384,
    random,
  );
  const samples = standardizeSamples(digitize(trace, { samplesPerSymbol, bits: 8 }, random)).map((sample) =>
    Math.min(sample, maxValue),
  );
  const channels = [{ ...createChannel("A", samples, 1 / (26e9 * samplesPerSymbol)), ...channelFields }];
  const capture = { kind: "waveform", format: "Test", channels, notes: [], ...fields };
  return (await analyzeWaveform(capture, { files: [], host: nodeHost, settings }))[0];
}

async function analyzeScreen(link = {}, bench = {}, settings = {}) {
  const { image, box, unitIntervalPx } = renderScreen({ ...LINK, ...link }, { ...TRANSCEIVER_BENCH, ...bench }, 1, {
    unitIntervals: 2.3,
  });
  return (
    await analyzeScreenshot(image, {
      files: [],
      host: nodeHost,
      settings: { baudHz: 26e9, crop: box, unitIntervalPx, ...settings },
    })
  )[0];
}

const getWidth = ({ interval }) => interval[1] - interval[0];

function expectEstimate(estimate, truth, tolerance) {
  expect(estimate.value).not.toBeNull();
  expect(Math.abs(estimate.value - truth)).toBeLessThanOrEqual(tolerance);
}

describe.each([
  ["a screenshot", analyzeScreen],
  ["a waveform", analyzeSamples],
])("the eye pipeline on %s with rectangular pulses", (_, analyzeLink) => {
  it("gives the OSNR and the dispersion of an amplified link, and no roll-off", async () => {
    const { estimates } = await analyzeLink();
    expectEstimate(estimates.osnrDb, 30, 2);
    expectEstimate(estimates.cdPsNm, 60, 30);
    expect(estimates.rollOff.code).toBe("not-nyquist");
  });

  it("gives the OSNR for inverted polarity", async () => {
    const { estimates, plots } = await analyzeLink({ osnrDb: 27.7 }, { isInverted: true });
    expectEstimate(estimates.osnrDb, 27.7, 2);
    expect(plots.fittedLink.isInverted).toBe(true);
  });

  it("gives an OSNR of 15 dB", async () => {
    expectEstimate((await analyzeLink({ ...NRZ, osnrDb: 15, cdPsNm: 0 })).estimates.osnrDb, 15, 2);
  });

  it("reports no ASE and no Nyquist shaping for an unamplified link, and still gives its dispersion", async () => {
    const { estimates } = await analyzeLink({ ...NRZ, osnrDb: Infinity, cdPsNm: 120 });
    expect(estimates).toMatchObject({ osnrDb: { code: "no-ase" }, rollOff: { code: "not-nyquist" } });
    expectEstimate(estimates.cdPsNm, 120, 35);
  });

  it("does not read a 3-tap equalizer as dispersion", async () => {
    const receiverEchoes = [-1, 1].map((delay) => ({ delay, gain: -0.15 / 1.3 }));
    const { cdPsNm } = (await analyzeLink({ cdPsNm: 0 }, { receiverEchoes })).estimates;
    expectEstimate(cdPsNm, 0, 20);
    expect(cdPsNm.interval[0]).toBe(0);
    expect(cdPsNm.interval[1]).toBeGreaterThan(0);
  });

  it("narrows the OSNR when the bench is specified", async () => {
    const { osnrDb } = (await analyzeLink()).estimates;
    const settings = { extinctionRatioDb: 7, receiverBandwidthHz: 0.85 * 26e9 };
    const informed = (await analyzeLink({}, {}, settings)).estimates.osnrDb;
    expect(osnrDb.narrowedBy.length).toBeGreaterThan(0);
    expect(informed.narrowedBy).toBeUndefined();
    expect(getWidth(informed)).toBeLessThan(getWidth(osnrDb));
    expectEstimate(informed, 30, 1);
  });

  it("fits a link whose simulated eye resembles the capture more than another link's eye does", async () => {
    const [own, other] = [(await analyzeLink()).plots, (await analyzeLink({ osnrDb: 36, cdPsNm: 0 })).plots];
    const correlateWith = ({ fittedLink }) =>
      computeCorrelation(
        standardizeSamples(own.eye.density),
        standardizeSamples(simulateFittedEye(fittedLink, own.eye).density),
      );
    expect(correlateWith(own)).toBeGreaterThan(0.9);
    expect(correlateWith(own)).toBeGreaterThan(correlateWith(other));
  });
});

describe("the eye pipeline on a waveform", () => {
  it("widens the OSNR's interval at 1.2 samples per symbol, so that it covers the truth", async () => {
    const aliased = (await analyzeSamples(NRZ, {}, {}, { samplesPerSymbol: 1.2 })).estimates.osnrDb;
    expect(aliased.interval[0]).toBeLessThan(24);
    expect(aliased.interval[1]).toBeGreaterThan(24);
    expect(getWidth(aliased)).toBeGreaterThan(getWidth((await analyzeSamples(NRZ)).estimates.osnrDb));
  });

  it("gives no OSNR if the top level is clipped", async () => {
    expect((await analyzeSamples({}, {}, {}, { maxValue: 1.2 })).estimates.osnrDb.code).toBe("clipped-samples");
  });

  it("names duobinary, although the equalizer recovers two levels from it", async () => {
    const { estimates, measurements } = await analyzeSamples({ format: "PAM3", lineCode: "duobinary", cdPsNm: 0 });
    expect(estimates.format.value).toBe("PAM3");
    expect(measurements.lineCode.value).toContain("duobinary");
  });

  it("takes the receiver's bandwidth from an optical channel's header, unless the settings have one", async () => {
    const fields = { frontEnd: { bandwidthHz: 22e9 } };
    const estimate = async (settings, options) => (await analyzeSamples({}, {}, settings, options)).estimates;
    const channelFields = { unit: "W", offset: 4 };
    const fromFile = await estimate({}, { fields, channelFields });
    expect(fromFile).toEqual(await estimate({ receiverBandwidthHz: 22e9 }, { channelFields }));
    expect(fromFile).not.toEqual(await estimate({ receiverBandwidthHz: 35e9 }, { fields, channelFields }));
    expect(await estimate({}, { fields, channelFields: { unit: "V" } })).toEqual(await estimate({}, {}));
  });
});

describe("the eye pipeline on a screenshot of a line code", () => {
  const WIDEBAND = { ringing: undefined, transmitterBandwidth: 2, receiverBandwidth: 2 };

  it.each([
    ["duobinary", { cdPsNm: 0 }, {}],
    ["MLT-3", {}, { ...WIDEBAND, kind: "electrical" }],
  ])("reports %s as PAM3 with a line code", async (lineCode, link, bench) => {
    const { estimates, measurements } = await analyzeScreen({ format: "PAM3", lineCode, ...link }, bench);
    expect(estimates.format.value).toBe("PAM3");
    expect(measurements.lineCode.value).toMatch(/duobinary|MLT-3/);
  });

  it("reports RZ as a format, and notes that it has no measurements", async () => {
    const { estimates, notes } = await analyzeScreen({ ...NRZ, cdPsNm: 0 }, { ...WIDEBAND, dutyCycle: 0.5 });
    expect(estimates.format.value).toBe("RZ");
    expect(notes).toContainEqual(expect.stringContaining("return-to-zero"));
  });
});

describe("estimateEyeParameters", () => {
  it("gives no upper bound on a dispersion that may lie beyond the range", async () => {
    const prediction = await predictLink();
    const { heads } = prediction;
    const cdPsNm = heads.cdPsNm.map((_, bin) => Number(bin === EYE_GRIDS.cdPsNm.size - 1));
    // The eye is unamplified or electrical, with equal probability.
    const osnrDb = heads.osnrDb.map((_, bin) => ([0, 1].includes(bin - EYE_GRIDS.osnrDb.size) ? 0.5 : 0));
    const { estimates } = estimateEye({ ...prediction, heads: { ...heads, cdPsNm, osnrDb } });
    expect(estimates.cdPsNm).toMatchObject({ value: null, code: "uncertain-eye-kind", upperBound: undefined });
  });

  it("gives every parameter a value inside an interval of some width, or a reason, on any ordinary link", async () => {
    const checkScene = async (seed) => {
      const { link, bench } = drawOrdinaryScene(new Random(seed));
      const { estimates } = estimateEye(await predictLink(link, { crestFactor: undefined, ...bench }, seed, 1024));
      for (const estimate of [estimates.osnrDb, estimates.cdPsNm, estimates.rollOff]) {
        const { value, interval, code } = estimate;
        const isValid =
          value === null ? Boolean(code) : interval[0] <= value && value <= interval[1] && getWidth(estimate) > 0;
        expect(isValid, JSON.stringify(estimate)).toBe(true);
      }
    };
    await fc.assert(fc.asyncProperty(fc.nat(), checkScene), { seed: 1, numRuns: 25 });
  });
});
