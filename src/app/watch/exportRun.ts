import { getResultNames } from "../../core/formatting.ts";
import type { Limits } from "../../core/limits.ts";
import { checkLimits } from "../../evaluation/limits.ts";
import { serializeRows } from "../../export/csv.ts";
import type { ExportEntry } from "../../export/entry.ts";
import { downloadBlob } from "../ui/download.ts";
import { formatCurrentDate } from "../ui/formatting.ts";
import { runInWorker } from "../worker/pool.ts";
import { readEvents, readSamples, type Run, type TrendSample } from "./runDatabase.ts";

/** A longer trend is saved as several files, which bounds the memory that the export needs. */
const MAX_FRAMES_PER_FILE = 50_000;
/** Samples read in one task, so that the page stays responsive. */
const PAGE_SIZE = 1000;

function toEntries({ results, timeMs }: TrendSample, limits: Limits): ExportEntry[] {
  const time = new Date(timeMs).toISOString();
  return getResultNames(results).map((name, i) => ({
    name,
    time,
    result: results[i],
    limits: checkLimits(results[i], limits),
  }));
}

/** Every frame of `run`, oldest first, with its verdict under `limits`. */
export async function exportTrend({ id, frameCount }: Run, kind: "csv" | "json", limits: Limits): Promise<void> {
  for (let start = 0; start < frameCount; start += MAX_FRAMES_PER_FILE) {
    const entries: ExportEntry[] = [];
    for (let offset = start; offset < Math.min(frameCount, start + MAX_FRAMES_PER_FILE); offset += PAGE_SIZE) {
      for (const sample of await readSamples(id, offset, offset + PAGE_SIZE))
        entries.push(...toEntries(sample, limits));
    }
    const suffix = frameCount > MAX_FRAMES_PER_FILE ? `-${1 + start / MAX_FRAMES_PER_FILE}` : "";
    const blob = await runInWorker((worker) => worker.exportResults(entries, kind, []));
    downloadBlob(blob, `lightbench-trend-${formatCurrentDate()}${suffix}.${kind}`);
  }
}

export async function exportEvents({ id, eventCount }: Run): Promise<void> {
  const events = await readEvents(id, 0, eventCount);
  const rows = events.map(({ timeMs, type, message, frameName }) => [
    new Date(timeMs).toISOString(),
    type,
    message,
    frameName,
  ]);
  const text = serializeRows([["time", "event", "message", "file"], ...rows]);
  downloadBlob(new Blob([text], { type: "text/csv" }), `lightbench-events-${formatCurrentDate()}.csv`);
}
