import { LINE_FEED } from "./byteReader.ts";
import { encodeMessage, type Connection, type Transport } from "./transport.ts";

const CARRIAGE_RETURN = 0x0d;

/** SCPI with no framing: each message ends in a line feed. */
export function createSocketTransport({ reader, write, close }: Connection): Transport {
  return {
    sendMessage: (text) => write(encodeMessage(text)),
    async receiveReply() {
      // Instruments send zero, one or two terminators after a block, so they are skipped before the next reply.
      while ([LINE_FEED, CARRIAGE_RETURN].includes((await reader.peekByte())!)) await reader.readBytes(1);
      return reader;
    },
    close,
  };
}
