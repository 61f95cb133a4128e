import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { text } from "node:stream/consumers";
import { pathToFileURL } from "node:url";
import { createCanvas, ImageData } from "@napi-rs/canvas";
import { beforeAll, describe, expect, test } from "vitest";
import { analyze, InputError } from "../../src/cli/index.ts";
import { TYPICAL_BENCH } from "../../src/simulator/direct/bench.ts";
import { renderScreen } from "../../src/simulator/screen/screen.ts";
import { createTemporaryDirectory } from "./temporaryDirectory.ts";

const getPath = createTemporaryDirectory();
const EYE_PATH = getPath("PAM4_26GBd.png");
let png: Buffer;
let timeSpanS: number;

beforeAll(() => {
  const link = { format: "PAM4", baudGBd: 26, shapingRate: 1, rollOff: 0.5, osnrDb: 35, cdPsNm: 0 } as const;
  const { image, ...screen } = renderScreen(link, TYPICAL_BENCH, 1, { hasTimeBase: false });
  const canvas = createCanvas(image.width, image.height);
  canvas.getContext("2d").putImageData(new ImageData(image.rgba, image.width, image.height), 0, 0);
  writeFileSync(EYE_PATH, (png = canvas.toBuffer("image/png")));
  timeSpanS = screen.timeSpanS;
});

const startCli = (...args: string[]) =>
  spawn(process.execPath, ["--import", "tsx", resolve("src/cli/main.ts"), ...args], {
    env: { ...process.env, XDG_STATE_HOME: getPath(".state") },
  });

async function waitForExit(child: ReturnType<typeof startCli>) {
  const [stdout, stderr, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "exit")]);
  return { stdout, stderr, status };
}

const runCli = (...args: string[]) => waitForExit(startCli(...args));
const parseJsonLines = (stdout: string) =>
  stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

describe("lightbench", () => {
  test("analyze continues after an invalid file, and exits with status 1", async () => {
    writeFileSync(getPath("empty.png"), "");
    const files = [getPath("missing.png"), getPath("empty.png"), EYE_PATH];
    const { stdout, status } = await runCli(
      "analyze",
      "--json",
      "--time-span",
      `${timeSpanS}`,
      "--out",
      getPath("r.csv"),
      ...files,
    );
    const results = parseJsonLines(stdout);
    expect(results.map((result) => result.status)).toEqual(["refused", "refused", "ok"]);
    expect(results.map((result) => result.code)).toEqual(["invalid-path", "empty-file", undefined]);
    expect(results[0].message).toContain("no such file");
    expect(results[2].estimates.baudGBd.value).toBeCloseTo(26, 0);
    expect(results[2]).not.toHaveProperty("plots");
    expect(readFileSync(getPath("r.csv"), "utf8").trim().split("\n")).toHaveLength(4);
    expect(status).toBe(1);
  });

  test("analyze does not pass a limit on an unavailable estimate", async () => {
    const { stdout, status } = await runCli(
      "analyze",
      "--no-ocr",
      "--limit",
      "osnr=10..",
      "--limit",
      "format=pam4",
      EYE_PATH,
    );
    expect(stdout).toContain("PASS: Format must be PAM4");
    expect(stdout).toContain("UNKNOWN: OSNR must be at least 10 dB");
    expect(status).toBe(1);
  });

  test("a usage error exits with status 2, and does not overwrite an existing file", async () => {
    writeFileSync(getPath("existing.json"), "original");
    const [wrongUnit, overwrite] = await Promise.all([
      runCli("analyze", "--baud", "26", EYE_PATH),
      runCli("analyze", "--out", getPath("existing.json"), EYE_PATH),
    ]);
    expect(wrongUnit).toMatchObject({ status: 2, stderr: expect.stringContaining("26e9") });
    expect(overwrite).toMatchObject({ status: 2, stdout: "", stderr: expect.stringContaining("--force") });
    expect(readFileSync(getPath("existing.json"), "utf8")).toBe("original");
  });

  test("a closed stdout ends the command without an error", async () => {
    const child = startCli("inspect", EYE_PATH);
    child.stdout.destroy();
    expect(await Promise.all([text(child.stderr), once(child, "exit")])).toEqual(["", [0, null]]);
  });

  test("evaluate parses labels from file names", async () => {
    const { stdout, status } = await runCli("evaluate", "--json", "--time-span", `${timeSpanS}`, EYE_PATH);
    expect(parseJsonLines(stdout)).toMatchObject([
      { captures: 1, jointlyRight: 1, parameters: [{ right: 1 }, { right: 1 }] },
    ]);
    expect(status).toBe(0);
  });

  test("watch reports a file that is written in two parts once, when it is complete", async () => {
    mkdirSync(getPath("watched"));
    const flags = ["--json", "--no-ocr", "--count", "1", "--settle", "0.5", "--limit", "format=NRZ"];
    const child = startCli("watch", ...flags, getPath("watched"));
    await once(child.stderr, "readable");
    writeFileSync(getPath("watched/new.png"), png.subarray(0, 1000));
    setTimeout(() => writeFileSync(getPath("watched/new.png"), png), 1000);
    const { stdout, status } = await waitForExit(child);
    expect(parseJsonLines(stdout)).toMatchObject([{ status: "ok", limits: { verdict: "fail" } }]);
    expect(status).toBe(1);
  });
});

describe("analyze (library)", () => {
  test.each([{ timeSpanS: 80 }, { timespan: 80e-12 }, { profile: 3 }])(
    "throws an InputError for %j",
    async (options) => {
      await expect(analyze(EYE_PATH, options as object)).rejects.toBeInstanceOf(InputError);
    },
  );

  test("returns the results of a directory in natural sort order", async () => {
    mkdirSync(getPath("run/deep"), { recursive: true });
    for (const name of ["eye10.png", "eye2.png", "deep/eye.png", ".DS_Store"])
      writeFileSync(getPath(`run/${name}`), png);
    const results = await analyze(getPath("run"), { baudHz: 26e9 });
    expect(results.map(({ files }) => files[0].split("run/")[1])).toEqual(["deep/eye.png", "eye2.png", "eye10.png"]);
    expect(results.map(({ estimates }) => estimates.format?.value)).toEqual(["PAM4", "PAM4", "PAM4"]);
  });

  test("runs OCR in a script passed with --eval", async () => {
    const script = `
    const { analyze, InputError } = await import(${JSON.stringify(pathToFileURL("src/cli/index.ts"))});
    console.log(JSON.stringify(await analyze(${JSON.stringify(EYE_PATH)})));`;
    const { stdout, status } = await waitForExit(
      spawn(process.execPath, ["--import", "tsx", "--input-type=module", "-e", script]),
    );
    expect(JSON.parse(stdout)).toMatchObject([
      { status: "ok", notes: expect.not.arrayContaining([expect.stringMatching(/could not be read/)]) },
    ]);
    expect(status).toBe(0);
  });
});
