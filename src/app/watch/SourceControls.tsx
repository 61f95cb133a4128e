import { AppWindow, Cable, Camera, FolderOpen, Play, Square } from "lucide-react";
import { useEffect, useState } from "react";
import type { Source } from "../../monitor/source.ts";
import { reportError, showNotice } from "../stores/notices.ts";
import { watchDirectory } from "./directorySource.ts";
import { findInstrumentSource } from "./instrumentSource.ts";
import { useRuns } from "./runs.ts";
import { startWatching, stopWatching } from "./session.ts";
import { openCameraSource, pickDisplaySource, type VideoSource } from "./videoSource.ts";

export const CAN_WATCH_DIRECTORY = "showDirectoryPicker" in globalThis;

async function watchVideo(openSource: () => Promise<VideoSource>): Promise<void> {
  const source = await openSource().catch((error: unknown) => {
    if (!(error instanceof DOMException)) throw error;
    showNotice(`The video source was not opened: ${error.message}`, { severity: "error" });
  });
  if (source) await startWatching(source, () => source).finally(source.close);
}

export const watchCamera = () => watchVideo(openCameraSource).catch(reportError);

/** Absent unless the app is served by `lightbench serve --instrument`. */
function InstrumentButton() {
  const [source, setSource] = useState<Source>();
  useEffect(() => void findInstrumentSource().then(setSource), []);
  if (!source) return null;
  return (
    <button
      className="button primary"
      title={source.name}
      onClick={() => startWatching(source, () => source).catch(reportError)}
    >
      <Cable /> Instrument
    </button>
  );
}

export function SourceControls({ isWatching, includesExisting }: { isWatching: boolean; includesExisting: boolean }) {
  const directory = useRuns(({ run }) => run?.directory);
  if (isWatching) {
    return (
      <button className="button" onClick={stopWatching}>
        <Square /> Stop
      </button>
    );
  }
  const pickDirectory = async () => watchDirectory(await showDirectoryPicker!({ id: "watch" }), includesExisting);
  async function resumeDirectory(): Promise<void> {
    if ((await directory!.requestPermission()) === "granted") await watchDirectory(directory!, includesExisting);
  }
  return (
    <>
      <InstrumentButton />
      {directory && (
        <button className="button primary" onClick={() => resumeDirectory().catch(reportError)}>
          <Play /> Resume
        </button>
      )}
      <button className="button" disabled={!CAN_WATCH_DIRECTORY} onClick={() => pickDirectory().catch(reportError)}>
        <FolderOpen /> Choose a directory
      </button>
      <button
        className="button"
        disabled={!navigator.mediaDevices?.getDisplayMedia}
        onClick={() => watchVideo(pickDisplaySource).catch(reportError)}
      >
        <AppWindow /> Window or screen
      </button>
      <button className="button" disabled={!navigator.mediaDevices} onClick={watchCamera}>
        <Camera /> Camera or capture stick
      </button>
    </>
  );
}
