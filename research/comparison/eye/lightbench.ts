// Lightbench's rows run the product's own pipeline, validity rules included, on the stored output of its plot detector.
import { trainCalibration } from "../../../src/calibration/train.ts";
import type { Calibration } from "../../../src/core/calibration.ts";
import type { EyeRow } from "../../../src/core/comparison.ts";
import { PAPER_CLASSES, PARAMETER_NAMES } from "../../../src/core/parameters.ts";
import type { Estimates, ScreenshotResult } from "../../../src/core/result.ts";
import { argMax } from "../../../src/dsp/statistics.ts";
import { eyeNetwork } from "../../../src/inference/eye/network.ts";
import { analyzeKnownPlots } from "../../../src/pipeline/screenshot/analyze.ts";
import { nodeHost } from "../../../src/platform/node/host.ts";
import type { DetectedPlot } from "../../../src/screenshot/detection/detectPlots.ts";
import { getCpuSeconds, measureMedianCpuMs } from "../../training/clock.ts";
import { measureNetworkCost } from "../cost.ts";
import { CALIBRATED_ROW, SHIPPED_ROW } from "../rowNames.ts";
import { getNominalLink, renderHits, simulateHits, TIME_SPAN_S } from "./bench.ts";
import { detectPlot, readDetectedPlot } from "./frontEnd.ts";
import { computeRowScores, type PartialClasses, UNAVAILABLE } from "./scores.ts";
import { isWithinRepeats, type Repeats, type SplitName, SPLITS, TEST_IMAGES } from "./sets.ts";

const TIMED_IMAGE_COUNT = 30;

async function analyzePlot(plot: DetectedPlot | undefined, calibration?: Calibration) {
  const context = { files: [], host: nodeHost, settings: { timeSpanS: TIME_SPAN_S, calibration } };
  return plot && (await analyzeKnownPlots([plot], context))[0];
}

/** Both splits and both rows use each image's uncalibrated result. */
const uncalibratedResults = new Map<number, ScreenshotResult | undefined>();

async function analyzeImage(imageIndex: number, calibration?: Calibration) {
  if (calibration) return analyzePlot(readDetectedPlot(imageIndex), calibration);
  if (!uncalibratedResults.has(imageIndex)) {
    const result = await analyzePlot(readDetectedPlot(imageIndex));
    uncalibratedResults.set(imageIndex, result && { ...result, plots: undefined });
  }
  return uncalibratedResults.get(imageIndex);
}

/** The index of the paper's class that is nearest to each estimate. */
export function classifyEstimates(estimates: Estimates): number[] {
  return PARAMETER_NAMES.map((name) => {
    const value = estimates[name]?.value;
    if (value == null) return UNAVAILABLE;
    return name === "format"
      ? PAPER_CLASSES.format.findIndex((format) => format === value)
      : argMax(PAPER_CLASSES[name].map((level) => -Math.abs(level - Number(value))));
  });
}

async function predictClasses(split: SplitName, repeats: Repeats, calibration?: Calibration) {
  const classes: PartialClasses = [];
  for (const imageIndex of TEST_IMAGES[split]) {
    if (!isWithinRepeats(imageIndex, repeats)) classes.push(undefined);
    else
      classes.push(classifyEstimates((await analyzeImage(imageIndex, calibration))?.estimates ?? {}));
  }
  return classes;
}

/** Calibration does its own cross-validation, so it also gets the images that the networks validate on. */
async function calibrateOnSplit(split: SplitName, repeats: Repeats) {
  const { training, validation } = SPLITS[split];
  const examples = [];
  for (const imageIndex of [...training, ...validation].filter((index) => isWithinRepeats(index, repeats))) {
    const result = await analyzeImage(imageIndex);
    if (result) examples.push({ result, labels: getNominalLink(imageIndex) });
  }
  const startS = getCpuSeconds();
  const { calibration } = await trainCalibration(examples);
  return { calibration, imageCount: examples.length, seconds: getCpuSeconds() - startS };
}

export async function buildLightbenchRows(repeats: Repeats): Promise<EyeRow[]> {
  const { weights, multiplyAdds } = await measureNetworkCost(eyeNetwork);
  const images = SPLITS.image.test.slice(0, TIMED_IMAGE_COUNT).map((index) => renderHits(index, simulateHits(index)));
  const measureRow = async (byImage?: Calibration, byCombination?: Calibration) => ({
    weights,
    multiplyAdds,
    ...computeRowScores(
      await predictClasses("image", repeats, byImage),
      await predictClasses("combination", repeats, byCombination),
    ),
    msPerInput: await measureMedianCpuMs(images, (image) => analyzePlot(detectPlot(image), byImage)),
    extraInformation: "The plot's box and its time span.",
  });
  const { calibration, imageCount, seconds } = await calibrateOnSplit("image", repeats);
  const byCombination = await calibrateOnSplit("combination", repeats);
  const formatCount = (count: number) => count.toLocaleString("en");
  const tested = `tested on ${formatCount(SPLITS.image.test.filter((index) => isWithinRepeats(index, repeats)).length)}`;
  return [
    {
      ...CALIBRATED_ROW,
      size: `The shipped model, calibrated on ${formatCount(imageCount)} images in ${seconds.toFixed(0)} s and ${tested}`,
      ...(await measureRow(calibration, byCombination.calibration)),
    },
    { ...SHIPPED_ROW, size: `Never trained on this bench; ${tested} images`, ...(await measureRow()) },
  ];
}
