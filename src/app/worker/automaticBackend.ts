import { usePreferences } from "../stores/preferences.ts";
import { runInWorker } from "./pool.ts";

/** Updates the timing by which "auto" selects a backend. It is measured once for each adapter and model version. */
export async function updateBackendTiming(): Promise<void> {
  const { backend, backendTiming } = usePreferences.getState();
  if (backend !== "auto") return;
  try {
    const timing = await runInWorker((worker) => worker.measureBackends(backendTiming), { priority: "idle" });
    if (timing?.key !== backendTiming?.key) usePreferences.setState({ backendTiming: timing });
  } catch (error) {
    // If a model cannot be loaded, the first analysis reports that in its result.
    console.warn("The backends could not be timed:", error);
  }
}
