import fc from "fast-check";
import { describe, expect, it } from "vitest";
import type { Box, Corners, RgbaImage } from "../../src/core/capture.ts";
import {
  computeHomography,
  getBoxCorners,
  invertHomography,
  transformCorners,
  warpImage,
} from "../../src/imaging/homography.ts";
import { findLineSegments } from "../../src/imaging/lineSegments.ts";

describe("computeHomography", () => {
  it("maps a box to any convex quadrilateral, and its inverse maps it back", () => {
    const box: Box = [30, 20, 400, 250];
    const property = fc.property(
      fc.array(fc.integer({ min: -60, max: 60 }), { minLength: 8, maxLength: 8 }),
      (offsets) => {
        const corners = getBoxCorners(box).map((value, i) => value + offsets[i]) as Corners;
        const homography = computeHomography(box, corners);
        transformCorners(homography, getBoxCorners(box)).forEach((value, i) =>
          expect(value).toBeCloseTo(corners[i], 6),
        );
        transformCorners(invertHomography(homography), corners).forEach((value, i) =>
          expect(value).toBeCloseTo(getBoxCorners(box)[i], 6),
        );
      },
    );
    fc.assert(property, { seed: 1, numRuns: 30 });
  });
});

describe("warpImage", () => {
  it("interpolates a linear ramp exactly", () => {
    const getPixel = (x: number, y: number) => [20 * x, 24 * y, 255 - 20 * x, 255];
    const rgba = new Uint8ClampedArray(400).map((_, i) => getPixel((i >> 2) % 10, Math.floor(i / 40))[i % 4]);
    const source: RgbaImage = { kind: "image", width: 10, height: 10, rgba };
    const warped = warpImage(source, [1, 0, 2.5, 0, 1, 1.25, 0, 0, 1], 2, 1);
    expect([...warped.rgba]).toEqual([...getPixel(2.5, 1.25), ...getPixel(3.5, 1.25)]);
  });
});

describe("findLineSegments", () => {
  it.each([-0.3, 0, 0.01, 0.2])("measures an antialiased edge with the slope %f", (slope) => {
    const [width, height, intercept] = [160, 120, 12.3];
    const values = new Uint8Array(width * height).map((_, i) => {
      const [right, y] = [(i % width) + 1 - width / 2, Math.floor(i / width) + 0.5 - height / 2];
      return 200 * Math.min(1, Math.max(0, right - intercept - slope * y));
    });
    const [segment, ...others] = findLineSegments({ width, height, values }, "vertical", 60);
    expect(others).toEqual([]);
    expect(segment.slope).toBeCloseTo(slope, 2);
    expect(segment.intercept).toBeCloseTo(intercept, 1);
  });
});
