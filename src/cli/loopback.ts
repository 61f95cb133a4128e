import type { IncomingHttpHeaders } from "node:http";

/** Any other name reaches a loopback server only through DNS rebinding. The port may differ behind an SSH tunnel. */
const LOOPBACK_HOST = /^(([a-z\d-]+\.)*localhost|127\.0\.0\.1|\[::1\])(:\d+)?$/i;

/** Whether a request is addressed to this computer and, if a page sent it, that page came from this server. */
export function isLocalRequest({ host = "", origin }: IncomingHttpHeaders): boolean {
  return LOOPBACK_HOST.test(host) && (origin === undefined || origin === `http://${host}`);
}
