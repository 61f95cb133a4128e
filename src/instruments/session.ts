import { waitForDelay } from "../monitor/delay.ts";
import { InstrumentError, quoteReply } from "./errors.ts";
import type { Resource } from "./resource.ts";
import { LINE_FEED, type ByteReader } from "./transports/byteReader.ts";
import { openHislipTransport } from "./transports/hislip.ts";
import { createSocketTransport } from "./transports/rawSocket.ts";
import type { Connection, Transport } from "./transports/transport.ts";
import { createVicpTransport } from "./transports/vicp.ts";

export interface ConnectOptions {
  /** The longest wait for the connection, and for the next bytes of a reply. */
  timeoutMs: number;
  /** Closes the connection. */
  signal: AbortSignal;
}

export type Connector = (resource: Resource, options: ConnectOptions) => Promise<Connection>;

export interface Identity {
  manufacturer: string;
  model: string;
  serialNumber: string;
}

/** Four or more printable fields. LeCroy repeats the header unless `CHDR OFF` is in effect. */
const IDENTITY_PATTERN = /^(?:\*IDN )?"?([A-Za-z][ -+\--~]{2,}),([ -+\--~]+),([ -+\--~]*),[ -~]*$/;
/** An instrument does not answer a query that it lacks, so an optional query is abandoned after this time. */
const OPTIONAL_QUERY_TIMEOUT_MS = 2000;
/** The length of a header such as "C1:WF ALL," that may precede a block. */
const MAX_BLOCK_PREFIX_BYTES = 64;
/** SCPI reports infinity as 9.9E+37 and a missing value as 9.91E+37. */
const MIN_PLACEHOLDER_VALUE = 9e37;

async function openTransport(resource: Resource, connect: () => Promise<Connection>): Promise<Transport> {
  if (resource.protocol === "hislip") return openHislipTransport(connect, resource.subAddress);
  return (resource.protocol === "vicp" ? createVicpTransport : createSocketTransport)(await connect());
}

/** Reads an IEEE 488.2 definite-length block: "#", a digit n, n digits of byte count, and the bytes. */
async function readBlock(reader: ByteReader): Promise<Uint8Array<ArrayBuffer>> {
  const readText = async (length: number) => String.fromCharCode(...(await reader.readBytes(length)));
  let prefix = "";
  while (!prefix.endsWith("#")) {
    if (((await reader.peekByte()) ?? LINE_FEED) === LINE_FEED || prefix.length > MAX_BLOCK_PREFIX_BYTES) {
      throw new InstrumentError(`Expected a binary block, received ${quoteReply(prefix)}.`);
    }
    prefix += await readText(1);
  }
  const digitCount = await readText(1);
  const digits = /[1-9]/.test(digitCount) ? await readText(Number(digitCount)) : "";
  if (!/^\d+$/.test(digits)) {
    throw new InstrumentError(`Expected a block with a byte count, received ${quoteReply(`#${digitCount}${digits}`)}.`);
  }
  return reader.readBytes(Number(digits));
}

/** Commands and queries on an open connection. Every failure is an `InstrumentError` that names the query. */
export class Session {
  identity!: Identity;
  readonly options: ConnectOptions;
  private readonly transport: Transport;
  private readonly unansweredQueries = new Set<string>();

  private constructor(transport: Transport, options: ConnectOptions) {
    this.transport = transport;
    this.options = options;
  }

  /** Connects and identifies the instrument. */
  static async open(resource: Resource, connect: Connector, options: ConnectOptions): Promise<Session> {
    const session = new Session(await openTransport(resource, () => connect(resource, options)), options);
    try {
      await session.identifyInstrument();
      return session;
    } catch (error) {
      session.close();
      throw error;
    }
  }

  /** Skips the replies to an earlier connection's queries, which a raw socket delivers after a reconnect. */
  private async identifyInstrument(): Promise<void> {
    const deadlineMs = performance.now() + this.options.timeoutMs;
    let match: RegExpExecArray | null;
    let reply = await this.queryText("*IDN?");
    while (!(match = IDENTITY_PATTERN.exec(reply))) {
      const error = new InstrumentError(`*IDN? returned ${quoteReply(reply)}, which does not identify an instrument.`);
      if (performance.now() > deadlineMs) throw error;
      reply = await this.receiveText("*IDN?").catch(() => Promise.reject(error));
    }
    const [manufacturer, model, serialNumber] = match.slice(1).map((field) => field.trim());
    this.identity = { manufacturer, model, serialNumber };
    // The matching reply may itself be an old one.
    let nextReply = await this.queryText("*STB?");
    while (IDENTITY_PATTERN.test(nextReply)) nextReply = await this.receiveText("*STB?");
  }

  private async receiveReply<T>(query: string, read: (reader: ByteReader) => Promise<T>): Promise<T> {
    try {
      return await read(await this.transport.receiveReply());
    } catch (error) {
      throw error instanceof InstrumentError ? new InstrumentError(`${query} failed. ${error.message}`) : error;
    }
  }

  private receiveText(query: string): Promise<string> {
    return this.receiveReply(query, (reader) => reader.readLine());
  }

  write(command: string): void {
    this.transport.sendMessage(command);
  }

  queryText(query: string): Promise<string> {
    this.write(query);
    return this.receiveText(query);
  }

  /** The reply without the header that some instruments repeat before it. */
  async queryValue(query: string): Promise<string> {
    return (await this.queryText(query)).replace(/^[:*]?[A-Za-z][\w:]* +/, "");
  }

  async queryNumber(query: string): Promise<number> {
    const reply = await this.queryValue(query);
    if (reply && Math.abs(Number(reply)) < MIN_PLACEHOLDER_VALUE) return Number(reply);
    throw new InstrumentError(`${query} returned ${quoteReply(reply)}. Expected a measured or set number.`);
  }

  queryBlock(query: string): Promise<Uint8Array<ArrayBuffer>> {
    this.write(query);
    return this.receiveReply(query, readBlock);
  }

  /** For a query that only some models have. Returns undefined, and clears the instrument's error, if there is no reply. */
  async queryOptional(query: string): Promise<string | undefined> {
    if (this.unansweredQueries.has(query)) return undefined;
    const pendingReply = this.queryText(query);
    const timer = new AbortController();
    const timeout = waitForDelay(Math.min(OPTIONAL_QUERY_TIMEOUT_MS, this.options.timeoutMs / 4), timer.signal);
    const reply = await Promise.race([pendingReply, timeout]).finally(() => timer.abort());
    if (reply !== undefined) return reply;
    // The pending read now receives either a late reply or the identity.
    this.write("*IDN?");
    const lateReply = await pendingReply;
    if (!IDENTITY_PATTERN.test(lateReply)) return this.receiveText("*IDN?").then(() => lateReply);
    this.unansweredQueries.add(query);
    this.write("*CLS");
    return undefined;
  }

  close(): void {
    this.transport.close();
  }
}
