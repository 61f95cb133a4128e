import { type Profile, storedSettingsSchema } from "../core/settings.ts";
import { z } from "../core/zod.ts";
import { profileMigration } from "./migration.ts";
import { createHeader, createWrongFileError, parseRecord, readVersion } from "./versionedJson.ts";

export const profileSchema = z.object({
  name: z.string(),
  settings: storedSettingsSchema,
}) satisfies z.ZodType<Profile>;

/** Omits `appliedProfile`, which is present if `settings` extend those of another profile. */
export function serializeProfile({
  name,
  settings: { appliedProfile: _appliedProfile, ...settings },
}: Profile): string {
  return `${JSON.stringify({ ...createHeader("profile"), name, settings }, null, 2)}\n`;
}

export function parseProfile(text: string): Profile {
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch (error) {
    throw createWrongFileError("profile", error);
  }
  const migrated = readVersion("profile", json) === 1 ? parseRecord("profile", profileMigration, json) : json;
  return parseRecord("profile", profileSchema, migrated);
}
