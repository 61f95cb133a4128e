import type { Verdict } from "../../core/limits.ts";
import { type Result, toPublicResult } from "../../core/result.ts";
import type { Settings } from "../../core/settings.ts";
import type { Baseline } from "../../monitor/baseline.ts";
import { createCaptureQuota } from "../../monitor/captureQuota.ts";
import type { Ledger } from "../../monitor/ledger.ts";
import type { MonitorEvent } from "../../monitor/monitor.ts";
import type { Frame } from "../../monitor/source.ts";
import { reportError } from "../stores/notices.ts";
import { getActiveSettings } from "../stores/profiles.ts";
import { getFrameName, storeFrameCapture } from "./frameCapture.ts";
import { useWatchOptions } from "./options.ts";
import type { Run, RunUpdate, TrendSample } from "./runDatabase.ts";
import { MAX_LOADED_EVENTS, MAX_LOADED_SAMPLES, useRuns } from "./runs.ts";
import { createRunWriter } from "./runWriter.ts";

const createEmptyChanges = (): Omit<RunUpdate, "run"> => ({ samples: [], events: [], ledgerChanges: [] });

/** Omits the plots and the class probabilities of the numeric estimates, which are most of a result's size. */
function toTrendResult(result: Result): Result {
  const { format, ...numericEstimates } = result.estimates;
  const entries = Object.entries(numericEstimates).map(([name, estimate]) => [
    name,
    { ...estimate, probabilities: undefined },
  ]);
  return {
    ...toPublicResult(result),
    estimates: { ...(format && { format }), ...Object.fromEntries(entries) },
  } as Result;
}

/** Appends the frames and events of the displayed run to `useRuns` and to the database. */
export class Recorder {
  private run: Run;
  private changes = createEmptyChanges();
  private isWriteScheduled = false;
  private lastWrite = Promise.resolve();
  private readonly recordedFrames = new WeakMap<Frame, { sample: TrendSample; settings: Settings }>();
  private readonly claimCapture = createCaptureQuota();
  private readonly writeUpdate = createRunWriter();

  constructor(run: Run) {
    this.run = run;
  }

  addFrame(frame: Frame, verdict: Verdict | undefined): void {
    const { id, frameCount, verdictCounts, kind } = this.run;
    const sample = { runId: id, index: frameCount, timeMs: frame.arrivedMs, results: frame.results.map(toTrendResult) };
    this.recordedFrames.set(frame, { sample, settings: getActiveSettings() });
    this.changes.samples.push(sample);
    useRuns.setState(({ samples }) => ({ samples: [sample, ...samples.slice(0, MAX_LOADED_SAMPLES - 1)] }));
    this.updateRun({
      frameCount: frameCount + 1,
      verdictCounts: verdict ? { ...verdictCounts, [verdict]: verdictCounts[verdict] + 1 } : verdictCounts,
    });
    if (useWatchOptions.getState().storesEveryCapture && kind !== "video") this.storeCapture(frame);
  }

  addEvent({ frame, ...fields }: MonitorEvent): void {
    const { id, eventCount } = this.run;
    const captureId =
      frame && (this.getCaptureId(frame) ?? (this.claimCapture(fields) ? this.storeCapture(frame) : undefined));
    const event = { ...fields, runId: id, index: eventCount, frameName: frame && getFrameName(frame), captureId };
    this.changes.events.push(event);
    useRuns.setState(({ events }) => ({ events: [event, ...events.slice(0, MAX_LOADED_EVENTS - 1)] }));
    this.updateRun({ eventCount: eventCount + 1 });
  }

  getCaptureId(frame: Frame): string | undefined {
    return this.recordedFrames.get(frame)!.sample.captureId;
  }

  /** Stores the files and plots of a recorded frame in the background, and returns the id of the new capture. */
  storeCapture(frame: Frame): string {
    const { sample, settings } = this.recordedFrames.get(frame)!;
    const captureId = (sample.captureId = crypto.randomUUID());
    storeFrameCapture(captureId, frame, settings).catch(reportError);
    this.changes.samples.push(sample);
    useRuns.setState(({ samples }) => ({ samples: [...samples] }));
    this.updateRun({});
    return captureId;
  }

  setBaseline(baseline: Baseline | undefined): void {
    this.updateRun({ baseline: baseline && { ...baseline, result: toTrendResult(baseline.result) } });
  }

  readonly writeLedger: Ledger["write"] = (ledgerChanges) => {
    this.changes.ledgerChanges = this.changes.ledgerChanges.concat(ledgerChanges);
    this.updateRun({ hasLedger: true });
  };

  /** Resolves once all earlier changes are written. */
  waitForWrites(): Promise<void> {
    return this.lastWrite;
  }

  private updateRun(fields: Partial<Run>): void {
    this.run = { ...this.run, ...fields };
    useRuns.setState({ run: this.run });
    if (this.isWriteScheduled) return;
    this.isWriteScheduled = true;
    // The timer lets a source record a frame's ledger entry, in the same task, before the write starts.
    this.lastWrite = this.lastWrite
      .then(() => new Promise((resolve) => setTimeout(resolve)))
      .then(() => this.writeChanges());
  }

  private writeChanges(): Promise<void> {
    const update = { run: this.run, ...this.changes };
    this.changes = createEmptyChanges();
    this.isWriteScheduled = false;
    return this.writeUpdate(update);
  }
}
