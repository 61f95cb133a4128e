import * as tf from "@tensorflow/tfjs-core";
import { mean } from "../../src/dsp/statistics.ts";
import { AdamW } from "./adamW.ts";
import { getCpuSeconds } from "./clock.ts";
import type { Progress, TrainableModel } from "./trainableModel.ts";

export interface Batch {
  inputs: Float32Array[];
  /** Returns one loss per task. */
  computeLosses(outputs: tf.Tensor2D): tf.Scalar[];
}

export interface Schedule {
  /** The length of the run, in steps or in seconds of training. */
  length: [keyof Progress, number];
  learningRate: number;
  weightDecay: number;
  createBatch(step: number): Batch | Promise<Batch>;
  /** The number of evenly spaced checkpoints. The last is at the end of the run. */
  checkpointCount: number;
  /** Called at each checkpoint with each task's mean loss since the previous one. Excluded from `progress.seconds`. */
  report(losses: number[]): void | Promise<void>;
}

/** The warm-up ends after `steps` or after `fraction` of the run, whichever comes first. */
const WARM_UP = { steps: 100, fraction: 0.2 };

/**
 * Trains with AdamW, a linear warm-up and a linear learning-rate decay to 0. Resumes from `model.progress`. Stops early
 * on a non-finite loss, after passing it to `report`.
 */
export async function trainModel(model: TrainableModel, schedule: Schedule): Promise<void> {
  const { length, checkpointCount } = schedule;
  const { progress } = model;
  const getProgressFraction = () => progress[length[0]] / length[1];
  const optimizer = new AdamW(model.flatWeights, schedule.weightDecay);
  const initialFraction = getProgressFraction();
  while (getProgressFraction() < 1) {
    const checkpointFraction = Math.min(
      1,
      (Math.floor(getProgressFraction() * checkpointCount + 1e-9) + 1) / checkpointCount,
    );
    const history: Promise<Float32Array>[] = [];
    while (getProgressFraction() < checkpointFraction) {
      const startS = getCpuSeconds();
      const batch = await schedule.createBatch(progress.steps);
      const warmUpFactor = Math.max(
        (optimizer.steps + 1) / WARM_UP.steps,
        (getProgressFraction() - initialFraction) / WARM_UP.fraction,
      );
      const rate = schedule.learningRate * Math.min(1, warmUpFactor) * (1 - getProgressFraction());
      history.push(runStep(model, batch, (gradient) => optimizer.update(gradient, rate)));
      await history.at(-1);
      progress.steps++;
      // The first step compiles the kernels.
      if (optimizer.steps > 1) progress.seconds += getCpuSeconds() - startS;
    }
    const stepLosses = await Promise.all(history);
    const losses = Array.from(stepLosses[0], (_, task) => mean(stepLosses.map((step) => step[task])));
    await schedule.report(losses);
    if (!losses.every(Number.isFinite)) break;
    await model.saveCheckpoint();
  }
  optimizer.dispose();
}

/** Prints the run's progress. Throws if a loss is not finite. */
export function logProgress({ progress }: TrainableModel, losses: number[], heldOut: string): void {
  if (!losses.every(Number.isFinite)) throw new Error("The loss diverged: lower the learning rate.");
  const formatted = losses.map((loss) => loss.toFixed(3)).join(" ");
  console.log(`step ${progress.steps}, ${progress.seconds.toFixed(0)} s, loss ${formatted}\n${heldOut}`);
}

/** Runs one optimizer step, and returns each task's loss. */
function runStep(model: TrainableModel, batch: Batch, update: (gradient: tf.Tensor) => void) {
  let losses!: tf.Tensor;
  tf.tidy(() => {
    const gradient = model.computeGradient((tensors) => {
      losses = tf.keep(tf.stack(batch.computeLosses(model.forward(batch.inputs, tensors))));
      return tf.sum(losses);
    });
    update(gradient);
  });
  return losses.data<"float32">().finally(() => losses.dispose());
}
