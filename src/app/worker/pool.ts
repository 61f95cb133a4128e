import { create } from "zustand";
import type { Backend } from "../../inference/backend.ts";
import { createWorkerPool } from "../../platform/browser/pool.ts";
import { getPreferredBackend } from "../stores/preferences.ts";
import type { WorkerApi } from "./api.ts";

export type { Priority } from "../../platform/browser/pool.ts";

/** Each worker holds its own networks, OCR engine and capture, so more workers would use too much memory. */
const MAX_WORKERS = 3;

/** The backend that the last job ran on. */
export const useBackend = create<{ name?: Backend }>(() => ({}));

export const runInWorker = createWorkerPool<WorkerApi, Backend>({
  maxWorkers: Math.min(navigator.hardwareConcurrency, MAX_WORKERS),
  createWorker: () => new Worker(new URL("./main.ts", import.meta.url), { type: "module" }),
  getConfig: getPreferredBackend,
  initializeWorker: (api, backend) => api.startBackend(backend),
  onJobSettled: async (api) => useBackend.setState({ name: await api.getBackend() }),
});
