import "fake-indexeddb/auto";
import { IDBFactory } from "fake-indexeddb";
import { vi } from "vitest";
import { MissingInputError } from "../../src/core/errors.ts";
import { createErrorResult } from "../../src/core/result.ts";

/** The content of a test file, from which `analyzeFake` computes its results. Without `panels`, it is a waveform. */
export interface FakeFile {
  panels?: { box: number[]; printedBaudHz?: number }[];
}

async function analyzeFake([{ name, blob }], settings, hasOcr: boolean) {
  const { panels }: FakeFile = JSON.parse(await blob.text());
  const createResult = (baudHz) => {
    const value = baudHz / 1e9;
    const baudGBd = baudHz
      ? { value, interval: [value, value], method: "measured" }
      : { value: null, code: "unspecified", reason: "", needsRate: true };
    return { files: [name], status: "ok", estimates: { baudGBd }, measurements: {}, notes: [] };
  };
  if (!panels) {
    if (!settings.sampleRateHz) return [createErrorResult([name], new MissingInputError("", { what: "sample-rate" }))];
    const source = { format: "NPY", channels: ["1"], available: ["1"] };
    return [{ ...createResult(settings.sampleRateHz / 2), kind: "pam", source }];
  }
  return (settings.crop ? [{ box: settings.crop }] : panels).map(({ box, printedBaudHz }) => ({
    ...createResult(settings.baudHz ?? (hasOcr ? printedBaudHz : undefined)),
    kind: "screenshot",
    panel: { box, unitIntervalPx: 40 },
    plots: { amplitudeUnit: `plot at ${box[0]}` },
  }));
}

function createStorage() {
  const items = new Map();
  return {
    getItem: (key) => items.get(key) ?? null,
    setItem: (key, value) => items.set(key, value),
    removeItem: (key) => items.delete(key),
  };
}

/** Starts with an empty browser profile. */
export function resetBrowser(): void {
  vi.stubGlobal("indexedDB", new IDBFactory());
  vi.stubGlobal("localStorage", createStorage());
  vi.stubGlobal("sessionStorage", createStorage());
  vi.stubGlobal("window", globalThis);
  vi.stubGlobal("location", { hash: "" });
  vi.stubGlobal("isSecureContext", false);
  vi.stubGlobal("DragEvent", class {});
  vi.stubGlobal("matchMedia", () => new EventTarget());
  vi.stubGlobal("document", { documentElement: { dataset: {} } });
  vi.stubGlobal(
    "BroadcastChannel",
    class {
      postMessage() {}
    },
  );
}

/** Loads the app's stores as a new page does, on the current browser profile and with a fake worker. */
export async function loadPage() {
  const events = new EventTarget();
  vi.stubGlobal("addEventListener", events.addEventListener.bind(events));
  const gates = { analysis: Promise.resolve(), ocr: Promise.resolve() };
  const worker = {
    analyze: vi.fn((files, settings) => gates.analysis.then(() => analyzeFake(files, settings, true))),
    async analyzeBeforeOcr(files, settings) {
      await gates.analysis;
      const results = await analyzeFake(files, settings, false);
      return { results, checkpoint: results[0].panel && !settings.baudHz ? [] : undefined };
    },
    resumeOcr: (_checkpoint, files, settings) => gates.ocr.then(() => analyzeFake(files, settings, true)),
  };
  vi.resetModules();
  vi.doMock("../../src/app/worker/pool.ts", () => ({ runInWorker: (task) => task(worker) }));
  vi.doMock("file-selector", () => ({ fromEvent: async (files) => files }));
  const app = {
    ...(await import("../../src/storage/history.ts")),
    ...(await import("../../src/app/stores/captures.ts")),
    ...(await import("../../src/app/stores/databaseReset.ts")),
    ...(await import("../../src/app/stores/jobs.ts")),
    ...(await import("../../src/app/stores/notices.ts")),
    ...(await import("../../src/app/stores/panels.ts")),
    ...(await import("../../src/app/captures/batchOffer.ts")),
    ...(await import("../../src/app/captures/editing.ts")),
    ...(await import("../../src/app/captures/selection.ts")),
    ...(await import("../../src/app/captures/summary.ts")),
    ...(await import("../../src/app/shell/importFiles.ts")),
    ...(await import("../../src/app/shell/projectActions.ts")),
  };
  app.watchDatabaseReset();
  await app.loadCaptures();
  await app.resumeAnalyses();

  const findCapture = (name: string) => app.useCaptures.getState().captures.find(({ files }) => files[0] === name);
  return {
    ...app,
    worker,
    findCapture,
    /** Blocks a stage of the worker until the returned function is called. */
    blockStage(stage: keyof typeof gates): () => void {
      let unblock;
      gates[stage] = new Promise((resolve) => (unblock = resolve));
      return unblock;
    },
    /** A string is the text of the file. */
    dropFiles: (files: Record<string, FakeFile | string>) =>
      app.importFiles(
        Object.entries(files).map(([path, content]) =>
          Object.assign(new Blob([typeof content === "string" ? content : JSON.stringify(content)]), { path }),
        ),
      ),
    /** The baud rate of each result of each capture, in GBd. */
    listRates: () =>
      app.useCaptures
        .getState()
        .captures.map(({ results }) => results.map(({ estimates }) => estimates.baudGBd?.value ?? null)),
    getView(name: string, resultIndex = 0) {
      const capture = findCapture(name);
      const scope = app.getSettingsScope(capture, resultIndex);
      const settings = app.getPanelSettings(app.getLatestRequest(capture), app.getPanelId(capture, resultIndex));
      return { capture, result: capture.results[resultIndex], scope, settings };
    },
    getLastNotice: () => app.useNotices.getState().notices.at(-1),
    unload: () => events.dispatchEvent(new Event("pagehide")),
  };
}

export function createImage(printedBaudHz?: number): FakeFile {
  return { panels: [{ box: [0, 0, 100, 60], printedBaudHz }] };
}
