import { cancelExitOnOutputError } from "./terminal.ts";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"];

/**
 * Replaces the immediate exit on Ctrl+C, a closed terminal or a closed pipe by an abort, so that an instrument can be
 * restored first. A repeated signal has no effect, because npx forwards the one that the terminal also sends.
 */
export function deferShutdown(): AbortSignal {
  const controller = new AbortController();
  const abort = () => controller.abort();
  cancelExitOnOutputError();
  for (const signal of SIGNALS) process.on(signal, abort);
  for (const stream of [process.stdout, process.stderr]) stream.on("error", abort);
  return controller.signal;
}
