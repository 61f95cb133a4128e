import { existsSync, mkdtempSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { chromium, type BrowserContext, type Page } from "@playwright/test";
import { findChromium } from "../e2e/browser.ts";
import { serializeProfile } from "../src/storage/profile.ts";
import type { Job } from "./jobs.ts";
import { median, parsePeakMb, type Timing } from "./measure.ts";

export const APP_DIRECTORY = "dist/app";

/** Uses a new browser profile on disk, because a private window would keep the stored captures in memory. */
async function runWithPage<T>(
  directory: string,
  task: (page: Page, context: BrowserContext) => Promise<T>,
): Promise<T> {
  const context = await chromium.launchPersistentContext(mkdtempSync(join(directory, "browser-")), {
    executablePath: findChromium(),
    viewport: { width: 1366, height: 768 },
    serviceWorkers: "block",
  });
  try {
    return await task(context.pages()[0], context);
  } finally {
    await context.close();
  }
}

/** Runs in the page: calls `startJob`, and waits until the progress bar `barLabel` has appeared and disappeared. */
const TIME_JOB_SCRIPT = `async (startJob, barLabel) => {
  const tasks = [0];
  const observer = new PerformanceObserver((list) => tasks.push(...list.getEntries().map((task) => task.duration)));
  observer.observe({ type: "longtask" });
  const start = performance.now();
  startJob();
  let hasStarted = false;
  if (barLabel) await new Promise((resolve) => new MutationObserver((_, watcher) => {
    const isBusy = document.querySelector("progress[aria-label=" + barLabel + "]") !== null;
    if (hasStarted && !isBusy) resolve(watcher.disconnect());
    hasStarted ||= isBusy;
  }).observe(document.body, { childList: true, subtree: true }));
  const ms = performance.now() - start;
  // The plots are drawn after the result, and their tasks count too.
  do await new Promise((resolve) => setTimeout(() => requestIdleCallback(resolve), 250));
  while (document.querySelector(".plot:empty"));
  observer.disconnect();
  return { ms, longestTaskMs: Math.max(...tasks) };
}`;

const DROP_FILES_SCRIPT = `() => {
  const transfer = new DataTransfer();
  for (const file of document.querySelector("#bench-files").files) transfer.items.add(file);
  document.querySelector("header").dispatchEvent(new DragEvent("drop", { dataTransfer: transfer, bubbles: true, cancelable: true }));
}`;

const START_FIT_SCRIPT = `() => [...document.querySelectorAll("button")].find(({ textContent }) => textContent.startsWith("Fit to")).click()`;

export function measureApp(
  { settings, repeatCount, isCalibration }: Job,
  paths: string[],
  url: string,
  directory: string,
): Promise<Timing> {
  return runWithPage(directory, async (page, context) => {
    await page.goto(url);
    await page.getByRole("heading", { name: /Drop/ }).waitFor();
    await page.evaluate(
      `document.body.insertAdjacentHTML("beforeend", '<input id="bench-files" type="file" multiple hidden>')`,
    );
    const input = page.locator("#bench-files");
    const timeJob = (startScript: string, barLabel = "") =>
      page.evaluate<{ ms: number; longestTaskMs: number }>(`(${TIME_JOB_SCRIPT})(${startScript}, "${barLabel}")`);
    if (settings) {
      const buffer = Buffer.from(serializeProfile({ name: "Benchmark", settings }));
      await input.setInputFiles({ name: "profile.json", mimeType: "application/json", buffer });
      await timeJob(DROP_FILES_SCRIPT);
      await page.getByRole("combobox", { name: "Profile for new captures" }).selectOption("Benchmark");
    }
    await input.setInputFiles(paths);
    const cold = await timeJob(DROP_FILES_SCRIPT, "Analysis");
    if (isCalibration) {
      await page.getByRole("link", { name: "Calibrate" }).click();
      await page.getByRole("button", { name: /^Fit to/ }).click({ trial: true });
      const fit = await timeJob(START_FIT_SCRIPT, "Fitting");
      await page.getByText("Not saved").waitFor();
      const longestTaskMs = Math.max(cold.longestTaskMs, fit.longestTaskMs);
      return { coldMs: cold.ms + fit.ms, peakMb: await getRendererPeakMb(context), longestTaskMs };
    }
    const peakMb = await getRendererPeakMb(context);
    const warm = [];
    for (let run = 0; run < repeatCount; run++) warm.push(await timeJob(DROP_FILES_SCRIPT, "Analysis"));
    const unexpected = settings ? /Refused|Failed|Needs input: (sample rate|raw layout|array)/ : /Refused|Failed/;
    const failed = await page.getByRole("option").filter({ hasText: unexpected }).allInnerTexts();
    if (failed.length) throw new Error(failed[0]);
    const longestTaskMs = Math.max(...[cold, ...warm].map((run) => run.longestTaskMs));
    return { coldMs: cold.ms, warmMs: median(warm.map(({ ms }) => ms)), peakMb, longestTaskMs };
  });
}

/** The peak memory of the tab's process, which includes its workers and the browser's own code. */
async function getRendererPeakMb(context: BrowserContext): Promise<number | undefined> {
  const session = await context.browser()!.newBrowserCDPSession();
  const { processInfo } = await session.send("SystemInfo.getProcessInfo");
  const statuses = processInfo
    .filter(({ type }) => type === "renderer")
    .map(({ id }) => `/proc/${id}/status`)
    .filter(existsSync);
  return statuses.length
    ? Math.max(...statuses.map((path) => parsePeakMb(readFileSync(path, "utf8")) ?? 0))
    : undefined;
}

/** The gzipped size of the requests made before the drop zone appears, and the size of the offline precache. */
export function measureAppSize(url: string, directory: string): Promise<{ firstLoadKb: number; cachedMb: number }> {
  return runWithPage(directory, async (page) => {
    await page.addInitScript(`new MutationObserver(() => {
      if (document.querySelector("h1, h2")) window.shownAtMs ??= performance.now();
    }).observe(document, { childList: true, subtree: true })`);
    await page.goto(url, { waitUntil: "networkidle" });
    await page.getByRole("heading", { name: /Drop/ }).waitFor();
    const requestUrls = await page.evaluate<string[]>(
      `performance.getEntriesByType("resource").filter(({ startTime }) => startTime < shownAtMs).map(({ name }) => name)`,
    );
    const firstLoadPaths = new Set(["/index.html", ...requestUrls.map((requestUrl) => new URL(requestUrl).pathname)]);
    const sum = (sizes: number[]) => sizes.reduce((total, size) => total + size, 0);
    const precacheStats = readdirSync(APP_DIRECTORY, { recursive: true, encoding: "utf8" })
      .filter((name) => !name.startsWith("on-demand"))
      .map((name) => statSync(join(APP_DIRECTORY, name)));
    return {
      firstLoadKb:
        sum([...firstLoadPaths].map((path) => gzipSync(readFileSync(join(APP_DIRECTORY, path))).length)) / 1e3,
      cachedMb: sum(precacheStats.map((stats) => (stats.isFile() ? stats.size : 0))) / 1e6,
    };
  });
}
