import { InputError } from "../core/errors.ts";
import { createErrorResult } from "../core/result.ts";
import type { Frame } from "./source.ts";

/** An additional plot is expected once it has been present this long, so that a brief false detection has no effect. */
const CONFIRMATION_MS = 10_000;

/**
 * A plot whose link goes dark is no longer detected, and the other plots would pass. The returned function appends an
 * error result to each video frame that has fewer plots than expected.
 */
export function createPlotCountCheck(): (frame: Frame) => Frame {
  let expectedCount = 0;
  /** Set while consecutive frames have more than `expectedCount` plots. `count` is their minimum. */
  let candidate: { count: number; sinceMs: number } | undefined;
  return (frame) => {
    const { results, arrivedMs } = frame;
    const count = results.filter(({ status }) => status === "ok").length;
    expectedCount ||= count;
    candidate =
      count > expectedCount
        ? { count: Math.min(count, candidate?.count ?? count), sinceMs: candidate?.sinceMs ?? arrivedMs }
        : undefined;
    if (candidate && arrivedMs - candidate.sinceMs >= CONFIRMATION_MS) {
      expectedCount = candidate.count;
      candidate = undefined;
    }
    if (count >= expectedCount || count < results.length) return frame;
    const error = new InputError(
      "no-eye-detected",
      `Only ${count} of ${expectedCount} plots show an eye. If a plot was removed, stop and start watching again.`,
    );
    return { ...frame, results: [...results, createErrorResult(results[0].files, error, "screenshot")] };
  };
}
