import { create } from "zustand";
import { persist } from "zustand/middleware";

export interface WatchOptions {
  /** Default: derived from the intervals between frames. */
  staleAfterS?: number;
  hasSound?: boolean;
  /** Does not apply to video. */
  storesEveryCapture?: boolean;
  cameraId?: string;
  /** The last watched directory of version 0.3, which stored no runs. Cleared once its captures have become a run. */
  folderName?: string;
}

export const useWatchOptions = create<WatchOptions>()(persist(() => ({}), { name: "lightbench-watch" }));

addEventListener("storage", () => void useWatchOptions.persist.rehydrate());
