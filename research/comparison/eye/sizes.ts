/** The hyperparameters of the eye study. `pixels` is a multiple of 32, and `width` is 1 at the published size. */
export const SIZES = {
  vgg: { width: 0.25, pixels: 64, batchSize: 32, learningRates: [2e-4, 6e-4, 2e-3] },
  "resnet-18": { width: 0.25, pixels: 64, batchSize: 32, learningRates: [1e-3, 3e-3, 1e-2] },
  "mobilenet-v3": { width: 0.5, pixels: 64, batchSize: 64, learningRates: [1e-3, 3e-3, 1e-2] },
  "efficientnet-v2": { width: 0.25, pixels: 64, batchSize: 48, learningRates: [5e-4, 1.5e-3, 5e-3] },
  "mobilenet-mtl": { width: 0.5, pixels: 64, batchSize: 64, learningRates: [1e-3, 3e-3, 1e-2] },
};
