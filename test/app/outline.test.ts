import fc from "fast-check";
import { describe, expect, it } from "vitest";
import {
  getTimeLine,
  getTimeOffset,
  HANDLES,
  moveHandle,
  toOutlineSettings,
} from "../../src/app/captures/image/outline.ts";
import { validateSettings } from "../../src/core/settings.ts";
import { getBoxCorners } from "../../src/imaging/homography.ts";
import { validateCorners } from "../../src/screenshot/detection/perspective/rectify.ts";

const SIZE = [640, 400];
const RECTANGLE = getBoxCorners([100, 50, 400, 300]);
const getHandle = (name) => HANDLES.find((handle) => handle.name === name);

describe("moveHandle", () => {
  it("gives a crop for a moved edge, and corners for a moved corner", () => {
    const moveToSettings = (name) => toOutlineSettings(moveHandle(RECTANGLE, getHandle(name), [10, 7], SIZE));
    expect(moveToSettings("Left edge")).toEqual({ crop: [110, 50, 390, 300] });
    expect(moveToSettings("Top right corner")).toEqual({ corners: [100, 50, 510, 57, 500, 350, 100, 350] });
  });

  it("yields only outlines that the pipeline accepts", () => {
    const offset = fc.integer({ min: -700, max: 700 });
    const moves = fc.array(fc.tuple(fc.constantFrom(...HANDLES), fc.tuple(offset, offset)));
    const property = fc.property(moves, (sequence) => {
      const outline = sequence.reduce(
        (corners, [handle, move]) => moveHandle(corners, handle, move, SIZE) ?? corners,
        RECTANGLE,
      );
      validateSettings(toOutlineSettings(outline));
      validateCorners({ width: SIZE[0], height: SIZE[1] }, outline);
    });
    fc.assert(property, { seed: 1 });
  });
});

describe("getTimeLine", () => {
  it("passes through the intersection of the diagonals at half the width, and getTimeOffset inverts it", () => {
    // The diagonals of this trapezoid, whose vertical sides are 300 and 100 long, intersect at x = 300.
    const trapezoid = [0, 0, 400, 100, 400, 200, 0, 300];
    for (const point of getTimeLine(trapezoid, 200)) {
      expect(point[0]).toBeCloseTo(300);
      expect(getTimeOffset(trapezoid, point)).toBeCloseTo(200);
    }
  });
});
