import { InstrumentError } from "../errors.ts";
import { ByteReader, checkTransferSize, concatenateBytes, LINE_FEED } from "./byteReader.ts";
import { encodeMessage, type Connection, type Transport } from "./transport.ts";

export const VICP_FLAGS = { data: 0x80, clear: 0x10, serviceRequest: 0x08, end: 0x01 } as const;
const VERSION = 1;
const HEADER_BYTES = 8;

export interface VicpFrame {
  flags: number;
  /** From 1 to 255, and echoed in the reply. Firmware that predates sequence numbers sends 0. */
  sequence: number;
  payload: Uint8Array;
}

export function encodeVicpFrame({ flags, sequence, payload }: VicpFrame): Uint8Array {
  const header = Uint8Array.of(flags, VERSION, sequence, 0, 0, 0, 0, 0);
  new DataView(header.buffer).setUint32(4, payload.length);
  return concatenateBytes([header, payload]);
}

export async function readVicpFrame(reader: ByteReader): Promise<VicpFrame> {
  const header = await reader.readBytes(HEADER_BYTES);
  const [flags, version, sequence] = header;
  if (version !== VERSION) throw new InstrumentError("The reply is not a VICP frame. Check the resource string.");
  return { flags, sequence, payload: await reader.readBytes(new DataView(header.buffer).getUint32(4)) };
}

/** LeCroy's Versatile Instrument Control Protocol. */
export function createVicpTransport({ reader, write, close }: Connection): Transport {
  let sequence = 0;
  return {
    sendMessage(text) {
      sequence = (sequence % 255) + 1;
      write(encodeVicpFrame({ flags: VICP_FLAGS.data | VICP_FLAGS.end, sequence, payload: encodeMessage(text) }));
    },
    async receiveReply() {
      for (let payloads: Uint8Array[] = [], byteCount = 0; ;) {
        const frame = await readVicpFrame(reader);
        const isOutdated = frame.sequence !== 0 && frame.sequence !== sequence;
        // The terminator of the previous reply can arrive in a frame of its own.
        const isBlank = !byteCount && frame.payload.length <= 1 && (frame.payload[0] ?? LINE_FEED) === LINE_FEED;
        if (isOutdated || isBlank || frame.flags & VICP_FLAGS.serviceRequest) continue;
        payloads.push(frame.payload);
        checkTransferSize((byteCount += frame.payload.length));
        if (frame.flags & VICP_FLAGS.end) return ByteReader.fromChunks(payloads);
      }
    },
    close,
  };
}
