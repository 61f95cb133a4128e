import { createRequire } from "node:module";
import { resolve } from "node:path";
import { startBackend } from "../src/inference/backend.ts";

/** Starts the WebGPU backend in Node on Dawn, which `research/training/setup.sh` installs. Returns the adapter's name. */
export async function startDawn(): Promise<string> {
  const dawn: { create(options: string[]): GPU; globals: object } = createRequire(resolve(".training/"))(
    resolve(".training/node_modules/webgpu"),
  );
  Object.assign(globalThis, dawn.globals);
  Object.defineProperty(globalThis, "navigator", { value: { gpu: dawn.create([]) } });
  if ((await startBackend({ prefer: "webgpu" })) !== "webgpu") throw new Error("No WebGPU adapter was found.");
  return (await navigator.gpu.requestAdapter())!.info.device;
}
