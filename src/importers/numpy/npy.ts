import { InputError } from "../../core/errors.ts";
import { createFieldReader, decodeSamples, findSampleType, sliceBytes, getBytesPerSample } from "../common/bytes.ts";
import { createCorruptFileError } from "../common/errors.ts";
import type { Reader } from "../common/reader.ts";
import { countElements } from "../../dsp/shape.ts";
import type { ArrayVariable } from "../arrays/variable.ts";
import { extractCapture } from "../arrays/extractCapture.ts";

const KINDS: Record<string, "int" | "uint" | "float"> = { i: "int", u: "uint", b: "uint", f: "float", c: "float" };

/** NumPy's NPY format, versions 1.0 to 3.0. */
export const readNpy: Reader = (bytes, settings) =>
  extractCapture("NumPy NPY", [parseNpyVariable("data", bytes)], { ...settings, variable: undefined });

export function parseNpyVariable(name: string, bytes: Uint8Array): ArrayVariable {
  const { readUint8, readUint16, readUint32 } = createFieldReader(bytes);
  const [headerStart, headerLength] = readUint8(6) === 1 ? [10, readUint16(8)] : [12, readUint32(8)];
  const header = new TextDecoder().decode(sliceBytes(bytes, headerStart, headerLength).subarray(0, 4096));
  const descr = /['"]descr['"]\s*:\s*(?:['"]([^'"]*)|\[)/.exec(header);
  const dimensions = /['"]shape['"]\s*:\s*\(([\d\s,L]*)\)/.exec(header);
  if (!descr || !dimensions) throw createCorruptFileError("the NPY header is invalid");

  const [, order, kind, width] = /^([<>|=]?)([iubfc])(\d+)$/.exec(descr[1]) ?? [];
  const partCount = kind === "c" ? 2 : 1;
  const type = kind && findSampleType(KINDS[kind], Number(width) / partCount);
  if (!type) {
    const content = descr[1]?.includes("O")
      ? "pickled Python objects"
      : descr[1]
        ? `values of type ${descr[1]}`
        : "records";
    throw new InputError(
      "unsupported-content",
      `The NumPy array contains ${content}. Save a plain array of integers, floats or complex numbers.`,
    );
  }
  const shape = (dimensions[1].match(/\d+/g) ?? []).map(Number);
  const data = sliceBytes(
    bytes,
    headerStart + headerLength,
    countElements(shape) * partCount * getBytesPerSample(type),
  );
  return {
    name,
    shape,
    type,
    isComplex: partCount === 2,
    isColumnMajor: /fortran_order['"]\s*:\s*True/.test(header),
    loadParts: () => [decodeSamples(data, type, order !== ">")],
  };
}
