import type { Result } from "../core/result.ts";

export const SOURCE_KINDS = ["directory", "video", "instrument"] as const;
export type SourceKind = (typeof SOURCE_KINDS)[number];

export interface FrameFile {
  name: string;
  blob: Blob;
}

/** One analyzed acquisition: a group of files, a video frame or an instrument's record. */
export interface Frame {
  /** When the data reached this computer, by `Date.now()` and before its analysis. Never an instrument's time stamp. */
  arrivedMs: number;
  /** Set if the order of the frames with this `arrivedMs` is unknown. The worst verdict among them then applies. */
  isUnordered?: boolean;
  /** One for each panel or lane, and at least one. Unreadable data gives an error result. */
  results: Result[];
  /** Files whose analysis gives `results`. Called only if the full capture is stored, and possibly after later frames. */
  loadFiles(): Promise<FrameFile[]>;
}

export type SourceEvent =
  | { type: "frame"; frame: Frame }
  /** The source is unreachable, which makes the verdict stale until the next "frame" or "backlog". */
  | { type: "lost"; message: string }
  /** The source is reachable, and `count` newer captures await analysis. While any do, the verdict cannot be "pass". */
  | { type: "backlog"; count: number }
  /** A problem that does not affect the verdict. */
  | { type: "warning"; message: string };

/** A live source of analyzed frames. `runMonitor` consumes it, in the app and in the CLI. */
export interface Source {
  kind: SourceKind;
  /** Identifies the source across restarts. The trend, the events and the baseline are stored under it. */
  id: string;
  /** The display name. */
  name: string;
  /** The interval between frames, if the user has set one. The default timeout is at least twice this. */
  intervalMs?: number;
  /**
   * Yields events until `signal` aborts or the source ends, and releases its resources in `finally`. The next event is
   * requested only after the previous one is handled. A source retries after a recoverable error, which it reports as
   * "lost"; a thrown error ends the run. It need not report silence, since the monitor has its own timeout.
   */
  readEvents(signal: AbortSignal): AsyncIterable<SourceEvent>;
}
