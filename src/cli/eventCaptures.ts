import { mkdirSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { InputError } from "../core/errors.ts";
import { getBaseName } from "../core/formatting.ts";
import { createCaptureQuota } from "../monitor/captureQuota.ts";
import type { MonitorEvent } from "../monitor/monitor.ts";
import { describeFileError } from "../platform/node/files.ts";
import { printWarning } from "./terminal.ts";

/** Creates `directory`, and returns the function that saves the files of an event's frame in a subdirectory of it. */
export function prepareEventDirectory(directory: string): (event: MonitorEvent) => Promise<void> {
  try {
    mkdirSync(directory, { recursive: true });
  } catch (error) {
    throw new InputError("invalid-output", `${directory} cannot be created: ${describeFileError(error)}.`, {
      cause: error,
    });
  }
  const claimCapture = createCaptureQuota();
  return async (event) => {
    if (!event.frame || !claimCapture(event)) return;
    const path = join(directory, `${new Date(event.timeMs).toISOString().replaceAll(":", "-")}-${event.type}`);
    try {
      const files = await event.frame.loadFiles();
      mkdirSync(path, { recursive: true });
      for (const { name, blob } of files) {
        await writeFile(join(path, getBaseName(name)), new Uint8Array(await blob.arrayBuffer()), { flag: "wx" });
      }
    } catch (error) {
      printWarning(`${path} was not saved: ${error instanceof InputError ? error.message : describeFileError(error)}`);
    }
  };
}
