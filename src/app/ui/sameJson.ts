const sortKeys = (_key: string, value: unknown) =>
  value?.constructor === Object
    ? Object.entries(value)
        .filter(([, field]) => field !== undefined)
        .sort()
    : value;

/** Compares as JSON, ignoring key order and undefined fields. */
export function isSameJson(a: unknown, b: unknown): boolean {
  return a === b || JSON.stringify(a, sortKeys) === JSON.stringify(b, sortKeys);
}
