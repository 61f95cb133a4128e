import { mkdtempSync, rmSync, statSync } from "node:fs";
import type { AddressInfo } from "node:net";
import { availableParallelism, cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { serveDirectory } from "../src/cli/commands/serve.ts";
import { APP_DIRECTORY, measureApp, measureAppSize } from "./app.ts";
import { JOBS, type Route, type LimitContext } from "./jobs.ts";
import { measureCommand, measureLibrary } from "./node.ts";
import { findPython, measureBaseline } from "./python.ts";
import { measureVideo, VIDEO_JOBS } from "./video.ts";

const ROUTES: Route[] = ["command", "core", "app"];

const MEASURE_BY_ROUTE = { command: measureCommand, core: measureLibrary, app: measureApp };
const LIMITS = { taskMs: 100, firstLoadKb: 400, cachedMb: 25 };
const MIN_SPEEDUPS = { eye: 5, osnr: 100 };
const COLUMN_WIDTHS = [18, 9, 20, 20, 20, 0];

const args = process.argv.slice(2);
const allNames = [...Object.keys(JOBS), "networks", "first-load", ...Object.keys(VIDEO_JOBS)];
const matchesArgument = (name: string, arg: string) => (arg.endsWith("-") ? name.startsWith(arg) : name === arg);
const selectedRoutes = ROUTES.filter((route) => args.includes(route));
const selectedJobs = allNames.filter((name) => args.some((arg) => matchesArgument(name, arg)));
if (!args.every((arg) => [...selectedRoutes, ...selectedJobs].some((name) => matchesArgument(name, arg)))) {
  console.error(
    `Usage: npm run bench -- [jobs] [routes]\nJobs: ${allNames.join(" ")}, or a prefix such as read-\nRoutes: ${ROUTES.join(" ")}`,
  );
  process.exit(2);
}
const routes = selectedRoutes.length ? selectedRoutes : ROUTES;
// "video-soak" takes over ten minutes, so it runs only if it is named.
const names = selectedJobs.length ? selectedJobs : allNames.filter((name) => name !== "video-soak");

let missCount = 0;
function formatFigure(value: number | undefined, limit?: number): string {
  if (value === undefined) return "-";
  if (limit === undefined) return value.toFixed(0);
  if (value > limit) missCount++;
  return `${value.toFixed(0)} ${value > limit ? "MISS >" : "<="} ${limit.toFixed(0)}`;
}

function printRow(...cells: string[]): void {
  console.log(
    cells
      .map((cell, i) => cell.padEnd(COLUMN_WIDTHS[i]))
      .join("")
      .trimEnd(),
  );
}

const python = findPython();
const directory = mkdtempSync(join(tmpdir(), "lightbench-bench-"));
const server = routes.includes("app") ? await serveDirectory(APP_DIRECTORY, 0) : undefined;
const url = `http://127.0.0.1:${(server?.address() as AddressInfo | undefined)?.port}/`;

async function runJob(name: string): Promise<void> {
  const job = JOBS[name];
  const paths = job.input(directory);
  const baseline =
    python && job.baseline ? measureBaseline(python, job.baseline, paths[0], job.repeatCount) : undefined;
  if (baseline)
    printRow(
      name,
      job.baseline!,
      formatFigure(baseline.processMs),
      formatFigure(baseline.callMs),
      formatFigure(baseline.peakMb),
    );
  const context: LimitContext = { megabytes: statSync(paths[0]).size / 1e6, baseline };
  for (const route of routes) {
    if (route === "core" && job.isCalibration) continue;
    const { coldMs, warmMs, peakMb, longestTaskMs } = await MEASURE_BY_ROUTE[route](job, paths, url, directory);
    const limitMs = job.getLimitsMs?.(context)[route];
    const times = [formatFigure(coldMs, route === "command" ? limitMs : undefined), formatFigure(warmMs, limitMs)];
    printRow(
      name,
      route,
      ...times,
      formatFigure(peakMb, job.getLimitMb?.(context)),
      formatFigure(longestTaskMs, LIMITS.taskMs),
    );
  }
}

async function compareNetworks(): Promise<void> {
  const times = await (await import("./networks.ts")).measureNetworks(directory);
  console.log("\nOn wasm, compared with the papers' full-size networks with random weights:");
  for (const name of ["eye", "osnr"] as const) {
    const { modelMs, baselineMs, unit, baseline } = times[name];
    const isMissed = baselineMs / modelMs < MIN_SPEEDUPS[name];
    if (isMissed) missCount++;
    const verdict = `${(baselineMs / modelMs).toFixed(1)} times as fast ${isMissed ? "MISS <" : ">="} ${MIN_SPEEDUPS[name]}`;
    console.log(`${name}: ${modelMs.toFixed(1)} ${unit}; ${baseline}: ${baselineMs.toFixed(1)}; ${verdict}`);
  }
}

async function runVideoJob(name: string): Promise<void> {
  const job = VIDEO_JOBS[name];
  console.log(`\n${name}, ${job.width} x ${job.height}:`);
  for await (const { totalFrameCount, framesPerSecond, cpuMsPerFrame, memoryMb } of measureVideo(job, url, directory)) {
    const frameMs = formatFigure(1000 / framesPerSecond, job.maxFrameMs);
    console.log(
      `Frame ${totalFrameCount}: ${framesPerSecond.toFixed(1)} frames/s; ms per frame: ${frameMs}; CPU ms per frame: ${formatFigure(cpuMsPerFrame)}; MB: ${formatFigure(memoryMb)}`,
    );
  }
}

try {
  console.log(`${cpus()[0].model}, ${availableParallelism()} cores, Node ${process.version}. Inputs are simulated.`);
  if (!python)
    console.log("No Python with NumPy and SciPy was found, so the baselines are skipped. Set PYTHON to one.");
  console.log(
    "Medians. A task under 50 ms shows as 0. For a baseline, cold is the complete script and warm is its one call.\n",
  );
  printRow("Job", "Route", "Cold, ms", "Warm, ms", "Peak, MB", "Longest task, ms");
  for (const name of names) if (name in JOBS) await runJob(name);
  for (const name of names) if (server && name in VIDEO_JOBS) await runVideoJob(name);
  if (names.includes("networks")) await compareNetworks();
  if (server && names.includes("first-load")) {
    const { firstLoadKb, cachedMb } = await measureAppSize(url, directory);
    console.log(`\nFirst load, KB gzipped: ${formatFigure(firstLoadKb, LIMITS.firstLoadKb)}`);
    console.log(`Cached for offline use, MB: ${formatFigure(cachedMb, LIMITS.cachedMb)}`);
  }
  console.log(`\n${missCount ? `Targets missed: ${missCount}` : "Every target met"}.`);
} finally {
  server?.close();
  rmSync(directory, { recursive: true, force: true });
}
