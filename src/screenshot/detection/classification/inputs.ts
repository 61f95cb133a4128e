import { clamp } from "../../../dsp/statistics.ts";
import type { SummedImage } from "../../../imaging/boxFilter.ts";
import { getHeight, getWidth } from "../../../imaging/rect.ts";
import { getBackgroundPrior } from "../regions/background.ts";
import type { Region } from "../regions/region.ts";
import { createGrid } from "./grid.ts";
import { createPatch } from "./patch.ts";
import { computePeriodFeatures, type PeriodFeatures } from "./periodFeatures.ts";
import { computeRegionFeatures } from "./regionFeatures.ts";

/** Features are clamped to this magnitude, since a ratio is unbounded for an empty region. */
const MAX_FEATURE = 5;

/** What the classifier reads of one region. A change to any of it requires `npm run train -- detector`. */
export interface ClassifierInputs {
  patch: Uint8ClampedArray;
  features: Float32Array;
  period: PeriodFeatures;
}

export function computeClassifierInputs(image: SummedImage, region: Region): ClassifierInputs {
  const grid = createGrid(image, region);
  const period = computePeriodFeatures(grid);
  const shape = computeRegionFeatures(image, region, grid);
  const [width, height] = [getWidth(region), getHeight(region)];
  const boundedFeatures = [
    period.periodicity,
    1 / period.unitIntervals,
    period.roughness,
    period.sideMismatch,
    period.asymmetry,
    shape.columnUniformity,
    shape.sideFill,
    shape.spreadUniformity,
    shape.openingDepth,
    shape.centerFill,
    shape.hitConservation,
    shape.borderFill,
    shape.diagonalFraction,
    shape.backgroundPurity,
    shape.coverage,
    getBackgroundPrior(region.background),
    width / image.width,
    +(region.left === 0) + +(region.right === image.width),
    +(region.top === 0) + +(region.bottom === image.height),
  ];
  const logarithmicFeatures = [
    period.unitIntervals,
    period.contrast,
    period.anisotropy,
    shape.centroidDrift,
    shape.multimodality,
    shape.meanForeground,
    shape.pixelRoughness,
    height / width,
    width / 200,
  ].map(Math.log);
  const features = Float32Array.from([...boundedFeatures, ...logarithmicFeatures], (value) =>
    clamp(value || 0, -MAX_FEATURE, MAX_FEATURE),
  );
  return { patch: createPatch(image, region, period.unitIntervals), features, period };
}
