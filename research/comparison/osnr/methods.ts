import type { Network } from "../../../src/inference/network.ts";
import type { WindowNetworkOptions } from "../../../src/inference/papers/architecture.ts";
import { createOptInception, type OptInceptionVariant } from "../../../src/inference/papers/optInception.ts";
import { WINDOW_SAMPLES } from "../../../src/inference/papers/windowInput.ts";
import { createBasicCnn } from "../architectures/basicCnn.ts";
import { createInceptionV4 } from "../architectures/inceptionV4.ts";

/** Each run's width multiplier and batch size. */
export const SIZES = {
  "basic-cnn": { width: 0.5, batchSize: 64 },
  optinception: { width: 0.25, batchSize: 24 },
  "optinception-mini-fir": { width: 0.25, batchSize: 24 },
  "optinception-average": { width: 0.25, batchSize: 24 },
  "optinception-leaky": { width: 0.25, batchSize: 24 },
  "inception-v4": { width: 0.125, batchSize: 24 },
  "optinception-pro": { width: 0.125, batchSize: 24 },
};
export type RunId = keyof typeof SIZES;

const createVariantBuilder = (name: OptInceptionVariant) => (size: WindowNetworkOptions) =>
  createOptInception({ ...size, variant: name });

/** `published` is the paper's mean absolute error in dB, where it reports one. */
export const METHODS: Record<
  RunId,
  { name: string; published: number | null; build(size: WindowNetworkOptions): Network }
> = {
  "basic-cnn": { name: "Basic CNN", published: 0.357, build: createBasicCnn },
  optinception: { name: "OptInception", published: 0.148, build: createOptInception },
  "optinception-mini-fir": { name: "OptInception, mini-FIR", published: null, build: createVariantBuilder("mini-fir") },
  "optinception-average": {
    name: "OptInception, average pooling",
    published: null,
    build: createVariantBuilder("average"),
  },
  "optinception-leaky": { name: "OptInception, leaky", published: null, build: createVariantBuilder("leaky") },
  "inception-v4": { name: "Inception-v4, one dimension", published: null, build: createInceptionV4 },
  "optinception-pro": { name: "OptInception-Pro", published: 0.125, build: createVariantBuilder("pro") },
};

export function createRunNetwork(id: RunId): Network {
  return METHODS[id].build({ width: SIZES[id].width, samples: WINDOW_SAMPLES });
}
