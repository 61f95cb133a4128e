import { toPublicResult } from "../../core/result.ts";
import type { Settings } from "../../core/settings.ts";
import { parseLabelsFromPath } from "../../evaluation/labels/fromPath.ts";
import type { Frame } from "../../monitor/source.ts";
import { getCaptureTitle } from "../captures/title.ts";
import { insertCompleteCapture } from "../stores/captures.ts";

export function getFrameName({ results }: Pick<Frame, "results">): string {
  return getCaptureTitle(results[0]);
}

/** Adds `frame` to the captures with the results that it already has. */
export async function storeFrameCapture(id: string, frame: Frame, settings: Settings): Promise<void> {
  const { arrivedMs, results } = frame;
  const files = await frame.loadFiles();
  const names = files.length ? files.map(({ name }) => name) : results[0].files;
  await insertCompleteCapture({
    capture: {
      id,
      addedAt: arrivedMs,
      origin: "watch",
      files: names,
      settings,
      results: results.map(toPublicResult),
      labels: parseLabelsFromPath(names[0]),
      note: "",
    },
    blobs: files.map(({ blob }) => blob),
    details: results.map(({ plots, calibrationFeatures }) => ({ plots, calibrationFeatures })),
  });
}
