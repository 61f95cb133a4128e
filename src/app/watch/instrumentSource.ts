import { InputError } from "../../core/errors.ts";
import { BRIDGE_HEADERS, BRIDGE_PATHS, BRIDGE_STATUS, type BridgeError } from "../../instruments/bridgeProtocol.ts";
import { waitForDelay } from "../../monitor/delay.ts";
import type { FrameFile, Source, SourceEvent } from "../../monitor/source.ts";
import { analyzeFrameFiles } from "./frameAnalysis.ts";

const RETRY_DELAY_MS = 1000;

/** Returns undefined if the server is unreachable. */
async function fetchAcquisition(signal: AbortSignal): Promise<{ response: Response; blob: Blob } | undefined> {
  try {
    const response = await fetch(BRIDGE_PATHS.next, { method: "POST", signal });
    return { response, blob: await response.blob() };
  } catch (error) {
    if (error instanceof TypeError || signal.aborted) return undefined;
    throw error;
  }
}

async function* readEvents(resource: string, signal: AbortSignal): AsyncGenerator<SourceEvent> {
  while (!signal.aborted) {
    const acquisition = await fetchAcquisition(signal);
    // The server may have been restarted for another instrument, whose data belongs to another trend.
    if (acquisition?.response.headers.get(BRIDGE_HEADERS.resource) !== resource) {
      yield { type: "lost", message: `The server has stopped. Run lightbench serve --instrument ${resource}` };
      await waitForDelay(RETRY_DELAY_MS, signal);
      continue;
    }
    const { response, blob } = acquisition;
    if (!response.ok) {
      const { message }: BridgeError = JSON.parse(await blob.text());
      if (response.status === BRIDGE_STATUS.unsupported) throw new InputError("invalid-setting", message);
      yield { type: "lost", message };
      continue;
    }
    const arrivedMs = Date.now();
    const files: FrameFile[] = [{ name: response.headers.get(BRIDGE_HEADERS.fileName)!, blob }];
    const results = await analyzeFrameFiles(files, signal);
    yield { type: "frame", frame: { arrivedMs, results, loadFiles: async () => files } };
  }
}

/** The instrument of `lightbench serve --instrument`, or undefined on any other server and offline. */
export async function findInstrumentSource(): Promise<Source | undefined> {
  const response = await fetch(BRIDGE_PATHS.info, { method: "HEAD" }).catch(() => undefined);
  const resource = response?.headers.get(BRIDGE_HEADERS.resource);
  if (!resource) return undefined;
  return {
    kind: "instrument",
    id: resource,
    name: resource,
    intervalMs: Number(response?.headers.get(BRIDGE_HEADERS.intervalMs)),
    readEvents: (signal) => readEvents(resource, signal),
  };
}
