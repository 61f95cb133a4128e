import { InstrumentError, quoteReply } from "../errors.ts";
import { ByteReader, checkTransferSize } from "./byteReader.ts";
import {
  encodeHislipMessage,
  encodeMessageSize,
  HISLIP_TYPES as TYPES,
  HISLIP_VENDOR_ID,
  HISLIP_VERSION,
  readHislipMessage,
  type HislipMessage,
} from "./hislipMessage.ts";
import { encodeMessage, type Connection, type Transport } from "./transport.ts";

const FIRST_MESSAGE_ID = 0xffffff00;
/** A server marks a reply with this id if it has not yet received the end of the query. */
const UNKNOWN_MESSAGE_ID = 0xffffffff;
const MAX_MESSAGE_BYTES = 1 << 20;

/** Reads the next message of one of `types`, and skips any other. Throws if the instrument reports an error. */
async function receiveMessage({ reader }: Connection, ...types: number[]): Promise<HislipMessage> {
  for (;;) {
    const message = await readHislipMessage(reader);
    if (types.includes(message.type)) return message;
    if (message.type === TYPES.fatalError || message.type === TYPES.error) {
      const description = quoteReply(new TextDecoder().decode(message.payload));
      throw new InstrumentError(`The instrument reports HiSLIP error ${message.control}: ${description}.`);
    }
  }
}

/** Initializes both channels, and clears the message buffers of the instrument. That changes none of its settings. */
async function initializeChannels(connect: () => Promise<Connection>, subAddress: string) {
  const synchronous = await connect();
  const payload = new TextEncoder().encode(subAddress);
  synchronous.write(
    encodeHislipMessage(TYPES.initialize, { parameter: (HISLIP_VERSION << 16) | HISLIP_VENDOR_ID, payload }),
  );
  const sessionId = (await receiveMessage(synchronous, TYPES.initializeResponse)).parameter & 0xffff;

  const asynchronous = await connect();
  asynchronous.write(encodeHislipMessage(TYPES.asyncInitialize, { parameter: sessionId }));
  await receiveMessage(asynchronous, TYPES.asyncInitializeResponse);
  asynchronous.write(encodeHislipMessage(TYPES.asyncMaxMessageSize, { payload: encodeMessageSize(MAX_MESSAGE_BYTES) }));
  await receiveMessage(asynchronous, TYPES.asyncMaxMessageSizeResponse);

  asynchronous.write(encodeHislipMessage(TYPES.asyncDeviceClear));
  await receiveMessage(asynchronous, TYPES.asyncDeviceClearAcknowledge);
  // Control code 0 requests synchronized mode. Bit 0 of the response is set if the server keeps overlapped mode.
  synchronous.write(encodeHislipMessage(TYPES.deviceClearComplete));
  const { control } = await receiveMessage(synchronous, TYPES.deviceClearAcknowledge);
  return { synchronous, isOverlapped: Boolean(control & 1) };
}

/** Opens a HiSLIP session (IVI-6.1), which takes two connections to one port. */
export async function openHislipTransport(connect: () => Promise<Connection>, subAddress: string): Promise<Transport> {
  const connections: Connection[] = [];
  const close = () => connections.forEach((connection) => connection.close());
  const addConnection = async () => connections[connections.push(await connect()) - 1];
  const { synchronous, isOverlapped } = await initializeChannels(addConnection, subAddress).catch((error: unknown) => {
    close();
    throw error;
  });

  let messageId = FIRST_MESSAGE_ID - 2;
  let isReplyDelivered = false;
  return {
    sendMessage(text) {
      messageId = (messageId + 2) >>> 0;
      const fields = { control: Number(isReplyDelivered), parameter: messageId, payload: encodeMessage(text) };
      synchronous.write(encodeHislipMessage(TYPES.dataEnd, fields));
      isReplyDelivered = false;
    },
    async receiveReply() {
      for (let payloads: Uint8Array[] = [], byteCount = 0; ;) {
        const { type, parameter, payload } = await receiveMessage(synchronous, TYPES.data, TYPES.dataEnd);
        // In overlapped mode the server numbers its replies independently of the queries.
        if (!isOverlapped && parameter !== messageId && parameter !== UNKNOWN_MESSAGE_ID) {
          [payloads, byteCount] = [[], 0];
          continue;
        }
        payloads.push(payload);
        checkTransferSize((byteCount += payload.length));
        if (type !== TYPES.dataEnd) continue;
        isReplyDelivered = true;
        return ByteReader.fromChunks(payloads);
      }
    },
    close,
  };
}
