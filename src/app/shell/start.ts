import { getErrorMessage } from "../../core/errors.ts";
import { loadCaptures } from "../stores/captures.ts";
import { watchDatabaseReset } from "../stores/databaseReset.ts";
import { resumeAnalyses, useJobs } from "../stores/jobs.ts";
import { showNotice, reportError } from "../stores/notices.ts";
import { getPreferredBackend, usePreferences } from "../stores/preferences.ts";
import { loadProfiles } from "../stores/profiles.ts";
import { loadPlotly } from "../ui/plotly.ts";
import { updateBackendTiming } from "../worker/automaticBackend.ts";
import { installErrorTransfer } from "../worker/errorTransfer.ts";
import { runInWorker } from "../worker/pool.ts";
import { importFiles } from "./importFiles.ts";
import { registerServiceWorker } from "./serviceWorker.ts";

interface LaunchQueue {
  setConsumer(consume: (launch: { files: FileSystemHandle[] }) => void): void;
}

const IDLE_POLL_INTERVAL_MS = 100;

const startWorker = () => runInWorker((worker) => worker.preloadModules()).catch(reportError);

/** Loads Plotly once the worker has started and no job is running, since CPU contention would lengthen its tasks. */
async function preloadDependencies(): Promise<void> {
  await startWorker();
  do await new Promise((resolve) => setTimeout(resolve, IDLE_POLL_INTERVAL_MS));
  while (useJobs.getState().jobs.size);
  await loadPlotly();
  await updateBackendTiming();
}

export function startApp(): void {
  installErrorTransfer();
  watchDatabaseReset();
  Promise.all([loadCaptures(), loadProfiles()]).then(resumeAnalyses, (error) =>
    showNotice(`Saved work could not be opened: ${getErrorMessage(error)}`, { severity: "error" }),
  );
  addEventListener("unhandledrejection", ({ reason }) => reportError(reason));
  usePreferences.subscribe((current, previous) => {
    if (getPreferredBackend(current) !== getPreferredBackend(previous)) void startWorker();
    if (current.backend !== previous.backend) void updateBackendTiming();
  });
  (window as { launchQueue?: LaunchQueue }).launchQueue?.setConsumer(({ files }) => files.length && importFiles(files));
  void preloadDependencies();

  if (!isSecureContext) {
    showNotice(
      "Over plain http, browsers allow no WebGPU, offline use or watched directories. Use https or localhost.",
      {
        severity: "error",
      },
    );
  } else if (import.meta.env.PROD) {
    registerServiceWorker().catch((error) =>
      console.warn(`Lightbench will not work offline: ${getErrorMessage(error)}`),
    );
  }
}
