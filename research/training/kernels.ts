import * as tf from "@tensorflow/tfjs-core";

/** Replaces a backend's kernel. When `replacement` returns false, the built-in kernel runs. */
export function replaceKernel<Attributes>(
  kernelName: string,
  backendName: string,
  replacement: (inputs: Record<string, tf.Tensor4D>, attributes: Attributes) => tf.Tensor | false,
): void {
  const builtIn = tf.getKernel(kernelName, backendName);
  tf.unregisterKernel(kernelName, backendName);
  tf.registerKernel({
    ...builtIn,
    kernelFunc: (call) =>
      tf.tidy(() => replacement(call.inputs as Record<string, tf.Tensor4D>, call.attrs as Attributes)) ||
      builtIn.kernelFunc(call),
  });
}

type Shape = [number, number, number, number];
export type ConvolutionAttributes = tf.Conv2DAttrs & { inputShape?: Shape; filterShape?: Shape };

/** Returns a convolution's sizes, from the arguments of its forward or gradient kernel. Assumes no dilation. */
export function getConvolutionGeometry(inputs: Record<string, tf.Tensor4D>, attributes: ConvolutionAttributes) {
  const { strides, pad, inputShape = inputs.x.shape, filterShape = inputs.filter.shape } = attributes;
  return tf.backend_util.computeConv2DInfo(inputShape, filterShape, strides, 1, pad);
}
export type Geometry = ReturnType<typeof getConvolutionGeometry>;
