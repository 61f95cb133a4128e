export function formatCount(count: number, noun: string): string {
  // The first use of a locale loads its data, which counts below 1000 do not need.
  return `${count < 1000 ? count : count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

const MAX_LISTED_NAMES = 3;

/** "a.png, b.png, c.png and 4 more". */
export function formatNames(names: string[]): string {
  const omittedCount = names.length - MAX_LISTED_NAMES;
  return names.slice(0, MAX_LISTED_NAMES).join(", ") + (omittedCount > 0 ? ` and ${omittedCount} more` : "");
}

export function toSentenceCase(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** Offsets `timeMs` so that its UTC fields equal the local time. */
export function toLocalTimeMs(timeMs: number): number {
  return timeMs - 60_000 * new Date(timeMs).getTimezoneOffset();
}

/** Local time, as 2027-01-31 14:05. Avoids `Intl`, which blocks the main thread while it loads locale data. */
export function formatDateTime(timeMs: number): string {
  return new Date(toLocalTimeMs(timeMs)).toISOString().slice(0, 16).replace("T", " ");
}

/** The local date, as 2027-01-31. */
export function formatCurrentDate(): string {
  return formatDateTime(Date.now()).slice(0, 10);
}
