// Runs in a worker.
import { transfer } from "comlink";
import type { RgbaImage } from "../../core/capture.ts";
import type { Settings } from "../../core/settings.ts";
import { analyzeKeyframe, analyzeVideoFrame, type VideoState } from "../../pipeline/video/analyze.ts";
import { browserHost } from "../../platform/browser/host.ts";

/** Reused, since a canvas for each frame would hold its pixels until the next garbage collection. */
const canvasContext = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true })!;

function readPixels(frame: VideoFrame): RgbaImage {
  const { displayWidth: width, displayHeight: height } = frame;
  const { canvas } = canvasContext;
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  canvasContext.drawImage(frame, 0, 0);
  frame.close();
  return { kind: "image", width, height, rgba: canvasContext.getImageData(0, 0, width, height).data };
}

/** Closes `frame`. The analysis is returned with the frame's pixels, or is undefined if the frame is unchanged. */
export async function analyzeFrame(frame: VideoFrame, name: string, state: VideoState | undefined, settings: Settings) {
  const image = readPixels(frame);
  const analysis = await analyzeVideoFrame(image, state, { files: [name], host: browserHost, settings });
  if (!analysis) return undefined;
  const results = analysis.results.map((result) => ({ ...result, profile: settings.appliedProfile?.name }));
  return transfer({ ...analysis, results, image }, [image.rgba.buffer]);
}

export async function detectTrackedPlots(image: RgbaImage, settings: Settings) {
  return (await analyzeKeyframe(image, { files: [], host: browserHost, settings })).trackedPlots;
}
