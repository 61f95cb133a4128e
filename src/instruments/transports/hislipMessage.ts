import { InstrumentError } from "../errors.ts";
import { concatenateBytes, type ByteReader } from "./byteReader.ts";

/** The message types of HiSLIP 1.0 (IVI-6.1) that this project uses. */
export const HISLIP_TYPES = {
  initialize: 0,
  initializeResponse: 1,
  fatalError: 2,
  error: 3,
  asyncLock: 4,
  asyncLockResponse: 5,
  data: 6,
  dataEnd: 7,
  deviceClearComplete: 8,
  deviceClearAcknowledge: 9,
  asyncRemoteLocalControl: 10,
  asyncRemoteLocalResponse: 11,
  asyncMaxMessageSize: 15,
  asyncMaxMessageSizeResponse: 16,
  asyncInitialize: 17,
  asyncInitializeResponse: 18,
  asyncDeviceClear: 19,
  asyncStatusQuery: 21,
  asyncStatusResponse: 22,
  asyncDeviceClearAcknowledge: 23,
} as const;

/** The major and the minor version, one byte each. */
export const HISLIP_VERSION = 0x0100;
/** "LB". */
export const HISLIP_VENDOR_ID = 0x4c42;
export const HISLIP_HEADER_BYTES = 16;
/** "HS". */
const PROLOGUE = 0x4853;

export interface HislipMessage {
  type: number;
  control: number;
  parameter: number;
  payload: Uint8Array;
}

export function encodeHislipMessage(type: number, fields: Partial<Omit<HislipMessage, "type">> = {}): Uint8Array {
  const { control = 0, parameter = 0, payload = new Uint8Array() } = fields;
  const header = new DataView(new ArrayBuffer(HISLIP_HEADER_BYTES));
  header.setUint16(0, PROLOGUE);
  header.setUint8(2, type);
  header.setUint8(3, control);
  header.setUint32(4, parameter);
  header.setBigUint64(8, BigInt(payload.length));
  return concatenateBytes([new Uint8Array(header.buffer), payload]);
}

export async function readHislipMessage(reader: ByteReader): Promise<HislipMessage> {
  const header = new DataView((await reader.readBytes(HISLIP_HEADER_BYTES)).buffer);
  if (header.getUint16(0) !== PROLOGUE) {
    throw new InstrumentError("The reply is not a HiSLIP message. Check the resource string.");
  }
  return {
    type: header.getUint8(2),
    control: header.getUint8(3),
    parameter: header.getUint32(4),
    payload: await reader.readBytes(Number(header.getBigUint64(8))),
  };
}

/** The payload of AsyncMaxMsgSize and of its response. */
export function encodeMessageSize(byteCount: number): Uint8Array {
  const view = new DataView(new ArrayBuffer(8));
  view.setBigUint64(0, BigInt(byteCount));
  return new Uint8Array(view.buffer);
}
