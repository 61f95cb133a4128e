import { useSyncExternalStore } from "react";

function subscribeToHash(listener: () => void) {
  addEventListener("hashchange", listener);
  return () => removeEventListener("hashchange", listener);
}

export function useHash(): string {
  return useSyncExternalStore(subscribeToHash, () => location.hash);
}
