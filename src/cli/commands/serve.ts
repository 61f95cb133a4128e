import { once } from "node:events";
import { existsSync } from "node:fs";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import sirv from "sirv";
import { CONTENT_POLICY } from "../../core/contentPolicy.ts";
import { getErrorMessage, InputError } from "../../core/errors.ts";
import { PACKAGE_ROOT } from "../../platform/node/packageRoot.ts";
import { CommandError } from "../errors.ts";
import { createInstrumentBridge, type InstrumentBridge } from "../instrumentBridge.ts";
import { listInstrumentFlags, type InstrumentFlags } from "../instrumentFlags.ts";
import { createAcquisitionOptions } from "../instrumentOptions.ts";
import { isLocalRequest } from "../loopback.ts";
import { deferShutdown } from "../shutdown.ts";
import { printLines } from "../terminal.ts";

interface ServeFlags extends InstrumentFlags {
  port: number;
  instrument?: string;
}

/** Serves the files of `directory` and the acquisitions of `bridge`, and nothing else, on loopback. */
export async function serveDirectory(directory: string, port: number, bridge?: InstrumentBridge): Promise<Server> {
  if (!existsSync(join(directory, "index.html")))
    throw new CommandError("The app is not built. Run npm run build first.");
  // `dev` disables the cached file list, so the server also serves the files of a later rebuild.
  const serveFile = sirv(directory, { dev: true, etag: true });
  const server = createServer((request, response) => {
    // sirv throws on a range whose start exceeds its end, and the app sends no range requests.
    delete request.headers.range;
    response.setHeader("X-Content-Type-Options", "nosniff");
    response.setHeader("Content-Security-Policy", `${CONTENT_POLICY}; frame-ancestors 'none'`);
    if (!isLocalRequest(request.headers))
      response.writeHead(403).end("Open Lightbench at http://localhost, with its port.");
    else if (!bridge?.handleRequest(request, response)) serveFile(request, response);
  });
  try {
    await once(server.listen(port, "127.0.0.1"), "listening");
  } catch (error) {
    throw new CommandError(
      (error as NodeJS.ErrnoException).code === "EADDRINUSE"
        ? `Port ${port} is in use. If Lightbench is already running, open http://localhost:${port}/. ` +
            "Otherwise choose a port with --port; the browser stores saved work separately for each port."
        : `Port ${port} cannot be used: ${getErrorMessage(error)}`,
      { cause: error },
    );
  }
  return server;
}

export async function runServe(flags: ServeFlags): Promise<void> {
  const { port, instrument } = flags;
  const [instrumentFlag] = listInstrumentFlags(flags);
  if (instrument === undefined && instrumentFlag)
    throw new InputError("invalid-setting", `${instrumentFlag} needs --instrument.`);
  const bridge =
    instrument === undefined ? undefined : createInstrumentBridge(createAcquisitionOptions(instrument, flags));
  const server = await serveDirectory(join(PACKAGE_ROOT, "dist", "app"), port, bridge);
  printLines([
    `Lightbench is at http://localhost:${(server.address() as AddressInfo).port}/`,
    ...(bridge ? [`To acquire from ${bridge.resource}, open Watch and choose Instrument.`] : []),
    "Press Ctrl+C to stop.",
  ]);
  if (!bridge) return;
  await once(deferShutdown(), "abort");
  server.close().closeAllConnections();
  await bridge.close();
}
