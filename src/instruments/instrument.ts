import { waitForDelay } from "../monitor/delay.ts";
import { InstrumentError } from "./errors.ts";
import type { Session } from "./session.ts";

/** Bits of the standard event status register (IEEE 488.2). */
const OPERATION_COMPLETE = 0x01;
/** Device, execution and command errors. The query error bit is excluded, since an interrupted transfer also sets it. */
const ERROR_BITS = 0x38;
const POLL_INTERVAL_MS = { min: 5, max: 100 };

/** For each changed setting, in the order of its first change, the command that restores it. */
export type UndoLog = Map<string, string>;

/** A session that records how to undo each change, and checks the instrument's status. */
export class Instrument {
  readonly session: Session;
  private readonly undoLog: UndoLog;
  private readonly errorQuery: string;

  constructor(session: Session, undoLog: UndoLog, errorQuery: string) {
    this.session = session;
    this.undoLog = undoLog;
    this.errorQuery = errorQuery;
  }

  /** Records the result of `createCommand`, unless `key` already has an undo command. */
  async recordUndo(key: string, createCommand: () => Promise<string>): Promise<void> {
    if (!this.undoLog.has(key)) this.undoLog.set(key, await createCommand());
  }

  /** Records the value of a setting before anything changes it. */
  saveSetting(header: string): Promise<void> {
    return this.recordUndo(header, async () => `${header} ${await this.session.queryValue(`${header}?`)}`);
  }

  async changeSettings(valuesByHeader: Record<string, string | number>): Promise<void> {
    for (const [header, value] of Object.entries(valuesByHeader)) {
      await this.saveSetting(header);
      this.session.write(`${header} ${value}`);
    }
  }

  /** Undoes the changes in reverse order. The log is cleared only once the instrument has confirmed the commands. */
  async restoreSettings(): Promise<void> {
    this.session.write("*CLS");
    for (const command of [...this.undoLog.values()].reverse()) this.session.write(command);
    await this.checkStatus();
    this.undoLog.clear();
  }

  /** Reads and clears the event status register. Throws if the instrument has rejected a command. */
  async checkStatus(): Promise<number> {
    const status = await this.session.queryNumber("*ESR?");
    if (!(status & ERROR_BITS)) return status;
    throw new InstrumentError(`The instrument reports an error: ${await this.session.queryText(this.errorQuery)}`);
  }

  /** Polls, because a blocking `*OPC?` would keep an instrument without a trigger from parsing the undo commands. */
  async waitUntil(isComplete: () => Promise<unknown>): Promise<void> {
    const { timeoutMs, signal } = this.session.options;
    const deadlineMs = performance.now() + timeoutMs;
    for (let intervalMs = POLL_INTERVAL_MS.min; !(await isComplete()); intervalMs *= 2) {
      if (performance.now() > deadlineMs) {
        throw new InstrumentError(
          `The acquisition did not complete within ${timeoutMs / 1000} s. Check the trigger, or increase --timeout.`,
        );
      }
      await waitForDelay(Math.min(intervalMs, POLL_INTERVAL_MS.max), signal);
    }
  }

  /** Sends an overlapped `command` and waits for its completion. */
  async runOperation(command: string): Promise<void> {
    await this.checkStatus();
    this.session.write(command);
    this.session.write("*OPC");
    await this.waitUntil(async () => (await this.checkStatus()) & OPERATION_COMPLETE);
  }
}
