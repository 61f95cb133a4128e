/** Base64 of float32 values, a quarter of the size of their JSON. Every capture's settings hold a copy of a calibration. */
export function packFloats(values: ArrayLike<number>): string {
  const bytes = new Uint8Array(Float32Array.from(values).buffer);
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
}

export function packRows(rows: ArrayLike<number>[]): string {
  return packFloats(rows.flatMap((row) => Array.from(row)));
}

export function unpackFloats(text: string): Float64Array {
  const bytes = Uint8Array.from(atob(text), (character) => character.charCodeAt(0));
  return Float64Array.from(new Float32Array(bytes.buffer, 0, Math.floor(countPackedFloats(text))));
}

export function unpackRows(text: string, columnCount: number): Float64Array[] {
  const values = unpackFloats(text);
  return Array.from({ length: values.length / columnCount }, (_, row) =>
    values.subarray(row * columnCount, (row + 1) * columnCount),
  );
}

/** Not an integer if `text` was truncated. */
export function countPackedFloats(text: string): number {
  return atob(text).length / Float32Array.BYTES_PER_ELEMENT;
}
