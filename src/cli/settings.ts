import { getProfileSettings } from "../core/appliedProfile.ts";
import { InputError } from "../core/errors.ts";
import { mergeSettings, validateSettings, type Profile, type Settings } from "../core/settings.ts";
import { addPathPrefix, parseTextFile } from "../platform/node/files.ts";

/**
 * Applies overrides to the settings of the profile at `profilePath`, and validates the result, so an out-of-range value
 * in the profile is an error only if it is not overridden. The message of that error starts with `profilePath`.
 */
export async function loadSettings(
  profilePath: string | undefined,
  getOverrides: (profileSettings: Settings) => Settings,
): Promise<Settings> {
  const profile = profilePath ? await readProfile(profilePath) : undefined;
  const overrides = validateSettings(getOverrides(profile?.settings ?? {}));
  const settings = profile ? getProfileSettings(profile, overrides) : mergeSettings({}, overrides);
  try {
    return validateSettings(settings);
  } catch (error) {
    throw error instanceof InputError ? addPathPrefix(profilePath!, error) : error;
  }
}

async function readProfile(path: string): Promise<Profile> {
  const { parseProfile } = await import("../storage/profile.ts");
  return parseTextFile(path, parseProfile);
}
