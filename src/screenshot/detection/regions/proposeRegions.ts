import type { SummedImage } from "../../../imaging/boxFilter.ts";
import { computeColorDistance } from "../../../imaging/color.ts";
import { downsampleImage } from "../../../imaging/downsample.ts";
import {
  getArea,
  getHeight,
  getImageBounds,
  getWidth,
  isSimilarRect,
  type Rect,
  scaleRect,
} from "../../../imaging/rect.ts";
import { findBlobs } from "./blobs.ts";
import { MIN_HEIGHT_PX, MIN_WIDTH_PX, type Region } from "./region.ts";
import { splitByColumns } from "./splitByColumns.ts";
import { splitByRows } from "./splitByRows.ts";

/** A larger image is downsampled for blob detection. */
const MAX_BLOB_SEARCH_PIXELS = 200_000;
/** Anything narrower than this fraction of the image is an icon or a word. */
const MIN_WIDTH_FRACTION = 0.07;
/** Height over width. Outside this range, a region is a line of text or a toolbar. */
const ASPECT_RATIO_RANGE = { min: 0.08, max: 2 };
/** Two regions are duplicates within this relative difference of their bounds, and this distance of their backgrounds. */
const DUPLICATE_TOLERANCE = { bounds: 0.04, background: 18 };

/**
 * Yields the candidate regions of `image`, from the largest blob to the smallest. It aims at recall: most regions are not
 * eyes, and the classifier decides. `shouldSkipBlob` may depend on the regions that were already yielded.
 */
export function* proposeRegions(image: SummedImage, shouldSkipBlob?: (blob: Rect) => boolean): Generator<Region> {
  const { image: downsampled, factor } = downsampleImage(image, getImageBounds(image), MAX_BLOB_SEARCH_PIXELS);
  const minWidth = Math.max(MIN_WIDTH_PX, MIN_WIDTH_FRACTION * image.width);
  const blobs = findBlobs(downsampled, minWidth / factor).map((blob) => scaleRect(blob, factor));
  const visitedSegments: Region[] = [];
  const visitedTraces: Region[] = [];
  for (const blob of blobs.sort((a, b) => getArea(b) - getArea(a))) {
    if (shouldSkipBlob?.(blob)) continue;
    for (const segment of splitByColumns(image, blob)) {
      if (getWidth(segment) < minWidth || !addIfDistinct(visitedSegments, segment)) continue;
      yield* splitByRows(image, segment).filter((trace) => hasPlotShape(trace) && addIfDistinct(visitedTraces, trace));
    }
  }
}

function hasPlotShape(rect: Rect): boolean {
  const aspectRatio = getHeight(rect) / getWidth(rect);
  return (
    getHeight(rect) >= MIN_HEIGHT_PX && aspectRatio >= ASPECT_RATIO_RANGE.min && aspectRatio <= ASPECT_RATIO_RANGE.max
  );
}

/** Appends `region` and returns true, unless `regions` has a duplicate of it. */
function addIfDistinct(regions: Region[], region: Region): boolean {
  const isDuplicate = regions.some(
    (other) =>
      isSimilarRect(other, region, DUPLICATE_TOLERANCE.bounds) &&
      computeColorDistance(other.background, region.background) < DUPLICATE_TOLERANCE.background,
  );
  if (!isDuplicate) regions.push(region);
  return !isDuplicate;
}
