import { create } from "zustand";
import { waitForDelay } from "../../monitor/delay.ts";
import { createPlotCountCheck } from "../../monitor/plotCount.ts";
import type { Frame, Source, SourceEvent } from "../../monitor/source.ts";
import { useWatchOptions } from "./options.ts";
import { createVideoAnalyzer } from "./videoAnalyzer.ts";

/** A hidden tab gets no video frame callbacks, so the video is also sampled at this interval. */
const POLL_INTERVAL_MS = 250;
const RECONNECT_INTERVAL_MS = 2000;
/** A higher rate would spend processor time on decoding frames that are then dropped. */
const FRAME_RATE = { ideal: 15 };
const CAMERA_CONSTRAINTS = {
  frameRate: FRAME_RATE,
  width: { ideal: 1920 },
  height: { ideal: 1080 },
  resizeMode: "none",
};
const SURFACE_NAMES: Record<string, string> = { monitor: "Screen", window: "Window", browser: "Browser tab" };

/** The stream of the running video source, for the preview. */
export const useVideoStream = create<{ stream?: MediaStream; isCamera?: boolean }>(() => ({}));

export interface VideoSource extends Source {
  /** Stops the capture. For a source whose `readEvents` is never called. */
  close(): void;
}

function stopStream(stream: MediaStream): void {
  for (const track of stream.getTracks()) track.stop();
}

/** Yields the changed frames of `stream` until it ends. Frames that arrive during an analysis are dropped. */
async function* readStreamEvents(
  stream: MediaStream,
  checkPlotCount: (frame: Frame) => Frame,
  signal: AbortSignal,
): AsyncGenerator<SourceEvent> {
  const video: HTMLVideoElement = Object.assign(document.createElement("video"), { srcObject: stream, muted: true });
  const analyzeCurrentFrame = createVideoAnalyzer(video, signal);
  const [track] = stream.getVideoTracks();
  // A source that sends no frame leaves this promise pending, and stopping the source rejects it.
  video.play().catch((error: unknown) => console.info("The video did not start:", error));
  try {
    while (!signal.aborted && track.readyState === "live") {
      let callbackId = 0;
      const nextFrame = new Promise((resolve) => (callbackId = video.requestVideoFrameCallback(resolve)));
      const frame = video.readyState >= video.HAVE_CURRENT_DATA ? await analyzeCurrentFrame() : undefined;
      if (frame) yield { type: "frame", frame: checkPlotCount(frame) };
      // The timer starts after the worker's reply. Chrome runs a chain of timers in a hidden tab only once a minute.
      await Promise.race([nextFrame, waitForDelay(POLL_INTERVAL_MS, signal)]);
      video.cancelVideoFrameCallback(callbackId);
    }
  } finally {
    video.srcObject = null;
  }
}

/** `reopenStream` is absent for a source that only the user can open again. */
function createVideoSource(
  id: string,
  name: string,
  firstStream: MediaStream,
  reopenStream?: () => Promise<MediaStream>,
): VideoSource {
  async function* readEvents(signal: AbortSignal): AsyncGenerator<SourceEvent> {
    const message = reopenStream
      ? "The camera is disconnected. Waiting for it."
      : "Sharing has ended. Stop, and choose the source again.";
    const checkPlotCount = createPlotCountCheck();
    for (let stream: MediaStream | undefined = firstStream; ;) {
      if (stream) {
        useVideoStream.setState({ stream, isCamera: Boolean(reopenStream) });
        try {
          yield* readStreamEvents(stream, checkPlotCount, signal);
        } finally {
          stopStream(stream);
          useVideoStream.setState({ stream: undefined });
        }
      }
      if (signal.aborted) return;
      yield { type: "lost", message };
      await waitForDelay(RECONNECT_INTERVAL_MS, signal);
      if (signal.aborted) return;
      stream = await reopenStream?.().catch((error: unknown) => {
        // A missing or busy device is reported as a `DOMException`.
        if (error instanceof DOMException) return undefined;
        throw error;
      });
    }
  }
  return { kind: "video", id, name, readEvents, close: () => stopStream(firstStream) };
}

/** Asks for a window, a screen or a tab. The browser does not identify them, so each choice starts a new run. */
export async function pickDisplaySource(): Promise<VideoSource> {
  const stream = await navigator.mediaDevices.getDisplayMedia({
    video: { displaySurface: "window", frameRate: FRAME_RATE },
  });
  const { displaySurface = "window" } = stream.getVideoTracks()[0].getSettings();
  return createVideoSource(`display:${crypto.randomUUID()}`, SURFACE_NAMES[displaySurface], stream);
}

/** Opens the camera or HDMI capture stick that was selected last, or the default one if that is not connected. */
export async function openCameraSource(): Promise<VideoSource> {
  const openStream = (deviceId?: ConstrainDOMString) =>
    navigator.mediaDevices.getUserMedia({ video: { ...CAMERA_CONSTRAINTS, deviceId } });
  const { cameraId } = useWatchOptions.getState();
  const isConnected = (await listCameras()).some(({ deviceId }) => deviceId && deviceId === cameraId);
  const stream = await openStream(isConnected ? { exact: cameraId } : undefined);
  const [track] = stream.getVideoTracks();
  const { deviceId } = track.getSettings();
  return createVideoSource(`camera:${deviceId}`, track.label || "Camera", stream, () =>
    openStream({ exact: deviceId }),
  );
}

export async function listCameras(): Promise<MediaDeviceInfo[]> {
  return (await navigator.mediaDevices.enumerateDevices()).filter(({ kind }) => kind === "videoinput");
}
