import type { SampleArray } from "../../core/capture.ts";
import { concatenateBytes } from "../transports/byteReader.ts";

/** The instrument queues this error, skips the rest of the message and does not reply to the command. */
export class RejectedCommandError extends Error {
  override name = "RejectedCommandError";
}

export function getShortForm(mnemonics: string): string {
  return mnemonics.replace(/[a-z]/g, "");
}

/** Whether each mnemonic of `text` is the short or the long form of that in `pattern`, in any case. */
export function isMnemonicMatch(text: string, pattern: string): boolean {
  const [actual, expected] = [text.toUpperCase(), pattern].map((header) => header.replace(/^:/, "").split(":"));
  return (
    actual.length === expected.length &&
    expected.every((mnemonic, i) => [getShortForm(mnemonic), mnemonic.toUpperCase()].includes(actual[i]))
  );
}

/** One entry for each of four channels. */
export function mapChannels<T>(createEntries: (channelNumber: number) => Record<string, T>): Record<string, T> {
  return Object.assign({}, ...[1, 2, 3, 4].map(createEntries));
}

export function encodeSamples(samples: SampleArray, isLittleEndian: boolean): Uint8Array {
  const bytes = new Uint8Array(samples.buffer, samples.byteOffset, samples.byteLength);
  // For a width that is a power of two, this index reverses the bytes of each sample.
  return isLittleEndian ? bytes : bytes.map((_, i) => bytes[i ^ (samples.BYTES_PER_ELEMENT - 1)]);
}

/** An IEEE 488.2 definite-length block. */
export function encodeBlock(bytes: Uint8Array, { prefix = "", digitCount = String(bytes.length).length } = {}) {
  const header = `${prefix}#${digitCount}${String(bytes.length).padStart(digitCount, "0")}`;
  return concatenateBytes([new TextEncoder().encode(header), bytes]);
}

/** The signed 16-bit codes for which a sample is `code * scale + offset`. */
export function quantizeSamples(samples: Float32Array, scale: number, offset: number): Int16Array {
  const codes = new Int16Array(samples.length);
  for (let i = 0; i < codes.length; i++) codes[i] = Math.round((samples[i] - offset) / scale);
  return codes;
}
