/** A multiple of 3, so that the blocks' encodings concatenate, and below the engines' limit on arguments. */
const BLOCK_BYTES = 3 * 2 ** 13;

export function createDataUrl(type: string, bytes: Uint8Array): string {
  const blocks = Array.from({ length: Math.ceil(bytes.length / BLOCK_BYTES) }, (_, i) =>
    btoa(Reflect.apply(String.fromCharCode, null, bytes.subarray(i * BLOCK_BYTES, (i + 1) * BLOCK_BYTES))),
  );
  return `data:${type};base64,${blocks.join("")}`;
}
