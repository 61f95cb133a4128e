import { describe, expect, it } from "vitest";
import { computeEyeDescriptor } from "../../src/calibration/descriptor.ts";
import { trainCalibration } from "../../src/calibration/train.ts";
import { EYE_COLUMNS } from "../../src/core/eye.ts";
import { Random } from "../../src/dsp/random.ts";
import { mean, range } from "../../src/dsp/statistics.ts";
import { normalizeEye } from "../../src/eye/normalize.ts";
import { eyeEstimator } from "../../src/inference/eye/estimator.ts";
import { nodeHost } from "../../src/platform/node/host.ts";
import { accumulateHits } from "../../src/simulator/direct/acquire.ts";
import { TRANSCEIVER_BENCH, TYPICAL_BENCH } from "../../src/simulator/direct/bench.ts";
import { simulateDirect } from "../../src/simulator/direct/link.ts";
import { createRate, estimateEye, LINK } from "../pipeline/eyes.ts";

const ROW_COUNT = 128;
/** A low modulation depth, which biases the network's OSNR. */
const BENCH = { ...TYPICAL_BENCH, depth: 0.5, chirp: 0.6 };

/** The eye of `labels` on a screen whose plot spans `levels`, in units of the mean power. */
async function simulateEye(labels, seed, { bench = BENCH, levels = [0, 2] } = {}) {
  const random = new Random(seed);
  const trace = simulateDirect({ ...LINK, ...labels }, bench, 4096, random);
  const fromTop = accumulateHits(
    trace,
    { width: EYE_COLUMNS, height: ROW_COUNT, unitIntervals: 1, hits: 1e6, levels },
    random,
  );
  // Reversing the array also reverses the time, which the descriptor's cosine terms do not depend on.
  const eye = normalizeEye({ hits: fromTop.reverse(), bottom: 0, step: 1 / ROW_COUNT });
  return {
    labels,
    prediction: await eyeEstimator.predict({ eye }, nodeHost),
    descriptor: computeEyeDescriptor(eye, true),
  };
}

const analyzeEye = ({ prediction, descriptor }, settings = {}, observation = {}) =>
  estimateEye(prediction, settings, { descriptor, ...observation });
const createExample = (eye, settings, observation) => ({
  labels: eye.labels,
  result: { kind: "screenshot", ...analyzeEye(eye, settings, observation) },
});

async function simulateEyes(count, seed, drawLabels, options) {
  const random = new Random(seed);
  const eyes = [];
  for (const index of range(0, count)) eyes.push(await simulateEye(drawLabels(random), 1000 * seed + index, options));
  return eyes;
}

function scoreParameter(eyes, parameter, calibration) {
  const estimates = eyes.map((eye) => ({
    ...analyzeEye(eye, { calibration }).estimates[parameter],
    truth: eye.labels[parameter],
  }));
  const available = estimates.filter(({ value }) => value !== null);
  return {
    error: mean(available.map(({ value, truth }) => Math.abs(value - truth))),
    coverage:
      available.filter(({ interval: [low, high], truth }) => low <= truth && truth <= high).length / eyes.length,
  };
}

