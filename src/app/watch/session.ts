import { create } from "zustand";
import type { Ledger } from "../../monitor/ledger.ts";
import { Monitor, type MonitorStatus, runMonitor } from "../../monitor/monitor.ts";
import type { Frame, Source } from "../../monitor/source.ts";
import { useLimits } from "../stores/limits.ts";
import { useWatchOptions } from "./options.ts";
import { Recorder } from "./recorder.ts";
import { readLedger, readRun, type Run, writeRunUpdate } from "./runDatabase.ts";
import { createRun, runWithRunLock, showRun } from "./runs.ts";
import { playEventSound } from "./sound.ts";

/** Present while this tab watches a source. A verdict is shown only from `status`, never from stored data. */
export interface Session {
  recorder: Recorder;
  status: MonitorStatus;
  latestFrame?: Frame;
}

export const useSession = create<{ session?: Session }>(() => ({}));

let current: { controller: AbortController; finished: Promise<unknown> } | undefined;

function getMonitorOptions() {
  const { staleAfterS } = useWatchOptions.getState();
  return { limits: useLimits.getState().limits, staleAfterMs: staleAfterS && 1000 * staleAfterS };
}

async function recordRun(run: Run, createSource: (ledger: Ledger) => Source, signal: AbortSignal): Promise<void> {
  // When the disk is short of space, the browser may otherwise evict all of this site's data.
  void navigator.storage.persist();
  await writeRunUpdate({ run, samples: [], events: [], ledgerChanges: [] });
  await showRun(run.id);
  const recorder = new Recorder(run);
  const source = createSource({
    entries: run.hasLedger ? await readLedger(run.id) : undefined,
    write: recorder.writeLedger,
  });
  const monitor = new Monitor(run.kind, getMonitorOptions(), {
    onFrame: (frame, verdict) => recorder.addFrame(frame, verdict),
    onEvent(event) {
      recorder.addEvent(event);
      if (useWatchOptions.getState().hasSound) playEventSound(event.type);
    },
    onChange: (status, latestFrame) =>
      signal.aborted || useSession.setState({ session: { recorder, status, latestFrame } }),
  });
  const applyOptions = () => monitor.setOptions(getMonitorOptions());
  const subscriptions = [useLimits.subscribe(applyOptions), useWatchOptions.subscribe(applyOptions)];
  try {
    await runMonitor(source, monitor, signal);
  } finally {
    for (const unsubscribe of subscriptions) unsubscribe();
    useSession.setState({ session: undefined });
    await recorder.waitForWrites();
  }
}

/**
 * Stops the current source, then watches another until `stopWatching` is called, also while another page is open. A
 * stored run with the same id is continued. `fields` are those of a new run.
 */
export function startWatching(
  fields: Pick<Run, "id" | "kind" | "name" | "directory">,
  createSource: (ledger: Ledger) => Source,
): Promise<void> {
  const previous = current?.finished;
  const controller = new AbortController();
  stopWatching();
  async function watchSource(): Promise<void> {
    await previous;
    await runWithRunLock(fields, async () => {
      const run = (await readRun(fields.id)) ?? { ...createRun(fields), directory: fields.directory };
      await recordRun({ ...run, startedMs: Date.now() }, createSource, controller.signal);
    });
  }
  const promise = watchSource();
  current = { controller, finished: Promise.allSettled([promise]) };
  return promise;
}

export function stopWatching(): void {
  current?.controller.abort();
  useSession.setState({ session: undefined });
}
