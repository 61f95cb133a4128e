import { useEffect, useRef, useState } from "react";
import { getBoxCorners } from "../../imaging/homography.ts";
import type { Result } from "../../core/result.ts";
import { reportError } from "../stores/notices.ts";
import { SelectField } from "../ui/SelectField.tsx";
import { useWatchOptions } from "./options.ts";
import { stopWatching } from "./session.ts";
import { watchCamera } from "./SourceControls.tsx";
import { listCameras, useVideoStream } from "./videoSource.ts";

function CameraField({ stream }: { stream: MediaStream }) {
  const [cameras, setCameras] = useState<MediaDeviceInfo[]>([]);
  useEffect(() => void listCameras().then(setCameras, reportError), [stream]);
  if (cameras.length < 2) return null;
  function switchCamera(cameraId: string): void {
    useWatchOptions.setState({ cameraId });
    stopWatching();
    void watchCamera();
  }
  return (
    <SelectField
      label="Camera"
      value={stream.getVideoTracks()[0].getSettings().deviceId ?? ""}
      options={Object.fromEntries(cameras.map(({ deviceId, label }) => [deviceId, label]))}
      onChange={switchCamera}
    />
  );
}

/** The live video, with an outline around the plot of each of `results`. */
export function VideoPreview({ results }: { results: Result[] }) {
  const { stream, isCamera } = useVideoStream();
  const videoRef = useRef<HTMLVideoElement>(null);
  const [size, setSize] = useState("1 1");
  useEffect(() => {
    if (videoRef.current) videoRef.current.srcObject = stream ?? null;
  }, [stream]);
  if (!stream) return null;
  const outlines = results.flatMap(({ panel }) => (panel ? (panel.corners ?? getBoxCorners(panel.box)).join(" ") : []));
  return (
    <div className="video-preview stack">
      <figure aria-label="Live video with the tracked plots">
        <video
          ref={videoRef}
          autoPlay
          muted
          onResize={({ currentTarget }) => setSize(`${currentTarget.videoWidth} ${currentTarget.videoHeight}`)}
        />
        <svg viewBox={`0 0 ${size}`} aria-hidden>
          {outlines.map((points, index) => (
            <polygon key={index} points={points} />
          ))}
        </svg>
      </figure>
      {isCamera && <CameraField stream={stream} />}
    </div>
  );
}
