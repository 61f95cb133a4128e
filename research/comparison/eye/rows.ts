import type { RgbaImage } from "../../../src/core/capture.ts";
import type { EyeRow } from "../../../src/core/comparison.ts";
import type { Network } from "../../../src/inference/network.ts";
import { createImageInput } from "../../../src/inference/papers/imageInput.ts";
import { measureMedianCpuMs } from "../../training/clock.ts";
import { measureNetworkCost } from "../cost.ts";
import { readRun } from "../runs.ts";
import type { EyePredictions } from "./predictions.ts";
import { type BaselineId, createBaselineNetwork, BASELINES } from "./baselines.ts";
import { PLOT_BOX, readPlot } from "./images.ts";
import { computeRowScores } from "./scores.ts";
import { SPLITS } from "./sets.ts";
import { SIZES } from "./sizes.ts";

const TIMED_IMAGE_COUNT = 60;

/** The id of a method's run on the split by combination. */
export const getCombinationRunId = (id: string) => `${id}-combinations`;

/** Measures a network's cost, including the time of `preprocess`. */
export async function measureImageCost(network: Network, preprocess: (plot: RgbaImage) => unknown) {
  const preprocessingMs = await measureMedianCpuMs(
    SPLITS.image.test.slice(0, TIMED_IMAGE_COUNT).map(readPlot),
    preprocess,
  );
  const cost = await measureNetworkCost(network);
  return { ...cost, msPerInput: cost.msPerInput + preprocessingMs };
}

function readTrainedScores(id: string, hasCombinationRun: boolean) {
  const { training, predictions } = readRun<EyePredictions>(id);
  const combinationPredictions = hasCombinationRun
    ? readRun<EyePredictions>(getCombinationRunId(id)).predictions
    : undefined;
  return { ...computeRowScores(predictions.classes, combinationPredictions?.classes), training };
}

export async function buildBaselineRow(id: BaselineId): Promise<EyeRow> {
  const { name, published } = BASELINES[id];
  const { width, pixels } = SIZES[id];
  return {
    id,
    name,
    origin: "paper",
    size: `Width ${width}, ${pixels} px`,
    published,
    ...(await measureImageCost(createBaselineNetwork(id), (plot) => createImageInput(plot, PLOT_BOX, pixels))),
    ...readTrainedScores(id, id === "mobilenet-mtl"),
  };
}
