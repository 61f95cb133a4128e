/**
 * How `lightbench serve --instrument` gives acquisitions to the app. Both paths are relative to the app. No request has
 * a parameter or a body, so a page can neither choose an address nor send a command.
 */
export const BRIDGE_PATHS = {
  /** HEAD returns the resource and interval headers. */
  info: "instrument",
  /** POST waits for the next acquisition. It returns the file, or `BridgeError` with status 503 or 502. */
  next: "instrument/next",
};

export const BRIDGE_HEADERS = {
  fileName: "Lightbench-File-Name",
  resource: "Lightbench-Resource",
  intervalMs: "Lightbench-Interval-Ms",
};

/** A retry may succeed after `lost`, but not after `unsupported`. */
export const BRIDGE_STATUS = { lost: 503, unsupported: 502 };

export interface BridgeError {
  message: string;
}
