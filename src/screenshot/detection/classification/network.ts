// The region classifier's forward pass. `research/training/detector/network.ts` defines the same layers for training.
import type { ClassifierInputs } from "./inputs.ts";
import { PATCH_SHAPE } from "./patch.ts";

/** `models/detector/model.json`. */
export interface ClassifierWeights {
  /** The standardization of each feature. */
  means: number[];
  deviations: number[];
  /** By "layer/kernel" and "layer/bias", in TensorFlow's order. Each weight is `scale` times its code. */
  weights: Record<string, { scale: number; codes: number[] }>;
}

/** `kernel` has one row of inputs for each output, so that each dot product reads consecutive values. */
interface Layer {
  kernel: Float32Array;
  bias: Float32Array;
}

const KERNEL_SIZE = 3;
const STRIDE = 2;

/** Returns a function that computes the logits of one region, in the order of `OUTPUT_OFFSETS`. */
export function createClassifier({ means, deviations, weights }: ClassifierWeights) {
  const readLayer = (name: string): Layer => {
    const [kernel, bias] = ["kernel", "bias"].map((part) => {
      const { scale, codes } = weights[`${name}/${part}`];
      return new Float32Array(codes).map((code) => scale * code);
    });
    const inputCount = kernel.length / bias.length;
    return { kernel: kernel.map((_, i) => kernel[(i % inputCount) * bias.length + Math.floor(i / inputCount)]), bias };
  };
  const convolutions = ["conv0", "conv1", "conv2"].map(readLayer);
  const [patchLayer, featureLayer, hiddenLayer, outputLayer] = ["patch", "features", "hidden", "output"].map(readLayer);
  return ({ patch, features }: Pick<ClassifierInputs, "patch" | "features">): Float32Array => {
    let activations = new Float32Array(patch.length);
    for (let i = 0; i < patch.length; i++) activations[i] = patch[i] / 255;
    convolutions.forEach((layer, i) => {
      activations = applyConvolution(activations, PATCH_SHAPE[0] / STRIDE ** i, PATCH_SHAPE[1] / STRIDE ** i, layer);
    });
    const standardized = features.map((value, i) => (value - means[i]) / deviations[i]);
    const joined = Float32Array.of(...applyDense(activations, patchLayer), ...applyDense(standardized, featureLayer));
    return applyDense(applyDense(joined, hiddenLayer), outputLayer, -Infinity);
  };
}

/** A strided convolution with ReLU. As TensorFlow's "same" padding does for even sizes, it pads only after the last cell. */
function applyConvolution(input: Float32Array, columnCount: number, rowCount: number, layer: Layer) {
  const channelCount = input.length / (columnCount * rowCount);
  const filterCount = layer.bias.length;
  const output = new Float32Array((filterCount * columnCount * rowCount) / STRIDE ** 2);
  const window = new Float32Array(KERNEL_SIZE * KERNEL_SIZE * channelCount);
  for (let x = 0, offset = 0; x < columnCount; x += STRIDE) {
    for (let y = 0; y < rowCount; y += STRIDE, offset += filterCount) {
      const validLength = Math.min(KERNEL_SIZE, rowCount - y) * channelCount;
      for (let column = x, target = 0; column < x + KERNEL_SIZE; column++) {
        const start = (column * rowCount + y) * channelCount;
        for (let i = 0; i < KERNEL_SIZE * channelCount; i++) {
          window[target++] = column < columnCount && i < validLength ? input[start + i] : 0;
        }
      }
      writeLayerOutputs(window, layer, 0, output, offset);
    }
  }
  return output;
}

/** A `minOutput` of 0 is ReLU. */
function applyDense(input: Float32Array, layer: Layer, minOutput = 0): Float32Array {
  const output = new Float32Array(layer.bias.length);
  writeLayerOutputs(input, layer, minOutput, output, 0);
  return output;
}

/** Computes two outputs per pass, which makes consecutive additions independent. Every layer has an even output count. */
function writeLayerOutputs(
  input: Float32Array,
  { kernel, bias }: Layer,
  minOutput: number,
  output: Float32Array,
  offset: number,
): void {
  const { length } = input;
  for (let unit = 0; unit < bias.length; unit += 2) {
    let first = bias[unit];
    let second = bias[unit + 1];
    for (let i = 0, index = unit * length; i < length; i++, index++) {
      first += input[i] * kernel[index];
      second += input[i] * kernel[index + length];
    }
    output[offset + unit] = Math.max(minOutput, first);
    output[offset + unit + 1] = Math.max(minOutput, second);
  }
}
