import { interpolatePeak } from "../dsp/statistics.ts";
import type { GrayImage } from "./grayImage.ts";

export type Orientation = "horizontal" | "vertical";

/**
 * A straight edge: position = `intercept` + `slope` * t for t from `start` to `end`. For a nearly vertical edge, the position is
 * x and t is y. Both are measured from the center of the image.
 */
export interface LineSegment {
  intercept: number;
  slope: number;
  start: number;
  end: number;
}

/** Edges are sampled on scan lines this far apart, each the sum of three lines of pixels. */
const SCAN_SPACING_PX = 4;
const CHAIN_START_SPACING_PX = 3 * SCAN_SPACING_PX;
/** The smallest step over two pixels, in 8-bit levels, that is an edge. */
const MIN_EDGE_STEP = 8;
/** The largest slope of a segment: about 22 degrees. */
const MAX_SLOPE = 0.4;
/** The largest distance of an edge point from the line through the earlier points of its chain. */
const MAX_RESIDUAL_PX = 0.7;
/** A chain of at least `MIN_BRIDGING_POINTS` points continues across this many scan lines without a point, as at a crossing. */
const MAX_GAP_SCANS = 3;
const MIN_BRIDGING_POINTS = 4;

/** Edge points of one polarity on consecutive scan lines, with the sums of their least-squares line. */
interface Chain extends LineSegment {
  polarity: number;
  count: number;
  sumT: number;
  sumTT: number;
  sumPosition: number;
  sumProduct: number;
}

/** The straight edges of `image` near one orientation that are at least `minLength` long, by edge tracking. */
export function findLineSegments(image: GrayImage, orientation: Orientation, minLength: number): LineSegment[] {
  const isVertical = orientation === "vertical";
  const [size, scanExtent] = isVertical ? [image.width, image.height] : [image.height, image.width];
  const [pixelStride, scanStride] = isVertical ? [1, image.width] : [image.width, 1];
  const sums = new Int32Array(size);
  // Two entries per pixel, for rising and falling edges: the edge's position, or NaN.
  const edges = new Float32Array(2 * size);
  const finished: Chain[] = [];
  let chains: Chain[] = [];
  for (let scan = 1; scan < scanExtent - 1; scan += SCAN_SPACING_PX) {
    sumScanLine(image.values, scan * scanStride, pixelStride, scanStride, sums);
    findEdgePoints(sums, edges);
    const t = scan + 0.5 - scanExtent / 2;
    chains = chains.filter((chain) => {
      const isActive = extendChain(chain, edges, t);
      if (!isActive && chain.end - chain.start >= minLength) finished.push(chain);
      return isActive;
    });
    // Most points are noise, so new chains start on only some scan lines.
    if (scan % CHAIN_START_SPACING_PX === 1) startChains(edges, t, chains);
  }
  return [...finished, ...chains]
    .filter(({ start, end, slope }) => end - start >= minLength && Math.abs(slope) <= MAX_SLOPE)
    .map(({ intercept, slope, start, end }) => ({ intercept, slope, start, end }));
}

function sumScanLine(values: Uint8Array, start: number, pixelStride: number, scanStride: number, sums: Int32Array) {
  for (let i = 0, index = start; i < sums.length; i++, index += pixelStride) {
    sums[i] = values[index - scanStride] + values[index] + values[index + scanStride];
  }
}

/** The local extrema of the central difference, with subpixel positions. */
function findEdgePoints(sums: Int32Array, edges: Float32Array): void {
  edges.fill(NaN);
  for (let i = 2; i < sums.length - 2; i++) {
    const step = sums[i + 1] - sums[i - 1];
    if (Math.abs(step) < 3 * MIN_EDGE_STEP) continue;
    const sign = Math.sign(step);
    const before = sign * (sums[i] - sums[i - 2]);
    const after = sign * (sums[i + 2] - sums[i]);
    if (sign * step <= before || sign * step < after) continue;
    edges[2 * i + (step < 0 ? 1 : 0)] = i + 0.5 - sums.length / 2 + interpolatePeak(before, sign * step, after);
  }
}

/** Moves the edge point that continues `chain` from `edges` to the chain. Returns false if the chain has ended. */
function extendChain(chain: Chain, edges: Float32Array, t: number): boolean {
  const expected = chain.intercept + chain.slope * t;
  const center = Math.floor(expected + edges.length / 4);
  let minDistance = chain.count === 1 ? MAX_SLOPE * SCAN_SPACING_PX : MAX_RESIDUAL_PX * (1 + 1 / chain.count);
  let nearestIndex = -1;
  for (let pixel = Math.max(0, center - 2); pixel <= center + 2 && 2 * pixel < edges.length; pixel++) {
    const distance = Math.abs(edges[2 * pixel + chain.polarity] - expected);
    if (!(distance < minDistance)) continue;
    minDistance = distance;
    nearestIndex = 2 * pixel + chain.polarity;
  }
  if (nearestIndex < 0) return chain.count >= MIN_BRIDGING_POINTS && t - chain.end <= MAX_GAP_SCANS * SCAN_SPACING_PX;
  const position = edges[nearestIndex];
  edges[nearestIndex] = NaN;
  chain.count++;
  chain.end = t;
  chain.sumT += t;
  chain.sumTT += t * t;
  chain.sumPosition += position;
  chain.sumProduct += t * position;
  const { count, sumT, sumTT, sumPosition, sumProduct } = chain;
  chain.slope = (count * sumProduct - sumT * sumPosition) / (count * sumTT - sumT * sumT);
  chain.intercept = (sumPosition - chain.slope * sumT) / count;
  return true;
}

function startChains(edges: Float32Array, t: number, chains: Chain[]): void {
  for (let index = 0; index < edges.length; index++) {
    const position = edges[index];
    if (Number.isNaN(position)) continue;
    chains.push({
      intercept: position,
      slope: 0,
      start: t,
      end: t,
      polarity: index & 1,
      count: 1,
      sumT: t,
      sumTT: t * t,
      sumPosition: position,
      sumProduct: t * position,
    });
  }
}
