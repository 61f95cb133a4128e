import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, mkdirSync, openSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { get } from "node:http";
import { join } from "node:path";
import { expect, test } from "@playwright/test";
import { createScreenshot } from "./support.ts";

test("watch counts each file once across a kill, ignores its own log, and serves metrics @watch", async () => {
  const directory = test.info().outputPath("eyes");
  const eventDirectory = join(directory, "events");
  // No rule for side files covers this name.
  const logPath = join(directory, "trend.dat");
  const { file: passing, timeSpanS } = createScreenshot("");
  const failing = createScreenshot("", { baudGBd: 31.2 }, { unitIntervals: 3 }).file;
  const readLog = () =>
    readFileSync(logPath, "utf8")
      .split("\n")
      .slice(0, -1)
      .map((line) => JSON.parse(line));
  const readVerdicts = () =>
    readLog().map(({ files, limits }) => `${files.join().split("/").at(-1)} ${limits.verdict}`.trim());

  function startWatch(...flags: string[]) {
    const log = openSync(logPath, "a");
    const commonFlags = `--json --settle 0.2 --time-span ${timeSpanS} --limit baudGBd=25.5..26.5`.split(" ");
    const child = spawn(
      process.execPath,
      ["--import", "tsx", "src/cli/main.ts", "watch", ...commonFlags, ...flags, directory],
      {
        stdio: ["ignore", log, "pipe"],
        env: { ...process.env, XDG_STATE_HOME: test.info().outputPath("state") },
        timeout: 120_000,
      },
    );
    closeSync(log);
    let stderr = "";
    child.stderr!.on("data", (chunk) => (stderr += chunk));
    return { child, exit: once(child, "exit"), getStderr: () => stderr };
  }

  mkdirSync(directory);
  // Unlike a directory without permissions, a symbolic link to itself is also unreadable for root.
  symlinkSync("locked", join(directory, "locked"));
  const first = startWatch("--metrics-port", "0", "--stale-after", "3600");
  try {
    await expect.poll(first.getStderr).toMatch(/warning: .*locked: The path cannot be opened/);
    writeFileSync(join(directory, "1.png"), passing.buffer);
    await expect.poll(readVerdicts).toEqual(["1.png pass"]);
    const url = /http:\S+/.exec(first.getStderr())![0];
    const metrics = await (await fetch(url)).text();
    expect(metrics).toContain('lightbench_state{state="pass"} 1');
    expect(Number(/^lightbench_value\{.*quantity="baudGBd".*\} (.*)$/m.exec(metrics)![1])).toBeCloseTo(26, 0);
    const [response] = await once(get(url, { headers: { host: "other.example" } }), "response");
    expect(response.resume().statusCode).toBe(403);
  } finally {
    first.child.kill("SIGKILL");
    await first.exit;
  }

  writeFileSync(join(directory, "2.png"), failing.buffer);
  writeFileSync(join(directory, "2.set"), "Setup");
  const second = startWatch("--existing", "--stale-after", "1", "--save-events", eventDirectory);
  try {
    // Starting may itself take longer than the timeout, which gives an earlier stale line.
    await expect.poll(() => readVerdicts().slice(-2)).toEqual(["2.png fail", "stale"]);
  } finally {
    second.child.kill("SIGINT");
  }
  expect(await second.exit).toEqual([1, null]);
  expect(readVerdicts().filter((line) => line !== "stale")).toEqual(["1.png pass", "2.png fail"]);
  expect(readdirSync(eventDirectory, { recursive: true })).toContainEqual(expect.stringMatching(/-fail.2\.png$/));
});
