import { InputError, MissingInputError } from "../core/errors.ts";
import { getBaseName } from "../core/formatting.ts";
import type { Settings } from "../core/settings.ts";
import { decodeLatin1 } from "./common/bytes.ts";
import { rejectKnownExtension, rejectUnsupportedSignature } from "./unsupportedFormats.ts";
import { readCheckedRaw } from "./raw.ts";
import { findLikeliestLayout } from "./rawLayout.ts";
import { createCorruptFileError } from "./common/errors.ts";
import type { PairReader, Reader } from "./common/reader.ts";
import { listHeaderFileNames, listSampleFileNames } from "./companions.ts";

const HEAD_BYTES = 1024;
const HDF5_SIGNATURE = "\x89HDF\r\n\x1a\n";

/** `isMatch` receives the first `HEAD_BYTES` bytes as Latin-1. Readers are loaded on first use. */
const IMPORTERS: { isMatch(head: string): boolean; importReader(): Promise<Reader> }[] = [
  {
    isMatch: (head) => head.startsWith("\x93NUMPY"),
    importReader: async () => (await import("./numpy/npy.ts")).readNpy,
  },
  {
    isMatch: (head) => head.startsWith("PK\x03\x04"),
    importReader: async () => (await import("./numpy/npz.ts")).readNpz,
  },
  {
    isMatch: (head) => head.startsWith("ustar", 257),
    importReader: async () => (await import("./sigmf.ts")).readSigmfArchive,
  },
  {
    isMatch: (head) => ["\0\x01IM", "\x01\0MI"].includes(head.slice(124, 128)) || /^MATLAB \d\.\d MAT-file/.test(head),
    importReader: async () => (await import("./matlab/mat5.ts")).readMat5,
  },
  {
    isMatch: (head) => /^(AG|RG)[01]\d/.test(head) && head.slice(0, 20).includes("\0"),
    importReader: async () => (await import("./vendors/keysightBin.ts")).readKeysightBin,
  },
  {
    isMatch: (head) => head.startsWith(":WFM#", 2),
    importReader: async () => (await import("./vendors/tekWfm.ts")).readTekWfm,
  },
  {
    isMatch: (head) => /^\s*:?WFM(P|O)/i.test(head),
    importReader: async () => (await import("./vendors/tekIsf.ts")).readTekIsf,
  },
  {
    isMatch: (head) => head.slice(0, 72).includes("WAVEDESC"),
    importReader: async () => (await import("./vendors/lecroyTrc.ts")).readLecroyTrc,
  },
  { isMatch: isMat4, importReader: async () => (await import("./matlab/mat4.ts")).readMat4 },
];

/** `isMatch` receives the start of the header file. */
const PAIR_IMPORTERS: { name: string; isMatch(head: string): boolean; importReader(): Promise<PairReader> }[] = [
  {
    name: "Rohde & Schwarz",
    isMatch: (head) => /^[^<]{0,8}(<\?xml[^>]*>\s*)?<Database\b/.test(head),
    importReader: async () => (await import("./vendors/rohdeSchwarz.ts")).readRohdeSchwarz,
  },
  {
    name: "SigMF",
    isMatch: (head) => /^[^{]{0,8}\{\s*"(global|captures|annotations)"/.test(head),
    importReader: async () => (await import("./sigmf.ts")).readSigmf,
  },
];

/** Selects the reader of a header and its sample file by the header's content. */
export function loadPairReader(header: Uint8Array, sampleFileName: string): Promise<PairReader> {
  const head = decodeLatin1(header, 0, HEAD_BYTES);
  const importer = PAIR_IMPORTERS.find(({ isMatch }) => isMatch(head));
  if (!importer) throw createCorruptFileError(`the header of ${getBaseName(sampleFileName)} is not in its format`);
  return importer.importReader();
}

/**
 * Selects the reader by content. `settings.raw` applies only to files without a signature, and `name` only refines the
 * error message.
 */
export async function loadReader(bytes: Uint8Array, name: string, { raw }: Settings): Promise<Reader> {
  const head = decodeLatin1(bytes, 0, HEAD_BYTES);
  // An HDF5 user block can hold any other format's signature, and an archive can hold an HDF5 file.
  if (!/^PK|^.{257}ustar/s.test(head) && isHdf5(bytes)) return (await import("./hdf5.ts")).readHdf5;
  const pairFormat = PAIR_IMPORTERS.find(({ isMatch }) => isMatch(head))?.name;
  if (pairFormat) {
    const [sampleFileName = "its sample file"] = listSampleFileNames(getBaseName(name));
    throw new InputError(
      "missing-file",
      `The file is a ${pairFormat} header, which holds no samples. Open it together with ${sampleFileName}.`,
    );
  }
  rejectUnsupportedSignature(head);
  const importer = IMPORTERS.find(({ isMatch }) => isMatch(head));
  if (importer) return importer.importReader();
  if (raw && !hasNumericLines(bytes)) return (fileBytes) => readCheckedRaw(fileBytes, raw);
  const [headerName] = listHeaderFileNames(getBaseName(name));
  if (headerName) {
    throw new MissingInputError(
      `The file holds only samples. Open it together with its header, ${headerName}, or specify their type and sample rate.`,
      { what: "raw-layout", likeliest: findLikeliestLayout(bytes)?.layout },
    );
  }
  if (isText(head)) return (await import("./text/text.ts")).readText;
  rejectKnownExtension(name);
  throw new MissingInputError(
    "The file has no header that Lightbench recognizes. If it contains raw samples, specify their type and sample rate. " +
      "If it is an instrument's proprietary format, save the waveform as CSV.",
    { what: "raw-layout", likeliest: findLikeliestLayout(bytes)?.layout },
  );
}

/** The signature follows a user block of 0, 512, 1024, 2048 or more bytes. MAT v7.3 is also known by its version. */
function isHdf5(bytes: Uint8Array): boolean {
  for (let offset = 0; offset < bytes.length; offset = Math.max(512, 2 * offset)) {
    if (decodeLatin1(bytes, offset, HDF5_SIGNATURE.length) === HDF5_SIGNATURE) return true;
  }
  return decodeLatin1(bytes, 124, 4) === "\0\x02IM";
}

/**
 * MAT v4 has no signature. It starts with a type code, two dimensions, a flag, and the first variable's name with its
 * length.
 */
function isMat4(head: string): boolean {
  const name = /^[A-Za-z]\w*\0/.exec(head.slice(20))?.[0];
  if (!name) return false;
  const length = String.fromCharCode(name.length);
  return head.startsWith(`\0\0\0${length}\0\0\0`, 13) || head.startsWith(`\0\0\0${length}`, 16);
}

function isText(head: string): boolean {
  if (head.startsWith("\xff\xfe") || head.startsWith("\xfe\xff")) return head.split("\0").length > head.length / 3;
  const computeFraction = (pattern: RegExp) => (head.match(pattern)?.length ?? 0) / Math.max(head.length, 100);
  const hasRows = /[\r\n]/.test(head) || head.length < HEAD_BYTES || computeFraction(/\d/g) > 0.4;
  return hasRows && computeFraction(/[^\s -\xff]/g) <= 0.01 && computeFraction(/[\x7f-\xff]/g) <= 0.4;
}

/** Raw samples can pass `isText`, but they do not form lines of numbers. */
function hasNumericLines(bytes: Uint8Array): boolean {
  const middle = decodeLatin1(bytes, bytes.length >> 1, 512);
  return /\d.*[\r\n]/.test(middle) && /^[\d\s.,;"eE+-]*$/.test(middle);
}
