import { getErrorMessage } from "../../core/errors.ts";
import { showNotice } from "../stores/notices.ts";
import { type RunUpdate, writeRunUpdate } from "./runDatabase.ts";

/** The trend leaves this much of the browser's quota for captures, notes and events: the lesser of the two. */
const RESERVE = { bytes: 2 ** 30, fraction: 0.1 };
const ESTIMATE_INTERVAL_MS = 10_000;
const FULL_MESSAGE =
  "The browser's storage is almost full, so the trend is not being stored. Watching continues. Export and delete " +
  "a run, or free disk space.";

/**
 * Returns the function that writes a run's updates. When storage is short it omits the samples, which are most of the
 * size. An update that still fails is dropped, so that a full disk does not also exhaust the memory.
 */
export function createRunWriter(): (update: RunUpdate) => Promise<void> {
  let isFull = false;
  let nextEstimateMs = 0;

  function setFull(value: boolean): void {
    if (value && !isFull) showNotice(FULL_MESSAGE, { severity: "error" });
    isFull = value;
    nextEstimateMs = performance.now() + ESTIMATE_INTERVAL_MS;
  }

  async function writeWithinQuota(update: RunUpdate): Promise<void> {
    if (performance.now() >= nextEstimateMs) {
      const { quota = Infinity, usage = 0 } = await navigator.storage.estimate();
      setFull(quota - usage < Math.min(RESERVE.bytes, RESERVE.fraction * quota));
    }
    try {
      if (!isFull) return await writeRunUpdate(update);
    } catch (error) {
      // The estimate does not account for other programs' use of the disk.
      if (!(error instanceof DOMException && error.name === "QuotaExceededError")) throw error;
      setFull(true);
    }
    await writeRunUpdate({ ...update, samples: [] });
  }

  return (update) =>
    writeWithinQuota(update).catch((error: unknown) =>
      showNotice(`The trend and the events cannot be stored, but watching continues. ${getErrorMessage(error)}`, {
        severity: "error",
      }),
    );
}
