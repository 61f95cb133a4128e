import { setWasmPaths } from "@tensorflow/tfjs-backend-wasm";
import * as tf from "@tensorflow/tfjs-core";

export type Backend = "webgpu" | "wasm";

export interface BackendOptions {
  /** Default: "wasm", which is also the fallback. */
  prefer?: Backend;
  /** The location of the `.wasm` files in a browser: a directory URL, or a URL for each file name. */
  wasmPaths?: Parameters<typeof setWasmPaths>[0];
}

let startup: Promise<Backend> | undefined;
let hasLostDevice = false;

/** Starts this thread's backend. Only the first call's `options` apply. */
export function startBackend(options: BackendOptions = {}): Promise<Backend> {
  return (startup ??= initializeBackend(options));
}

/** Returns the active backend, which changes to wasm after a GPU failure. */
export function getCurrentBackend(): Backend {
  return tf.getBackend() === "webgpu" ? "webgpu" : "wasm";
}

export function isDeviceLost(): boolean {
  return hasLostDevice;
}

export async function selectWasmBackend(): Promise<Backend> {
  if (!(await tf.setBackend("wasm"))) throw new Error("WebAssembly could not be started, so no network can run.");
  return "wasm";
}

async function initializeBackend({ prefer, wasmPaths }: BackendOptions): Promise<Backend> {
  // Production mode also suppresses the advice to install tfjs-node, which would appear in the CLI's output.
  tf.env().set("PROD", true);
  tf.env().set("WASM_HAS_MULTITHREAD_SUPPORT", false);
  if (wasmPaths) setWasmPaths(wasmPaths);
  return prefer === "webgpu" && (await startWebGpu()) ? "webgpu" : selectWasmBackend();
}

/** Switches to WebGPU, and returns whether that succeeded. */
export async function startWebGpu(): Promise<boolean> {
  try {
    if (!(await globalThis.navigator?.gpu?.requestAdapter())) return false;
    await import("@tensorflow/tfjs-backend-webgpu");
    // Otherwise small operations are forwarded to the cpu backend, which is not loaded.
    tf.env().set("WEBGPU_CPU_FORWARD", false);
    if (!(await tf.setBackend("webgpu"))) throw new Error("No device was created.");
  } catch (error) {
    console.warn("WebGPU could not be started; falling back to WebAssembly.", error);
    await selectWasmBackend();
    return false;
  }
  const { device } = tf.backend() as tf.KernelBackend & { device: GPUDevice };
  void device.lost.then(() => (hasLostDevice = true));
  return true;
}
