import type { DBSchema } from "idb";
import type { Verdict } from "../../core/limits.ts";
import type { Result } from "../../core/result.ts";
import type { Baseline } from "../../monitor/baseline.ts";
import type { LedgerEntry } from "../../monitor/ledger.ts";
import type { MonitorEvent } from "../../monitor/monitor.ts";
import type { SourceKind } from "../../monitor/source.ts";
import { createDatabaseOpener } from "../../storage/connection.ts";

/** The history of one source, over all the times that it was watched. */
export interface Run {
  /** The id of the source. */
  id: string;
  kind: SourceKind;
  name: string;
  directory?: FileSystemDirectoryHandle;
  createdMs: number;
  /** When watching last started. */
  startedMs: number;
  frameCount: number;
  eventCount: number;
  /** By the limits that applied when each frame arrived. */
  verdictCounts: Record<Verdict, number>;
  /** Set once the directory has been listed. */
  hasLedger?: boolean;
  baseline?: Baseline;
}

/** The numbers of one frame, without its files and plots. */
export interface TrendSample {
  runId: string;
  index: number;
  timeMs: number;
  results: Result[];
  /** Set if the full capture was stored. */
  captureId?: string;
}

export interface LoggedEvent extends Omit<MonitorEvent, "frame"> {
  runId: string;
  index: number;
  frameName?: string;
  captureId?: string;
}

/** Changes that are written in one transaction, so that a file is in the ledger exactly if it is in the trend. */
export interface RunUpdate {
  run: Run;
  samples: TrendSample[];
  events: LoggedEvent[];
  ledgerChanges: [path: string, entry: LedgerEntry | undefined][];
}

interface Schema extends DBSchema {
  runs: { key: string; value: Run };
  samples: { key: [runId: string, index: number]; value: TrendSample };
  events: { key: [runId: string, index: number]; value: LoggedEvent };
  ledger: { key: [runId: string, path: string]; value: LedgerEntry & { runId: string; path: string } };
}

const STORES = ["runs", "samples", "events", "ledger"] as const;

/** Separate from the captures' database, so that a steady stream of frames does not delay its transactions. */
const openDatabase = createDatabaseOpener<Schema>("lightbench-runs", 1, {
  upgrade(db) {
    db.createObjectStore("runs", { keyPath: "id" });
    db.createObjectStore("samples", { keyPath: ["runId", "index"] });
    db.createObjectStore("events", { keyPath: ["runId", "index"] });
    db.createObjectStore("ledger", { keyPath: ["runId", "path"] });
  },
});

/** An array sorts after every number and string, so this range has all keys of the run. */
const getRunRange = (runId: string) => IDBKeyRange.bound([runId], [runId, []]);
const getIndexRange = (runId: string, start: number, end: number) =>
  IDBKeyRange.bound([runId, start], [runId, end - 0.5]);

/** The run that was started last is first. */
export async function readRuns(): Promise<Run[]> {
  return (await (await openDatabase()).getAll("runs")).sort((a, b) => b.startedMs - a.startedMs);
}

export async function readRun(id: string): Promise<Run | undefined> {
  return (await openDatabase()).get("runs", id);
}

/** The samples from index `start` to before `end`, oldest first. */
export async function readSamples(runId: string, start: number, end: number): Promise<TrendSample[]> {
  return (await openDatabase()).getAll("samples", getIndexRange(runId, start, end));
}

export async function readSamplesAt(runId: string, indices: number[]): Promise<TrendSample[]> {
  const { store } = (await openDatabase()).transaction("samples");
  return (await Promise.all(indices.map((index) => store.get([runId, index])))).filter((sample) => !!sample);
}

export async function readEvents(runId: string, start: number, end: number): Promise<LoggedEvent[]> {
  return (await openDatabase()).getAll("events", getIndexRange(runId, start, end));
}

export async function readLedger(runId: string): Promise<Map<string, LedgerEntry>> {
  const rows = await (await openDatabase()).getAll("ledger", getRunRange(runId));
  return new Map(rows.map((row) => [row.path, row]));
}

export async function writeRunUpdate({ run, samples, events, ledgerChanges }: RunUpdate): Promise<void> {
  const transaction = (await openDatabase()).transaction(STORES, "readwrite");
  const ledger = transaction.objectStore("ledger");
  await Promise.all([
    transaction.done,
    transaction.objectStore("runs").put(run),
    ...samples.map((sample) => transaction.objectStore("samples").put(sample)),
    ...events.map((event) => transaction.objectStore("events").put(event)),
    ...ledgerChanges.map(([path, entry]) =>
      entry ? ledger.put({ ...entry, runId: run.id, path }) : ledger.delete([run.id, path]),
    ),
  ]);
}

export async function eraseRun(id: string): Promise<void> {
  const transaction = (await openDatabase()).transaction(STORES, "readwrite");
  const erasures = STORES.map((name) => transaction.objectStore(name).delete(name === "runs" ? id : getRunRange(id)));
  await Promise.all([transaction.done, ...erasures]);
}
