import type { Tensor, Tensor2D, Tensor4D } from "@tensorflow/tfjs-core";
import type { Activation } from "./activations.ts";
import { countElements } from "../dsp/shape.ts";

/**
 * Returns the named weight: a trainable variable in training, a stored tensor in inference. `gain` scales its initial
 * values; a small gain starts a residual branch or an output near zero.
 */
export type GetWeight = <T extends Tensor>(name: string, shape: number[], gain?: number) => T;

/**
 * Applies batch normalization and `activation` to the output of the bias-free convolution `${layer}/kernel`. Used only
 * in training; afterward the normalization is folded into that kernel and `${layer}/bias`.
 */
export type Normalize = (x: Tensor4D, layer: string, activation: Activation) => Tensor4D;

/** A network is a plain function of its inputs and weights, so that training and inference run the same code. */
export interface Network {
  /** Also the name of its directory under `models/`. */
  name: string;
  /** The shape of each input, without the batch dimension. */
  inputs: number[][];
  /** Returns one row of outputs per example. `normalize` is set only in training. */
  forward(inputs: Tensor[], getWeight: GetWeight, normalize?: Normalize): Tensor2D;
}

/** Runs a network. Each input, and the output, holds one or more consecutive examples. */
export type Predict = (inputs: Float32Array[]) => Promise<Float32Array>;

/** `model.json`. The weights are stored in `weights.bin` as little-endian float32, in this order. */
export interface ModelFile<Details> {
  /** The network's name and a digest of its weights. */
  id: string;
  inputs: number[][];
  weights: { name: string; shape: number[] }[];
  /** The self-test's reference output, for `createProbeInputs`. */
  knownAnswer: number[];
  /** What the outputs mean, the trained ranges, and how the intervals are calibrated. */
  details: Details;
}

/** A network whose size is read from its `model.json`. */
export interface NetworkFamily {
  name: string;
  createNetwork(file: ModelFile<unknown>): Network;
}

export function createProbeInputs(network: Pick<Network, "inputs">): Float32Array[] {
  return network.inputs.map((shape) =>
    Float32Array.from({ length: countElements(shape) }, (_, i) => Math.sin(0.7 * i) / 2),
  );
}

/** Returns `name` followed by the first 8 hex digits of the SHA-256 of `weights`. */
export async function computeModelId(name: string, weights: ArrayBufferView<ArrayBuffer>): Promise<string> {
  const prefix = new DataView(await crypto.subtle.digest("SHA-256", weights)).getUint32(0);
  return `${name}-${prefix.toString(16).padStart(8, "0")}`;
}