describe("trainCalibration on a grid of Nyquist-shaped eyes", async () => {
  const drawGridLabels = (random) => ({
    format: random.pick(["PAM4", "PAM6"]),
    baudGBd: 26,
    shapingRate: random.pick([0.9, 1]),
    rollOff: random.pick([0.2, 0.5]),
    osnrDb: random.pick([30, 35, 40]),
    cdPsNm: random.pick([0, 60, 120]),
  });
  const training = await simulateEyes(56, 1, drawGridLabels);
  const heldOut = await simulateEyes(16, 2, drawGridLabels);
  const mistypedIndex = training.findIndex(({ labels }) => labels.osnrDb === 35);
  const examples = training.map((eye) => createExample(eye));
  examples[mistypedIndex].labels = { ...examples[mistypedIndex].labels, osnrDb: 30 };
  const fractions = [];
  const { calibration, suspectedLabels, notes } = await trainCalibration(examples, {
    onProgress: (fraction) => fractions.push(fraction),
  });

  it("gives the labeled levels of new captures", () => {
    const results = heldOut.map((eye) => ({ ...analyzeEye(eye, { calibration }), labels: eye.labels }));
    const countExact = (parameters) =>
      results.filter(({ estimates, labels }) => parameters.every((name) => estimates[name].value === labels[name]))
        .length;
    expect(countExact(["rollOff", "osnrDb", "cdPsNm"])).toBeGreaterThanOrEqual(15);
    // PAM8 has no labels, so the format of a closed PAM6 eye stays ambiguous if the network cannot exclude it.
    const ambiguousCount = results.filter(({ estimates }) => estimates.format.value === null).length;
    expect(ambiguousCount).toBeLessThanOrEqual(3);
    expect(countExact(["format", "shapingRate"])).toBe(heldOut.length - ambiguousCount);
  });

  it("follows a link between the levels, with intervals that cover it", async () => {
    expect(notes).toEqual([expect.stringMatching(/Between those.*OSNR 0\.\d+ dB/)]);
    const between = await simulateEyes(12, 3, (random) => ({ ...drawGridLabels(random), osnrDb: 32.5, cdPsNm: 90 }));
    expect(scoreParameter(between, "osnrDb", calibration).error).toBeLessThan(0.5);
    expect(scoreParameter(between, "osnrDb", calibration).coverage).toBeGreaterThan(0.7);
    expect(scoreParameter(between, "cdPsNm", calibration).coverage).toBeGreaterThan(0.7);
  });

  it("points at a label that is one level off", () => {
    expect(suspectedLabels).toEqual([{ exampleIndex: mistypedIndex, parameter: "osnrDb", label: 30, expected: 35 }]);
  });

  it.each([
    ["another vertical scale", {}, { levels: [0.2, 1.8] }, {}, /height or position on the screen has changed/],
    ["an unlabeled format", { format: "NRZ" }, {}, {}, /unlike those/],
    [
      "an unlabeled format that resembles a labeled one",
      { format: "PAM3", osnrDb: 30, cdPsNm: 120 },
      {},
      {},
      /has its format/,
    ],
    ["an OSNR far below the labels", { osnrDb: 23 }, {}, {}, /unlike those/],
    ["another transmitter", {}, { bench: TRANSCEIVER_BENCH }, {}, /unlike those/],
    ["a changed setting", {}, {}, { wavelengthNm: 1310 }, /"Wavelength" differs/],
  ])("falls back with a note for %s", async (_, link, options, settings, note) => {
    const eye = await simulateEye({ ...heldOut[0].labels, ...link }, 1, options);
    const { estimates, notes } = analyzeEye(eye, { ...settings, calibration });
    expect(estimates).toEqual(analyzeEye(eye, settings).estimates);
    expect(notes).toEqual([expect.stringMatching(note)]);
  });

  it("uses only the shape after a small change of scale, which would otherwise pass for another dispersion", async () => {
    const labels = { format: "PAM4", shapingRate: 1, rollOff: 0.2, osnrDb: 35, cdPsNm: 60 };
    const { estimates, notes } = analyzeEye(await simulateEye(labels, 1, { levels: [0.06, 1.94] }), { calibration });
    expect(estimates.cdPsNm.value).toBe(60);
    expect(notes).toEqual([expect.stringMatching(/only the eye's shape/)]);
  });

  it.each([43, 45])("covers an OSNR of %s dB, above the labels", async (osnrDb) => {
    const eye = await simulateEye({ format: "PAM6", shapingRate: 1, rollOff: 0.2, osnrDb, cdPsNm: 120 }, 1);
    const { interval, lowerBound } = analyzeEye(eye, { calibration }).estimates.osnrDb;
    expect(interval?.[0] ?? lowerBound).toBeLessThan(osnrDb);
    expect(interval?.[1] ?? Infinity).toBeGreaterThan(osnrDb);
  });

  it("reports its progress, and stops when it is aborted", async () => {
    expect(fractions.length).toBeGreaterThan(6);
    expect(fractions).toEqual(fractions.toSorted((a, b) => a - b));
    expect(fractions.at(-1)).toBe(1);
    const controller = new AbortController();
    const options = { signal: controller.signal, onProgress: (fraction) => fraction > 0 && controller.abort() };
    await expect(trainCalibration(examples.slice(0, 12), options)).rejects.toMatchObject({ name: "AbortError" });
  });

  it("fits the same dispersion at 1310 nm whether the settings or the labels give the symbol rate", async () => {
    const scoreDispersion = async (rate) => {
      const subset = training.slice(0, 10).map((eye) => createExample(eye, { wavelengthNm: 1310 }, { rate }));
      const { calibration } = await trainCalibration(
        subset.map(({ result, labels: { cdPsNm, baudGBd } }) => ({ result, labels: { cdPsNm, baudGBd } })),
      );
      return calibration.scores;
    };
    const scores = await scoreDispersion({ status: "missing" });
    expect(scores).toMatchObject([{ parameter: "cdPsNm", captures: 10 }]);
    expect(scores).toEqual(await scoreDispersion(createRate(26e9)));
  });
});

describe("trainCalibration on ordinary eyes", () => {
  it("reduces the errors of continuous OSNR and dispersion labels", async () => {
    const drawLabels = (random) => ({
      format: random.pick(["NRZ", "PAM4"]),
      osnrDb: random.uniform(22, 34),
      cdPsNm: random.uniform(0, 150),
    });
    const options = { bench: TRANSCEIVER_BENCH, levels: [-0.3, 2.3] };
    const simulateUnshaped = async (count, seed) =>
      simulateEyes(count, seed, (random) => ({ ...drawLabels(random), shapingRate: 1 }), options);
    const { calibration } = await trainCalibration((await simulateUnshaped(36, 4)).map((eye) => createExample(eye)));
    const heldOut = await simulateUnshaped(20, 5);
    for (const parameter of ["osnrDb", "cdPsNm"]) {
      const { error, coverage } = scoreParameter(heldOut, parameter, calibration);
      expect(error).toBeLessThan(scoreParameter(heldOut, parameter).error / 2);
      expect(coverage).toBeGreaterThanOrEqual(0.8);
    }
  });
});
