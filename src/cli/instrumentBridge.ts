import type { IncomingMessage, ServerResponse } from "node:http";
import { readAcquisitions, type AcquisitionOptions, type InstrumentState } from "../instruments/acquisitions.ts";
import { BRIDGE_HEADERS, BRIDGE_PATHS, BRIDGE_STATUS, type BridgeError } from "../instruments/bridgeProtocol.ts";
import { UnsupportedInstrumentError } from "../instruments/errors.ts";
import { formatResource } from "../instruments/resource.ts";
import { SharedAcquisitions } from "../instruments/sharedAcquisitions.ts";

/** How long after the last request the instrument is restored and returned to its front panel. */
const IDLE_TIMEOUT_MS = 5000;

export interface InstrumentBridge {
  resource: string;
  /** Returns false, without responding, if the request is for another path. */
  handleRequest(request: IncomingMessage, response: ServerResponse): boolean;
  /** Resolves once the instrument is restored. */
  close(): Promise<void>;
}

function sendError(response: ServerResponse, status: number, body: BridgeError): void {
  response.writeHead(status, { "Content-Type": "application/json" }).end(JSON.stringify(body));
}

/** The server side of `instruments/bridgeProtocol.ts`. */
export function createInstrumentBridge(options: AcquisitionOptions, idleTimeoutMs = IDLE_TIMEOUT_MS): InstrumentBridge {
  const resource = formatResource(options.resource);
  const state: InstrumentState = { undoLog: new Map() };
  const acquisitions = new SharedAcquisitions((signal) => readAcquisitions(options, signal, state), idleTimeoutMs);

  async function sendNextAcquisition(response: ServerResponse): Promise<void> {
    const client = new AbortController();
    response.once("close", () => client.abort());
    try {
      const event = await acquisitions.requestEvent(client.signal);
      if (event?.type !== "file") {
        return sendError(response, BRIDGE_STATUS.lost, { message: event?.message ?? "The server is stopping." });
      }
      const headers = { "Content-Type": "application/octet-stream", [BRIDGE_HEADERS.fileName]: event.name };
      response.writeHead(200, { ...headers, "Content-Length": event.bytes.length }).end(event.bytes);
    } catch (error) {
      if (!(error instanceof UnsupportedInstrumentError)) throw error;
      options.printMessage(`error: ${error.message}`);
      sendError(response, BRIDGE_STATUS.unsupported, { message: error.message });
    }
  }

  return {
    resource,
    handleRequest({ method, url }, response) {
      const isInfo = method === "HEAD" && url === `/${BRIDGE_PATHS.info}`;
      // A page of another origin can send a GET request with no Origin header, but not a POST request.
      if (!isInfo && !(method === "POST" && url === `/${BRIDGE_PATHS.next}`)) return false;
      response.setHeader("Cache-Control", "no-store").setHeader(BRIDGE_HEADERS.resource, resource);
      if (isInfo) response.writeHead(204, { [BRIDGE_HEADERS.intervalMs]: options.intervalMs }).end();
      else void sendNextAcquisition(response);
      return true;
    },
    close: () => acquisitions.endRun(),
  };
}
