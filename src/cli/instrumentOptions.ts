import type { AcquisitionOptions } from "../instruments/acquisitions.ts";
import { parseResource } from "../instruments/resource.ts";
import { connectSocket } from "../platform/node/sockets.ts";
import { DEFAULT_INTERVAL_S, DEFAULT_TIMEOUT_S, type InstrumentFlags } from "./instrumentFlags.ts";
import { printWarning } from "./terminal.ts";

/** Throws `InputError` for an invalid `resourceString`. */
export function createAcquisitionOptions(resourceString: string, flags: InstrumentFlags): AcquisitionOptions {
  const { acquire, sources, interval = DEFAULT_INTERVAL_S, timeout = DEFAULT_TIMEOUT_S } = flags;
  return {
    resource: parseResource(resourceString),
    connect: connectSocket,
    dataKind: acquire,
    sources,
    intervalMs: 1000 * interval,
    timeoutMs: 1000 * timeout,
    printMessage: printWarning,
  };
}
