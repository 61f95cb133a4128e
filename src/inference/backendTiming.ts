import type { Host } from "../core/host.ts";
import { quantile } from "../dsp/statistics.ts";
import { type Backend, getCurrentBackend, selectWasmBackend, startWebGpu } from "./backend.ts";
import { loadModel } from "./model.ts";
import { createProbeInputs, type Network } from "./network.ts";

export interface BackendTiming {
  /** Identifies the adapter and the models that were timed. */
  key: string;
  fastest: Backend;
  /** The networks' time for one capture. `webgpu` is absent if it failed. */
  captureMs: { wasm: number; webgpu?: number };
}

const TIMED_RUN_COUNT = 7;
/** WebGPU compiles its shaders in each new worker, so the time to load the models is shared among this many captures. */
const CAPTURES_PER_LOAD = 200;

/** Times one run of each network on the current backend, including its fraction of the loading time. */
async function measureCaptureMs(host: Host, networks: Network[]): Promise<number> {
  const loadStartMs = performance.now();
  // Models are cached by host, so a copy of `host` forces a load.
  const models = await Promise.all(networks.map((network) => loadModel({ ...host }, network)));
  const loadMs = performance.now() - loadStartMs;
  const inputs = networks.map(createProbeInputs);
  const timesMs: number[] = [];
  while (timesMs.length < TIMED_RUN_COUNT) {
    const startMs = performance.now();
    for (const [i, model] of models.entries()) await model.run(inputs[i]);
    timesMs.push(performance.now() - startMs);
  }
  return quantile(timesMs, 0.5) + loadMs / CAPTURES_PER_LOAD;
}

/**
 * Times `networks` on both backends, unless `previous` has the same adapter and models. Returns undefined without a
 * hardware adapter, since a software adapter is far slower than wasm. The current backend is preserved.
 */
export async function measureBackends(
  host: Host,
  networks: Network[],
  previous?: BackendTiming,
): Promise<BackendTiming | undefined> {
  const info = (await navigator.gpu?.requestAdapter())?.info;
  if (!info || info.isFallbackAdapter) return undefined;
  const models = await Promise.all(networks.map((network) => loadModel(host, network)));
  const key = [info.vendor, info.architecture, info.device, ...models.map(({ id }) => id)].join(" ");
  if (key === previous?.key) return previous;

  const initialBackend = getCurrentBackend();
  await selectWasmBackend();
  const wasmMs = await measureCaptureMs(host, networks);
  const elapsedMs = (await startWebGpu()) ? await measureCaptureMs(host, networks) : undefined;
  // After a failed self-test, the runs were on wasm.
  const webgpuMs = getCurrentBackend() === "webgpu" ? elapsedMs : undefined;
  if (initialBackend === "wasm") await selectWasmBackend();
  const fastest = webgpuMs !== undefined && webgpuMs < wasmMs ? "webgpu" : "wasm";
  return { key, fastest, captureMs: { wasm: wasmMs, webgpu: webgpuMs } };
}
