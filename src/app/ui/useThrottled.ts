import { useEffect, useRef, useState } from "react";

/** Updates to `value` at most once per `intervalMs`, to limit redraws during a batch. */
export function useThrottled<T>(value: T, intervalMs = 1000): T {
  const [throttledValue, setThrottledValue] = useState(value);
  const lastUpdateMs = useRef(-Infinity);
  useEffect(() => {
    const timer = setTimeout(
      () => {
        lastUpdateMs.current = performance.now();
        setThrottledValue(value);
      },
      Math.max(0, lastUpdateMs.current + intervalMs - performance.now()),
    );
    return () => clearTimeout(timer);
  }, [value, intervalMs]);
  return throttledValue;
}
