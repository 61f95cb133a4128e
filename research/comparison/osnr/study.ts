import type { OsnrRow } from "../../../src/core/comparison.ts";
import type { Experiment } from "../experiment.ts";
import { SHARD_COUNT, simulateShard } from "./captures.ts";
import { createRunNetwork, SIZES, type RunId } from "./methods.ts";
import { createWindowedExperiment } from "./windowed.ts";

/** The paper uses 5e-4; short runs need higher rates. */
const LEARNING_RATES = [5e-4, 1.5e-3, 4.5e-3];

function createExperiment(id: RunId): Experiment {
  return createWindowedExperiment(createRunNetwork(id), SIZES[id].batchSize, LEARNING_RATES);
}

export const osnrStudy = {
  shardCount: SHARD_COUNT,
  simulateShard,
  runs: Object.fromEntries(Object.keys(SIZES).map((id) => [id, () => createExperiment(id as RunId)])),
  buildPeerRows: async (): Promise<OsnrRow[]> => (await import("./rows.ts")).buildPeerRows(),
};
