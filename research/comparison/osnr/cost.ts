import { selectSpectrumSize } from "../../../src/coherent/spectrum.ts";
import { planWindows } from "../../../src/dsp/welch.ts";
import { measureMedianCpuMs } from "../../training/clock.ts";
import { CAPTURE_SAMPLES, type LabeledCapture, readCaptures } from "./captures.ts";

const TIMED_CAPTURES = 12;

export const BIN_COUNT = selectSpectrumSize(CAPTURE_SAMPLES);
/** The cost of the Welch spectrum of both polarizations: windowing, FFT and power of each segment. */
export const SPECTRUM_MULTIPLY_ADDS =
  2 * planWindows(CAPTURE_SAMPLES, BIN_COUNT).segments * BIN_COUNT * (2 * Math.log2(BIN_COUNT) + 4);

export function measureMsPerCapture(measure: (capture: LabeledCapture) => unknown): Promise<number> {
  return measureMedianCpuMs(readCaptures("test", TIMED_CAPTURES), measure);
}
