import { InstrumentError } from "../errors.ts";
import type { Resource } from "../resource.ts";
import { ByteReader } from "../transports/byteReader.ts";
import {
  encodeHislipMessage,
  encodeMessageSize,
  HISLIP_HEADER_BYTES,
  HISLIP_TYPES as TYPES,
  HISLIP_VENDOR_ID,
  HISLIP_VERSION,
  readHislipMessage,
} from "../transports/hislipMessage.ts";
import type { Connection } from "../transports/transport.ts";
import { encodeVicpFrame, readVicpFrame, VICP_FLAGS } from "../transports/vicp.ts";

/** Returns the reply to one message, if it has one. */
export type MessageHandler = (message: string) => Promise<Uint8Array | undefined>;

/** Odd, so that frames end inside samples. */
const MAX_FRAME_BYTES = 65_537;
/** The first frame ends inside a block's header, to test the client's reassembly. */
const FIRST_FRAME_BYTES = 3;

/** For each HiSLIP request that needs no state: the type of the response, and its control code. */
const HISLIP_RESPONSES: Record<number, [type: number, control: number] | undefined> = {
  [TYPES.asyncLock]: [TYPES.asyncLockResponse, 1],
  [TYPES.deviceClearComplete]: [TYPES.deviceClearAcknowledge, 0],
  [TYPES.asyncRemoteLocalControl]: [TYPES.asyncRemoteLocalResponse, 0],
  [TYPES.asyncDeviceClear]: [TYPES.asyncDeviceClearAcknowledge, 0],
  [TYPES.asyncStatusQuery]: [TYPES.asyncStatusResponse, 0],
};
const UNRECOGNIZED_MESSAGE_TYPE = 1;
const INVALID_INITIALIZATION = 3;

/** Executes each line of a complete message, and yields the replies in frames of at most `maxBytes`. */
async function* executeLines(chunks: Uint8Array[], handleMessage: MessageHandler, maxBytes = MAX_FRAME_BYTES) {
  const reader = ByteReader.fromChunks(chunks);
  while ((await reader.peekByte()) !== undefined) {
    const reply = (await handleMessage(await reader.readLine())) ?? new Uint8Array();
    for (let start = 0, end = FIRST_FRAME_BYTES; start < reply.length; start = end, end += maxBytes) {
      yield { payload: reply.subarray(start, end), isLast: end >= reply.length };
    }
  }
}

async function serveSocket({ reader, write }: Connection, handleMessage: MessageHandler): Promise<never> {
  for (;;) {
    const reply = await handleMessage(await reader.readLine());
    if (reply) write(reply);
  }
}

async function serveVicp({ reader, write }: Connection, handleMessage: MessageHandler): Promise<never> {
  for (const chunks: Uint8Array[] = []; ;) {
    const { flags, sequence, payload } = await readVicpFrame(reader);
    if (flags & VICP_FLAGS.clear) chunks.length = 0;
    chunks.push(payload);
    if (!(flags & VICP_FLAGS.end)) continue;
    for await (const frame of executeLines(chunks.splice(0), handleMessage)) {
      write(encodeVicpFrame({ flags: VICP_FLAGS.data | Number(frame.isLast), sequence, payload: frame.payload }));
    }
  }
}

/** Returns the handler of a synchronous or asynchronous HiSLIP channel. The two share a session. */
function createHislipServer() {
  const sessions = new Map<number, { maxPayloadBytes: number }>();
  let lastSessionId = 0;
  return async function serveHislip({ reader, write }: Connection, handleMessage: MessageHandler): Promise<void> {
    const first = await readHislipMessage(reader);
    const isSynchronous = first.type === TYPES.initialize;
    const sessionId = isSynchronous ? (lastSessionId = (lastSessionId % 0xffff) + 1) : first.parameter;
    if (isSynchronous) sessions.set(sessionId, { maxPayloadBytes: MAX_FRAME_BYTES });
    const session = sessions.get(sessionId);
    if (!session || (!isSynchronous && first.type !== TYPES.asyncInitialize)) {
      return write(encodeHislipMessage(TYPES.fatalError, { control: INVALID_INITIALIZATION }));
    }
    write(
      isSynchronous
        ? encodeHislipMessage(TYPES.initializeResponse, { parameter: (HISLIP_VERSION << 16) | sessionId })
        : encodeHislipMessage(TYPES.asyncInitializeResponse, { parameter: HISLIP_VENDOR_ID }),
    );
    try {
      for (const chunks: Uint8Array[] = []; ;) {
        const { type, parameter, payload } = await readHislipMessage(reader);
        if (type === TYPES.data) chunks.push(payload);
        else if (type === TYPES.dataEnd) {
          for await (const frame of executeLines(
            [...chunks.splice(0), payload],
            handleMessage,
            session.maxPayloadBytes,
          )) {
            write(
              encodeHislipMessage(frame.isLast ? TYPES.dataEnd : TYPES.data, { parameter, payload: frame.payload }),
            );
          }
        } else if (type === TYPES.asyncMaxMessageSize && payload.length === 8) {
          const maxPayloadBytes = Number(new DataView(payload.buffer).getBigUint64(0)) - HISLIP_HEADER_BYTES;
          session.maxPayloadBytes = Math.max(FIRST_FRAME_BYTES, Math.min(maxPayloadBytes, MAX_FRAME_BYTES));
          write(
            encodeHislipMessage(TYPES.asyncMaxMessageSizeResponse, { payload: encodeMessageSize(MAX_FRAME_BYTES) }),
          );
        } else {
          const [responseType, control] = HISLIP_RESPONSES[type] ?? [TYPES.error, UNRECOGNIZED_MESSAGE_TYPE];
          write(encodeHislipMessage(responseType, { control }));
        }
      }
    } finally {
      sessions.delete(sessionId);
    }
  };
}

/** Identifies the protocol from a client's first bytes, so that one port can serve all three. */
async function detectProtocol(reader: ByteReader): Promise<Resource["protocol"]> {
  const [first, second] = await reader.peekBytes(2);
  if (String.fromCharCode(first, second) === "HS") return "hislip";
  // The second byte of a VICP frame is its version.
  return second === 1 ? "vicp" : "socket";
}

/** Returns the function that serves one connection until the client closes it or violates the protocol. */
export function createProtocolServer(): (connection: Connection, handleMessage: MessageHandler) => Promise<void> {
  const servers = { hislip: createHislipServer(), vicp: serveVicp, socket: serveSocket };
  return async (connection, handleMessage) => {
    try {
      await servers[await detectProtocol(connection.reader)](connection, handleMessage);
    } catch (error) {
      if (!(error instanceof InstrumentError)) throw error;
    } finally {
      connection.close();
    }
  };
}
