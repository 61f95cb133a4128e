import { setImmediate } from "node:timers/promises";
import { InputError } from "../../../src/core/errors.ts";
import { computeIntersectionArea, getArea, getWidth, toRect } from "../../../src/imaging/rect.ts";
import { type DetectedPlot, detectPlots } from "../../../src/screenshot/detection/detectPlots.ts";
import type { PanelTruth } from "./scenes/panel.ts";
import { renderScene } from "./scenes/scene.ts";

/** No shard reaches these seeds. */
const FIRST_SEED = 1_000_000;
/** A plot matches a trace if it covers this fraction of it, and the trace has this fraction of its width. */
const MIN_OVERLAP = 0.75;
const MAX_PERIOD_ERROR = 0.05;

/** Runs the product's whole detection on scenes that training has not seen, and prints the counts. */
export async function scoreDetector(sceneCount: number): Promise<void> {
  const counts = { eyes: 0, found: 0, periodRight: 0, otherPlots: 0, scenesWithoutEye: 0, refused: 0 };
  for (let seed = FIRST_SEED; seed < FIRST_SEED + sceneCount; seed++) {
    const { image, panels } = await renderScene(seed);
    await setImmediate();
    let plots: DetectedPlot[] = [];
    try {
      plots = detectPlots(image);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
    }
    const eyes = panels.filter(({ content }) => content === "eye");
    for (const eye of eyes) {
      const plot = plots.find((candidate) => isMatch(candidate, eye));
      counts.eyes++;
      if (!plot) continue;
      counts.found++;
      counts.periodRight += +(
        Math.abs((plot.unitIntervalPx * eye.unitIntervals!) / getWidth(eye.trace) - 1) < MAX_PERIOD_ERROR
      );
    }
    counts.otherPlots += plots.filter((plot) => !eyes.some((eye) => isMatch(plot, eye))).length;
    counts.scenesWithoutEye += +!eyes.length;
    counts.refused += +(!eyes.length && !plots.length);
  }
  console.table(counts);
}

function isMatch({ box }: DetectedPlot, { trace }: PanelTruth): boolean {
  return (
    computeIntersectionArea(toRect(box), trace) > MIN_OVERLAP * getArea(trace) && getWidth(trace) > MIN_OVERLAP * box[2]
  );
}
