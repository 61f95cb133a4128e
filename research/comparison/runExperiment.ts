import { existsSync, rmSync } from "node:fs";
import type { TrainingRecord } from "../../src/core/comparison.ts";
import { Random } from "../../src/dsp/random.ts";
import { countElements } from "../../src/dsp/shape.ts";
import { loadValue, saveValue } from "../training/cache.ts";
import { trainModel, type Schedule } from "../training/fit.ts";
import { runWithFrozenWeights } from "../training/frozen.ts";
import { TrainableModel } from "../training/trainableModel.ts";
import type { Experiment } from "./experiment.ts";
import { type Run, getRunPath } from "./runs.ts";

/** The fraction of the time budget spent on each learning-rate trial. */
const SEARCH_TIME_FRACTION = 0.04;
const CURVE_POINTS = 8;
/** The number of batches from which batch normalization statistics are computed. */
const NORM_BATCHES = { validation: 4, test: 16 };

/**
 * Spends `minutes` on a learning-rate search and on training, then predicts the test sets. Resumes an interrupted run.
 */
export async function runExperiment(id: string, createExperiment: () => Experiment, minutes: number, machine: string) {
  if (existsSync(getRunPath(id, "result"))) return;
  const experiment = createExperiment();
  const { network, weightDecay } = experiment;
  const createBatch = (step: number) => experiment.createBatch(new Random(1 + step));
  const batchSize = createBatch(0).inputs[0].length / countElements(network.inputs[0]);
  const record = loadValue<Pick<TrainingRecord, "search" | "curve">>(getRunPath(id, "record")) ?? {
    search: [],
    curve: [],
  };

  const trialS = 60 * minutes * SEARCH_TIME_FRACTION;
  const searchS = trialS * experiment.learningRates.length;

  function* generateNormBatches(count: number) {
    for (let step = 0; step < count; step++) yield createBatch(step).inputs;
  }

  async function runSchedule(
    model: TrainableModel,
    schedule: Pick<Schedule, "length" | "learningRate" | "checkpointCount">,
    onValidation: OnValidation,
  ) {
    async function report(losses: number[]) {
      const frozen = await model.freeze(generateNormBatches(NORM_BATCHES.validation));
      const { error, loss } = await runWithFrozenWeights(network, frozen, (predict) => experiment.validate(predict));
      const { steps, seconds } = model.progress;
      const metrics = [...losses, loss, error].map((metric) => metric.toPrecision(3));
      console.log(`${id} at ${schedule.learningRate}: ${steps} steps, ${seconds.toFixed(0)} s, ${metrics.join(" ")}`);
      onValidation({ error, loss: Number.isFinite(loss) ? loss : Infinity });
      saveValue(getRunPath(id, "record"), record);
    }
    await trainModel(model, { ...schedule, weightDecay, createBatch, report });
  }

  for (const learningRate of experiment.learningRates.slice(record.search.length)) {
    const trial = new TrainableModel(network);
    await runSchedule(trial, { length: ["seconds", trialS], learningRate, checkpointCount: 1 }, (validation) =>
      record.search.push({ learningRate, ...validation }),
    );
    trial.flatWeights.dispose();
  }

  const { learningRate } = record.search.reduce((best, trial) => (trial.loss < best.loss ? trial : best));
  const model = new TrainableModel(network, getRunPath(id, "checkpoint"));
  const getTrainingCost = () => ({ seconds: model.progress.seconds, examples: model.progress.steps * batchSize });
  record.curve = record.curve.filter(({ seconds }) => seconds <= model.progress.seconds);
  await runSchedule(
    model,
    { length: ["seconds", 60 * minutes - searchS], learningRate, checkpointCount: CURVE_POINTS },
    ({ error, loss }) => {
      if (loss === Infinity) throw new Error(`${id} diverged: lower its learning rates.`);
      record.curve.push({ ...getTrainingCost(), error });
    },
  );

  const frozen = await model.freeze(generateNormBatches(NORM_BATCHES.test));
  model.flatWeights.dispose();
  saveValue(getRunPath(id, "weights"), frozen);
  const predictions = await runWithFrozenWeights(network, frozen, (predict) => experiment.test(predict));
  saveValue(getRunPath(id, "result"), {
    training: { ...getTrainingCost(), seconds: searchS + model.progress.seconds, learningRate, ...record },
    predictions,
    machine,
  } satisfies Run<unknown>);
  for (const part of ["record", "checkpoint"] as const) rmSync(getRunPath(id, part));
}

type OnValidation = (validation: { error: number; loss: number }) => void;
