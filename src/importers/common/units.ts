const TIME_PREFIXES: Record<string, number | undefined> = {
  f: 1e-15,
  p: 1e-12,
  n: 1e-9,
  u: 1e-6,
  μ: 1e-6,
  // A Latin-1 micro sign decoded as UTF-8.
  "\ufffd": 1e-6,
  m: 1e-3,
  femto: 1e-15,
  pico: 1e-12,
  nano: 1e-9,
  micro: 1e-6,
  milli: 1e-3,
};
const RATE_PREFIXES: Record<string, number> = { "": 1, k: 1e3, m: 1e6, g: 1e9, t: 1e12 };

/** Returns the seconds per `unit`, such as 1e-9 for "ns", or undefined if it is not a unit of time. */
export function parseTimeUnit(unit = ""): number | undefined {
  const prefix = /^(.*?) ?(s|secs?|seconds?)$/.exec(unit.toLowerCase())?.[1];
  return prefix === "" ? 1 : prefix && Object.hasOwn(TIME_PREFIXES, prefix) ? TIME_PREFIXES[prefix] : undefined;
}

/** Returns the hertz per `unit`, such as 1e9 for "GSa/s", or undefined if it is not a unit of rate. */
export function parseRateUnit(unit = ""): number | undefined {
  const prefix = /^([kmgt]?)(hz|sa?(mples?)?\/s|sps|bd|baud|b\/s)$/.exec(unit.toLowerCase())?.[1];
  return prefix === undefined ? undefined : RATE_PREFIXES[prefix];
}

/** Converts "Volt" or "volts" to "V", and placeholders such as "unknown" or "a.u." to undefined. */
export function normalizeUnit(unit: string | undefined): string | undefined {
  const text = unit?.trim();
  if (!text || /^(unknown|constant|none|n\/a|[-–—]+|a\.?u\.?)$/i.test(text)) return undefined;
  return /^(v|volts?|w|watts?|a|amps?|amperes?)$/i.test(text) ? text[0].toUpperCase() : text;
}
