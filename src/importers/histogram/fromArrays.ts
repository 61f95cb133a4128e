import type { EyeHistogram } from "../../core/capture.ts";
import type { Settings } from "../../core/settings.ts";
import { countElements } from "../../dsp/shape.ts";
import {
  type ArrayVariable,
  createScalarLookup,
  extractChannels,
  splitPath,
  type Variable,
} from "../arrays/variable.ts";
import { parseTitle } from "../text/header.ts";
import {
  type Axis,
  createHistogram,
  findTimeDimension,
  fitAxis,
  type Grid,
  MAX_AXIS_LENGTH,
  MIN_AXIS_LENGTH,
} from "./grid.ts";
import { readTriplets } from "./triplets.ts";

const AXIS_SUFFIX = "_?(axis|edges|bins|cent(er|re)s|vec(tor)?|values|ui)?";
const TIME_NAME = new RegExp(`^(t|x|times?|phases?|ui)${AXIS_SUFFIX}$`, "i");
const AMPLITUDE_NAME = new RegExp(`^([yvap]|amp(litudes?)?|volt(s|ages?)?|power|levels?)${AXIS_SUFFIX}$`, "i");

/** Reads the selected or the largest array as an eye histogram. Returns undefined if it is not one. */
export function readHistogramVariables(
  format: string,
  variables: Variable[],
  settings: Settings,
): EyeHistogram | undefined {
  const arrays = variables.filter((variable) => "shape" in variable).filter(({ isComplex }) => !isComplex);
  const array = settings.variable
    ? arrays.find(({ name }) => name === settings.variable)
    : variables.filter((variable) => "shape" in variable).toSorted(compareBySize)[0];
  const shape = array?.shape.filter((length) => length > 1);
  if (!array || array.isComplex || shape?.length !== 2) return undefined;
  const { getNumber, getText } = createScalarLookup(variables);
  const [parentPath] = splitPath(array.name);
  const baudHz = [getNumber(parentPath, "SymbolRate", "symbolRate", "symbol_rate", "baud", "baudHz", "baud_rate")].find(
    (rate = 0) => rate >= 1e6,
  );
  if (shape.includes(3)) return readTriplets(extractChannels(array, "", {}).channels, { format, baudHz });
  if (shape.some((length) => length < MIN_AXIS_LENGTH || length > MAX_AXIS_LENGTH)) return undefined;

  const grid: Grid = {
    values: array.loadParts()[0],
    shape: array.isColumnMajor ? [shape[1], shape[0]] : [shape[0], shape[1]],
  };
  const timeDimension = findTimeDimension(grid);
  if (timeDimension === undefined) return undefined;
  const getScalarAxis = (prefix: "X" | "Y"): Axis | undefined => {
    const step = getNumber(parentPath, `${prefix}Inc`);
    const origin = getNumber(parentPath, `${prefix}Org`, `${prefix}Bottom`);
    return step ? { origin, step, unit: getText(parentPath, `${prefix}Units`) } : undefined;
  };
  const siblings = arrays.filter(({ name }) => splitPath(name)[0] === parentPath);
  return createHistogram(grid, timeDimension, {
    format,
    baudHz,
    time: findVectorAxis(siblings, TIME_NAME, grid.shape[timeDimension]) ?? getScalarAxis("X"),
    amplitude: findVectorAxis(siblings, AMPLITUDE_NAME, grid.shape[1 - timeDimension]) ?? getScalarAxis("Y"),
  });
}

function compareBySize(a: ArrayVariable, b: ArrayVariable): number {
  return countElements(b.shape) - countElements(a.shape);
}

/** A name may end in the unit, as in `time_ps` or `t_ui`. */
function findVectorAxis(arrays: ArrayVariable[], namePattern: RegExp, length: number): Axis | undefined {
  for (const array of arrays) {
    const [, leaf] = splitPath(array.name);
    const { name, unit = /ui$/i.test(leaf) ? "UI" : undefined } = parseTitle(leaf);
    const isCandidate = namePattern.test(name) && countElements(array.shape) <= length + 1;
    const axis = isCandidate && fitAxis(array.loadParts()[0], length, unit);
    if (axis) return axis;
  }
  return undefined;
}
