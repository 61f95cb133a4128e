import { dismissNotice, showNotice } from "../stores/notices.ts";

const UPDATE_CHECK_INTERVAL_MS = 3_600_000;
const UPDATE_OFFER_TEXT = "A new version of Lightbench is ready.";

function offerReload(): void {
  dismissNotice(UPDATE_OFFER_TEXT);
  showNotice("Lightbench was updated in another tab.", { action: { label: "Reload", run: () => location.reload() } });
}

/**
 * Registers the service worker, and offers each later version. This does not use workbox-window, whose `isUpdate` stays
 * false for the life of a tab that loaded without a controller, as on a first visit or after a forced reload.
 */
export async function registerServiceWorker(): Promise<void> {
  const { serviceWorker } = navigator;
  const initialController = serviceWorker.controller;
  const registration = await serviceWorker.register("./sw.js");
  /** The worker that caches this tab's version. Undefined until the first installation succeeds. */
  let ownWorker = initialController ?? registration.active ?? undefined;
  let isUpdateAccepted = false;

  function acceptUpdate() {
    isUpdateAccepted = true;
    if (registration.waiting) registration.waiting.postMessage({ type: "SKIP_WAITING" });
    else location.reload();
  }

  function offerWaitingUpdate() {
    if (!registration.waiting || !registration.active) return;
    showNotice(UPDATE_OFFER_TEXT, { action: { label: "Update and reload", run: acceptUpdate } });
  }

  function watchInstallation() {
    registration.installing?.addEventListener("statechange", offerWaitingUpdate, { once: true });
  }

  serviceWorker.addEventListener("controllerchange", () => {
    ownWorker ??= serviceWorker.controller!;
    if (isUpdateAccepted) location.reload();
    else if (serviceWorker.controller === ownWorker) showNotice("Lightbench is ready to work offline.");
    else {
      offerReload();
      // The update has deleted this version's files, so a lazy import can fail after the notice was dismissed.
      addEventListener("vite:preloadError", offerReload);
    }
  });
  registration.addEventListener("updatefound", watchInstallation);
  watchInstallation();
  offerWaitingUpdate();

  // A monitoring tab stays open for days. A failed check usually means that it is offline, so it gets no notice.
  const checkForUpdate = () => registration.update().catch((error) => console.info("Update check failed:", error));
  setInterval(checkForUpdate, UPDATE_CHECK_INTERVAL_MS);
}
