import { PAM_FORMATS } from "../core/parameters.ts";
import { getFormatCoordinate, type LinkPoint } from "./coordinates.ts";

/** The inverse length scale of each coordinate. What the emulator leaves of the dispersion's effect is smoother. */
const COORDINATE_GAINS = { emulated: [2, 1.2, 1 / 14, 1 / 375], plain: [2, 1.2, 1 / 14, 1 / 150] };
const FORMAT_GAIN = 4.8;
/** Any two formats differ by this much in two dimensions, since their levels differ in more than their spacing. */
const FORMAT_SEPARATION = 0.5;
const LOG_RATE_GAIN = 1.5;

/** The position of a link in units of the kernel's length scales. */
export function embedPoint({ format, baudGBd, coordinates }: LinkPoint, isEmulated: boolean): Float64Array {
  const gains = COORDINATE_GAINS[isEmulated ? "emulated" : "plain"];
  return Float64Array.of(
    ...coordinates.map((coordinate, axis) => gains[axis] * coordinate),
    LOG_RATE_GAIN * Math.log(baudGBd),
    FORMAT_GAIN * getFormatCoordinate(format),
    ...PAM_FORMATS.map((name) => (name === format ? FORMAT_SEPARATION : 0)),
  );
}

/** The squared-exponential kernel. */
export function evaluateKernel(a: Float64Array, b: Float64Array): number {
  let squaredDistance = 0;
  for (let i = 0; i < a.length; i++) squaredDistance += (a[i] - b[i]) ** 2;
  return Math.exp(-squaredDistance / 2);
}
