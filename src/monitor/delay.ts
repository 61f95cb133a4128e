/** Resolves after `delayMs`, or as soon as `signal` aborts. */
export function waitForDelay(delayMs: number, signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const finish = () => {
      clearTimeout(timer);
      signal.removeEventListener("abort", finish);
      resolve();
    };
    const timer = setTimeout(finish, signal.aborted ? 0 : delayMs);
    signal.addEventListener("abort", finish);
  });
}
