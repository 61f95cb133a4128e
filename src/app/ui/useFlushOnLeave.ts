import { useEffect, useEffectEvent } from "react";

/** Calls `flush` when the component unmounts and before the page unloads. Neither fires a blur event in React. */
export function useFlushOnLeave(flush: () => void): void {
  const flushLatest = useEffectEvent(flush);
  useEffect(() => {
    const handleUnload = () => flushLatest();
    addEventListener("beforeunload", handleUnload);
    return () => {
      removeEventListener("beforeunload", handleUnload);
      flushLatest();
    };
  }, []);
}
