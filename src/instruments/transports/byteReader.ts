import { InstrumentError } from "../errors.ts";

export const LINE_FEED = 0x0a;
/** The same limit as for a file. */
export const MAX_ACQUISITION_BYTES = 2 ** 30;
/** No text reply is longer. A longer line is left over from an interrupted binary transfer. */
const MAX_LINE_BYTES = 1 << 16;

/** Throws before `byteCount`, which the peer announced, is allocated. */
export function checkTransferSize(byteCount: number): void {
  if (byteCount <= MAX_ACQUISITION_BYTES) return;
  throw new InstrumentError(
    `The acquisition has at least ${byteCount} bytes, and the limit is 1 GiB. Shorten the record.`,
  );
}

export function concatenateBytes(parts: Uint8Array[]): Uint8Array<ArrayBuffer> {
  const bytes = new Uint8Array(parts.reduce((length, part) => length + part.length, 0));
  let offset = 0;
  for (const part of parts) {
    bytes.set(part, offset);
    offset += part.length;
  }
  return bytes;
}

/** Buffered reads from a sequence of chunks with arbitrary boundaries. */
export class ByteReader {
  private chunk: Uint8Array = new Uint8Array();
  private readonly readChunk: () => Promise<Uint8Array | undefined>;

  /** `readChunk` returns undefined at the end of the data. */
  constructor(readChunk: () => Promise<Uint8Array | undefined>) {
    this.readChunk = readChunk;
  }

  static fromChunks(chunks: Uint8Array[]): ByteReader {
    const iterator = chunks.values();
    return new ByteReader(async () => iterator.next().value);
  }

  /** The next byte, which is not consumed, or undefined at the end of the data. */
  async peekByte(): Promise<number | undefined> {
    while (!this.chunk.length) {
      const chunk = await this.readChunk();
      if (!chunk) return undefined;
      this.chunk = chunk;
    }
    return this.chunk[0];
  }

  /** The next `count` bytes, which are not consumed. */
  async peekBytes(count: number): Promise<Uint8Array> {
    const bytes = await this.readBytes(count);
    this.chunk = concatenateBytes([bytes, this.chunk]);
    return bytes;
  }

  private consumeBytes(maxCount: number): Uint8Array {
    const bytes = this.chunk.subarray(0, maxCount);
    this.chunk = this.chunk.subarray(bytes.length);
    return bytes;
  }

  /** Returns a new array, so its buffer is aligned for any sample type. */
  async readBytes(count: number): Promise<Uint8Array<ArrayBuffer>> {
    checkTransferSize(count);
    const bytes = new Uint8Array(count);
    for (let offset = 0; offset < count;) {
      if ((await this.peekByte()) === undefined) {
        throw new InstrumentError(`Truncated reply: expected ${count} bytes, received ${offset}.`);
      }
      const part = this.consumeBytes(count - offset);
      bytes.set(part, offset);
      offset += part.length;
    }
    return bytes;
  }

  /** Reads through the next line feed or to the end of the data. The text is trimmed and limited to `MAX_LINE_BYTES`. */
  async readLine(): Promise<string> {
    const decoder = new TextDecoder("latin1");
    let line = "";
    for (let end = 0; !end && (await this.peekByte()) !== undefined;) {
      end = this.chunk.indexOf(LINE_FEED) + 1;
      line += decoder.decode(this.consumeBytes(end || Infinity).subarray(0, MAX_LINE_BYTES - line.length));
    }
    return line.trim();
  }
}
