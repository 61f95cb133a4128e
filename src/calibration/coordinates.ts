import type { Conversion } from "../core/calibration.ts";
import { PAM_LEVELS, type PamFormat } from "../core/parameters.ts";

/** The continuous parameters of an eye, in the order of `LinkPoint.coordinates`. */
export const AXES = ["shapingRate", "rollOff", "osnrDb", "cdPsNm"] as const;
export type Axis = (typeof AXES)[number];

/** A link in the space on which an eye depends smoothly. OSNR and dispersion are at `NOMINAL_GBD`. */
export interface LinkPoint {
  format: PamFormat;
  baudGBd: number;
  coordinates: number[];
}

/** The levels' weights change with the root of the entropy deficit. This offset keeps the slope finite at a rate of 1. */
const SHAPING_ORIGIN = 1.002;

export function toCoordinate(axis: Axis, value: number, { gain, offset }: Conversion): number {
  return axis === "shapingRate" ? -Math.sqrt(SHAPING_ORIGIN - Math.min(1, value)) : (value - offset) / gain;
}

export function fromCoordinate(axis: Axis, coordinate: number, { gain, offset }: Conversion): number {
  return axis === "shapingRate" ? SHAPING_ORIGIN - Math.min(0, coordinate) ** 2 : gain * coordinate + offset;
}

/** The scale of the level spacing, by which neighboring formats have similar eyes. */
export function getFormatCoordinate(format: PamFormat): number {
  return 1 / PAM_LEVELS[format];
}
