import type { EyeRow } from "../../../src/core/comparison.ts";
import type { Experiment } from "../experiment.ts";
import { buildClassicalRows } from "./classical/rows.ts";
import { eyeStore } from "./frontEnd.ts";
import { createResizedStore } from "./baselineInputs.ts";
import { createBaselineExperiment, type BaselineId, BASELINES } from "./baselines.ts";
import { hitStore } from "./images.ts";
import { getCombinationRunId, buildBaselineRow } from "./rows.ts";
import { SIZES } from "./sizes.ts";
import { SHARD_COUNT } from "./store.ts";

const BASELINE_IDS = Object.keys(BASELINES) as BaselineId[];

const runs: Record<string, () => Experiment> = {
  ...Object.fromEntries(BASELINE_IDS.map((id) => [id, () => createBaselineExperiment(id, "image")])),
  [getCombinationRunId("mobilenet-mtl")]: () => createBaselineExperiment("mobilenet-mtl", "combination"),
};

/** The eye paper's study: one bench, and ten images of each combination of six parameters. */
export const eyeStudy = {
  shardCount: SHARD_COUNT,
  async simulateShard(shard: number): Promise<void> {
    for (const store of [hitStore, eyeStore, ...BASELINE_IDS.map((id) => createResizedStore(SIZES[id].pixels))])
      store.write(shard);
  },
  runs,
  async buildPeerRows(): Promise<EyeRow[]> {
    const rows = await buildClassicalRows();
    for (const id of BASELINE_IDS) rows.push(await buildBaselineRow(id));
    return rows;
  },
};
