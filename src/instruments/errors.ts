/** The instrument is unreachable, violates its protocol or cannot supply the data. A later attempt may succeed. */
export class InstrumentError extends Error {
  override name = "InstrumentError";
}

/** The instrument will never supply the data, so a retry is pointless. */
export class UnsupportedInstrumentError extends InstrumentError {
  override name = "UnsupportedInstrumentError";
}

/** Quotes the start of a reply for an error message. */
export function quoteReply(reply: string): string {
  return JSON.stringify(reply.length > 80 ? `${reply.slice(0, 80)}...` : reply);
}
