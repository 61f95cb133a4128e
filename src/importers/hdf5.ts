import h5wasm, { Dataset, Group, Reference, type Entity, type Metadata } from "h5wasm";
import { getErrorMessage, InputError } from "../core/errors.ts";
import { decodeLatin1, decodeSamples, findSampleType } from "./common/bytes.ts";
import { checkSizeLimit, createTruncatedFileError, createCorruptFileError } from "./common/errors.ts";
import type { Reader } from "./common/reader.ts";
import { countElements } from "../dsp/shape.ts";
import { describeExceededLimit, MAX_VARIABLES, createTextVariable, type Variable } from "./arrays/variable.ts";
import { extractCapture } from "./arrays/extractCapture.ts";

const library = await h5wasm.ready;
// By default h5wasm prints its errors and returns uninitialized memory.
(library as unknown as { activate_throwing_error_handler(): void }).activate_throwing_error_handler();

const TYPE_CLASS = { integer: 0, float: 1, string: 3, reference: 7 };
/** The WebAssembly heap never shrinks, so a large array is read in hyperslabs of about this size. */
const SLAB_BYTES = 1 << 25;
/** A file below this size that does not open is reported as truncated. */
const MIN_FILE_BYTES = 1024;
let openedFileCount = 0;

interface Traversal {
  file: Group;
  isMatlab: boolean;
  variables: Variable[];
  visitCount: number;
  exceededLimit?: string;
}

/** HDF5, and MAT v7.3, which is HDF5 after a 512-byte MATLAB header. */
export const readHdf5: Reader = async (bytes, settings) => {
  const isMatlab = decodeLatin1(bytes, 124, 4) === "\0\x02IM";
  const path = `/${openedFileCount++}.h5`;
  library.FS.createDataFile("/", path.slice(1), bytes, true, false, true);
  let file: InstanceType<typeof h5wasm.File> | undefined;
  try {
    file = callLibrary(() => new h5wasm.File(path, "r"), bytes.length < MIN_FILE_BYTES);
    const traversal: Traversal = { file, isMatlab, variables: [], visitCount: 0 };
    collectVariables(file, "", 0, traversal);
    return extractCapture(isMatlab ? "MATLAB v7.3" : "HDF5", traversal.variables, settings, traversal.exceededLimit);
  } finally {
    library.FS.unlink(path);
    callLibrary(() => file?.close());
  }
};

/** Converts an exception in h5wasm to an `InputError`. h5wasm parses lazily, so each of its getters can throw. */
function callLibrary<T>(call: () => T, isTruncated = false): T {
  try {
    return call();
  } catch (cause) {
    const message = getErrorMessage(cause);
    if (message.includes("required filter")) {
      throw new InputError(
        "unsupported-format",
        "The HDF5 file uses an unsupported compression filter. Save it with gzip or without compression.",
        { cause },
      );
    }
    if (isTruncated || message.includes("truncated")) {
      throw createTruncatedFileError("the data is shorter than the HDF5 header specifies", { cause });
    }
    throw createCorruptFileError("the HDF5 structure is invalid", { cause });
  }
}

