import { once } from "node:events";
import { createServer, type AddressInfo, type Server, type Socket } from "node:net";
import type { RgbaImage } from "../../core/capture.ts";
import { DIALECTS } from "../../instruments/simulated/dialects/registry.ts";
import { SimulatedInstrument, type SimulationHooks } from "../../instruments/simulated/instrument.ts";
import type { SimulationOptions } from "../../instruments/simulated/options.ts";
import { createProtocolServer } from "../../instruments/simulated/protocols.ts";
import { wrapSocket } from "./sockets.ts";

export const LOOPBACK_ADDRESS = "127.0.0.1";

export async function encodePng({ width, height, rgba }: RgbaImage): Promise<Uint8Array> {
  const { createCanvas, ImageData } = await import("@napi-rs/canvas");
  const canvas = createCanvas(width, height);
  canvas.getContext("2d").putImageData(new ImageData(rgba, width, height), 0, 0);
  return canvas.encode("png");
}

/** Creates an instrument that `listen` serves on loopback. Every port speaks HiSLIP, VICP and the raw protocol. */
export function createInstrumentServer(options: SimulationOptions & Omit<SimulationHooks, "encodePng">) {
  const servers: Server[] = [];
  const sockets = new Set<Socket>();
  const closeSockets = () => sockets.forEach((socket) => socket.destroy());
  const instrument = new SimulatedInstrument(DIALECTS[options.dialect], {
    ...options,
    encodePng,
    onCue(cue) {
      if (cue === "disconnect") closeSockets();
      options.onCue?.(cue);
    },
  });
  const serveConnection = createProtocolServer();

  function acceptSocket(socket: Socket): void {
    if (instrument.cue === "disconnect") return void socket.destroy();
    const lifetime = new AbortController();
    sockets.add(socket.once("close", () => (sockets.delete(socket), lifetime.abort())));
    void serveConnection(wrapSocket(socket), (message) => instrument.executeMessage(message, lifetime.signal));
  }

  return {
    instrument,
    /** Returns the port, which the system chooses if `port` is 0. */
    async listen(port: number): Promise<number> {
      // With half-open connections, a client such as `nc` receives its reply after the end of its input.
      const server = createServer({ allowHalfOpen: true }, acceptSocket);
      await once(server.listen(port, LOOPBACK_ADDRESS), "listening");
      servers.push(server);
      return (server.address() as AddressInfo).port;
    },
    close(): void {
      for (const server of servers) server.close();
      closeSockets();
    },
  };
}
