import type { RgbaImage } from "../../../src/core/capture.ts";
import { InputError } from "../../../src/core/errors.ts";
import { type Eye, EYE_COLUMNS, EYE_ROWS } from "../../../src/core/eye.ts";
import { type DetectedPlot, detectPlots } from "../../../src/screenshot/detection/detectPlots.ts";
import { hitStore, PLOT_BOX, readPlot } from "./images.ts";
import { createImageStore, getShard } from "./store.ts";

/** An eye's `bottom`, `step` and density. A record holds the unit interval and its error, followed by two eyes. */
const EYE_FLOATS = 2 + EYE_COLUMNS * EYE_ROWS;
const RECORD_FLOATS = 2 + 2 * EYE_FLOATS;

/** Uses the known graticule box, as the other methods' crops do. Undefined if the image is rejected. */
export function detectPlot(image: RgbaImage): DetectedPlot | undefined {
  try {
    return detectPlots(image, { crop: PLOT_BOX })[0];
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

export const eyeStore = createImageStore("eyes", 4 * RECORD_FLOATS, (imageIndex) => {
  hitStore.write(getShard(imageIndex));
  const plot = detectPlot(readPlot(imageIndex));
  if (!plot) return new Float32Array(RECORD_FLOATS);
  const eyes = [plot.eye, plot.countEye].flatMap(({ bottom, step, density }) => [bottom, step, ...density]);
  return Float32Array.from([plot.unitIntervalPx, plot.unitIntervalErrorPx, ...eyes]);
});

export function readDetectedPlot(imageIndex: number): DetectedPlot | undefined {
  eyeStore.write(getShard(imageIndex));
  const record = new Float32Array(eyeStore.read(imageIndex).buffer);
  const [unitIntervalPx, unitIntervalErrorPx] = record;
  const [eye, countEye] = [2, 2 + EYE_FLOATS].map((start): Eye => ({
    bottom: record[start],
    step: record[start + 1],
    density: record.subarray(start + 2, start + EYE_FLOATS),
  }));
  const plot = {
    box: PLOT_BOX,
    traceBox: PLOT_BOX,
    isComplete: true,
    unitIntervalPx,
    unitIntervalErrorPx,
    eye,
    countEye,
  };
  return unitIntervalPx ? plot : undefined;
}
