import { readFileSync } from "node:fs";
import { strToU8, unzipSync, zipSync } from "fflate";
import { describe, expect, it } from "vitest";
import { readProject, writeProject } from "../../src/storage/project.ts";
import { toComparable, profile, createCompleteCapture } from "./completeCapture.ts";

const version1 = new Uint8Array(readFileSync(new URL("version-1/minimal.lightbench", import.meta.url)));
const captures = ["a", "b"].map(createCompleteCapture);

function replaceEntry(path: string, text: string): Blob {
  return new Blob([zipSync({ ...unzipSync(version1), [path]: strToU8(text) })]);
}

async function expectCompleteProject(file: Blob, limits = {}) {
  const project = await readProject(file);
  expect(project.profiles).toEqual([profile]);
  expect(project.limits).toEqual(limits);
  const read = await Promise.all(project.captures.map(({ read }) => read().then(toComparable)));
  expect(read).toEqual(await Promise.all(captures.map(toComparable)));
}

describe("readProject", () => {
  it("restores everything that writeProject saved", async () => {
    const limits = { format: "PAM4", osnrDb: { min: 30 }, tdecqDb: { max: 3.4 } };
    await expectCompleteProject(await writeProject(captures, { profiles: [profile], limits }), limits);
  });

  it("keeps the symbol rate among a coherent capture's calibration features", async () => {
    const record = createCompleteCapture("a");
    const features = record.details[0].calibrationFeatures!;
    features.parameters.baudGBd = { value: 32, deviation: 0.001, conversion: { gain: 1, offset: 0 } };
    features.conditions = { noiseReference: "null" };
    const project = await readProject(await writeProject([record], { profiles: [], limits: {} }));
    expect((await project.captures[0].read()).details[0].calibrationFeatures).toEqual(features);
  });

  it("opens a version 1 file", () => expectCompleteProject(new Blob([version1])));

  it("rejects a newer version", async () => {
    const newer = replaceEntry("project.json", '{"format": "lightbench-project", "version": 999, "other": []}');
    await expect(readProject(newer)).rejects.toThrow("version 999, from a newer Lightbench");
  });

  it.each([
    ["empty", new Blob([])],
    ["truncated", new Blob([version1.subarray(0, version1.length / 2)])],
    ["another program's", replaceEntry("project.json", '{"version": 1}')],
  ])("rejects a file that is %s", async (_name, file) => {
    await expect(readProject(file)).rejects.toThrow("not a Lightbench project file, or it is truncated");
  });

  it("loses only the capture whose record is corrupt", async () => {
    const [first, second] = (await readProject(replaceEntry("captures/0/capture.json", '{"files": 3}'))).captures;
    await expect(first.read()).rejects.toMatchObject({ code: "invalid-project" });
    expect((await second.read()).capture).toEqual(captures[1].capture);
  });

  /** A project whose first file is 4 MiB of deflated zeros, with `declaredBytes` as its size in the central directory. */
  function createCompressedProject(declaredBytes: number): Blob {
    const path = "captures/0/file-0";
    const bytes = Buffer.from(zipSync({ ...unzipSync(version1), [path]: new Uint8Array(2 ** 22) }));
    // The size is at offset 24 of a directory record, and the name at offset 46.
    bytes.writeUInt32LE(declaredBytes, bytes.lastIndexOf(path) - 22);
    return new Blob([bytes]);
  }

  it("opens a project that was zipped again with compression", async () => {
    const [first] = (await readProject(createCompressedProject(2 ** 22))).captures;
    expect((await first.read()).blobs[0].size).toBe(2 ** 22);
  });

  it.each([2 ** 28, 2 ** 30 + 1])(
    "rejects a small file that declares %i bytes, and names the limit",
    async (byteCount) => {
      await expect(readProject(createCompressedProject(byteCount))).rejects.toThrow(/inflates to \d+ MiB.* 128 MiB/);
    },
  );

  it("rejects an entry that inflates past its declared size", async () => {
    const [first] = (await readProject(createCompressedProject(1000))).captures;
    await expect(first.read()).rejects.toMatchObject({ code: "invalid-project" });
  });

  it("restores the panels, their labels and an unfinished request", async () => {
    const complete = createCompleteCapture("panels");
    const panels = [
      { id: 0, anchor: [0, 0, 90, 60], isDeleted: true },
      { id: 1, anchor: "CH2", resultIndex: 0, settings: { baudHz: 26e9 }, clearedSettings: ["raw"] },
    ];
    const pending = { settings: { wavelengthNm: 1310 }, panels, isPartial: true };
    Object.assign(complete.capture, { panels, pending, panelLabels: { 1: { osnrDb: 30 } }, editedAt: 5 });
    const [saved] = (await readProject(await writeProject([complete], { profiles: [], limits: {} }))).captures;
    expect((await saved.read()).capture).toEqual(complete.capture);
  });

  it("detects a changed byte by its CRC", async () => {
    const bytes = Buffer.from(version1);
    bytes[bytes.indexOf(Uint8Array.of(1, 2, 255))] = 9;
    const [first] = (await readProject(new Blob([bytes]))).captures;
    await expect(first.read()).rejects.toThrow(/signature|crc/i);
  });
});
