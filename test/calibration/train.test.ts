import { describe, expect, it } from "vitest";
import { applyCalibration } from "../../src/calibration/apply.ts";
import { completeFeatures } from "../../src/calibration/inputs.ts";
import { trainCalibration } from "../../src/calibration/train.ts";
import { calibrationSchema, needsRefit } from "../../src/core/calibration.ts";
import { Random } from "../../src/dsp/random.ts";
import { fromDb, mean, range, toDb } from "../../src/dsp/statistics.ts";
import { createNormalEstimate } from "../../src/inference/estimates.ts";

/** Coherent results whose OSNR has a noise of 0.1 dB around `distort` of the true value. */
function createExamples(
  count,
  seed,
  distort,
  { drawOsnrDb = (random) => random.uniform(12, 28), baudGBd = 28, settings = {} } = {},
) {
  const random = new Random(seed);
  return range(0, count).map(() => {
    const osnrDb = drawOsnrDb(random);
    const value = random.normal(distort(osnrDb), 0.1);
    const parameters = { osnrDb: { value, deviation: 0.1, conversion: { gain: 1, offset: 0 } } };
    const inference = completeFeatures(
      { modelId: "osnr-1", estimates: { osnrDb: { value } }, calibrationFeatures: { kind: "coherent", parameters } },
      settings,
      { baudGBd: createNormalEstimate("baudGBd", baudGBd, 0.1, "") },
    );
    return { result: { ...inference, kind: "coherent", model: inference.modelId }, labels: { osnrDb } };
  });
}

const addBias = (osnrDb) => osnrDb + 0.8;
const train = async (examples) => (await trainCalibration(examples)).calibration;

function scoreCalibration(calibration, examples) {
  const estimates = examples.map(({ result, labels }) => ({
    ...applyCalibration(result, "coherent", calibration).estimates.osnrDb,
    truth: labels.osnrDb,
  }));
  return {
    error: mean(estimates.map(({ value, truth }) => Math.abs(value - truth))),
    coverage: mean(
      estimates.flatMap(({ interval, truth }) => (interval ? +(interval[0] <= truth && truth <= interval[1]) : [])),
    ),
  };
}

