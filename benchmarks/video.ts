import { mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createCanvas, ImageData } from "@napi-rs/canvas";
import { chromium, type CDPSession } from "@playwright/test";
import { findChromium } from "../e2e/browser.ts";
import { clickButton, getBoard, openWatchPage } from "../e2e/watchSupport.ts";
import { TYPICAL_BENCH } from "../src/simulator/direct/bench.ts";
import { renderScreen } from "../src/simulator/screen/screen.ts";

const LINK = { format: "PAM4", baudGBd: 26, shapingRate: 1, rollOff: 0.5, osnrDb: 33, cdPsNm: 0 } as const;
/** A prime, so that skipping frames at any regular interval still gives changed ones. */
const ACQUISITION_COUNT = 7;
const WARM_UP_FRAME_COUNT = 30;
const POLL_INTERVAL_MS = 1000;

export interface VideoJob {
  width: number;
  height: number;
  /** The frames of each measurement. */
  frameCount: number;
  measurementCount: number;
  maxFrameMs?: number;
}

export const VIDEO_JOBS: Record<string, VideoJob> = {
  video: { width: 1920, height: 1080, frameCount: 200, measurementCount: 1, maxFrameMs: 100 },
  "video-soak": { width: 400, height: 250, frameCount: 1000, measurementCount: 10 },
};

export interface VideoMeasurement {
  /** Since the source was opened. */
  totalFrameCount: number;
  framesPerSecond: number;
  /** Of all the browser's processes, including the decoding of the frames that are dropped. */
  cpuMsPerFrame: number;
  /** The resident memory of the tab's process, which includes its workers. */
  memoryMb: number;
}

/** Writes Motion JPEG, as an HDMI capture stick sends it, and returns the time span of the plot. */
function writeVideo(path: string, { width, height }: VideoJob): number {
  const canvas = createCanvas(width, height);
  const screens = Array.from({ length: ACQUISITION_COUNT }, (_, seed) =>
    renderScreen(LINK, TYPICAL_BENCH, seed, { width, height }),
  );
  const frames = screens.map(({ image }) => {
    canvas.getContext("2d").putImageData(new ImageData(image.rgba, width, height), 0, 0);
    return canvas.toBuffer("image/jpeg", 90);
  });
  writeFileSync(path, Buffer.concat(frames));
  return screens[0].timeSpanS;
}

async function readProcessUsage(session: CDPSession): Promise<{ cpuMs: number; memoryMb: number }> {
  const { processInfo } = await session.send("SystemInfo.getProcessInfo");
  const readMemoryMb = (id: number) =>
    (1024 * Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${id}/status`, "utf8"))![1])) / 1e6;
  const renderers = process.platform === "linux" ? processInfo.filter(({ type }) => type === "renderer") : [];
  return {
    cpuMs: 1000 * processInfo.reduce((total, { cpuTime }) => total + cpuTime, 0),
    memoryMb: Math.max(0, ...renderers.map(({ id }) => readMemoryMb(id))),
  };
}

/** Watches Chromium's fake camera, which repeats a file at 30 frames a second, on the Watch page with its trends. */
export async function* measureVideo(job: VideoJob, url: string, directory: string): AsyncGenerator<VideoMeasurement> {
  const path = join(directory, `video-${job.width}.mjpeg`);
  const timeSpanS = writeVideo(path, job);
  const context = await chromium.launchPersistentContext(mkdtempSync(join(directory, "browser-")), {
    executablePath: findChromium(),
    args: [
      "--use-fake-ui-for-media-stream",
      "--use-fake-device-for-media-stream",
      `--use-file-for-fake-video-capture=${path}`,
    ],
    baseURL: url,
    viewport: { width: 1366, height: 768 },
    serviceWorkers: "block",
  });
  try {
    const [page] = context.pages();
    const session = await context.browser()!.newBrowserCDPSession();
    async function waitForFrames(minFrameCount: number) {
      for (; ; await page.waitForTimeout(POLL_INTERVAL_MS)) {
        const text = await getBoard(page).innerText();
        const frameCount = Number(/(\d+) analyzed/.exec(text)?.[1] ?? 0);
        if (frameCount < minFrameCount) continue;
        if (!text.includes("PAM4")) throw new Error(`Expected the format PAM4 on the board, found: ${text}`);
        return { frameCount, timeMs: performance.now(), ...(await readProcessUsage(session)) };
      }
    }
    await openWatchPage(page, timeSpanS);
    await clickButton(page, "Camera or capture stick");
    let start = await waitForFrames(WARM_UP_FRAME_COUNT);
    for (let index = 0; index < job.measurementCount; index++) {
      const end = await waitForFrames(start.frameCount + job.frameCount);
      const frameCount = end.frameCount - start.frameCount;
      yield {
        totalFrameCount: end.frameCount,
        framesPerSecond: (1000 * frameCount) / (end.timeMs - start.timeMs),
        cpuMsPerFrame: (end.cpuMs - start.cpuMs) / frameCount,
        memoryMb: end.memoryMb,
      };
      start = end;
    }
  } finally {
    await context.close();
  }
}
