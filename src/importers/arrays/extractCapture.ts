import { InputError } from "../../core/errors.ts";
import type { Settings } from "../../core/settings.ts";
import { countElements } from "../../dsp/shape.ts";
import type { FileContent } from "../common/reader.ts";
import { readHistogramVariables } from "../histogram/fromArrays.ts";
import { extractWaveform } from "./extractWaveform.ts";
import type { Variable } from "./variable.ts";
import { readVsaVariables } from "./vsa.ts";

/** A smaller array is a parameter, so the capture may be among the variables that a limit excluded. */
const MIN_CAPTURE_ELEMENTS = 200;

/**
 * Finds the eye histogram or the waveform among the variables of a MAT, NumPy or HDF5 file. `exceededLimit` is set if
 * the traversal of the file skipped variables.
 */
export function extractCapture(
  container: string,
  variables: Variable[],
  settings: Settings,
  exceededLimit?: string,
): FileContent {
  const isCandidate = (variable: Variable) =>
    "shape" in variable && countElements(variable.shape) >= MIN_CAPTURE_ELEMENTS;
  if (exceededLimit && !variables.some(isCandidate)) {
    throw new InputError("size-limit-exceeded", `${exceededLimit} Save the samples as a top-level variable.`);
  }
  const content =
    readVsaVariables(variables, settings) ??
    readHistogramVariables(container, variables, settings) ??
    extractWaveform(container, variables, settings);
  if (!exceededLimit) return content;
  return { ...content, notes: [...content.notes, `${exceededLimit} The variables beyond it were skipped.`] };
}
