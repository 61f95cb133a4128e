import type { AcquisitionEvent } from "./acquisitions.ts";

type EventReader = (signal: AbortSignal) => AsyncGenerator<AcquisitionEvent>;

interface Run {
  controller: AbortController;
  events: AsyncGenerator<AcquisitionEvent>;
  pendingEvent?: Promise<AcquisitionEvent | undefined>;
}

/**
 * Lets several clients share one instrument. It acquires only on request and caches nothing, so no client gets old data.
 * After `idleTimeoutMs` without a request, it ends the run, which restores the instrument's settings.
 */
export class SharedAcquisitions {
  private readonly readEvents: EventReader;
  private readonly idleTimeoutMs: number;
  private run?: Run;
  private previousRunEnd: Promise<unknown> = Promise.resolve();
  private waitingCount = 0;
  private idleTimer?: ReturnType<typeof setTimeout>;

  constructor(readEvents: EventReader, idleTimeoutMs: number) {
    this.readEvents = readEvents;
    this.idleTimeoutMs = idleTimeoutMs;
  }

  /**
   * The next event, which all waiting clients receive, or undefined if the run ends first. A client counts as waiting
   * until its `signal` aborts, which must happen after its response, too.
   */
  requestEvent(signal: AbortSignal): Promise<AcquisitionEvent | undefined> {
    clearTimeout(this.idleTimer);
    this.waitingCount++;
    signal.addEventListener("abort", () => {
      if (!--this.waitingCount && this.run) this.idleTimer = setTimeout(() => void this.endRun(), this.idleTimeoutMs);
    });
    const run = (this.run ??= this.createRun());
    return (run.pendingEvent ??= this.readNextEvent(run));
  }

  /** Resolves once the instrument is restored. */
  async endRun(): Promise<void> {
    const { run, previousRunEnd } = this;
    clearTimeout(this.idleTimer);
    this.run = undefined;
    run?.controller.abort();
    await (this.previousRunEnd = previousRunEnd.then(() => run?.events.return(undefined)));
  }

  private createRun(): Run {
    const controller = new AbortController();
    return { controller, events: this.readEvents(controller.signal) };
  }

  private async readNextEvent(run: Run): Promise<AcquisitionEvent | undefined> {
    try {
      // A new run would otherwise record the previous run's changes as the user's settings.
      await this.previousRunEnd;
      return (await run.events.next()).value;
    } catch (error) {
      if (this.run === run) this.run = undefined;
      throw error;
    } finally {
      run.pendingEvent = undefined;
    }
  }
}
