import { onTestFinished } from "vitest";
import { readAcquisitions, type AcquisitionOptions } from "../../src/instruments/acquisitions.ts";
import { InstrumentError } from "../../src/instruments/errors.ts";
import type { Resource } from "../../src/instruments/resource.ts";
import type { SimulationOptions } from "../../src/instruments/simulated/options.ts";
import { ByteReader } from "../../src/instruments/transports/byteReader.ts";
import type { Connection } from "../../src/instruments/transports/transport.ts";
import { createInstrumentServer } from "../../src/platform/node/simulatedInstrument.ts";
import { connectSocket } from "../../src/platform/node/sockets.ts";

/** Starts a simulated instrument on a free loopback port, until the end of the test. */
export async function startInstrument(
  simulation: Partial<SimulationOptions>,
  protocol: Resource["protocol"] = "socket",
) {
  const messages: string[] = [];
  const printedMessages: string[] = [];
  const onMessage = (message: string) => void messages.push(message);
  const server = createInstrumentServer({ dialect: "infiniium", sampleCount: 2000, ...simulation, onMessage });
  const port = await server.listen(0);
  const { instrument } = server;
  const options: AcquisitionOptions = {
    resource: { protocol, host: "127.0.0.1", port, subAddress: "hislip0" },
    connect: connectSocket,
    intervalMs: 0,
    timeoutMs: 20_000,
    printMessage: (message) => void printedMessages.push(message),
  };
  onTestFinished(() => server.close());

  function startAcquisitions(overrides: Partial<AcquisitionOptions> = {}) {
    const controller = new AbortController();
    const events = readAcquisitions({ ...options, ...overrides }, controller.signal);
    const stop = async () => (controller.abort(), void (await events.return(undefined)));
    onTestFinished(stop);
    return { readEvent: async () => (await events.next()).value, stop };
  }

  const getState = () => ({ ...instrument.settings, runState: instrument.runState });
  return { instrument, options, messages, printedMessages, startAcquisitions, getState };
}

export function encodeText(text: string): Uint8Array {
  return Uint8Array.from(text, (character) => character.charCodeAt(0));
}

/** A connection that delivers `bytes` in chunks of `chunkLength`, then fails, and records what is written to it. */
export function createScriptedConnection(
  bytes: ArrayLike<number>,
  chunkLength = 1,
): Connection & { written: number[][] } {
  const data = Uint8Array.from(bytes);
  const written: number[][] = [];
  let offset = 0;
  const reader = new ByteReader(async () => {
    if (offset >= data.length) throw new InstrumentError("The instrument closed the connection.");
    return data.subarray(offset, (offset += chunkLength));
  });
  return { reader, written, write: (chunk) => void written.push([...chunk]), close() {} };
}
