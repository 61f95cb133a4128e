import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { sum } from "../src/dsp/statistics.ts";
import { TYPICAL_BENCH } from "../src/simulator/direct/bench.ts";
import { renderPanels } from "../src/simulator/screen/screen.ts";
import {
  addFiles,
  getRegion,
  expect,
  fillField,
  expectAccessible,
  createFile,
  LINK,
  createPngFile,
  getCaptureRows,
  createScreenshot,
  waitForAnalysis,
  test,
  submitField,
  readCardValue,
} from "./support.ts";

const { file: eye } = createScreenshot("eye.png", {}, { width: 640, height: 400 });
const createEyeFiles = (count: number) => Array.from({ length: count }, (_, i) => ({ ...eye, name: `eye-${i}.png` }));
const getBackendButton = (page: Page) => page.getByRole("button", { name: /^Preferences/ });

async function chooseWebGpu(page: Page) {
  await getBackendButton(page).click();
  await page.getByRole("combobox", { name: "Backend" }).selectOption("webgpu");
  await page.keyboard.press("Escape");
}

/** Runs `code` in each of the app's workers before the worker's own script. */
async function prepareWorkers(page: Page, code: () => void) {
  await page.context().route("**/assets/main-*.js", async (route) => {
    const response = await route.fetch();
    await route.fulfill({ response, body: `(${code})();${await response.text()}` });
  });
}

test("WebGPU agrees with wasm, and a lost device falls back to it", async ({ page }) => {
  await prepareWorkers(page, () => {
    const { requestDevice } = GPUAdapter.prototype;
    GPUAdapter.prototype.requestDevice = async function (options) {
      const device = await requestDevice.call(this, options);
      Object.assign(globalThis, { loseDevice: () => device.destroy() });
      return device;
    };
  });
  await page.goto("./");
  await expect(getBackendButton(page)).toHaveText("WebAssembly");
  await addFiles(page, eye);
  await submitField(page, "Symbol rate (GBd)", "26");
  await expect(getRegion(page, "OSNR")).toContainText("90%");
  await waitForAnalysis(page);
  const readCards = () => Promise.all(["Roll-off", "Shaping rate", "OSNR"].map((name) => readCardValue(page, name)));
  const wasmValues = await readCards();

  async function expectSameValuesOn(name: string) {
    await page.getByRole("button", { name: "Analyze again" }).click();
    await waitForAnalysis(page);
    await expect(getBackendButton(page)).toHaveText(name);
    expect(await readCards()).toEqual(wasmValues);
  }
  await chooseWebGpu(page);
  await expect(getBackendButton(page)).toHaveText("WebGPU");
  await expectSameValuesOn("WebGPU");
  await Promise.all(page.workers().map((worker) => worker.evaluate("globalThis.loseDevice?.()")));
  await expectSameValuesOn("WebAssembly");
});

