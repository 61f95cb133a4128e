import type { Random } from "../../src/dsp/random.ts";
import type { Network } from "../../src/inference/network.ts";
import type { Batch } from "../training/fit.ts";
import type { Predict } from "../../src/inference/network.ts";

/** One training run of the comparison. */
export interface Experiment<Predictions = unknown> {
  network: Network;
  /** Each gets a short trial, and the best is used for training. */
  learningRates: number[];
  weightDecay: number;
  /** All batches have the same size. `computeLosses` must not read tensor values. */
  createBatch(random: Random): Batch;
  /**
   * Evaluates on the validation set. `loss` selects the learning rate, because it still ranks networks whose `error` is
   * near 1.
   */
  validate(predict: Predict): Promise<{ error: number; loss: number }>;
  /** Returns the test-set predictions, as plain data or typed arrays. */
  test(predict: Predict): Promise<Predictions>;
}
