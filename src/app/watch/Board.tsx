import {
  Activity,
  CircleCheck,
  CircleHelp,
  CirclePause,
  CircleX,
  Flag,
  Hourglass,
  Save,
  TimerOff,
  type LucideIcon,
} from "lucide-react";
import { useEffect, useState } from "react";
import type { Limits } from "../../core/limits.ts";
import type { Result } from "../../core/result.ts";
import { selectMainResult } from "../../evaluation/metrics.ts";
import { describeChanges, SCATTER_RESULT_COUNT } from "../../monitor/baseline.ts";
import type { MonitorState } from "../../monitor/monitor.ts";
import { listSelectedMeasurements, selectDisplayedResult } from "../../monitor/trends.ts";
import { useCaptures } from "../stores/captures.ts";
import { CaptureLink } from "./CaptureLink.tsx";
import { getFrameName } from "./frameCapture.ts";
import type { Run } from "./runDatabase.ts";
import { useRuns } from "./runs.ts";
import { type Session, useSession } from "./session.ts";
import { Tiles } from "./Tiles.tsx";
import { VideoPreview } from "./VideoPreview.tsx";

const STATES: Record<MonitorState | "stopped", [label: string, icon: LucideIcon]> = {
  pass: ["PASS", CircleCheck],
  fail: ["FAIL", CircleX],
  unknown: ["UNKNOWN", CircleHelp],
  stale: ["STALE", TimerOff],
  unlimited: ["No limits set", Activity],
  waiting: ["Waiting for a capture", Hourglass],
  pending: ["Analyzing newer captures", Hourglass],
  stopped: ["Not watching", CirclePause],
};

function Age({ timeMs }: { timeMs: number }) {
  const [nowMs, setNowMs] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNowMs(Date.now()), 1000);
    return () => clearInterval(timer);
  }, []);
  const ageS = Math.max(0, Math.round((nowMs - timeMs) / 1000));
  if (ageS >= 7200) return new Date(timeMs).toLocaleString();
  return ageS < 120 ? `${ageS} s ago` : `${Math.round(ageS / 60)} min ago`;
}

function formatCounts({ frameCount, verdictCounts }: Run): string {
  const entries = Object.entries(verdictCounts);
  const verdicts = entries.map(([verdict, count]) => `${count} ${verdict}`).join(" · ");
  return entries.some(([, count]) => count) ? `${frameCount} analyzed: ${verdicts}` : `${frameCount} analyzed`;
}

/** The error message, and the distinct reasons of the unavailable estimates and selected measurements. */
function formatReasons({ message, estimates, measurements }: Result, limits: Limits): string {
  const quantities = [
    ...Object.values(estimates),
    ...listSelectedMeasurements(limits).map((name) => measurements[name]),
  ];
  const reasons = quantities.flatMap((quantity) => (quantity?.value === null ? quantity.reason : []));
  return [...new Set([message ?? [], reasons].flat())].join(" ");
}

/** The change since the baseline, and the actions on the latest frame. */
function FrameActions({ session: { recorder, latestFrame, status }, limits }: { session: Session; limits: Limits }) {
  const { run, samples } = useRuns();
  const isStored = useCaptures(
    ({ captures }) => !!latestFrame && captures.some(({ id }) => id === recorder.getCaptureId(latestFrame)),
  );
  if (!latestFrame) return null;
  const result = selectMainResult(latestFrame.results);
  const baseline = run?.baseline;
  const isCurrent = status.state !== "stale" && status.state !== "pending";
  const recentResults = samples.slice(0, SCATTER_RESULT_COUNT).map(({ results }) => selectMainResult(results));
  return (
    <div className="frame-actions row">
      <p className="change">{baseline && isCurrent && describeChanges(baseline, result, recentResults, limits)}</p>
      {baseline && (
        <button className="button quiet" onClick={() => recorder.setBaseline(undefined)}>
          Clear the baseline
        </button>
      )}
      <button
        className="button"
        disabled={result.status !== "ok"}
        onClick={() => recorder.setBaseline({ timeMs: latestFrame.arrivedMs, result })}
      >
        <Flag /> Mark as baseline
      </button>
      <button className="button" disabled={isStored} onClick={() => recorder.storeCapture(latestFrame)}>
        <Save /> Store this capture
      </button>
    </div>
  );
}

/** The latest capture in large type. Without a current one, the last of the run is shown with no verdict. */
export function Board({ limits }: { limits: Limits }) {
  const { session } = useSession();
  const { run, samples } = useRuns();
  const { state = "stopped", message } = session?.status ?? {};
  const frame = session?.latestFrame;
  const latest = frame
    ? { results: frame.results, timeMs: frame.arrivedMs, captureId: session.recorder.getCaptureId(frame) }
    : samples.at(0);
  const result = latest && selectDisplayedResult(latest.results, limits);
  const isLive = !!frame && state !== "stale" && state !== "pending";
  const [label, Icon] = STATES[state];
  return (
    <section className="board stack" aria-label="Newest capture">
      <div className="board-top">
        <div className="verdict" data-state={state}>
          <div>
            <output>
              <Icon /> {label}
            </output>
            {message !== result?.message && <p>{message}</p>}
          </div>
          {latest && (
            <div>
              <CaptureLink captureId={latest.captureId} name={getFrameName(latest)} />
              <p>
                <Age timeMs={latest.timeMs} />
                {latest.results.length > 1 && ` · the worst of ${latest.results.length} results`}
              </p>
              <p>{formatCounts(run!)}</p>
            </div>
          )}
        </div>
        <VideoPreview results={frame?.results ?? []} />
      </div>
      {session && <FrameActions session={session} limits={limits} />}
      {result?.status === "ok" && <Tiles result={result} limits={limits} isLive={isLive} />}
      {result && <p className="muted">{formatReasons(result, limits)}</p>}
    </section>
  );
}
