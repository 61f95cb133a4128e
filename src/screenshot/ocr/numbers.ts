/** Rejects a leading zero before a digit, and a preceding digit or separator: both indicate a partially recognized number. */
export const NUMBER = String.raw`(?<![\d.,])(?<!\d[:;'] ?|\d[.,]? )(0[.,]\d+|[1-9]\d*(?:[.,]\d+)?) ?`;
/** OCR has no micro sign, and returns one of these letters for it. No eye is plotted in picowatts or picovolts. It may also repeat the last letter. */
export const AMPLITUDE_UNIT = "([mnuµμpy]?)([VWvw])[vwy]?";

export function parseDecimal(digits: string): number {
  return Number(digits.replace(",", "."));
}

/** The value of the last printed digit, such as 0.01 for "8.33". */
export function getResolution(digits: string): number {
  return 10 ** -(digits.split(/[.,]/)[1]?.length ?? 0);
}

/** `prefix` is the first group of `AMPLITUDE_UNIT`. */
export function getAmplitudeFactor(prefix: string): number {
  return { "": 1, m: 1e-3, n: 1e-9 }[prefix] ?? 1e-6;
}
