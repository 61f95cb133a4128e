import { useEffect, useMemo, useState } from "react";
import { formatHeading } from "../../core/formatting.ts";
import type { Limits } from "../../core/limits.ts";
import { PARAMETER_NAMES } from "../../core/parameters.ts";
import { selectMainResult } from "../../evaluation/metrics.ts";
import { collectTrend, listSelectedMeasurements } from "../../monitor/trends.ts";
import { reportError } from "../stores/notices.ts";
import { Plot, type Palette } from "../ui/Plot.tsx";
import { openClickedCapture } from "../ui/traces.ts";
import { useThrottled } from "../ui/useThrottled.ts";
import { readSamplesAt, type TrendSample } from "./runDatabase.ts";
import { MAX_LOADED_SAMPLES, useRuns } from "./runs.ts";
import { createTrendFigure } from "./trendFigure.ts";

const TREND_LENGTHS = [100, MAX_LOADED_SAMPLES, Infinity];
/** Redrawing the plots competes with the analysis of video frames for processor time. */
const VIDEO_REDRAW_INTERVAL_MS = 3000;
/** The overview of a run is read again once the run has grown by this factor. */
const OVERVIEW_GROWTH_FACTOR = 1.02;

/** About `MAX_LOADED_SAMPLES` evenly spaced samples of the displayed run, newest first. Empty unless `isEnabled`. */
function useOverview(isEnabled: boolean): TrendSample[] {
  const runId = useRuns(({ run }) => run?.id);
  const growthStep = useRuns(
    ({ run }) => run && Math.floor(Math.log(run.frameCount) / Math.log(OVERVIEW_GROWTH_FACTOR)),
  );
  const [overview, setOverview] = useState<TrendSample[]>([]);
  useEffect(() => {
    if (!isEnabled || !runId) return;
    let isCurrent = true;
    const { frameCount } = useRuns.getState().run!;
    const count = Math.min(frameCount, MAX_LOADED_SAMPLES);
    const indices = Array.from({ length: count }, (_, i) => frameCount - 1 - Math.floor((i * frameCount) / count));
    readSamplesAt(runId, indices).then((samples) => isCurrent && setOverview(samples), reportError);
    return () => void (isCurrent = false);
  }, [isEnabled, runId, growthStep]);
  return overview;
}

function TrendPlots({ samples, length, limits }: { samples: TrendSample[]; length: number; limits: Limits }) {
  const plots = useMemo(() => {
    const shownSamples = samples.slice(0, length);
    const results = shownSamples.map((sample) => selectMainResult(sample.results));
    return [...listSelectedMeasurements(limits), ...PARAMETER_NAMES].map((name) => {
      const trend = collectTrend(results, name, limits);
      const draw = (palette: Palette) => createTrendFigure(trend, shownSamples, name, limits, palette);
      return { name, title: `${formatHeading(name, trend.unit)} over time`, draw };
    });
  }, [samples, length, limits]);
  return (
    <div className="grid thirds">
      {plots.map(({ name, title, draw }) => (
        <Plot key={name} title={title} draw={draw} height={190} onPointClick={openClickedCapture} />
      ))}
    </div>
  );
}

export function Trends({ limits }: { limits: Limits }) {
  const isVideo = useRuns(({ run }) => run?.kind === "video");
  const samples = useThrottled(
    useRuns((state) => state.samples),
    isVideo ? VIDEO_REDRAW_INTERVAL_MS : undefined,
  );
  const [length, setLength] = useState(TREND_LENGTHS[0]);
  const isOverview = length === Infinity && samples.length === MAX_LOADED_SAMPLES;
  const overview = useOverview(isOverview);
  if (!samples.length) return null;
  return (
    <>
      {samples.length > TREND_LENGTHS[0] && (
        <fieldset className="row" aria-label="Trend length">
          {TREND_LENGTHS.map((count) => (
            <button
              key={count}
              className="button small"
              aria-pressed={length === count}
              onClick={() => setLength(count)}
            >
              {count === Infinity ? "Entire run" : `Last ${count}`}
            </button>
          ))}
        </fieldset>
      )}
      <TrendPlots samples={isOverview ? overview : samples} length={length} limits={limits} />
    </>
  );
}