function collectVariables(entity: Entity | null, name: string, depth: number, traversal: Traversal): void {
  if (!(entity instanceof Group || entity instanceof Dataset)) return;
  const exceededLimit = describeExceededLimit(depth, traversal.visitCount++);
  traversal.exceededLimit ??= exceededLimit;
  if (exceededLimit) return;
  const getChildPath = (key: string) => (name ? `${name}.${key}` : key);
  const attrs = callLibrary(() => entity.attrs);
  if (traversal.isMatlab && ["MATLAB_empty", "MATLAB_sparse", "MATLAB_object_decode"].some((key) => key in attrs))
    return;
  for (const key of traversal.isMatlab ? [] : Object.keys(attrs)) {
    const { type, total_size: size } = attrs[key].metadata;
    if (size !== 1 || ![TYPE_CLASS.integer, TYPE_CLASS.float, TYPE_CLASS.string].includes(type)) continue;
    const [value] = [callLibrary(() => attrs[key].json_value)].flat();
    traversal.variables.push({ name: getChildPath(key), value: typeof value === "string" ? value : Number(value) });
  }
  if (entity instanceof Group) {
    for (const key of callLibrary(() => entity.keys())) {
      if (key.startsWith("#")) continue;
      const child = callLibrary(() => entity.get(key));
      collectVariables(child, getChildPath(key), depth + 1, traversal);
    }
    return;
  }
  const metadata = callLibrary(() => entity.metadata);
  if (metadata.type !== TYPE_CLASS.reference) return collectArray(entity, metadata, name, traversal);
  const cells = metadata.total_size <= MAX_VARIABLES ? [callLibrary(() => entity.value)].flat() : [];
  cells.forEach((cell, i) => {
    if (!(cell instanceof Reference)) return;
    const target = callLibrary(() => traversal.file.dereference(cell)) as unknown as Entity;
    collectVariables(target, `${name}{${i + 1}}`, depth + 1, traversal);
  });
}

function collectArray(dataset: Dataset, metadata: Metadata, name: string, { isMatlab, variables }: Traversal): void {
  const members: Metadata[] = metadata.compound_type?.members ?? [metadata];
  const [type, imaginaryType = type] = members.map(({ type: typeClass, signed, size }) =>
    typeClass > TYPE_CLASS.float
      ? undefined
      : findSampleType(typeClass === TYPE_CLASS.float ? "float" : signed ? "int" : "uint", size),
  );
  const isComplex = /^(r|re|real),(i|im|imag)$/i.test(
    metadata.compound_type?.members.map((member) => member.name).join() ?? "",
  );
  const isPacked = metadata.size === (isComplex ? 2 : 1) * members[0].size;
  const { shape } = metadata;
  if (!type || type !== imaginaryType || !isPacked || !shape) return;
  // h5wasm returns little-endian data, regardless of the byte order in `metadata`.
  const loadParts = () => [decodeSamples(readBytes(dataset, shape, metadata.size), type)];
  if (isMatlab && callLibrary(() => dataset.attrs.MATLAB_class?.value) === "char") {
    if (countElements(shape) < 256) variables.push(createTextVariable(name, loadParts()[0]));
  } else
    variables.push({
      name,
      shape: isMatlab ? shape.toReversed() : shape,
      type,
      isComplex,
      isColumnMajor: isMatlab,
      loadParts,
    });
}

/** Reads the raw bytes. `Dataset.value` copies the data twice and allocates an object per complex number. */
function readBytes(dataset: Dataset, shape: number[], width: number): Uint8Array {
  checkSizeLimit(countElements(shape) * width, "decompressed size");
  const out = new Uint8Array(countElements(shape) * width);
  const axis = shape.findIndex((size) => size > 1);
  const rowCount = shape[axis] ?? 1;
  const rowBytes = out.length / rowCount;
  const step = Math.min(rowCount, Math.ceil(SLAB_BYTES / rowBytes));
  const pointer = library._malloc(step * rowBytes);
  if (!pointer)
    throw new InputError(
      "size-limit-exceeded",
      "There is not enough memory to decompress the file. Save a shorter record.",
    );
  try {
    for (let row = 0; row < rowCount; row += step) {
      const count = Math.min(step, rowCount - row);
      const replaceAxisValue = (value: number, others: number[]) =>
        axis < 0 ? null : others.with(axis, value).map(BigInt);
      const counts = replaceAxisValue(count, shape);
      const offsets = replaceAxisValue(row, Array<number>(shape.length).fill(0));
      const strides = replaceAxisValue(1, Array<number>(shape.length).fill(1));
      callLibrary(() =>
        library.get_dataset_data(dataset.file_id, dataset.path, counts, offsets, strides, BigInt(pointer)),
      );
      out.set(library.HEAPU8.subarray(pointer, pointer + count * rowBytes), row * rowBytes);
    }
  } finally {
    library._free(pointer);
  }
  return out;
}
