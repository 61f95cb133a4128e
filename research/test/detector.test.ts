import { beforeAll, describe, expect, it } from "vitest";
import { Random } from "../../src/dsp/random.ts";
import { range } from "../../src/dsp/statistics.ts";
import { startBackend } from "../../src/inference/backend.ts";
import { createClassifier } from "../../src/screenshot/detection/classification/network.ts";
import { createRegion } from "../../src/screenshot/detection/regions/region.ts";
import { createInputs } from "../training/detector/batch.ts";
import { extractExamples } from "../training/detector/examples.ts";
import { computeLabels } from "../training/detector/labels.ts";
import { createDetectorNetwork } from "../training/detector/network.ts";
import { renderScene } from "../training/detector/scenes/scene.ts";
import { exportWeights } from "../training/detector/train.ts";
import { runWithFrozenWeights } from "../training/frozen.ts";
import { TrainableModel } from "../training/trainableModel.ts";

describe("exportWeights", () => {
  beforeAll(() => startBackend({ prefer: "wasm" }));

  it("gives the product's classifier the outputs of the trained network", async () => {
    const examples = extractExamples(await renderScene(0), new Random(1)).slice(0, 4);
    const featureCount = examples[0].features.length;
    const scaling = {
      means: range(0, featureCount).map((i) => i / 30),
      deviations: range(0, featureCount).map((i) => 1 + i / 10),
    };
    const network = createDetectorNetwork(featureCount);
    const inputs = createInputs(examples, scaling);
    const frozen = await new TrainableModel(network).freeze([inputs]);
    const expected = await runWithFrozenWeights(network, frozen, (predict) => predict(inputs));
    const computeLogits = createClassifier(exportWeights(frozen, scaling));
    const actual = examples.flatMap((example) => [...computeLogits(example)]);
    expect(actual).toEqual(Array.from(expected, (logit) => expect.closeTo(logit, 1.5)));
  });
});

describe("computeLabels", () => {
  const createPanel = (content, left) => ({
    content,
    frame: { left, top: 0, right: left + 200, bottom: 140 },
    trace: { left, top: 20, right: left + 200, bottom: 120 },
    background: [0, 0, 0],
    unitIntervals: 2,
  });
  const panels = [createPanel("eye", 0), createPanel("eye", 200), createPanel("gaps", 400)];
  const labelColumns = (left, right, unitIntervals = 2) =>
    computeLabels({ region: createRegion(left, 20, right, 120, [0, 0, 0]), panels, period: { unitIntervals } });

  it("accepts one whole eye, and neither a slice of it nor a row of panels", () => {
    expect(labelColumns(0, 200)).toMatchObject({ classProbabilities: { eye: 1 }, fit: 1, periodKind: "periodic" });
    expect(labelColumns(0, 60).classProbabilities.eye).toBe(0);
    expect(labelColumns(0, 400).classProbabilities.eye).toBe(0);
    expect(labelColumns(400, 600).classProbabilities).toEqual({ gaps: 1 });
  });

  it("requires a search for the period if the measured one is wrong", () => {
    expect(labelColumns(0, 200, 3.1).periodKind).toBe("closed");
  });
});
