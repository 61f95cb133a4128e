import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { openDB } from "idb";
import { expect } from "vitest";
import { applyCalibration } from "../../src/calibration/apply.ts";
import * as history from "../../src/storage/history.ts";
import { readProject } from "../../src/storage/project.ts";

export async function readProjectFile(file: Blob) {
  const { profiles, limits, captures } = await readProject(file);
  const sorted = captures.toSorted((a, b) => (a.id < b.id ? -1 : 1));
  return { profiles, limits, captures: await Promise.all(sorted.map(({ read }) => read())) };
}

export function expectRefitNeeded({ capture, details }): void {
  const inference = {
    modelId: capture.results[0].model,
    estimates: {},
    calibrationFeatures: details[0].calibrationFeatures,
  };
  expect(capture.settings.calibration.corrections.osnrDb.coefficients.length).toBeGreaterThan(1);
  expect(applyCalibration(inference, "screenshot", capture.settings.calibration)).toMatchObject({
    correctedParameters: [],
    notes: [expect.stringMatching(/needs refitting/)],
  });
}

/**
 * Releases 0.2.1 (version 1) and 0.3.0 (version 2) wrote these fixtures from simulated captures: the CLI wrote the profile,
 * and the app in Chromium wrote the project file and the database, which hold that profile and the same five captures.
 */
export function loadFixtures(version: 1 | 2) {
  const readFixture = (name) => readFileSync(new URL(`version-${version}/${name}`, import.meta.url));
  const database = JSON.parse(gunzipSync(readFixture("indexeddb.json.gz")).toString(), (_key, value) => {
    if (value?.$blob) return new Blob([Buffer.from(value.$blob, "base64")]);
    if (value?.$number) return Number(value.$number);
    return value?.$float32 ? new Float32Array(new Uint8Array(Buffer.from(value.$float32, "base64")).buffer) : value;
  });
  const [originalCaptures, originalDetails, originalFiles] = ["captures", "details", "files"].map(
    (name) => database.stores.find((store) => store.name === name).values,
  );

  /** Creates the database as the old release left it, and reads it with the current code. */
  async function readDatabase() {
    const db = await openDB("lightbench", database.version, {
      upgrade(db) {
        for (const { name, keyPath, keys, values } of database.stores) {
          const store = db.createObjectStore(name, { keyPath });
          values.forEach((value, i) => store.put(value, keyPath ? undefined : keys[i]));
        }
      },
    });
    db.close();
    const captures = (await history.readAllCaptures()).map(async (capture) => ({
      capture,
      blobs: await history.readFiles(capture.id),
      details: await history.readDetails(capture.id),
    }));
    return { profiles: await history.readProfiles(), captures: await Promise.all(captures) };
  }

  return {
    profileText: readFixture("bench.profile.json").toString(),
    projectFile: new Blob([readFixture("app.lightbench")]),
    originalCaptures,
    originalDetails,
    originalFiles,
    readDatabase,
  };
}
