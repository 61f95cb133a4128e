import { create } from "zustand";
import { getProfileSettings } from "../../core/appliedProfile.ts";
import type { Profile, Settings } from "../../core/settings.ts";
import { eraseProfile, readProfiles, writeProfile } from "../../storage/history.ts";
import { usePreferences } from "./preferences.ts";

export const useProfiles = create<{ profiles: Profile[] }>(() => ({ profiles: [] }));

const tabChannel = new BroadcastChannel("lightbench-profiles");
tabChannel.onmessage = loadProfiles;

export async function loadProfiles(): Promise<void> {
  useProfiles.setState({ profiles: await readProfiles() });
}

async function broadcastChange(): Promise<void> {
  tabChannel.postMessage("changed");
  await loadProfiles();
}

/** Replaces the profile of the same name. */
export function saveProfile(profile: Profile): Promise<void> {
  return writeProfile(profile).then(broadcastChange);
}

export function deleteProfile(name: string): Promise<void> {
  return eraseProfile(name).then(broadcastChange);
}

export function findProfile(profileName: string | undefined): Profile | undefined {
  return useProfiles.getState().profiles.find(({ name }) => name === profileName);
}

export function getActiveSettings(): Settings {
  const { profileName } = usePreferences.getState();
  const profile = findProfile(profileName);
  return profile ? getProfileSettings(profile) : {};
}
