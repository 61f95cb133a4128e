import type { Settings } from "../core/settings.ts";
import { readAcquisitions } from "../instruments/acquisitions.ts";
import { UnsupportedInstrumentError } from "../instruments/errors.ts";
import { formatResource } from "../instruments/resource.ts";
import type { Source } from "../monitor/source.ts";
import { analyze } from "../pipeline/analyze.ts";
import { nodeHost } from "../platform/node/host.ts";
import { CommandError } from "./errors.ts";
import type { InstrumentFlags } from "./instrumentFlags.ts";
import { createAcquisitionOptions } from "./instrumentOptions.ts";
import { deferShutdown } from "./shutdown.ts";

export function createInstrumentSource(resourceString: string, flags: InstrumentFlags, settings: Settings): Source {
  const options = createAcquisitionOptions(resourceString, flags);
  const resource = formatResource(options.resource);
  return {
    kind: "instrument",
    id: resource,
    name: resource,
    intervalMs: options.intervalMs,
    async *readEvents(signal) {
      try {
        for await (const event of readAcquisitions(options, AbortSignal.any([signal, deferShutdown()]))) {
          if (event.type === "lost") {
            yield event;
            continue;
          }
          const { name, bytes } = event;
          const arrivedMs = Date.now();
          const results = await analyze([{ name, size: bytes.length, bytes: async () => bytes }], settings, nodeHost);
          const loadFiles = async () => [{ name, blob: new Blob([bytes]) }];
          yield { type: "frame", frame: { arrivedMs, results, loadFiles } };
        }
      } catch (error) {
        throw error instanceof UnsupportedInstrumentError ? new CommandError(error.message, { cause: error }) : error;
      }
    },
  };
}
