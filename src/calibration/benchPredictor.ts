import type { BenchModel } from "../core/calibration.ts";
import { PAM_FORMATS } from "../core/parameters.ts";
import { AXES, type LinkPoint } from "./coordinates.ts";
import { emulateDescriptor } from "./emulator.ts";
import { createProcessPredictor } from "./gaussianProcess.ts";
import { embedPoint } from "./kernel.ts";
import { multiplyRows } from "./noise.ts";
import { unpackRows } from "./packing.ts";

/** An unpacked bench model. The noise of a whitened descriptor is independent, with unit variance. */
export interface BenchPredictor {
  model: BenchModel;
  whitenDescriptor(descriptor: ArrayLike<number>): Float64Array;
  predictWhitened(point: LinkPoint): Float64Array;
  /** The inducing points with their predictions, from which a search starts. */
  centers: { point: LinkPoint; prediction: Float64Array }[];
}

export function createBenchPredictor(model: BenchModel): BenchPredictor {
  const { emulatorBench, means } = model;
  const points = unpackRows(model.centers, 2 + AXES.length).map(([formatIndex, baudGBd, ...coordinates]) => ({
    format: PAM_FORMATS[formatIndex],
    baudGBd,
    coordinates,
  }));
  const embed = (point: LinkPoint) => embedPoint(point, emulatorBench !== undefined);
  const predictResidual = createProcessPredictor(points.map(embed), unpackRows(model.weights, points.length));
  const whitening = unpackRows(model.whitening, means.length);
  const whitenDescriptor = (descriptor: ArrayLike<number>) => multiplyRows(whitening, descriptor);
  function predictWhitened(point: LinkPoint) {
    const emulated = emulatorBench && emulateDescriptor(point, emulatorBench);
    return whitenDescriptor(predictResidual(embed(point)).map((value, i) => value + means[i] + (emulated?.[i] ?? 0)));
  }
  const centers = points.map((point) => ({ point, prediction: predictWhitened(point) }));
  return { model, whitenDescriptor, predictWhitened, centers };
}
