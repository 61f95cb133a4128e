import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { getProfileSettings, inferAppliedProfile, replaceProfile } from "../../src/core/appliedProfile.ts";
import { mergeSettings, validateSettings, type Profile, type Settings } from "../../src/core/settings.ts";
import { resolveSampleRate } from "../../src/importers/sampleRate.ts";
import { parseProfile, serializeProfile } from "../../src/storage/profile.ts";

const first: Profile = { name: "A", settings: { timeSpanS: 80e-12, crop: [1, 2, 300, 200], sampleRateHz: 50e9 } };
const second: Profile = { name: "B", settings: { baudHz: 25e9, sampleRateHz: 80e9 } };
const omitRecord = ({ appliedProfile: _appliedProfile, ...settings }: Settings) => settings;

describe("replaceProfile", () => {
  test("removes the previous profile's settings, and keeps those edited since", () => {
    const edited = mergeSettings(getProfileSettings(first), { wavelengthNm: 1310 });
    const replaced = validateSettings(replaceProfile(edited, second));
    expect(omitRecord(replaced)).toEqual({ ...second.settings, wavelengthNm: 1310 });
    expect(replaced.appliedProfile.name).toBe("B");
    expect(replaceProfile({ ...edited, crop: [5, 5, 99, 99] }, second).crop).toEqual([5, 5, 99, 99]);
  });

  test("keeps a capture's own sample rate, also where a profile had the same", () => {
    expect([first, second].reduce(replaceProfile, { sampleRateHz: 50e9 }).sampleRateHz).toBe(50e9);
  });

  test("gives the settings of the last profile, whichever preceded it", () => {
    const number = fc.integer({ min: 1, max: 3 });
    const settings = fc.record(
      { timeSpanS: number, sampleRateHz: number, crop: fc.tuple(number, number), calibration: number },
      { requiredKeys: [] },
    );
    const checkSequence = (profiles: Profile[]) => {
      expect(profiles.reduce(replaceProfile, {})).toEqual(getProfileSettings(profiles.at(-1)));
    };
    fc.assert(fc.property(fc.array(fc.record({ name: fc.string(), settings }), { minLength: 1 }), checkSequence), {
      seed: 1,
    });
  });

  test("removes the settings of a profile that an earlier version applied without a record", () => {
    const stored = inferAppliedProfile({ ...first.settings, wavelengthNm: 1310 }, [second, first]);
    expect(omitRecord(replaceProfile(stored, second))).toEqual({
      baudHz: 25e9,
      sampleRateHz: 50e9,
      wavelengthNm: 1310,
    });
  });
});

describe("resolveSampleRate", () => {
  const resolveRate = (settings: Settings, sampleIntervalS?: number) => {
    const { channels, notes } = resolveSampleRate([{ sampleIntervalS }], settings);
    return [Math.round(1e-9 / channels[0].sampleIntervalS), ...notes];
  };

  test("uses a profile's rate only for a file that has none", () => {
    expect(resolveRate(getProfileSettings(first))).toEqual([50]);
    expect(resolveRate(getProfileSettings(first), 1 / 80e9)).toEqual([80, expect.stringMatching(/80 GSa.*50 GSa/)]);
  });

  test("lets a rate that is specified for the capture override the file's", () => {
    expect(resolveRate(getProfileSettings(first, { sampleRateHz: 50e9 }), 1 / 80e9)).toEqual([50]);
  });
});

test("serializeProfile omits the record of the profile that the settings extend", () => {
  expect(parseProfile(serializeProfile({ name: "A", settings: getProfileSettings(first) }))).toEqual(first);
});
