import { Counter, Gauge, Registry } from "prom-client";
import type { Limits, Verdict } from "../core/limits.ts";
import { readQuantity } from "../core/measurements.ts";
import { QUANTITY_NAMES } from "../core/quantities.ts";
import type { Result } from "../core/result.ts";
import { checkLimits, readBounds } from "../evaluation/limits.ts";
import { type Monitor, MONITOR_STATES } from "../monitor/monitor.ts";

const VERDICTS = ["pass", "fail", "unknown"] as const;

/** The Prometheus metrics of one run. A stale run has no values, so that no alert rule reads an old one as current. */
export function createMetrics(limits: Limits) {
  const registry = new Registry();
  const createGauge = (name: string, help: string, labelNames: string[]) =>
    new Gauge({ name: `lightbench_${name}`, help, labelNames, registers: [registry] });
  const quantityLabels = ["result", "quantity", "unit", "item"];
  const gauges = {
    state: createGauge("state", "1 for the current state of the link, and 0 for the others.", ["state"]),
    limit: createGauge("limit_verdict", "1 for the verdict on each limit.", ["result", "quantity", "verdict"]),
    format: createGauge("format_info", "1 for the modulation format.", ["result", "format"]),
    value: createGauge("value", "An estimate or a measurement of the latest capture.", quantityLabels),
    low: createGauge("value_low", "The low end of an estimate's 90% interval, or its lower bound.", [
      "result",
      "quantity",
    ]),
    high: createGauge("value_high", "The high end of an estimate's 90% interval, or its upper bound.", [
      "result",
      "quantity",
    ]),
    arrival: createGauge(
      "last_capture_timestamp_seconds",
      "When the latest capture arrived, or 0 before the first.",
      [],
    ),
  };
  const captureCounter = new Counter({
    name: "lightbench_captures_total",
    help: "Analyzed captures, by verdict.",
    labelNames: ["verdict"],
    registers: [registry],
  });
  for (const verdict of [...VERDICTS, "none"]) captureCounter.inc({ verdict }, 0);

  function setResultGauges(result: Result, index: number): void {
    const resultLabel = { result: index + 1 };
    const format = result.estimates.format?.value;
    if (format) gauges.format.set({ ...resultLabel, format }, 1);
    for (const [quantity, current] of Object.entries(checkLimits(result, limits)?.parameters ?? {})) {
      for (const verdict of VERDICTS)
        gauges.limit.set({ ...resultLabel, quantity, verdict }, Number(verdict === current));
    }
    for (const quantity of QUANTITY_NAMES) {
      const labels = { ...resultLabel, quantity };
      const { unit = "", items = [] } = readQuantity(result, quantity) ?? {};
      items.forEach(({ value }, i) => gauges.value.set({ ...labels, unit, item: i + 1 }, value));
      const interval = items[0]?.interval ?? readBounds(result, quantity);
      if (!interval) continue;
      gauges.low.set(labels, interval[0]);
      gauges.high.set(labels, interval[1]);
    }
  }

  return {
    contentType: registry.contentType,
    countCapture: (verdict: Verdict | undefined) => captureCounter.inc({ verdict: verdict ?? "none" }),
    /** The text exposition of the state of `monitor` at this time. */
    serialize(monitor: Monitor): Promise<string> {
      const { state: currentState } = monitor.getStatus();
      for (const gauge of Object.values(gauges)) gauge.reset();
      for (const state of MONITOR_STATES) gauges.state.set({ state }, Number(state === currentState));
      gauges.arrival.set((monitor.latestFrame?.arrivedMs ?? 0) / 1000);
      if (currentState !== "stale") monitor.latestFrame?.results.forEach(setResultGauges);
      return registry.metrics();
    },
  };
}
