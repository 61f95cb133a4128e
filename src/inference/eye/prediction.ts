import type { EyeFeatures } from "../../core/calibration.ts";
import type { Eye } from "../../core/eye.ts";
import type { Host } from "../../core/host.ts";
import { sum } from "../../dsp/statistics.ts";
import type { Prediction } from "../estimator.ts";
import { loadModel } from "../model.ts";
import { computeGridQuantile } from "./grid.ts";
import { EYE_GRIDS, type EyeDetails, type GridHead, type Head, HEAD_OUTPUTS, readHeads } from "./heads.ts";
import { type BenchHints, buildEyeInputs } from "./inputs.ts";
import { eyeNetwork } from "./network.ts";

export interface EyeInput {
  eye: Eye;
  /** From `computeWaveformStatistics`. Absent for an image. */
  statistics?: Float32Array;
  hints?: BenchHints;
}

export interface EyePrediction extends Prediction {
  /** Each head's probabilities. OSNR and dispersion are at `NOMINAL_GBD`. */
  heads: Record<Head, number[]>;
  embedding: EyeFeatures["embedding"];
  input: EyeInput;
}

/** A hint is useful if it shrinks the interval to this fraction of its width, or less. */
const MAX_USEFUL_WIDTH_RATIO = 0.9;

/** The 5%, 50% and 95% quantiles of a head, given that the value lies on its grid. */
export function computeHeadQuantiles({ heads }: Pick<EyePrediction, "heads">, head: GridHead) {
  const probabilities = getGridProbabilities(heads, head);
  const [low, median, high] = [0.05, 0.5, 0.95].map((fraction) =>
    computeGridQuantile(EYE_GRIDS[head], probabilities, fraction),
  );
  return { low, median, high };
}

/** A head's distribution over its grid, without the classes that follow the grid. */
export function getGridProbabilities(heads: EyePrediction["heads"], head: GridHead): number[] {
  const bins = heads[head].slice(0, EYE_GRIDS[head].size).map((probability) => probability + 1e-30);
  const total = sum(bins);
  return bins.map((probability) => probability / total);
}

export async function predictEye(input: EyeInput, host: Host): Promise<EyePrediction> {
  const { eye, statistics, hints } = input;
  const model = await loadModel<EyeDetails>(host, eyeNetwork);
  const outputs = await model.run(buildEyeInputs(eye.density, { statistics, hints }));
  return {
    modelId: model.id,
    heads: readHeads(outputs, model.details.temperatures[statistics ? "waveform" : "image"]),
    embedding: Array.from(outputs.subarray(HEAD_OUTPUTS)),
    input,
  };
}

/** The missing hints that would narrow the OSNR's interval. One batch tries each at the value that the network predicts. */
export async function findUsefulHints(prediction: EyePrediction, host: Host): Promise<(keyof BenchHints)[]> {
  const { input } = prediction;
  const computeWidth = (candidate: EyePrediction) => {
    const { low, high } = computeHeadQuantiles(candidate, "osnrDb");
    return high - low;
  };
  const predicted = {
    extinctionRatioDb: computeHeadQuantiles(prediction, "extinctionRatioDb").median,
    receiverBandwidth: 2 ** computeHeadQuantiles(prediction, "receiverOctaves").median,
  } satisfies BenchHints;
  const missing = (Object.keys(predicted) as (keyof BenchHints)[]).filter((name) => !input.hints?.[name]);
  const hinted = await Promise.all(
    missing.map((name) => predictEye({ ...input, hints: { ...input.hints, [name]: predicted[name] } }, host)),
  );
  return missing.filter((_, i) => computeWidth(hinted[i]) <= MAX_USEFUL_WIDTH_RATIO * computeWidth(prediction));
}
