import type { SampleArray } from "../../core/capture.ts";

const KINDS: Record<string, string> = { I: "i", U: "u", F: "f" };

/** Writes one channel as a vector, or several of equal type and length as a matrix with one row per channel. */
export function writeNpy(channels: SampleArray[]): Uint8Array<ArrayBuffer> {
  const [{ length, BYTES_PER_ELEMENT: width }] = channels;
  const kind = KINDS[channels[0][Symbol.toStringTag][0]];
  const shape = channels.length === 1 ? `${length},` : `${channels.length}, ${length}`;
  return writeArray(`${width === 1 ? "|" : "<"}${kind}${width}`, shape, channels);
}

/** Writes a number or a string as an array with no dimensions. */
export function writeNpyScalar(value: number | string): Uint8Array<ArrayBuffer> {
  if (typeof value === "number") return writeArray("<f8", "", [Float64Array.of(value)]);
  const codePoints = Uint32Array.from(value, (character) => character.codePointAt(0)!);
  return writeArray(`<U${codePoints.length}`, "", [codePoints]);
}

function writeArray(type: string, shape: string, rows: SampleArray[]): Uint8Array<ArrayBuffer> {
  const [{ byteLength }] = rows;
  const dictionary = `{'descr': '${type}', 'fortran_order': False, 'shape': (${shape}), }`;
  const header = new TextEncoder().encode(`NUMPY\x01\0\x76\0${dictionary.padEnd(117)}\n`);
  const start = 1 + header.length;
  const file = new Uint8Array(start + rows.length * byteLength);
  file.set([0x93, ...header]);
  rows.forEach((samples, i) => {
    file.set(new Uint8Array(samples.buffer, samples.byteOffset, byteLength), start + i * byteLength);
  });
  return file;
}
