import { countElements } from "../dsp/shape.ts";
import type { Network, Predict } from "./network.ts";

/** WebGPU compiles a shader for each tensor shape on first use, so GPU batches are padded to one of these sizes. */
export const GPU_BATCH_SIZES = [1, 4, 16, 64];
const MAX_BATCH_SIZE = Math.max(...GPU_BATCH_SIZES);

export function countExamples(network: Network, inputs: Float32Array[]): number {
  return inputs[0].length / countElements(network.inputs[0]);
}

/** Repeats the examples of `inputs` cyclically, up to `count` examples. */
export function repeatExamples(
  network: Pick<Network, "inputs">,
  inputs: Float32Array[],
  count: number,
): Float32Array[] {
  return inputs.map((input, i) => {
    const repeated = new Float32Array(count * countElements(network.inputs[i]));
    for (let offset = 0; offset < repeated.length; offset += input.length) {
      repeated.set(input.subarray(0, repeated.length - offset), offset);
    }
    return repeated;
  });
}

export function concatArrays(arrays: Float32Array[]): Float32Array {
  const result = new Float32Array(arrays.reduce((total, { length }) => total + length, 0));
  let offset = 0;
  for (const array of arrays) {
    result.set(array, offset);
    offset += array.length;
  }
  return result;
}

/** Dynamic batching: merges the calls made together, or while `runBatch` is running, into the fewest batches. */
export function batchCalls(network: Network, runBatch: Predict): Predict {
  const exampleSizes = network.inputs.map(countElements);
  let idle: Promise<unknown> = Promise.resolve();
  let pending: { calls: Float32Array[][]; exampleCount: number; outputs: Promise<Float32Array> } | undefined;

  async function runPendingCalls(): Promise<Float32Array> {
    const { calls, exampleCount } = pending!;
    pending = undefined;
    const inputs = exampleSizes.map((_, i) => concatArrays(calls.map((call) => call[i])));
    const outputs: Float32Array[] = [];
    for (let start = 0; start < exampleCount; start += MAX_BATCH_SIZE) {
      const end = start + MAX_BATCH_SIZE;
      outputs.push(
        await runBatch(inputs.map((input, i) => input.subarray(start * exampleSizes[i], end * exampleSizes[i]))),
      );
    }
    return concatArrays(outputs);
  }

  return async (inputs) => {
    const exampleCount = countExamples(network, inputs);
    // An input of the wrong length would misalign the examples of all later calls in the batch.
    if (exampleCount % 1 || exampleSizes.some((size, i) => inputs[i].length !== exampleCount * size)) {
      const lengths = inputs.map(({ length }) => length).join(", ");
      throw new Error(
        `Input lengths ${lengths} do not match the ${network.name} network's example sizes ${exampleSizes.join(", ")}.`,
      );
    }
    if (!pending) {
      pending = { calls: [], exampleCount: 0, outputs: idle.then(runPendingCalls) };
      // A failure reaches the callers through `outputs`, and must not block the next batch.
      idle = Promise.allSettled([pending.outputs]);
    }
    const batch = pending;
    const start = batch.exampleCount;
    batch.calls.push(inputs);
    batch.exampleCount += exampleCount;
    const outputs = await batch.outputs;
    const rowLength = outputs.length / batch.exampleCount;
    return outputs.slice(start * rowLength, (start + exampleCount) * rowLength);
  };
}
