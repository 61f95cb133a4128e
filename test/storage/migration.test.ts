import "fake-indexeddb/auto";
import { describe, expect, it } from "vitest";
import { parseProfile, serializeProfile } from "../../src/storage/profile.ts";
import { writeProject } from "../../src/storage/project.ts";
import { toComparable } from "./completeCapture.ts";
import { expectRefitNeeded, loadFixtures, readProjectFile } from "./fixtures.ts";

const { profileText, originalCaptures, originalDetails, originalFiles, readDatabase, projectFile } = loadFixtures(1);

describe("a version 1 profile", () => {
  const profile = parseProfile(profileText);

  it("keeps its settings and every number of its calibration", () => {
    const { name, settings } = JSON.parse(profileText);
    const { centre, spread, osnrDb, osnrDbReach, cdPsNm, cdPsNmReach } = settings.calibration.corrections;
    const corrections = {
      osnrDb: { coefficients: osnrDb, halfWidth: osnrDbReach[0] },
      cdPsNm: { coefficients: cdPsNm, halfWidth: cdPsNmReach[0] },
    };
    const calibration = { ...settings.calibration, scaling: { means: centre, deviations: spread }, corrections };
    expect(profile).toEqual({ name, settings: { ...settings, calibration } });
    expect(parseProfile(serializeProfile(profile))).toEqual(profile);
  });

  it("keeps its format correction", () => {
    const json = JSON.parse(profileText);
    for (let i = 0; i < 5; i++) json.settings.calibration.corrections[`format${i}`] = [i];
    expect(parseProfile(JSON.stringify(json)).settings.calibration.formatCoefficients).toEqual([
      [0],
      [1],
      [2],
      [3],
      [4],
    ]);
  });

  it("opens with an out-of-range setting, so that it can be corrected", () => {
    const json = { ...JSON.parse(profileText), settings: { timeSpanS: 80 } };
    expect(parseProfile(JSON.stringify(json)).settings).toEqual({ timeSpanS: 80 });
  });
});

describe.each([
  ["database", readDatabase],
  ["project file", () => readProjectFile(projectFile)],
])("a version 1 %s", async (_, read) => {
  const { profiles, captures } = await read();
  const findCapture = (pattern) => captures.find(({ capture }) => pattern.test(capture.files[0]));

  it("keeps its profiles, results, plots and files", async () => {
    expect(profiles).toEqual([parseProfile(profileText)]);
    expect(captures).toHaveLength(5);
    for (const [i, { capture, blobs, details }] of captures.entries()) {
      const { calibration: _calibration, ...settings } = originalCaptures[i].settings;
      expect(capture).toMatchObject({ ...originalCaptures[i], settings });
      expect(details.map(({ plots }) => plots)).toEqual(originalDetails[i].map(({ plots }) => plots));
      expect(
        Buffer.from(await blobs[0].arrayBuffer()).equals(Buffer.from(await originalFiles[i][0].arrayBuffer())),
      ).toBe(true);
    }
  });

  it("gains a code for each error and each unavailable value", () => {
    expect(findCapture(/no-rate/).capture.results[0].code).toBe("missing-sample-rate");
    expect(findCapture(/truncated/).capture.results[0].code).toBe("unspecified");
    expect(findCapture(/coherent/).capture.results[0].estimates.format.code).toBe("unspecified");
    expect(findCapture(/pam\.csv/).capture.results[0].measurements.tdecqDb.code).toBe("unspecified");
  });

  it("keeps its calibration, which needs refitting and is not applied", () => expectRefitNeeded(findCapture(/^PAM4/)));

  it("converts a coherent capture's features", () => {
    const { capture, details } = findCapture(/coherent/);
    const { value } = capture.results[0].estimates.osnrDb;
    expect(details[0].calibrationFeatures).toMatchObject({ kind: "coherent", parameters: { osnrDb: { value } } });
  });

  it("survives a round trip through a new project file", async () => {
    const restored = await readProjectFile(await writeProject(captures, { profiles, limits: {} }));
    expect(restored.profiles).toEqual(profiles);
    expect(await Promise.all(restored.captures.map(toComparable))).toEqual(
      await Promise.all(captures.map(toComparable)),
    );
  });
});
