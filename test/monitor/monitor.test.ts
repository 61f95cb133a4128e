import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { createCaptureQuota } from "../../src/monitor/captureQuota.ts";
import { Monitor, type MonitorOptions } from "../../src/monitor/monitor.ts";
import { computeTimeoutMs } from "../../src/monitor/timeout.ts";
import { createOsnrResult, LIMITS } from "./support.ts";

function createMonitor(options: Partial<MonitorOptions> = {}) {
  const events: string[] = [];
  const monitor = new Monitor(
    "instrument",
    { limits: LIMITS, ...options },
    { onEvent: ({ type }) => events.push(type) },
  );
  function addFrame(...osnrsDb: number[]): void {
    const results = osnrsDb.map((osnrDb) => createOsnrResult(osnrDb));
    monitor.handleEvent({ type: "frame", frame: { arrivedMs: Date.now(), results, loadFiles: async () => [] } });
  }
  function shiftClock(seconds: number): void {
    vi.setSystemTime(Date.now() + 1000 * seconds);
    monitor.update();
  }
  return { monitor, events, addFrame, shiftClock };
}

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

describe("Monitor", () => {
  test("logs one event for each change of the state", () => {
    const { monitor, events, addFrame, shiftClock } = createMonitor({ staleAfterMs: 5000 });
    for (const osnrDb of [35, 35, 30, 25, 25]) addFrame(osnrDb);
    for (const seconds of [6, 6]) shiftClock(seconds);
    addFrame(35);
    for (const message of ["Refused.", "Timeout.", "Refused.", "Timeout."])
      monitor.handleEvent({ type: "lost", message });
    expect(events).toEqual(["pass", "unknown", "fail", "stale", "pass", "stale", "warning"]);
    expect(monitor.getStatus()).toEqual({ state: "stale", message: "Timeout." });
  });

  test("stays current for twice the interval that the user has set", () => {
    const { monitor, addFrame, shiftClock } = createMonitor();
    monitor.nominalIntervalMs = 900_000;
    addFrame(35);
    shiftClock(1700);
    expect(monitor.getStatus().state).toBe("pass");
    shiftClock(200);
    expect(monitor.getStatus().state).toBe("stale");
  });

  test("fails if any panel fails, and names the quantity", () => {
    const { monitor, addFrame } = createMonitor();
    addFrame(35, 25);
    expect(monitor.getStatus()).toEqual({ state: "fail", message: "Outside the limits: OSNR." });
  });

  test("applies new limits to the latest frame", () => {
    const { monitor, events, addFrame } = createMonitor();
    addFrame(35);
    monitor.setOptions({ limits: { osnrDb: { min: 40 } } });
    monitor.setOptions({ limits: {} });
    expect([events, monitor.getStatus().state]).toEqual([["pass", "fail"], "unlimited"]);
  });

  test("becomes stale before the first frame only with a specified timeout", () => {
    const [automatic, specified] = [createMonitor(), createMonitor({ staleAfterMs: 5000 })];
    automatic.shiftClock(3600);
    expect([automatic, specified].map(({ monitor }) => monitor.getStatus().state)).toEqual(["waiting", "stale"]);
  });

  test("does not restore a pass, and accepts new frames, when the clock is set back", () => {
    const { monitor, addFrame, shiftClock } = createMonitor({ staleAfterMs: 5000 });
    addFrame(35);
    for (const seconds of [10, -10, -3600]) {
      shiftClock(seconds);
      expect(monitor.getStatus().state).toBe("stale");
    }
    addFrame(25);
    expect(monitor.getStatus().state).toBe("fail");
  });
});

describe("computeTimeoutMs", () => {
  test.each([
    [60, []],
    [60, [3600]],
    [15, [1, 1, 3600, 1]],
    [180, [60, 1, 1, 60, 1]],
    [600, [3600, 3600]],
  ])("returns %d s for a directory with the intervals %j s", (expectedS, intervalsS) => {
    expect(
      computeTimeoutMs(
        "directory",
        intervalsS.map((seconds) => 1000 * seconds),
      ),
    ).toBe(1000 * expectedS);
  });
});

describe("createCaptureQuota", () => {
  test("allows 20 captures for each verdict in an hour", () => {
    const claimCapture = createCaptureQuota();
    const claims = Array.from({ length: 100 }, (_, timeMs) => claimCapture({ type: "unknown", timeMs }));
    expect(claims.filter(Boolean)).toHaveLength(20);
    expect([claimCapture({ type: "fail", timeMs: 100 }), claimCapture({ type: "unknown", timeMs: 3_600_000 })]).toEqual(
      [true, true],
    );
  });
});
