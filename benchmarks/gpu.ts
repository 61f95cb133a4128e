import { cpus } from "node:os";
import { nodeHost } from "../src/platform/node/host.ts";
import { getCurrentBackend, selectWasmBackend } from "../src/inference/backend.ts";
import { measureBackends } from "../src/inference/backendTiming.ts";
import { eyeNetwork } from "../src/inference/eye/network.ts";
import { loadModel } from "../src/inference/model.ts";
import { createProbeInputs } from "../src/inference/network.ts";
import { osnrNetwork } from "../src/inference/osnr/network.ts";
import { GPU_BATCH_SIZES, repeatExamples } from "../src/inference/batching.ts";
import { shippedMobileNet, shippedOptInception } from "../src/inference/papers/shipped.ts";
import { startDawn } from "./dawn.ts";
import { measureWarmMs } from "./measure.ts";

const timesMs: Record<string, Record<string, number>> = {};

async function measureModels(): Promise<void> {
  // Models are cached by host, so a copy of the host forces a load.
  const host = { ...nodeHost };
  for (const network of [eyeNetwork, osnrNetwork, shippedMobileNet, shippedOptInception]) {
    const start = performance.now();
    const model = await loadModel(host, network);
    const row: Record<string, number> = { load: Math.round(performance.now() - start) };
    for (const batchSize of GPU_BATCH_SIZES) {
      const inputs = repeatExamples(model, createProbeInputs(model), batchSize);
      row[`batch of ${batchSize}`] = Number((await measureWarmMs(() => model.run(inputs), 15)).toFixed(2));
    }
    timesMs[`${network.name} on ${getCurrentBackend()}`] = row;
  }
}

console.log(`${await startDawn()}; ${cpus()[0].model}; Node ${process.version}. Medians, in ms.`);
await measureModels();
await selectWasmBackend();
await measureModels();
console.table(timesMs);
console.log("Automatic:", await measureBackends(nodeHost, [eyeNetwork]));
// Dawn keeps the process alive.
process.exit();
