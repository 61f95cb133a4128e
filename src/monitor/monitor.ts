import type { Limits, Verdict } from "../core/limits.ts";
import { checkCaptureLimits, listVerdictCauses } from "../evaluation/limits.ts";
import type { Frame, Source, SourceEvent, SourceKind } from "./source.ts";
import { computeTimeoutMs, INTERVAL_COUNT } from "./timeout.ts";

/**
 * - A verdict, or "unlimited" if no limit is set: that of the frame that arrived last.
 * - "waiting": no frame has arrived.
 * - "pending": the last frame passed, but newer data awaits analysis.
 * - "stale": the source is lost, or the last frame is older than the timeout.
 */
export const MONITOR_STATES = ["waiting", "pass", "fail", "unknown", "unlimited", "pending", "stale"] as const;
export type MonitorState = (typeof MONITOR_STATES)[number];

export interface MonitorStatus {
  state: MonitorState;
  /** The cause of any state but "pass", "unlimited" and "waiting". */
  message: string;
}

export interface MonitorEvent {
  timeMs: number;
  type: Verdict | "stale" | "warning";
  message: string;
  /** The frame whose verdict differs from the previous state. */
  frame?: Frame;
}

export interface MonitorOptions {
  limits: Limits;
  /** Default: derived from the intervals between frames. */
  staleAfterMs?: number;
}

export interface MonitorListener {
  /** Called for every frame, before the event that it causes. */
  onFrame?(frame: Frame, verdict: Verdict | undefined): void;
  onEvent?(event: MonitorEvent): void;
  /** Called when the status or the latest frame has changed. */
  onChange?(status: MonitorStatus, latestFrame: Frame | undefined): void;
}

const UPDATE_INTERVAL_MS = 250;

const getSeverity = (verdict: Verdict = "pass") => ["pass", "unknown", "fail"].indexOf(verdict);

/** The state machine of one run of a live source. */
export class Monitor {
  /** The frame that arrived last, which need not be the one analyzed last. */
  latestFrame?: Frame;
  /** See `Source.intervalMs`. */
  nominalIntervalMs = 0;
  private readonly kind: SourceKind;
  private readonly listener: MonitorListener;
  private readonly startedMs = Date.now();
  private options: MonitorOptions;
  private intervalsMs: number[] = [];
  private backlogCount = 0;
  private lostMessage?: string;
  /** The messages of the "lost" events since the last frame. */
  private readonly lostMessages = new Set<string>();
  private loggedType?: MonitorEvent["type"];
  private reported?: MonitorStatus & { frame?: Frame };
  /** Latched until the next frame, so that setting the clock back does not restore a verdict. */
  private expiredTimeoutMs?: number;

  constructor(kind: SourceKind, options: MonitorOptions, listener: MonitorListener) {
    this.kind = kind;
    this.options = options;
    this.listener = listener;
  }

  /** Applies new limits or a new timeout to the latest frame at once. */
  setOptions(options: MonitorOptions): void {
    if (options.staleAfterMs !== this.options.staleAfterMs) this.expiredTimeoutMs = undefined;
    this.options = options;
    this.update();
  }

  handleEvent(event: SourceEvent): void {
    switch (event.type) {
      case "frame":
        this.addFrame(event.frame);
        break;
      case "backlog":
        this.backlogCount = event.count;
        this.lostMessage = undefined;
        break;
      case "lost":
        this.backlogCount = 0;
        this.lostMessage = event.message;
        // The stale event has only the first cause, which may be a mere timeout.
        if (this.loggedType === "stale" && !this.lostMessages.has(event.message)) {
          this.listener.onEvent?.({ timeMs: Date.now(), type: "warning", message: event.message });
        }
        this.lostMessages.add(event.message);
        break;
      case "warning":
        this.listener.onEvent?.({ timeMs: Date.now(), type: "warning", message: event.message });
    }
    this.update();
  }

  getStatus(): MonitorStatus {
    const { latestFrame, backlogCount } = this;
    const staleMessage = this.getStaleMessage();
    if (staleMessage) return { state: "stale", message: staleMessage };
    if (!latestFrame) return { state: "waiting", message: "" };
    const { verdict, message } = this.checkFrame(latestFrame);
    if (verdict !== "pass" || !backlogCount) return { state: verdict ?? "unlimited", message };
    return { state: "pending", message: `Newer captures to analyze: ${backlogCount}.` };
  }

