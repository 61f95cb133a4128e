import { useEffect, useState } from "react";
import { useCaptures } from "../stores/captures.ts";
import { useLimits } from "../stores/limits.ts";
import { reportError } from "../stores/notices.ts";
import { usePreferences } from "../stores/preferences.ts";
import { useProfiles } from "../stores/profiles.ts";
import { PageHeading } from "../ui/PageHeading.tsx";
import { Board } from "./Board.tsx";
import { EventLog } from "./EventLog.tsx";
import { LimitsPanel } from "./LimitsPanel.tsx";
import { RunExportMenu, RunPicker } from "./RunMenu.tsx";
import { migrateWatchedCaptures, showRun, useRuns } from "./runs.ts";
import { useSession } from "./session.ts";
import { CAN_WATCH_DIRECTORY, SourceControls } from "./SourceControls.tsx";
import { Trends } from "./Trends.tsx";
import "./watch.css";

async function showStoredRun(): Promise<void> {
  await migrateWatchedCaptures(useCaptures.getState().captures);
  if (!useSession.getState().session) await showRun(useRuns.getState().run?.id);
}

export default function WatchPage() {
  const { limits } = useLimits();
  const isWatching = useSession(({ session }) => !!session);
  const runName = useRuns(({ run }) => run?.name);
  const profileName = usePreferences((preferences) => preferences.profileName);
  const hasProfile = useProfiles(({ profiles }) => profiles.some(({ name }) => name === profileName));
  const areCapturesLoaded = useCaptures(({ isLoaded }) => isLoaded);
  const [includesExisting, setIncludesExisting] = useState(false);
  useEffect(() => {
    if (areCapturesLoaded) showStoredRun().catch(reportError);
  }, [areCapturesLoaded]);
  const description = isWatching
    ? `Watching ${runName}, with ${hasProfile ? `the profile ${profileName}` : "no profile"}.`
    : "Choose a live source. Each new capture is checked against the limits.";
  return (
    <div className="page">
      <PageHeading title="Watch" description={description}>
        <SourceControls isWatching={isWatching} includesExisting={includesExisting} />
        <RunExportMenu limits={limits} />
      </PageHeading>
      {!isWatching && (
        <div className="run-bar row">
          <RunPicker />
          {CAN_WATCH_DIRECTORY ? (
            <label className="check">
              <input
                type="checkbox"
                checked={includesExisting}
                onChange={({ target }) => setIncludesExisting(target.checked)}
              />
              Include existing files
            </label>
          ) : (
            <p className="warn">
              This browser cannot watch a directory. Use Chrome or Edge, on localhost or https, or run{" "}
              <code>lightbench watch DIRECTORY</code>.
            </p>
          )}
        </div>
      )}
      <Board limits={limits} />
      <LimitsPanel limits={limits} />
      <EventLog />
      <Trends limits={limits} />
    </div>
  );
}
