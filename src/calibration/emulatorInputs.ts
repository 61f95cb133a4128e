import { PAM_FORMATS } from "../core/parameters.ts";
import { getFormatCoordinate, type LinkPoint } from "./coordinates.ts";

/** The emulator's bench parameters. In its training data each spans -1 to 1, and the first is only -1 or 1. */
export const EMULATOR_BENCH_PARAMETERS = [
  "isPeakScaled",
  "crestFactor",
  "depth",
  "compression",
  "asymmetry",
  "chirp",
  "transmitterBandwidth",
  "preEqualizer",
  "symmetricEcho",
  "antisymmetricEcho",
  "secondEcho",
  "farEcho",
  "opticalBandwidth",
  "receiverBandwidth",
  "receiverNoise",
  "jitter",
] as const;

/** The center and the scale of each coordinate in the emulator's training data. */
const COORDINATE_SCALING = [
  [-0.28, 0.15],
  [0.3, 0.2],
  [32.5, 6],
  [75, 50],
];

export function buildEmulatorInputs({ format, coordinates }: LinkPoint, bench: number[]): number[] {
  return [
    ...PAM_FORMATS.map((name) => Number(name === format)),
    10 * (getFormatCoordinate(format) - 0.25),
    ...COORDINATE_SCALING.map(([center, scale], axis) => (coordinates[axis] - center) / scale),
    ...bench.map((value) => 1.5 * value),
  ];
}
