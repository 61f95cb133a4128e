import { expect, test } from "vitest";
import { mergeSettings, type Profile } from "../../src/core/settings.ts";
import { parseProfile, serializeProfile } from "../../src/storage/profile.ts";

const profile: Profile = {
  name: "Bench 2",
  settings: {
    timeSpanS: 80e-12,
    crop: [12, 80, 900, 520],
    channelOrder: ["1", "2", "4", "3"],
    calibration: {
      kind: "screenshot",
      model: "eye-1",
      scores: [],
      scaling: { means: [0], deviations: [1] },
      corrections: { osnrDb: { coefficients: [0.5, 1], halfWidth: 1 } },
    },
  },
};
const text = serializeProfile(profile);

test("parseProfile restores what serializeProfile wrote", () => {
  expect(parseProfile(text)).toEqual(profile);
});

test("parseProfile accepts only a shipped model", () => {
  const serialized = serializeProfile({ name: "Paper", settings: { model: "optinception" } });
  expect(parseProfile(serialized).settings.model).toBe("optinception");
  expect(() => parseProfile(serialized.replace("optinception", "../eye"))).toThrow(/settings.model/);
});

test.each([
  [text.slice(0, 50), /truncated/],
  ["{}", /not a Lightbench profile/],
  [text.replace(/"version": \d+/, '"version": 999'), /newer Lightbench/],
  [text.replace("8e-11", '"80 ps"'), /settings.timeSpanS/],
  [text.replace("timeSpanS", "timeSpan"), /timeSpan"/],
])("parseProfile rejects an invalid profile and names the cause (%#)", (invalidText, cause) => {
  expect(() => parseProfile(invalidText)).toThrow(cause);
});

test("mergeSettings replaces timeSpanS by baudHz, and ignores undefined overrides", () => {
  const { timeSpanS: _timeSpanS, ...rest } = profile.settings;
  expect(mergeSettings(profile.settings, { baudHz: 26e9, crop: undefined })).toEqual({ ...rest, baudHz: 26e9 });
});
