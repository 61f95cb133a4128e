import { argMax, clamp } from "../../../src/dsp/statistics.ts";
import { computeColorDistance } from "../../../src/imaging/color.ts";
import { computeIntersectionArea, getArea, getHeight, getWidth, type Rect } from "../../../src/imaging/rect.ts";
import type { PeriodKind, RegionClass } from "../../../src/screenshot/detection/classification/outputs.ts";
import { MAX_RELIABLE_LAG } from "../../../src/screenshot/detection/classification/periodFeatures.ts";
import type { Region } from "../../../src/screenshot/detection/regions/region.ts";
import type { DetectorExample } from "./examples.ts";
import type { PanelTruth } from "./scenes/panel.ts";

/** A region is an eye from `accepted` on, and a partial eye below `rejected`. Between them, its label is interpolated. */
const OVERLAP_THRESHOLDS = { rejected: 0.45, accepted: 0.75 };
/** The refinement of the period converges from this relative error. */
const MAX_PERIOD_ERROR = 0.07;
/** A region whose background is farther from the true one has a wrong foreground. */
const MAX_BACKGROUND_DISTANCE = 45;

export interface DetectorLabels {
  classProbabilities: Partial<Record<RegionClass, number>>;
  /** From 0 to 1. Among overlapping regions, it ranks the one that best matches the trace first. */
  fit: number;
  /** Set for an eye. */
  periodKind?: PeriodKind;
}

export function computeLabels({ region, panels, period }: DetectorExample): DetectorLabels {
  const areas = panels.map(({ trace }) => computeIntersectionArea(trace, region));
  const panel = panels.at(argMax(areas));
  if (!panel || Math.max(...areas) < 0.15 * getArea(region)) return { classProbabilities: { graphics: 1 }, fit: 0 };
  if (panel.content !== "eye") {
    // A part of a plot with too many periods is an eye by itself. Only its continuation beyond the region shows otherwise.
    return { classProbabilities: { [panel.content]: 1 }, fit: 0 };
  }
  const { horizontal, vertical } = measureOverlap(region, panel);
  const { rejected, accepted } = OVERLAP_THRESHOLDS;
  const eye = clamp((horizontal * vertical - rejected) / (accepted - rejected), 0, 1);
  const hasTrueBackground = computeColorDistance(region.background, panel.background) < MAX_BACKGROUND_DISTANCE;
  return {
    classProbabilities: { eye, "partial-eye": 1 - eye },
    fit: horizontal ** 5 * vertical * (hasTrueBackground ? 1 : 0.4),
    periodKind: eye > 0 ? classifyPeriod(region, panel, period.unitIntervals) : undefined,
  };
}

/** 1 if `region` has the columns of the trace, contains its rows and stays inside the frame. Other content costs twice. */
function measureOverlap(region: Rect, { trace, frame }: PanelTruth) {
  const commonWidth = Math.min(region.right, trace.right) - Math.max(region.left, trace.left);
  const commonHeight = Math.min(region.bottom, trace.bottom) - Math.max(region.top, trace.top);
  const heightInFrame = Math.min(region.bottom, frame.bottom) - Math.max(region.top, frame.top);
  // The sparse tails of a trace are often too faint to be part of a region.
  const rowCoverage = Math.min(1, commonHeight / getHeight(trace) / 0.88);
  return {
    horizontal: commonWidth / (getWidth(trace) + 2 * (getWidth(region) - commonWidth)),
    vertical: (rowCoverage * Math.max(0, heightInFrame / getHeight(region))) ** 2,
  };
}

function classifyPeriod(region: Region, panel: PanelTruth, measuredUnitIntervals: number): PeriodKind {
  const unitIntervals = (panel.unitIntervals! * getWidth(region)) / getWidth(panel.trace);
  if (unitIntervals < 1 / MAX_RELIABLE_LAG) return "single-interval";
  if (Math.abs(measuredUnitIntervals / unitIntervals - 1) < MAX_PERIOD_ERROR) return "periodic";
  // The search in the hits needs about one and a half periods.
  return unitIntervals < 1.5 ? "single-interval" : "closed";
}
