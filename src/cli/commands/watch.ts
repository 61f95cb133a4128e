import type { AddressInfo } from "node:net";
import { InputError } from "../../core/errors.ts";
import type { Result } from "../../core/result.ts";
import type { Settings } from "../../core/settings.ts";
import { selectMainResult } from "../../evaluation/metrics.ts";
import { isResourceString } from "../../instruments/resource.ts";
import { type Baseline, describeChanges, SCATTER_RESULT_COUNT } from "../../monitor/baseline.ts";
import { Monitor, type MonitorEvent, runMonitor } from "../../monitor/monitor.ts";
import type { Frame, Source } from "../../monitor/source.ts";
import { createDirectorySource, deleteLedger, type DirectoryFlags } from "../directorySource.ts";
import { EXIT_FAILURE } from "../errors.ts";
import { prepareEventDirectory } from "../eventCaptures.ts";
import { resolveSettings, type SettingFlags } from "../flags.ts";
import { listInstrumentFlags, type InstrumentFlags } from "../instrumentFlags.ts";
import { serveMetrics } from "../metricsServer.ts";
import { createResultPrinter, type OutputFlags } from "../printers.ts";
import { printJson, printLines, printWarning } from "../terminal.ts";

interface WatchFlags extends SettingFlags, OutputFlags, DirectoryFlags, InstrumentFlags {
  /** In seconds. */
  staleAfter?: number;
  baseline?: boolean;
  count?: number;
  failFast?: boolean;
  metricsPort?: number;
}

/** With `flags.baseline`, each frame is compared with the first one that has estimates. */
function createFramePrinter(flags: WatchFlags): (frame: Frame) => void {
  const printer = createResultPrinter(flags);
  let baseline: Baseline | undefined;
  let recentResults: Result[] = [];
  return ({ results, arrivedMs }) => {
    const result = selectMainResult(results);
    recentResults = [...recentResults, result].slice(-SCATTER_RESULT_COUNT);
    const change = baseline && describeChanges(baseline, result, recentResults, flags.limit ?? {});
    if (flags.baseline && result.status === "ok") baseline ??= { timeMs: arrivedMs, result };
    printer.printResults(results, new Date(arrivedMs), { change });
    printer.printFootnotes();
    if (change && !flags.json) printLines([`  ${change}`]);
  };
}

/** The JSON line has the fields of a result, so a reader that checks `status` or the verdict needs no special case. */
function printStaleEvent({ timeMs, message }: MonitorEvent, { json, limit }: WatchFlags): void {
  const time = new Date(timeMs);
  if (!json) return printLines([`${time.toTimeString().slice(0, 8)} STALE: ${message}`]);
  const limits = limit && { verdict: "stale", parameters: {} };
  printJson({ files: [], status: "stale", message, estimates: {}, measurements: {}, notes: [], time, limits });
}

async function createSource(target: string, flags: WatchFlags, settings: Settings): Promise<Source> {
  if (isResourceString(target))
    return (await import("../instrumentSource.ts")).createInstrumentSource(target, flags, settings);
  const [instrumentFlag] = listInstrumentFlags(flags);
  if (!instrumentFlag) return createDirectorySource(target, flags, settings);
  throw new InputError("invalid-setting", `${instrumentFlag} needs a VISA resource string, and ${target} is not one.`);
}

export async function runWatch(target: string, flags: WatchFlags): Promise<void> {
  const { limit: limits = {}, metricsPort, staleAfter } = flags;
  const settings = await resolveSettings(flags);
  const saveEventCapture = flags.saveEvents ? prepareEventDirectory(flags.saveEvents) : undefined;
  const source = await createSource(target, flags, settings);
  const printFrame = createFramePrinter(flags);
  const metrics = metricsPort === undefined ? undefined : (await import("../metrics.ts")).createMetrics(limits);
  const controller = new AbortController();
  let captureCount = 0;

  const monitor = new Monitor(
    source.kind,
    { limits, staleAfterMs: staleAfter && 1000 * staleAfter },
    {
      onFrame(frame, verdict) {
        printFrame(frame);
        metrics?.countCapture(verdict);
        if (++captureCount === flags.count || (flags.failFast && process.exitCode)) controller.abort();
      },
      onEvent(event) {
        void saveEventCapture?.(event);
        if (event.type === "warning") printWarning(`warning: ${event.message}`);
        if (event.type !== "stale" || controller.signal.aborted) return;
        printStaleEvent(event, flags);
        // Files may be saved by hand at any interval, so a directory's default timeout does not fail the run.
        if (!staleAfter && source.kind === "directory") return;
        process.exitCode = EXIT_FAILURE;
        if (flags.failFast) controller.abort();
      },
    },
  );

  const server = metrics && (await serveMetrics(metricsPort!, metrics.contentType, () => metrics.serialize(monitor)));
  if (server) printWarning(`Metrics are at http://127.0.0.1:${(server.address() as AddressInfo).port}/metrics`);
  // A second signal gets the default handler, which ends the process at once.
  for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => controller.abort());
  printWarning(`Watching ${source.name}. Press Ctrl+C to stop.`);
  try {
    await runMonitor(source, monitor, controller.signal);
  } finally {
    server?.close().closeAllConnections();
  }
  // A run that ends by itself is complete. A script that starts one for each device must not get the previous one's files.
  const isComplete = captureCount === flags.count || (flags.failFast && process.exitCode);
  if (isComplete && source.kind === "directory") deleteLedger(source);
  // With limits, a run that analyzed no capture does not pass.
  if (flags.limit && !captureCount) process.exitCode = EXIT_FAILURE;
}
