import "fake-indexeddb/auto";
import { describe, expect, it } from "vitest";
import { listPanelResults } from "../../src/app/stores/panels.ts";
import { selectMainResult } from "../../src/evaluation/metrics.ts";
import { parseProfile, serializeProfile } from "../../src/storage/profile.ts";
import { writeProject } from "../../src/storage/project.ts";
import { toComparable } from "./completeCapture.ts";
import { expectRefitNeeded, loadFixtures, readProjectFile } from "./fixtures.ts";

const { profileText, originalCaptures, originalDetails, originalFiles, readDatabase, projectFile } = loadFixtures(2);

it("reads a version 2 profile with every number of its calibration", () => {
  const { name, settings } = JSON.parse(profileText);
  expect(settings.calibration.corrections.osnrDb.coefficients.length).toBeGreaterThan(1);
  expect(parseProfile(profileText)).toEqual({ name, settings });
  expect(parseProfile(serializeProfile({ name, settings }))).toEqual({ name, settings });
});

it("reads the limits of a version 2 project file", async () => {
  expect((await readProjectFile(projectFile)).limits).toEqual({ osnrDb: { min: 30 } });
});

describe.each([
  ["database", readDatabase],
  ["project file", () => readProjectFile(projectFile)],
])("a version 2 %s", async (_, read) => {
  const { profiles, captures } = await read();
  const findCapture = (pattern) => captures.find(({ capture }) => pattern.test(capture.files[0]));

  it("keeps its profiles, records, plots and files, also in a new project file", async () => {
    const originals = originalCaptures.map((capture, i) => ({
      capture,
      blobs: originalFiles[i],
      details: originalDetails[i],
    }));
    const expected = await Promise.all(originals.map(toComparable));
    expect(expected).toHaveLength(5);
    const saved = await readProjectFile(await writeProject(captures, { profiles, limits: {} }));
    for (const project of [{ profiles, captures }, saved]) {
      expect(project.profiles).toEqual([parseProfile(profileText)]);
      expect(await Promise.all(project.captures.map(toComparable))).toEqual(expected);
    }
  });

  it("gives the true values of an image with two panels to the one that was evaluated", () => {
    const { capture } = findCapture(/panels/);
    const panels = listPanelResults(capture);
    expect(panels).toHaveLength(2);
    for (const { result, labels } of panels) {
      expect(labels).toEqual(result === selectMainResult(capture.results) ? { osnrDb: 33 } : {});
    }
  });

  it("keeps its calibration, which needs refitting and is not applied", () => expectRefitNeeded(findCapture(/^PAM4/)));
});
