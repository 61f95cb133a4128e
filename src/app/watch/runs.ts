import { create } from "zustand";
import { InputError } from "../../core/errors.ts";
import { checkCaptureLimits } from "../../evaluation/limits.ts";
import type { Source } from "../../monitor/source.ts";
import type { StoredCapture } from "../../storage/record.ts";
import { useLimits } from "../stores/limits.ts";
import { useWatchOptions } from "./options.ts";
import {
  eraseRun,
  type LoggedEvent,
  readEvents,
  readRun,
  readRuns,
  readSamples,
  type Run,
  type TrendSample,
  writeRunUpdate,
} from "./runDatabase.ts";

/** How many of the latest samples and events are in memory. The rest are only in the database. */
export const MAX_LOADED_SAMPLES = 1000;
export const MAX_LOADED_EVENTS = 100;

interface RunState {
  runs: Run[];
  /** The displayed run. Its samples and events are ordered newest first. */
  run?: Run;
  samples: TrendSample[];
  events: LoggedEvent[];
}

export const useRuns = create<RunState>(() => ({ runs: [], samples: [], events: [] }));

export function createRun({ id, kind, name }: Omit<Source, "readEvents">): Run {
  const nowMs = Date.now();
  const verdictCounts = { pass: 0, fail: 0, unknown: 0 };
  return { id, kind, name, createdMs: nowMs, startedMs: nowMs, frameCount: 0, eventCount: 0, verdictCounts };
}

/** Loads are applied in the order of the calls. */
let loadQueue = Promise.resolve();

async function loadRun(id: string | undefined): Promise<void> {
  const runs = await readRuns();
  const run = runs.find((other) => other.id === id) ?? runs.at(0);
  const [samples, events] = run
    ? await Promise.all([
        readSamples(run.id, run.frameCount - MAX_LOADED_SAMPLES, run.frameCount),
        readEvents(run.id, run.eventCount - MAX_LOADED_EVENTS, run.eventCount),
      ])
    : [[], []];
  useRuns.setState({ runs, run, samples: samples.reverse(), events: events.reverse() });
}

/** Displays the run with this id, or else the one that was started last. */
export function showRun(id?: string): Promise<void> {
  const load = () => loadRun(id);
  return (loadQueue = loadQueue.then(load, load));
}

/** Runs `task` under a lock that all tabs share, so that no frame is counted twice. Throws if another tab holds it. */
export function runWithRunLock<T>({ id, name }: Pick<Run, "id" | "name">, task: () => Promise<T>): Promise<T> {
  return navigator.locks.request(`lightbench-run-${id}`, { ifAvailable: true }, (lock) => {
    if (!lock) throw new InputError("invalid-path", `${name} is being watched in another tab. Stop it there first.`);
    return task();
  });
}

/** Erases the trend, the events, the baseline and the ledger. Stored captures remain. */
export async function deleteRun(run: Run): Promise<void> {
  await runWithRunLock(run, () => eraseRun(run.id));
  await showRun();
}

/** Version 0.3 drew its trends from the stored captures of the last watched directory. This makes a run of them. */
export async function migrateWatchedCaptures(allCaptures: StoredCapture[]): Promise<void> {
  const { folderName } = useWatchOptions.getState();
  if (!folderName) return;
  const run = createRun({ id: `captures:${folderName}`, kind: "directory", name: folderName });
  const samples = allCaptures
    .filter(
      ({ origin, files, results }) => origin === "watch" && results.length && files[0].startsWith(`${folderName}/`),
    )
    .reverse()
    .map(({ id, addedAt, results }, index) => ({ runId: run.id, index, timeMs: addedAt, results, captureId: id }));
  for (const { results } of samples) {
    const verdict = checkCaptureLimits(results, useLimits.getState().limits);
    if (verdict) run.verdictCounts[verdict]++;
  }
  if (samples.length && !(await readRun(run.id))) {
    const times = { createdMs: samples[0].timeMs, startedMs: samples[0].timeMs };
    await writeRunUpdate({
      run: { ...run, ...times, frameCount: samples.length },
      samples,
      events: [],
      ledgerChanges: [],
    });
  }
  useWatchOptions.setState({ folderName: undefined });
}
