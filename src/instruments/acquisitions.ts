import { waitForDelay } from "../monitor/delay.ts";
import type { AcquisitionRequest, Driver } from "./drivers/driver.ts";
import { selectDriver } from "./drivers/registry.ts";
import { InstrumentError, UnsupportedInstrumentError } from "./errors.ts";
import { Instrument, type UndoLog } from "./instrument.ts";
import type { Resource } from "./resource.ts";
import { Session, type Connector, type Identity } from "./session.ts";

export interface AcquisitionOptions extends AcquisitionRequest {
  resource: Resource;
  connect: Connector;
  /** The shortest time between the starts of two acquisitions. */
  intervalMs: number;
  /** The longest wait for a connection, a reply or a trigger. */
  timeoutMs: number;
  /** Reports the identity of a new instrument, and settings that could not be restored. */
  printMessage(message: string): void;
}

export type AcquisitionEvent =
  { type: "file"; name: string; bytes: Uint8Array<ArrayBuffer> } | { type: "lost"; message: string };

/** The delay before a reconnect doubles after each failure. */
const RETRY_DELAY_MS = { min: 250, max: 4000 };
/** Bounds the delay between Ctrl+C and the exit when the instrument does not answer. */
const MAX_RESTORE_TIMEOUT_MS = 10_000;

/** The state that outlasts a connection. */
export interface InstrumentState {
  identity?: Identity;
  driver?: Driver;
  undoLog: UndoLog;
  previousDigest?: string;
}

function formatIdentity({ manufacturer, model, serialNumber }: Identity): string {
  return `${manufacturer} ${model}, serial number ${serialNumber}`;
}

/** Such as "N1000A_20270108T140501.250Z.csv". */
function createFileName({ model }: Identity, extension: string): string {
  return `${model.replace(/\W/g, "")}_${new Date().toISOString().replace(/[-:]/g, "")}.${extension}`;
}

async function computeDigest(bytes: Uint8Array<ArrayBuffer>): Promise<string> {
  return new Uint8Array(await crypto.subtle.digest("SHA-1", bytes)).join();
}

/** Selects the driver. The undo log of another instrument that had this address is reported and discarded. */
function adoptInstrument({ identity }: Session, state: InstrumentState, options: AcquisitionOptions): Driver {
  const driver = selectDriver(identity);
  if (options.dataKind && !driver.dataKinds.includes(options.dataKind)) {
    throw new UnsupportedInstrumentError(`The ${identity.model} supplies waveforms only, not a ${options.dataKind}.`);
  }
  if (!state.identity || formatIdentity(state.identity) !== formatIdentity(identity)) {
    reportUnrestoredSettings(state, options);
    state.undoLog.clear();
    options.printMessage(`Connected to ${formatIdentity(identity)}.`);
  }
  Object.assign(state, { identity, driver });
  return driver;
}

function reportUnrestoredSettings({ undoLog }: InstrumentState, { printMessage }: AcquisitionOptions): void {
  const commands = [...undoLog.values()].reverse().join("; ");
  if (commands)
    printMessage(`The instrument's settings could not be restored. These commands restore them: ${commands}`);
}

/** Uses a new connection, because the previous one may be broken or in the middle of a transfer. */
async function restoreInstrument({ identity, driver, undoLog }: InstrumentState, options: AcquisitionOptions) {
  let session: Session | undefined;
  try {
    const timeoutMs = Math.min(options.timeoutMs, MAX_RESTORE_TIMEOUT_MS);
    session = await Session.open(options.resource, options.connect, {
      timeoutMs,
      signal: AbortSignal.timeout(2 * timeoutMs),
    });
    if (!identity || !driver || formatIdentity(session.identity) !== formatIdentity(identity)) return;
    try {
      await new Instrument(session, undoLog, driver.errorQuery).restoreSettings();
    } finally {
      if (driver.localCommand) session.write(driver.localCommand);
    }
  } catch (error) {
    // The undo log remains, so it is applied after the next connection or reported at the end.
    if (!(error instanceof InstrumentError)) throw error;
  } finally {
    session?.close();
  }
}

/** Acquires on one connection until `signal` aborts or an error is thrown. */
async function* acquireFiles(
  session: Session,
  state: InstrumentState,
  options: AcquisitionOptions,
  signal: AbortSignal,
) {
  const driver = adoptInstrument(session, state, options);
  const instrument = new Instrument(session, state.undoLog, driver.errorQuery);
  while (!signal.aborted) {
    const startMs = performance.now();
    session.write("*CLS");
    const { extension, bytes } = await driver.acquireData(instrument, options);
    await instrument.checkStatus();
    const digest = await computeDigest(bytes);
    // Noise makes every real acquisition unique.
    if (digest === state.previousDigest)
      throw new InstrumentError("The instrument returned the previous acquisition again.");
    state.previousDigest = digest;
    yield { type: "file", name: createFileName(session.identity, extension), bytes } as const;
    await waitForDelay(Math.max(0, startMs + options.intervalMs - performance.now()), signal);
  }
}

/**
 * Yields a new acquisition for each request until `signal` aborts. After an error it yields "lost", restores the
 * instrument's settings and reconnects. It also restores them when it ends. Throws `UnsupportedInstrumentError`.
 * Successive calls that share `state` restore what an earlier one could not.
 */
export async function* readAcquisitions(
  options: AcquisitionOptions,
  signal: AbortSignal,
  state: InstrumentState = { undoLog: new Map() },
): AsyncGenerator<AcquisitionEvent> {
  const { resource, connect, timeoutMs } = options;
  let retryDelayMs = RETRY_DELAY_MS.min;
  try {
    while (!signal.aborted) {
      let session: Session | undefined;
      try {
        session = await Session.open(resource, connect, { timeoutMs, signal });
        for await (const event of acquireFiles(session, state, options, signal)) {
          retryDelayMs = RETRY_DELAY_MS.min;
          yield event;
        }
      } catch (error) {
        if (!(error instanceof InstrumentError) || error instanceof UnsupportedInstrumentError) throw error;
        if (!signal.aborted) yield { type: "lost", message: error.message };
      } finally {
        session?.close();
        if (session ? state.driver : signal.aborted && state.undoLog.size) await restoreInstrument(state, options);
      }
      await waitForDelay(retryDelayMs, signal);
      retryDelayMs = Math.min(2 * retryDelayMs, RETRY_DELAY_MS.max);
    }
  } finally {
    reportUnrestoredSettings(state, options);
  }
}