test("an image's panels run in one WebGPU pass, and a device lost during a batch changes no result", async ({
  page,
}) => {
  await prepareWorkers(page, () => {
    const counts = { passes: 0, lossPassIndex: Infinity };
    const { requestDevice } = GPUAdapter.prototype;
    const { mapAsync } = GPUBuffer.prototype;
    let device: GPUDevice;
    GPUAdapter.prototype.requestDevice = async function (options) {
      return (device = await requestDevice.call(this, options));
    };
    // A pass ends by reading its outputs back.
    GPUBuffer.prototype.mapAsync = function (...args) {
      const mapped = mapAsync.apply(this, args);
      if (++counts.passes >= counts.lossPassIndex) device.destroy();
      return mapped;
    };
    Object.assign(globalThis, { counts });
  });
  const links = (["NRZ", "PAM4", "PAM4"] as const).map((format) => ({ ...LINK, format, shapingRate: 1 }));
  const multiPanelFile = createPngFile(
    "split.png",
    renderPanels(links, TYPICAL_BENCH, 2, { width: 720, height: 480 }).image,
  );
  const evaluateInWorkers = (code: string) =>
    Promise.all(page.workers().map((worker) => worker.evaluate<number>(code)));
  await page.goto("./");
  await chooseWebGpu(page);
  await expect(getBackendButton(page)).toHaveText("WebGPU");
  await evaluateInWorkers("globalThis.counts && (counts.passes = 0)");
  await addFiles(page, multiPanelFile);
  await expect(getRegion(page, "Format")).toContainText(/^FormatNRZ/);
  await waitForAnalysis(page);
  // One pass computes all three panels, and one is the self-test of that batch size.
  expect(sum(await evaluateInWorkers("globalThis.counts?.passes ?? 0"))).toBe(2);
  await expect(getBackendButton(page)).toHaveText("WebGPU");

  await evaluateInWorkers("globalThis.counts && (counts.lossPassIndex = counts.passes + 1)");
  await addFiles(page, ...createEyeFiles(3));
  await expect(getCaptureRows(page).filter({ hasText: /eye-.*PAM4/ })).toHaveCount(3);
  await waitForAnalysis(page);
  expect(await evaluateInWorkers("globalThis.counts && +(counts.passes === counts.lossPassIndex)")).toContain(1);
});

test("a GPU that computes nothing fails the self-test, and the backend falls back to wasm", async ({ page }) => {
  await prepareWorkers(page, () => {
    GPUComputePassEncoder.prototype.dispatchWorkgroups = () => void Object.assign(globalThis, { wasDispatched: true });
  });
  await page.goto("./");
  await chooseWebGpu(page);
  await addFiles(page, eye);
  await expect(getRegion(page, "Format")).toContainText(/^FormatPAM4/);
  await expect(getBackendButton(page)).toHaveText("WebAssembly");
  expect(await Promise.all(page.workers().map((worker) => worker.evaluate("globalThis.wasDispatched")))).toContain(
    true,
  );
});

test("Automatic times a hardware adapter, and uses the faster backend", async ({ page }) => {
  await prepareWorkers(page, () => {
    Object.defineProperty(GPUAdapterInfo.prototype, "isFallbackAdapter", { value: false });
    // A clock that advances by 1 ms at each reading, and by 1 s before the GPU starts, so that wasm is the slower.
    let [timeMs, stepMs] = [0, 1000];
    performance.now = () => (timeMs += stepMs);
    const { requestDevice } = GPUAdapter.prototype;
    GPUAdapter.prototype.requestDevice = function (options) {
      stepMs = 1;
      return requestDevice.call(this, options);
    };
  });
  await page.goto("./");
  await expect(getBackendButton(page)).toHaveText("WebGPU");
  await getBackendButton(page).click();
  await expect(page.getByText(/ms per screenshot on WebAssembly, and [\d.]+ ms on WebGPU/)).toBeVisible();
});

test("corrupt weights give the status failed, and a retry succeeds", async ({ page, context }) => {
  await context.route("**/weights-*.bin", async (route) => {
    const response = await route.fetch();
    await route.fulfill({ response, body: (await response.body()).fill(0, 4000, 40_000) });
  });
  await page.goto("./");
  await addFiles(page, eye);
  await expect(getRegion(page, "Failed")).toContainText(/corrupt.*not in the file/);
  await expect(getCaptureRows(page)).toContainText("Failed");
  await context.unrouteAll({ behavior: "wait" });
  await page.getByRole("button", { name: "Retry all" }).click();
  await expect(getRegion(page, "Format")).toContainText(/^FormatPAM4/);
});

