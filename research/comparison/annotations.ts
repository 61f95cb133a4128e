import type { Comparison, ComparisonRow } from "../../src/core/comparison.ts";

/** A network with a larger error has not left its initial loss plateau. Predicting the mean OSNR gives 4.5 dB. */
const UNCONVERGED_LIMITS = { jointError: 0.5, maeDb: 4 };

const CROPPED = { extraInformation: "The plot's box." };
const ANNOTATIONS: Record<string, Pick<ComparisonRow, "publishedQualifier" | "extraInformation">> = {
  "resnet-18": { publishedQualifier: "lower-bound" },
  "mobilenet-v3": { publishedQualifier: "lower-bound" },
  "mobilenet-mtl": { publishedQualifier: "lower-bound" },
  "efficientnet-v2": { publishedQualifier: "approximate" },
  cdf: { extraInformation: "The format, the symbol rate, the dispersion, and the range of the OSNR." },
  "spectral-floor": { extraInformation: "The three symbol rates, the pulse shape, and the range of the OSNR." },
};

/** Marks the published bounds, each peer's extra information, and the networks that did not converge. */
export function annotateComparison(comparison: Comparison): Comparison {
  const annotate = (row: ComparisonRow, isPoor: boolean) => ({
    ...ANNOTATIONS[row.id],
    ...(row.training && isPoor && { isUnconverged: true as const }),
  });
  return {
    ...comparison,
    eye: comparison.eye.map((row) => ({
      ...row,
      ...(row.origin === "paper" && CROPPED),
      ...annotate(row, 1 - row.jointAccuracy > UNCONVERGED_LIMITS.jointError),
    })),
    osnr: comparison.osnr.map((row) => ({ ...row, ...annotate(row, row.maeDb > UNCONVERGED_LIMITS.maeDb) })),
  };
}
