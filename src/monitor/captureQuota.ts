import type { MonitorEvent } from "./monitor.ts";

/** A link at its limit can change its verdict on every video frame, and storing each would fill the disk. */
const MAX_CAPTURES_PER_VERDICT = 20;
const WINDOW_MS = 3_600_000;

/** Returns a function that tells whether the capture of an event may be stored, and counts it if so. */
export function createCaptureQuota(): (event: Pick<MonitorEvent, "type" | "timeMs">) => boolean {
  const timesByType = new Map<MonitorEvent["type"], number[]>();
  return ({ type, timeMs }) => {
    const timesMs = (timesByType.get(type) ?? []).filter((otherMs) => Math.abs(timeMs - otherMs) < WINDOW_MS);
    if (timesMs.length >= MAX_CAPTURES_PER_VERDICT) return false;
    timesByType.set(type, [...timesMs, timeMs]);
    return true;
  };
}
