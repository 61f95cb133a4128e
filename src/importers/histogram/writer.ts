import type { EyeHistogram } from "../../core/capture.ts";
import { range } from "../../dsp/statistics.ts";

type HistogramData = Omit<EyeHistogram, "kind" | "format" | "notes" | "columnsPerUnitInterval" | "hits"> & {
  /** Laid out as `EyeHistogram.hits`. */
  hits: Float32Array | Uint32Array;
};

/** The CSV file that `readHistogramMatrix` reads: header fields, then one line per row from the lowest amplitude. */
export function writeHistogramCsv(histogram: HistogramData): Uint8Array {
  const { hits, rowCount, columnCount, columnIntervalS, amplitude, baudHz, frontEnd } = histogram;
  const fields = Object.entries({
    XInc: columnIntervalS,
    "X Units": columnIntervalS && "s",
    YOrg: amplitude?.origin,
    YInc: amplitude?.step,
    "Y Units": amplitude?.unit,
    "Symbol Rate (Baud)": baudHz,
    "Channel Bandwidth (Hz)": frontEnd?.bandwidthHz,
  }).filter(([, value]) => value !== undefined);
  const rows = range(0, rowCount).map((row) => hits.subarray(row * columnCount, (row + 1) * columnCount));
  return new TextEncoder().encode([...fields, ...rows].map((cells) => `${cells.join(",")}\n`).join(""));
}
