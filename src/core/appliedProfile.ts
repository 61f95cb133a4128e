import { mergeSettings, type Profile, type SettingName, type Settings } from "./settings.ts";

function filterSettings(settings: Settings, predicate: (name: SettingName) => boolean): Settings {
  return Object.fromEntries(
    Object.entries(settings).filter(([name, value]) => value !== undefined && predicate(name as SettingName)),
  );
}

/** The settings of `profile` under `overrides`. `appliedProfile` records which of them came from the profile. */
export function getProfileSettings({ name, settings }: Profile, overrides: Settings = {}): Settings {
  const merged = mergeSettings(settings, overrides);
  // A calibration is large and always comes from a profile, so it is not recorded twice.
  const inherited = filterSettings(
    merged,
    (key) => overrides[key] === undefined && key !== "calibration" && key !== "appliedProfile",
  );
  return { ...merged, appliedProfile: { name, settings: inherited } };
}

/** Whether `settings[name]` still has the value that the applied profile gave it. */
export function isFromProfile(settings: Settings, name: SettingName): boolean {
  const inherited = settings.appliedProfile?.settings[name];
  return inherited !== undefined && JSON.stringify(inherited) === JSON.stringify(settings[name]);
}

/** The settings that were specified for this capture, and not by its profile. */
export function getOwnSettings(settings: Settings): Settings {
  return filterSettings(
    settings,
    (name) => name !== "appliedProfile" && name !== "calibration" && !isFromProfile(settings, name),
  );
}

/**
 * Removes the settings of the applied profile and adds those of `profile`. They override the capture's own settings, except
 * for `sampleRateHz`, which is a property of the file and not of the bench.
 */
export function replaceProfile(settings: Settings, profile: Profile): Settings {
  const own = getOwnSettings(settings);
  return mergeSettings(own, getProfileSettings(profile, { sampleRateHz: own.sampleRateHz }));
}

/**
 * Settings that were stored before version 0.4.0 do not record their profile. This attributes them to the largest of
 * `profiles` that they contain. `sampleRateHz` is never attributed, since it may have been typed for the capture.
 */
export function inferAppliedProfile(settings: Settings, profiles: Profile[]): Settings {
  if (settings.appliedProfile) return settings;
  const [appliedProfile] = profiles
    .map((profile) => getProfileSettings(profile, { sampleRateHz: settings.sampleRateHz }).appliedProfile!)
    .map((candidate) => ({ candidate, names: Object.keys(candidate.settings) as SettingName[] }))
    .filter(({ candidate, names }) =>
      names.every((name) => isFromProfile({ ...settings, appliedProfile: candidate }, name)),
    )
    .sort((a, b) => b.names.length - a.names.length)
    .map(({ candidate }) => candidate);
  return appliedProfile ? { ...settings, appliedProfile } : settings;
}
