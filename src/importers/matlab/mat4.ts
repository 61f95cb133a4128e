import { createFieldReader, decodeSamples, sliceBytes, getBytesPerSample, type SampleType } from "../common/bytes.ts";
import { createCorruptFileError } from "../common/errors.ts";
import type { Reader } from "../common/reader.ts";
import { MAX_VARIABLES, createTextVariable, type Variable } from "../arrays/variable.ts";
import { extractCapture } from "../arrays/extractCapture.ts";

const TYPES: SampleType[] = ["float64", "float32", "int32", "int16", "uint16", "uint8"];

/** MAT v4. The decimal digits of a variable's type code specify its byte order, number type and matrix type. */
export const readMat4: Reader = (bytes, settings) => {
  const isLittleEndian = createFieldReader(bytes).readUint32(0) < 1000;
  const { readUint32, readString } = createFieldReader(bytes, isLittleEndian);
  const variables: Variable[] = [];
  for (let position = 0; position < bytes.length && variables.length < MAX_VARIABLES;) {
    const [code, rows, columns, imaginary, nameLength] = [0, 4, 8, 12, 16].map((offset) =>
      readUint32(position + offset),
    );
    const type = TYPES[Math.floor((code % 1000) / 10)];
    if (!type || code >= 2000 || imaginary > 1 || nameLength > 256)
      throw createCorruptFileError("a MATLAB variable has an invalid header");
    const name = readString(position + 20, nameLength);
    const partBytes = rows * columns * getBytesPerSample(type);
    const start = position + 20 + nameLength;
    const parts = Array.from({ length: 1 + imaginary }, (_, i) => sliceBytes(bytes, start + i * partBytes, partBytes));
    const loadParts = () => parts.map((part) => decodeSamples(part, type, isLittleEndian));
    if (code % 10 === 1) variables.push(createTextVariable(name, loadParts()[0]));
    if (code % 10 === 0)
      variables.push({
        name,
        shape: [rows, columns],
        type,
        isComplex: imaginary === 1,
        isColumnMajor: true,
        loadParts,
      });
    position = start + parts.length * partBytes;
  }
  return extractCapture("MATLAB v4", variables, settings);
};