describe("trainCalibration on coherent captures", () => {
  it.each([
    ["an offset", addBias],
    ["a transceiver's noise floor", (osnrDb) => -toDb(fromDb(-osnrDb) + fromDb(-32))],
  ])("removes %s, with intervals that cover the truth", async (_, distort) => {
    const { error, coverage } = scoreCalibration(
      await train(createExamples(100, 1, distort)),
      createExamples(400, 2, distort),
    );
    expect(error).toBeLessThan(0.1);
    expect(coverage).toBeGreaterThan(0.85);
  });

  it("covers the truth with 12 captures", async () => {
    const heldOut = createExamples(60, 99, addBias);
    const coverages = [];
    for (const seed of range(0, 20)) {
      coverages.push(scoreCalibration(await train(createExamples(12, seed, addBias)), heldOut).coverage);
    }
    expect(mean(coverages)).toBeGreaterThan(0.9);
    expect(Math.min(...coverages)).toBeGreaterThan(0.75);
  });

  it("ignores duplicates, and says so", async () => {
    const examples = createExamples(12, 1, addBias);
    const { calibration, notes } = await trainCalibration([...examples, ...examples]);
    expect(calibration).toEqual(await train(examples));
    expect(notes).toEqual([expect.stringMatching(/Duplicates.*12/)]);
    await expect(trainCalibration([...examples.slice(6), ...examples.slice(6)])).rejects.toThrow(
      /has 6, not counting 6/,
    );
  });

  it("holds out the repeats of a setting together, since they share its label's error", async () => {
    // Each setting's true OSNR is off by about 0.4 dB, which its ten repeats cannot reveal.
    const distort = (osnrDb) => osnrDb + 1.5 + 0.55 * Math.sin(1000 * osnrDb);
    const calibration = await train(
      createExamples(60, 1, distort, { drawOsnrDb: (random) => 12 + 3 * random.integer(0, 5) }),
    );
    expect(scoreCalibration(calibration, createExamples(300, 2, distort)).coverage).toBeGreaterThan(0.88);
  });

  it("seldom keeps a correction for an unbiased model", async () => {
    const kept = [];
    for (const seed of range(0, 30))
      kept.push(+(await train(createExamples(12, seed, (osnrDb) => osnrDb))).scores[0].kept);
    expect(mean(kept)).toBeLessThan(0.07);
  });

  it("fits only an offset if all labels are equal, and applies it only near them", async () => {
    const calibration = await train(createExamples(20, 1, addBias, { drawOsnrDb: () => 20 }));
    const [near, far] = [19, 12].map((osnrDb) => createExamples(1, 2, addBias, { drawOsnrDb: () => osnrDb })[0].result);
    const { value } = applyCalibration(near, "coherent", calibration).estimates.osnrDb;
    expect(Math.abs(near.estimates.osnrDb.value - value - 0.8)).toBeLessThan(0.1);
    expect(applyCalibration(far, "coherent", calibration).notes).toEqual([expect.stringMatching(/OSNR is outside/)]);
  });

  it.each([2.1, 18.5])("points at a label of %s dB for 21 dB, and fits without it", async (label) => {
    const [mistyped] = createExamples(1, 5, addBias, { drawOsnrDb: () => 21 });
    const examples = createExamples(20, 1, addBias).with(7, { ...mistyped, labels: { osnrDb: label } });
    const { calibration, suspectedLabels } = await trainCalibration(examples);
    expect(suspectedLabels).toEqual([{ exampleIndex: 7, parameter: "osnrDb", label, expected: expect.closeTo(21, 0) }]);
    expect(scoreCalibration(calibration, createExamples(100, 2, addBias)).error).toBeLessThan(0.12);
  });

  it("suggests the gap between the labels first", async () => {
    const drawOsnrDb = (random) => random.pick([12, 25]) + random.uniform(0, 3);
    const { suggestions } = await trainCalibration(createExamples(30, 1, addBias, { drawOsnrDb }));
    expect(suggestions[0]).toEqual({ labels: { osnrDb: 20 }, text: expect.stringMatching(/^OSNR 20 dB: few/) });
  });

  it("rejects too few captures, a mix of kinds, and features of an earlier version", async () => {
    await expect(train(createExamples(9, 1, addBias))).rejects.toThrow(/10 or more.*has 9/);
    const [mixed, outdated] = [1, 2].map((seed) => createExamples(12, seed, addBias));
    mixed[3].result.kind = "pam";
    delete outdated[3].result.calibrationFeatures.conditions;
    await expect(train(mixed)).rejects.toThrow(/one kind/);
    await expect(train(outdated)).rejects.toThrow(/Analyze them again/);
  });
});

describe("applyCalibration", async () => {
  const calibration = await train(createExamples(20, 1, addBias));
  const { fit } = calibration;
  const replaceOsnrFit = (changes) => ({
    fit: { ...fit, parameters: { osnrDb: { ...fit.parameters.osnrDb, ...changes } } },
  });

  it("accepts a calibration after a round trip through JSON and its schema", () => {
    expect(calibrationSchema.parse(JSON.parse(JSON.stringify(calibration)))).toEqual(calibration);
    expect(needsRefit(calibration, "osnr-1")).toBe(false);
  });

  it.each([
    ["is for another model", { model: "osnr-2" }, {}, /needs refitting/],
    ["has no fit of this version", { fit: undefined }, {}, /needs refitting/],
    ["has a scaling of the wrong length", { fit: { ...fit, scaling: { means: "", deviations: "" } } }, {}, /invalid/],
    ["has too few coefficients", replaceOsnrFit({ coefficients: "AAAA" }), {}, /invalid/],
    ["refers to a missing bench model", replaceOsnrFit({ method: "pooled" }), {}, /invalid/],
    ["was fitted at another symbol rate", {}, { baudGBd: 64 }, /unlike those/],
    [
      "was fitted without a noise reference",
      {},
      { settings: { noiseReference: { kind: "dark" } } },
      /setting ".*" differs/,
    ],
  ])("is skipped with a note if the calibration %s", (_, changes, options, note) => {
    const [{ result }] = createExamples(1, 2, addBias, options);
    const { estimates, notes } = applyCalibration(result, "coherent", { ...calibration, ...changes });
    expect(estimates).toEqual(result.estimates);
    expect(notes).toEqual([expect.stringMatching(note)]);
  });
});
