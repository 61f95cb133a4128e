import { type Eye, EYE_COLUMNS, EYE_HALF_SPAN, EYE_ROWS } from "../core/eye.ts";
import { computeDotProduct, range } from "../dsp/statistics.ts";

/** The number of sine terms over the amplitude, for each harmonic of the symbol rate from 0. */
const TERM_COUNTS = [12, 12, 6];
export const SHAPE_FEATURE_COUNT = 30;

const SINES = range(1, Math.max(...TERM_COUNTS) + 1).map((order) =>
  Float64Array.from({ length: EYE_ROWS }, (_, row) => Math.sin((Math.PI * order * (row + 0.5)) / EYE_ROWS)),
);

/**
 * The low-order Fourier coefficients of the root of an eye's density. They are smooth functions of the link's parameters,
 * and the root gives all of them a similar counting noise.
 */
export function computeShapeFeatures({ density }: Eye): number[] {
  const columnSums = new Float64Array(EYE_COLUMNS).fill(1e-30);
  density.forEach((hits, index) => (columnSums[index % EYE_COLUMNS] += hits));
  const roots = Float64Array.from(density, (hits, index) => Math.sqrt(hits / columnSums[index % EYE_COLUMNS]));
  const projectRows = (harmonic: number, phase: number) => {
    const cosine = range(0, EYE_COLUMNS).map(
      (column) => Math.cos(harmonic * 2 * Math.PI * (column / EYE_COLUMNS - 0.5) - phase) / EYE_COLUMNS,
    );
    return range(0, EYE_ROWS).map((row) => computeDotProduct(cosine, roots.subarray(row * EYE_COLUMNS)));
  };
  // The eye is centered only to the nearest column. This is the phase of the principal axis of its first harmonic.
  const [real, imaginary] = [projectRows(1, 0), projectRows(1, Math.PI / 2)];
  const phase =
    Math.atan2(
      2 * computeDotProduct(real, imaginary),
      computeDotProduct(real, real) - computeDotProduct(imaginary, imaginary),
    ) / 2;
  return TERM_COUNTS.flatMap((termCount, harmonic) => {
    const rows = projectRows(harmonic, harmonic * phase);
    return SINES.slice(0, termCount).map((sine) => (harmonic ? Math.SQRT2 : 1) * computeDotProduct(sine, rows));
  });
}

/** The shape, followed by the eye's log deviation and mean level if its amplitudes are fractions of a plot's height. */
export function computeEyeDescriptor(eye: Eye, isOnScreen: boolean): number[] {
  const halfSpan = (eye.step * EYE_ROWS) / 2;
  const position = [Math.log(halfSpan / EYE_HALF_SPAN), eye.bottom + halfSpan];
  return [...computeShapeFeatures(eye), ...(isOnScreen ? position : [])];
}
