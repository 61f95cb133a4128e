import { z } from "../core/zod.ts";
import type { SourceKind } from "./source.ts";

/** How many of the latest intervals between frames determine the timeout. */
export const INTERVAL_COUNT = 10;
/** The timeout in frame intervals. */
const INTERVAL_FACTOR = 3;

/** `initialS` applies until two intervals are known. */
const TIMEOUTS: Record<SourceKind, { initialS: number; minS: number; maxS: number }> = {
  directory: { initialS: 60, minS: 15, maxS: 600 },
  instrument: { initialS: 60, minS: 10, maxS: 600 },
  video: { initialS: 5, minS: 5, maxS: 60 },
};

/** A timeout that the user specifies, in seconds: at most a week. */
export const staleAfterSchema = z.number("expected a number from 1 to 604800 s").min(1).max(604_800);

/** The default age from which a frame is stale. The longest interval is ignored, because it may have been an outage. */
export function computeTimeoutMs(kind: SourceKind, intervalsMs: number[]): number {
  const { initialS, minS, maxS } = TIMEOUTS[kind];
  const intervalMs = intervalsMs.toSorted((a, b) => b - a).at(1);
  if (intervalMs === undefined) return 1000 * initialS;
  return Math.min(1000 * maxS, Math.max(1000 * minS, INTERVAL_FACTOR * intervalMs));
}
