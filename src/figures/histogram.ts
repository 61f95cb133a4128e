/** Chooses the bin count by the square-root rule, and rounds the bin width down to 1, 2 or 5 times a power of ten. */
export function createHistogramTrace(values: number[]) {
  const sorted = values.toSorted((a, b) => a - b);
  const targetWidth = (sorted.at(-1)! - sorted[0]) / Math.sqrt(values.length) || 1;
  const decade = 10 ** Math.floor(Math.log10(targetWidth));
  const width = decade * ([5, 2].find((step) => step * decade <= targetWidth) ?? 1);
  const counts = new Map<number, number>();
  for (const bin of sorted.map((value) => Math.floor(value / width))) counts.set(bin, (counts.get(bin) ?? 0) + 1);
  return {
    type: "bar" as const,
    x: [...counts.keys()].map((bin) => (bin + 0.5) * width),
    y: [...counts.values()],
    width: 0.94 * width,
  };
}
