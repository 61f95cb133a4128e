import { Random } from "../../../src/dsp/random.ts";
import { computeVariance, mean, range } from "../../../src/dsp/statistics.ts";
import { decodeOutputs, isEye } from "../../../src/screenshot/detection/classification/classifyRegion.ts";
import type { ClassifierWeights } from "../../../src/screenshot/detection/classification/network.ts";
import { writeFileAtomically } from "../cache.ts";
import { logProgress, trainModel } from "../fit.ts";
import type { FrozenWeights } from "../frozen.ts";
import { splitRows } from "../rows.ts";
import { TrainableModel } from "../trainableModel.ts";
import { createBatch, createInputs, type FeatureScaling } from "./batch.ts";
import { type DetectorExample, loadShard } from "./examples.ts";
import { computeLabels } from "./labels.ts";
import { createDetectorNetwork } from "./network.ts";

const BATCH_SIZE = 128;
/** Weights are stored as integer multiples of their layer's largest magnitude over this value. */
const MAX_CODE = 511;

export interface DetectorTrainingOptions {
  steps?: number;
  shards?: number;
  dataDirectory?: string;
}

/** Renders the missing shards, trains on all but the first, and writes `models/detector/model.json`. */
export async function trainDetector({
  steps = 6500,
  shards = 25,
  dataDirectory = ".training/detector",
}: DetectorTrainingOptions): Promise<void> {
  const heldOut = await loadShard(dataDirectory, 0);
  let examples: DetectorExample[] = [];
  for (const index of range(1, shards)) examples = examples.concat(await loadShard(dataDirectory, index));
  const scaling = computeFeatureScaling(examples);
  const model = new TrainableModel(createDetectorNetwork(scaling.means.length));
  const random = new Random(1);
  const drawExamples = () => range(0, BATCH_SIZE).map(() => random.pick(examples));
  await trainModel(model, {
    length: ["steps", steps],
    learningRate: 5e-3,
    weightDecay: 0.1,
    checkpointCount: 4,
    createBatch: () => createBatch(drawExamples(), scaling, random),
    report: (losses) =>
      logProgress(model, losses, formatScores(heldOut, model.predict(createInputs(heldOut, scaling)))),
  });
  const frozen = await model.freeze(range(0, 40).map(() => createInputs(drawExamples(), scaling)));
  writeFileAtomically("models/detector/model.json", Buffer.from(`${JSON.stringify(exportWeights(frozen, scaling))}\n`));
}

function computeFeatureScaling(examples: DetectorExample[]): FeatureScaling {
  const columns = Array.from(examples[0].features, (_, i) => examples.map(({ features }) => features[i]));
  const round = (value: number) => Number(value.toPrecision(4));
  return {
    means: columns.map((values) => round(mean(values))),
    deviations: columns.map((values) => round(Math.sqrt(computeVariance(values)))),
  };
}

export function exportWeights(frozen: FrozenWeights, scaling: FeatureScaling): ClassifierWeights {
  const entries = [...frozen].map(([name, { values }]) => {
    const scale = values.reduce((max, value) => Math.max(max, Math.abs(value)), 1e-9) / MAX_CODE;
    return [name, { scale, codes: Array.from(values, (value) => Math.round(value / scale)) }];
  });
  return { ...scaling, weights: Object.fromEntries(entries) };
}

function formatScores(examples: DetectorExample[], outputs: Float32Array): string {
  const rows = splitRows(outputs, outputs.length / examples.length).map((row, i) => ({
    ...computeLabels(examples[i]),
    classification: decodeOutputs(row),
  }));
  const formatAccepted = (selected: typeof rows) =>
    `${(100 * mean(selected.map(({ classification }) => +isEye(classification)))).toFixed(1)}% of ${selected.length}`;
  const eyes = rows.filter(({ classProbabilities }) => classProbabilities.eye === 1);
  const others = rows.filter(({ classProbabilities }) => classProbabilities.eye === undefined);
  const parts = rows.filter(({ classProbabilities }) => classProbabilities.eye === 0);
  return `held out, accepted: ${formatAccepted(eyes)} eyes, ${formatAccepted(parts)} partial eyes, ${formatAccepted(others)} other regions`;
}
