import { once } from "node:events";
import type { Worker } from "node:worker_threads";
import { describe, expect, test } from "vitest";
import type { RgbaImage } from "../../src/core/capture.ts";
import { InputError, ModelLoadError } from "../../src/core/errors.ts";
import { nodeHost } from "../../src/platform/node/host.ts";

describe("nodeHost", () => {
  test("decodeImage rejects undecodable bytes with an InputError", async () => {
    await expect(nodeHost.decodeImage(new Uint8Array(100))).rejects.toBeInstanceOf(InputError);
  });

  test("readModelFile rejects a missing file with a ModelLoadError", async () => {
    await expect(nodeHost.readModelFile("eye/missing.bin")).rejects.toBeInstanceOf(ModelLoadError);
  });

  test("recognizeText rejects when the OCR thread dies, and starts a new thread for the next image", async () => {
    const image: RgbaImage = { kind: "image", width: 64, height: 32, rgba: new Uint8ClampedArray(8192).fill(255) };
    const workerEvent = once(process, "worker");
    await nodeHost.recognizeText(image, [32]);
    const [thread] = (await workerEvent) as [Worker];
    thread.postMessage = () => void thread.terminate();
    await expect(nodeHost.recognizeText(image, [32])).rejects.toThrow("The OCR engine stopped.");
    expect(await nodeHost.recognizeText(image, [32])).toEqual([""]);
  });
});
