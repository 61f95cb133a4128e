import { setImmediate } from "node:timers/promises";
import { Random } from "../../../src/dsp/random.ts";
import { clamp } from "../../../src/dsp/statistics.ts";
import { createSummedImage } from "../../../src/imaging/boxFilter.ts";
import { getArea, getHeight, getWidth } from "../../../src/imaging/rect.ts";
import {
  type ClassifierInputs,
  computeClassifierInputs,
} from "../../../src/screenshot/detection/classification/inputs.ts";
import { proposeRegions } from "../../../src/screenshot/detection/regions/proposeRegions.ts";
import {
  createRegion,
  MIN_HEIGHT_PX,
  MIN_WIDTH_PX,
  type Region,
} from "../../../src/screenshot/detection/regions/region.ts";
import { loadOrCompute } from "../cache.ts";
import type { PanelTruth } from "./scenes/panel.ts";
import { type DetectorScene, renderScene } from "./scenes/scene.ts";

export const SCENES_PER_SHARD = 200;
/** The proposals of one scene that are kept: this many, and as many again for every five panels. */
const BASE_PROPOSAL_COUNT = 14;
const MAX_PERTURBED_COUNT = 4;

export interface DetectorExample extends ClassifierInputs {
  region: Region;
  /** All panels of the region's scene. */
  panels: PanelTruth[];
}

/** Reads shard `index` from `directory`, or renders its scenes and saves it. */
export function loadShard(directory: string, index: number): Promise<DetectorExample[]> {
  return loadOrCompute(`${directory}/shard-${index}.bin`, async () => {
    const examples: DetectorExample[] = [];
    for (let seed = index * SCENES_PER_SHARD; seed < (index + 1) * SCENES_PER_SHARD; seed++) {
      examples.push(...extractExamples(await renderScene(seed), new Random(seed + 1)));
      // A canvas releases its native memory only when the event loop runs.
      await setImmediate();
    }
    return examples;
  });
}

/** A sample of the product's own proposals that favors large ones, and some perturbed true boxes. */
export function extractExamples({ image, panels }: DetectorScene, random: Random): DetectorExample[] {
  const summed = createSummedImage(image);
  const proposals = [...proposeRegions(summed)]
    .map((region) => ({ region, priority: random.uniform() * getArea(region) ** 0.25 }))
    .sort((a, b) => b.priority - a.priority)
    .slice(0, BASE_PROPOSAL_COUNT * (1 + panels.length / 5))
    .map(({ region }) => region);
  const perturbed = [...panels, ...panels]
    .slice(0, MAX_PERTURBED_COUNT)
    .map((panel) => perturbPanel(panel, image, random))
    .filter((region) => getWidth(region) >= MIN_WIDTH_PX && getHeight(region) >= MIN_HEIGHT_PX);
  return [...proposals, ...perturbed].map((region) => ({ ...computeClassifierInputs(summed, region), region, panels }));
}

function perturbPanel({ trace, background }: PanelTruth, image: DetectorScene["image"], random: Random): Region {
  const drawOffset = (size: number, deviation: number) => Math.round(size * random.normal(0, deviation));
  const [left, right] = [trace.left, trace.right].map((x) =>
    clamp(x + drawOffset(getWidth(trace), random.pick([0.003, 0.02, 0.12])), 0, image.width),
  );
  const [top, bottom] = [trace.top, trace.bottom].map((y) =>
    clamp(y + drawOffset(getHeight(trace), random.pick([0.04, 0.04, 0.15])), 0, image.height),
  );
  return createRegion(left, top, right, bottom, background.map(Math.round) as Region["background"]);
}
