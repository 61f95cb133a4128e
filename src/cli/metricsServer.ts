import { once } from "node:events";
import { createServer, type Server } from "node:http";
import { getErrorMessage } from "../core/errors.ts";
import { CommandError } from "./errors.ts";
import { isLocalRequest } from "./loopback.ts";

/** Serves `/metrics`, and nothing else, on loopback. */
export async function serveMetrics(
  port: number,
  contentType: string,
  serialize: () => Promise<string>,
): Promise<Server> {
  const server = createServer(async ({ headers, url }, response) => {
    if (!isLocalRequest(headers)) response.writeHead(403).end();
    else if (url?.split("?")[0] !== "/metrics") response.writeHead(404).end();
    else response.writeHead(200, { "Content-Type": contentType }).end(await serialize());
  });
  try {
    await once(server.listen(port, "127.0.0.1"), "listening");
  } catch (error) {
    throw new CommandError(`--metrics-port ${port} cannot be used: ${getErrorMessage(error)}`, { cause: error });
  }
  return server;
}
