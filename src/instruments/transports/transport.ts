import type { ByteReader } from "./byteReader.ts";

/** One TCP connection. `platform/node/sockets.ts` implements it. */
export interface Connection {
  /** Its reads throw `InstrumentError` when the connection closes, fails or times out. */
  reader: ByteReader;
  write(bytes: Uint8Array): void;
  /** Sends any buffered bytes first. */
  close(): void;
}

/** Exchanges SCPI messages over one protocol. */
export interface Transport {
  sendMessage(text: string): void;
  /** Returns a reader that is positioned at the next reply. */
  receiveReply(): Promise<ByteReader>;
  close(): void;
}

export function encodeMessage(text: string): Uint8Array {
  return new TextEncoder().encode(`${text}\n`);
}
