import { InputError } from "../../core/errors.ts";
import { createFieldReader, decodeSamples, sliceBytes } from "../common/bytes.ts";
import { inflateBytes } from "../common/inflate.ts";
import { parseNpyVariable } from "./npy.ts";
import { checkSizeLimit, createTruncatedFileError, createCorruptFileError } from "../common/errors.ts";
import type { Reader } from "../common/reader.ts";
import { createTextVariable, type Variable } from "../arrays/variable.ts";
import { extractCapture } from "../arrays/extractCapture.ts";

const END_OF_DIRECTORY = 0x06054b50;
const DIRECTORY_ENTRY = 0x02014b50;
const GZIP_HEADER = Uint8Array.of(0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 0xff);

export const readNpz: Reader = async (bytes, settings) => {
  const members = listZipMembers(bytes).filter(({ name }) => name.endsWith(".npy"));
  if (!members.length)
    throw new InputError("unsupported-format", "The file is a zip archive. Extract it and open the files in it.");
  checkSizeLimit(
    members.reduce((sum, { size }) => sum + size, 0),
    "decompressed size",
  );
  const variables: Variable[] = [];
  for (const { name, readMember } of members) {
    const member = await readMember();
    // Archives often include lists of strings and pickled settings, which are skipped. One string may be a unit.
    const header = new TextDecoder().decode(member.subarray(0, 80));
    const isNumeric = /'descr': '.[iubfc]/.test(header);
    const textLength = Number(/'descr': '<U(\d+)'.*'shape': \(\)/.exec(header)?.[1]);
    if (isNumeric || members.length === 1) variables.push(parseNpyVariable(name.slice(0, -4), member));
    else if (textLength)
      variables.push(createTextVariable(name.slice(0, -4), decodeSamples(member.subarray(-4 * textLength), "uint32")));
  }
  return extractCapture("NumPy NPZ", variables, settings);
};

/** Parses the zip central directory. Zip libraries copy every member; this returns views of uncompressed ones. */
function listZipMembers(bytes: Uint8Array) {
  const { readUint16, readUint32 } = createFieldReader(bytes);
  let end = bytes.length - 22;
  while (end > 0 && readUint32(end) !== END_OF_DIRECTORY && bytes.length - end < 0x10100) end--;
  if (end <= 0 || readUint32(end) !== END_OF_DIRECTORY)
    throw createTruncatedFileError("the central directory of the zip archive is missing");
  let nextOffset = readUint32(end + 16);
  return Array.from({ length: readUint16(end + 10) }, () => {
    const entry = nextOffset;
    if (readUint32(entry) !== DIRECTORY_ENTRY)
      throw createCorruptFileError("the central directory of the zip archive is invalid");
    nextOffset += 46 + readUint16(entry + 28) + readUint16(entry + 30) + readUint16(entry + 32);
    const size = readUint32(entry + 24);
    const readMember = async () => {
      const localHeaderOffset = readUint32(entry + 42);
      const data = sliceBytes(
        bytes,
        localHeaderOffset + 30 + readUint16(localHeaderOffset + 26) + readUint16(localHeaderOffset + 28),
        readUint32(entry + 20),
      );
      if (readUint16(entry + 10) === 0) return data;
      // With a gzip header and trailer, the decoder verifies the member's CRC-32.
      return inflateBytes(
        [GZIP_HEADER, data, sliceBytes(bytes, entry + 16, 4), sliceBytes(bytes, entry + 24, 4)],
        "gzip",
        size,
      );
    };
    return { name: new TextDecoder().decode(sliceBytes(bytes, entry + 46, readUint16(entry + 28))), size, readMember };
  });
}
