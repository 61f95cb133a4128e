import { connect, type Socket } from "node:net";
import { getSystemErrorMap } from "node:util";
import { InstrumentError } from "../../instruments/errors.ts";
import type { Connector } from "../../instruments/session.ts";
import { ByteReader } from "../../instruments/transports/byteReader.ts";
import type { Connection } from "../../instruments/transports/transport.ts";

function describeSocketError(error: unknown): string {
  // A host name with several addresses fails with one error for each.
  if (error instanceof AggregateError) return describeSocketError(error.errors[0]);
  const { errno = 0, message } = error as NodeJS.ErrnoException;
  return getSystemErrorMap().get(errno)?.[1] ?? message;
}

/** Destroys `socket` unless `operation` settles within `timeoutMs`, which makes the operation fail. */
async function enforceTimeout<T>(socket: Socket, operation: Promise<T>, timeoutMs?: number): Promise<T> {
  const timer =
    timeoutMs && setTimeout(() => socket.destroy(new Error(`no reply within ${timeoutMs / 1000} s`)), timeoutMs);
  return operation.finally(() => clearTimeout(timer));
}

/** `timeoutMs` limits each wait for data, so a long transfer that makes progress does not time out. */
export function wrapSocket(socket: Socket, timeoutMs?: number): Connection {
  // Nagle's algorithm would delay a query that follows a command until the command is acknowledged.
  socket.setNoDelay();
  // An error is reported by the next read.
  socket.on("error", () => {});
  const chunks: AsyncIterator<Uint8Array> = socket[Symbol.asyncIterator]();
  async function readChunk(): Promise<Uint8Array> {
    const { value, done } = await enforceTimeout(socket, chunks.next(), timeoutMs).catch((error: unknown) => {
      throw new InstrumentError(`The connection was lost: ${describeSocketError(error)}.`);
    });
    if (done) throw new InstrumentError("The instrument closed the connection.");
    return value;
  }
  return {
    reader: new ByteReader(readChunk),
    write: (bytes) => void socket.write(bytes),
    close: () => socket.destroySoon(),
  };
}

export const connectSocket: Connector = async ({ host, port }, { timeoutMs, signal }) => {
  const socket = connect({ host, port });
  // The `signal` option of `connect` leaves a listener behind for each socket, and a run may reconnect for days.
  const abort = () => socket.destroy(new Error("aborted"));
  signal.addEventListener("abort", abort);
  socket.once("close", () => signal.removeEventListener("abort", abort));
  const connected = new Promise((resolve, reject) => socket.once("connect", resolve).once("error", reject));
  if (signal.aborted) abort();
  await enforceTimeout(socket, connected, timeoutMs).catch((error: unknown) => {
    throw new InstrumentError(`Cannot connect to ${host}, port ${port}: ${describeSocketError(error)}.`);
  });
  return wrapSocket(socket, timeoutMs);
};
