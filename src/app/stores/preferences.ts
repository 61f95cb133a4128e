import { create } from "zustand";
import { persist } from "zustand/middleware";
import type { Settings } from "../../core/settings.ts";
import type { Backend } from "../../inference/backend.ts";
import type { BackendTiming } from "../../inference/backendTiming.ts";

export type Theme = "light" | "dark";

export type SavedMask = Required<Pick<Settings, "mask" | "maskName">> & Pick<Settings, "maskHitRatio">;

export interface Preferences {
  theme: Theme | "system";
  backend: "auto" | Backend;
  /** Absent without a graphics card, and until it is measured. */
  backendTiming?: BackendTiming;
  /** The profile that new captures are analyzed with. */
  profileName?: string;
  masks: SavedMask[];
}

export const usePreferences = create<Preferences>()(
  persist((): Preferences => ({ theme: "system", backend: "auto", masks: [] }), { name: "lightbench-preferences" }),
);

/** The `backend` preference, with "auto" resolved. */
export function getPreferredBackend({ backend, backendTiming } = usePreferences.getState()): Backend {
  return backend === "auto" ? (backendTiming?.fastest ?? "wasm") : backend;
}

addEventListener("storage", () => void usePreferences.persist.rehydrate());

/** The `theme` preference, with "system" resolved. */
export const useTheme = create<Theme>(() => "light");

const darkSchemeQuery = matchMedia("(prefers-color-scheme: dark)");

function applyTheme(): void {
  const preference = usePreferences.getState().theme;
  const theme = preference !== "system" ? preference : darkSchemeQuery.matches ? "dark" : "light";
  document.documentElement.dataset.theme = theme;
  useTheme.setState(theme, true);
}

darkSchemeQuery.addEventListener("change", applyTheme);
usePreferences.subscribe(applyTheme);
applyTheme();