  /** Reports what has changed since the previous call. The passing of time alone can make the state stale. */
  update(): void {
    const status = this.getStatus();
    const { state, message } = status;
    // Frames from a backlog may all be older than the timeout, and would log a stale event each.
    if (state === "stale" && !this.backlogCount) this.logState("stale", message);
    else if (state === "pass" || state === "fail" || state === "unknown")
      this.logState(state, message, this.latestFrame);
    const { reported, latestFrame } = this;
    if (reported?.state === state && reported.message === message && reported.frame === latestFrame) return;
    this.reported = { ...status, frame: latestFrame };
    this.listener.onChange?.(status, latestFrame);
  }

  private addFrame(frame: Frame): void {
    const { verdict, message } = this.checkFrame(frame);
    const intervalMs = this.latestFrame && frame.arrivedMs - this.latestFrame.arrivedMs;
    // A latest frame from the future means that the clock was set back, so its time no longer orders the frames.
    const isLatest = !(intervalMs! < 0) || this.latestFrame!.arrivedMs > Date.now();
    this.lostMessage = undefined;
    this.lostMessages.clear();
    this.listener.onFrame?.(frame, verdict);
    if (!isLatest) return;
    const isTied = frame.isUnordered && intervalMs === 0;
    if (isTied && getSeverity(verdict) < getSeverity(this.checkFrame(this.latestFrame!).verdict)) return;
    if (intervalMs! > 0) this.intervalsMs = [...this.intervalsMs, intervalMs!].slice(-INTERVAL_COUNT);
    this.latestFrame = frame;
    this.expiredTimeoutMs = undefined;
    if (verdict) this.logState(verdict, message, frame);
    else this.loggedType = undefined;
  }

  private checkFrame({ results }: Frame): { verdict?: Verdict; message: string } {
    const { limits } = this.options;
    const verdict = checkCaptureLimits(results, limits);
    if (verdict === "pass") return { verdict, message: "" };
    const errorMessage = results.find(({ status }) => status !== "ok")?.message;
    if (!verdict || (verdict === "unknown" && errorMessage)) return { verdict, message: errorMessage ?? "" };
    const causes = listVerdictCauses(results, limits, verdict).join(", ");
    return { verdict, message: `${verdict === "fail" ? "Outside the limits" : "Undecided"}: ${causes}.` };
  }

  private getStaleMessage(): string | undefined {
    if (this.lostMessage) return this.lostMessage;
    const { latestFrame, options } = this;
    if (!latestFrame && !options.staleAfterMs) return undefined;
    const timeoutMs =
      options.staleAfterMs ?? Math.max(computeTimeoutMs(this.kind, this.intervalsMs), 2 * this.nominalIntervalMs);
    // The magnitude, since a negative age means that the clock was set back and the true age is unknown.
    if (Math.abs(Date.now() - (latestFrame?.arrivedMs ?? this.startedMs)) > timeoutMs)
      this.expiredTimeoutMs ??= timeoutMs;
    if (!this.expiredTimeoutMs) return undefined;
    const subject = this.kind === "video" ? "The plot has not changed" : "No new capture has arrived";
    return `${subject} for more than ${Number((this.expiredTimeoutMs / 1000).toPrecision(3))} s.`;
  }

  private logState(type: Verdict | "stale", message: string, frame?: Frame): void {
    if (type === this.loggedType) return;
    this.loggedType = type;
    this.listener.onEvent?.({ timeMs: Date.now(), type, message, frame });
  }
}

/** Feeds the events of `source` to `monitor` until `signal` aborts or the source ends. Rethrows the source's error. */
export async function runMonitor(source: Source, monitor: Monitor, signal: AbortSignal): Promise<void> {
  monitor.nominalIntervalMs = source.intervalMs ?? 0;
  const timer = setInterval(() => signal.aborted || monitor.update(), UPDATE_INTERVAL_MS);
  try {
    monitor.update();
    for await (const event of source.readEvents(signal)) {
      if (signal.aborted) break;
      monitor.handleEvent(event);
    }
  } catch (error) {
    if (!signal.aborted) throw error;
  } finally {
    clearInterval(timer);
  }
}