test("a programming error gives the status failed with its stack, and does not blame the file", async ({ page }) => {
  await prepareWorkers(page, () => {
    const { fill } = Float32Array.prototype;
    Float32Array.prototype.fill = function (...args) {
      if ("shouldThrow" in globalThis) throw new TypeError("Injected error");
      return fill.apply(this, args);
    };
  });
  await page.goto("./");
  await addFiles(page, eye);
  await expect(getRegion(page, "Format")).toContainText(/^FormatPAM4/);
  await waitForAnalysis(page);
  await Promise.all(page.workers().map((worker) => worker.evaluate("globalThis.shouldThrow = true")));
  await page.getByRole("button", { name: "Analyze again" }).click();
  await expect(getRegion(page, "Failed")).toContainText("Internal error in Lightbench: Injected error");
  await page.getByText("Stack trace").click();
  await expect(page.getByText(/TypeError: Injected error\s+at /)).toBeVisible();
  await expectAccessible(page);

  await Promise.all(page.workers().map((worker) => worker.evaluate("delete globalThis.shouldThrow")));
  await page.getByRole("button", { name: "Retry", exact: true }).click();
  await expect(getRegion(page, "Format")).toContainText(/^FormatPAM4/);
});

test("a batch completes after its workers terminate", async ({ page }) => {
  await page.goto("./");
  await addFiles(page, ...createEyeFiles(4));
  await expect(getCaptureRows(page).filter({ hasText: "PAM4" }).first()).toBeVisible();
  // `evaluate` rejects if its worker closes before it replies.
  await Promise.allSettled(page.workers().map((worker) => worker.evaluate("setTimeout(close)")));
  await expect(getCaptureRows(page).filter({ hasText: "PAM4" })).toHaveCount(4);
  await waitForAnalysis(page);
});

test("canceling keeps the analyzed captures and erases the others", async ({ page }) => {
  await page.goto("./");
  await addFiles(page, ...createEyeFiles(20));
  await expect(getCaptureRows(page).first()).toContainText("PAM4");
  await page.getByRole("button", { name: "Cancel" }).click();
  await waitForAnalysis(page);
  await expect(getCaptureRows(page).filter({ hasNotText: "PAM4" })).toHaveCount(0);
  await expect(page.getByText("20 captures")).toBeHidden();
  await addFiles(page, { ...eye, name: "after.png" });
  await expect(getCaptureRows(page).first()).toHaveText(/after.png.*PAM4/);
});

test("2,000 files dropped at once, 10% of them empty, each get a result", async ({ page }) => {
  const column = Array.from({ length: 256 }, (_, i) => i % 7).join("\n");
  await page.goto("./");
  await addFiles(page, ...Array.from({ length: 2000 }, (_, i) => createFile(`run-${i}.csv`, i % 10 ? column : "")));
  await expect(page.getByText("2,000 captures")).toBeVisible();
  await waitForAnalysis(page);
  for (const [words, count] of [
    ["empty", "200"],
    ["empty 0.csv", "200"],
    ["needs input", "1800"],
  ]) {
    await fillField(page.getByRole("searchbox"), words);
    await expect(getCaptureRows(page).first()).toHaveAttribute("aria-setsize", count);
  }
});

test("a large drop recognizes files by extension, and still reads a directory among them", async ({
  page,
  context,
}, info) => {
  const directory = info.outputPath("run 26.5");
  mkdirSync(directory);
  const paths = Array.from({ length: 60 }, (_, i) => info.outputPath(`run-${i}.npy`));
  for (const path of [...paths, join(directory, "inner.npy")]) writeFileSync(path, "");
  await page.goto("./");
  await page.getByRole("heading", { name: /Drop/ }).waitFor();
  const session = await context.newCDPSession(page);
  const data = { items: [], files: [...paths, directory], dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"] as const) {
    await session.send("Input.dispatchDragEvent", { type, x: 600, y: 400, data });
  }
  await expect(page.getByText("61 captures", { exact: true })).toBeVisible();
  await fillField(page.getByRole("searchbox"), "run 26.5/inner.npy");
  await expect(getCaptureRows(page)).toHaveText([/inner.npy.*empty/]);
});
