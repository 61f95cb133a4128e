import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { getSettingInfo, type SettingName } from "../src/core/settings.ts";
import { clamp } from "../src/dsp/statistics.ts";
import type { Job } from "./jobs.ts";
import { median, measureProcess, type Timing } from "./measure.ts";

/** A child process inherits `maxRSS` from its parent, so the peak is read from /proc. */
const REPORT_PEAK_SCRIPT = `
  import { readFileSync, writeSync } from "node:fs";
  if (process.platform === "linux") process.on("exit", () => writeSync(2, readFileSync("/proc/self/status")));`;

function measureNode(...args: string[]) {
  return measureProcess(process.execPath, [
    "--import",
    `data:text/javascript,${encodeURIComponent(REPORT_PEAK_SCRIPT)}`,
    ...args,
  ]);
}

/** Each run is a new process, so each is cold. */
export function measureCommand(
  { settings, repeatCount, isCalibration }: Job,
  paths: string[],
  _url: string,
  directory: string,
): Timing {
  const flags = Object.entries(settings ?? {}).flatMap(([name, value]) => {
    const [flag] = getSettingInfo(name as SettingName).flag!.split(" ");
    return value === false ? [flag.replace("--", "--no-")] : [flag, String(value)];
  });
  const calibrateArgs = ["calibrate", "--force", "--out", join(directory, "bench.profile.json")];
  const command = isCalibration ? calibrateArgs : [settings ? "analyze" : "inspect"];
  const runs = Array.from({ length: clamp(repeatCount, 1, 3) }, () =>
    measureNode("dist/node/cli.js", ...command, "--json", ...flags, ...paths),
  );
  return { coldMs: median(runs.map(({ ms }) => ms)), peakMb: runs[0].peakMb };
}

/** Calls the package's `analyze` repeatedly in one process, with an untimed garbage collection between calls. */
export function measureLibrary({ settings, repeatCount }: Job, paths: string[]): Timing {
  const script = `
    const { analyze } = await import(${JSON.stringify(pathToFileURL("dist/node/index.js"))});
    for (let run = 0; run <= ${repeatCount}; run++) {
      const start = performance.now();
      const results = await analyze(${JSON.stringify(paths)}, ${JSON.stringify(settings ?? {})});
      console.log(performance.now() - start);
      const unexpected = results.find(({ status }) => status !== "${settings ? "ok" : "needs-input"}");
      if (unexpected) throw new Error(unexpected.message);
      gc();
    }`;
  const { stdout, peakMb } = measureNode("--expose-gc", "--input-type=module", "--eval", script);
  const [coldMs, ...warmTimes] = stdout.trim().split("\n").map(Number);
  return { coldMs, warmMs: median(warmTimes), peakMb };
}
