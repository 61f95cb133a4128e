import {
  chmodSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { writeFile } from "node:fs/promises";
import { constants } from "node:os";
import { describe, expect, test, vi } from "vitest";
import { prepareExports } from "../../src/cli/exporter.ts";
import { prepareOutputFile } from "../../src/platform/node/files.ts";
import { createResult } from "../evaluation/results.ts";
import { createTemporaryDirectory } from "./temporaryDirectory.ts";

vi.mock("node:fs/promises", { spy: true });

const getPath = createTemporaryDirectory();
const ENTRIES = [{ name: "eye.png", result: createResult({}) }];

describe("prepareOutputFile", () => {
  test("leaves the existing file intact, and no other, when the disk fills during the write", async () => {
    mkdirSync(getPath("full"));
    const path = getPath("full/results.csv");
    writeFileSync(path, "old");
    vi.mocked(writeFile).mockImplementationOnce(async (target) => {
      writeFileSync(target as string, "partial");
      throw Object.assign(new Error("ENOSPC"), { errno: -constants.errno.ENOSPC });
    });
    await expect(prepareOutputFile(path, true)("new")).rejects.toThrow("no space left on device");
    expect(readFileSync(path, "utf8")).toBe("old");
    expect(readdirSync(getPath("full"))).toEqual(["results.csv"]);
  });

  test("replaces the target of a symbolic link, and preserves its permissions", async () => {
    writeFileSync(getPath("target.csv"), "old");
    chmodSync(getPath("target.csv"), 0o660);
    symlinkSync("target.csv", getPath("link.csv"));
    await prepareOutputFile(getPath("link.csv"), true)("new");
    expect(lstatSync(getPath("link.csv")).isSymbolicLink()).toBe(true);
    expect(readFileSync(getPath("target.csv"), "utf8")).toBe("new");
    expect(statSync(getPath("target.csv")).mode & 0o777).toBe(0o660);
  });

  test("does not replace a file that was created during the analysis", async () => {
    const writeOutput = prepareOutputFile(getPath("late.csv"));
    writeFileSync(getPath("late.csv"), "other");
    await expect(writeOutput("new")).rejects.toThrow("--force");
    expect(readFileSync(getPath("late.csv"), "utf8")).toBe("other");
  });
});

describe("prepareExports", () => {
  test("rejects an unwritable path before the analysis", async () => {
    mkdirSync(getPath("directory.csv"));
    writeFileSync(getPath("plain"), "");
    for (const [name, cause] of [
      ["directory.csv", "it is a directory"],
      ["plain/results.csv", "not a directory"],
      ["missing/results.csv", "does not exist"],
      [`${"x".repeat(300)}.csv`, "name too long"],
    ]) {
      await expect(prepareExports({ out: [getPath("valid.json"), getPath(name)], force: true })).rejects.toThrow(cause);
    }
  });

  test("writes the other paths when one fails after the analysis", async () => {
    mkdirSync(getPath("unmounted"));
    const writeExports = await prepareExports({ out: [getPath("unmounted/a.csv"), getPath("b.json")] });
    rmSync(getPath("unmounted"), { recursive: true });
    await expect(writeExports!(ENTRIES)).rejects.toThrow("a.csv cannot be written");
    expect(JSON.parse(readFileSync(getPath("b.json"), "utf8"))).toHaveLength(1);
  });
});
