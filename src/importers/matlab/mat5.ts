import { createFieldReader, decodeSamples, sliceBytes, getBytesPerSample, type SampleType } from "../common/bytes.ts";
import { inflateBytes } from "../common/inflate.ts";
import { checkSizeLimit, createTruncatedFileError, createCorruptFileError } from "../common/errors.ts";
import type { Reader } from "../common/reader.ts";
import { countElements } from "../../dsp/shape.ts";
import { describeExceededLimit, MAX_VARIABLES, createTextVariable, type Variable } from "../arrays/variable.ts";
import { extractCapture } from "../arrays/extractCapture.ts";

const HEADER_BYTES = 128;
const MATRIX = 14;
const COMPRESSED = 15;
const ELEMENT_TYPES: Record<number, SampleType | undefined> = {
  1: "int8",
  2: "uint8",
  3: "int16",
  4: "uint16",
  5: "int32",
  6: "uint32",
  7: "float32",
  9: "float64",
  12: "int64",
  13: "uint64",
  16: "uint8",
  17: "uint16",
  18: "uint32",
};
const CLASS = { cell: 1, struct: 2, char: 4, double: 6, uint64: 15 };
const COMPLEX_FLAG = 0x800;

interface Element {
  type: number;
  data: Uint8Array;
}

interface Traversal {
  isLittleEndian: boolean;
  variables: Variable[];
  exceededLimit?: string;
}

/** MAT v5, v6 and v7 (MathWorks, "MAT-File Format", Level 5). */
export const readMat5: Reader = async (bytes, settings) => {
  const isLittleEndian = createFieldReader(bytes).readString(126, 2) === "IM";
  if (bytes.length === HEADER_BYTES) throw createTruncatedFileError("the data ends after the MAT header");
  const stored = parseElements(bytes.subarray(HEADER_BYTES), isLittleEndian);
  const sizes: number[] = [];
  for (const { type, data } of stored) {
    const tag = type === COMPRESSED && (await inflateBytes([data.subarray(0, 4096)], "deflate", 8, true));
    sizes.push(tag ? 8 + createFieldReader(tag, isLittleEndian).readUint32(4) : data.length);
  }
  checkSizeLimit(
    sizes.reduce((sum, size) => sum + size, 0),
    "decompressed size",
  );

  const traversal: Traversal = { isLittleEndian, variables: [] };
  for (const [i, element] of stored.entries()) {
    const [matrix] =
      element.type === COMPRESSED
        ? parseElements(await inflateBytes([element.data], "deflate", sizes[i]), isLittleEndian)
        : [element];
    if (matrix.type !== MATRIX) throw createCorruptFileError("a top-level element is not a MATLAB variable");
    collectVariables(matrix, undefined, 0, traversal);
  }
  return extractCapture("MATLAB v5", traversal.variables, settings, traversal.exceededLimit);
};

function parseElements(bytes: Uint8Array, isLittleEndian: boolean): Element[] {
  const { readUint32 } = createFieldReader(bytes, isLittleEndian);
  const elements: Element[] = [];
  for (let offset = 0; offset < bytes.length && elements.length < MAX_VARIABLES;) {
    const shortLength = readUint32(offset) >>> 16;
    const type = readUint32(offset) & 0xffff;
    const data = shortLength
      ? sliceBytes(bytes, offset + 4, shortLength)
      : sliceBytes(bytes, offset + 8, readUint32(offset + 4));
    elements.push({ type, data });
    offset += shortLength ? 8 : 8 + (type === COMPRESSED ? data.length : 8 * Math.ceil(data.length / 8));
  }
  return elements;
}

function getElementType(element: Element | undefined): SampleType {
  const type = element && ELEMENT_TYPES[element.type];
  if (!type) throw createCorruptFileError("a MATLAB variable has a missing or invalid data element");
  return type;
}

/** Appends `matrix`, or the matrices in a cell array or struct, to `variables`. Skips sparse matrices and objects. */
function collectVariables(matrix: Element, path: string | undefined, depth: number, traversal: Traversal) {
  const { isLittleEndian, variables } = traversal;
  const exceededLimit = describeExceededLimit(depth, variables.length);
  traversal.exceededLimit ??= exceededLimit;
  if (!matrix.data.length || exceededLimit) return;
  const decodeElement = (element: Element) => decodeSamples(element?.data, getElementType(element), isLittleEndian);
  const [flags, dimensions, nameElement, ...content] = parseElements(matrix.data, isLittleEndian);
  const flagBits = createFieldReader(flags.data, isLittleEndian).readUint32(0);
  const matrixClass = flagBits & 0xff;
  if (matrixClass > CLASS.uint64) return;
  if (!nameElement) throw createCorruptFileError("a MATLAB variable has no name");
  const name = path ?? new TextDecoder().decode(nameElement.data);
  // The unnamed top-level matrix is the subsystem data of objects.
  if (!name) return;
  const shape = [...decodeElement(dimensions).subarray(0, 32)];

  if (matrixClass === CLASS.cell)
    content.forEach((cell, i) => collectVariables(cell, `${name}{${i + 1}}`, depth + 1, traversal));
  else if (matrixClass === CLASS.struct) {
    const [width, fieldNames, ...values] = content;
    const [nameWidth] = decodeElement(width);
    if (!fieldNames) throw createCorruptFileError(`the struct ${name} has no field names`);
    const fieldCount = fieldNames.data.length / nameWidth;
    values.forEach((value, i) => {
      const parentPath = values.length > fieldCount ? `${name}(${Math.floor(i / fieldCount) + 1})` : name;
      collectVariables(
        value,
        `${parentPath}.${createFieldReader(fieldNames.data).readString((i % fieldCount) * nameWidth, Math.min(nameWidth, 64))}`,
        depth + 1,
        traversal,
      );
    });
  } else if (matrixClass === CLASS.char && content.length)
    variables.push(createTextVariable(name, decodeElement(content[0])));
  else if (matrixClass >= CLASS.double && countElements(shape)) {
    const isComplex = Boolean(flagBits & COMPLEX_FLAG);
    const parts = isComplex ? [content[0], content[1]] : [content[0]];
    if (
      shape.some((size) => size < 0 || !Number.isInteger(size)) ||
      parts.some((part) => getBytesPerSample(getElementType(part)) * countElements(shape) !== part.data.length)
    ) {
      throw createCorruptFileError(`the size of ${name} does not match its data`);
    }
    variables.push({
      name,
      shape,
      type: getElementType(parts[0]),
      isComplex,
      isColumnMajor: true,
      loadParts: () => parts.map(decodeElement),
    });
  }
}
