import type { Channel, InputFile } from "../core/capture.ts";
import type { MissingInput } from "../core/errors.ts";
import type { Host } from "../core/host.ts";
import { createErrorResult, type Result } from "../core/result.ts";
import type { Settings } from "../core/settings.ts";
import { sum } from "../dsp/statistics.ts";
import { readCaptures } from "./open.ts";
import { computeCodeStatistics } from "./common/codeStatistics.ts";

/** Values are in the file's physical unit. Missing samples are null in `first` and excluded from the statistics. */
export interface ChannelSummary {
  name: string;
  samples: number;
  sampleIntervalS: number | null;
  unit?: string;
  first: (number | null)[];
  min: number | null;
  max: number | null;
  mean: number | null;
}

/** `status`, `code`, `message`, `need` and `stack` have the same meaning as in `Result`. */
export interface Inspection {
  files: string[];
  status: Result["status"];
  code?: Result["code"];
  message?: string;
  need?: MissingInput;
  stack?: string;
  format?: string;
  channels: ChannelSummary[];
  /** Images only. */
  picture?: { width: number; height: number };
  /** Eye histograms only. */
  histogram?: { columnCount: number; rowCount: number; hitCount: number; columnIntervalS?: number };
  baudHz?: number;
  segments?: number;
  notes: string[];
}

/** Describes the contents of one group of files without analyzing them. Errors are returned, not thrown. */
export async function inspectFiles(
  files: InputFile[],
  settings: Settings,
  host: Pick<Host, "decodeImage">,
): Promise<Inspection[]> {
  try {
    return (await readCaptures(files, settings, host)).map(({ files: names, capture }) => {
      const opened = { files: names, status: "ok" as const };
      if (capture.kind === "image") {
        return {
          ...opened,
          format: "Picture",
          picture: { width: capture.width, height: capture.height },
          channels: [],
          notes: [],
        };
      }
      if (capture.kind === "histogram") {
        const { format, columnCount, rowCount, hits, columnIntervalS, baudHz, notes } = capture;
        const histogram = { columnCount, rowCount, hitCount: sum(hits), columnIntervalS };
        return { ...opened, format, histogram, channels: [], baudHz, notes };
      }
      const { format, channels, baudHz, segments, otherContent } = capture;
      const notes = otherContent
        ? [...capture.notes, `These are ${otherContent}, which cannot be analyzed.`]
        : capture.notes;
      return { ...opened, format, channels: channels.map(summarizeChannel), baudHz, segments, notes };
    });
  } catch (error) {
    const names = files.map(({ name }) => name);
    const { status, code, message, need, stack } = createErrorResult(names, error);
    return [{ files: names, status, code, message, need, stack, channels: [], notes: [] }];
  }
}

function summarizeChannel(channel: Channel): ChannelSummary {
  const { name, codes, length, stride, scale, offset, unit, sampleIntervalS } = channel;
  const { min, max, sum, missingCount } = computeCodeStatistics(channel);
  const toPhysicalValue = (code: number) => (Number.isFinite(code) ? code * scale + offset : null);
  return {
    name,
    samples: length,
    sampleIntervalS: sampleIntervalS ?? null,
    unit,
    first: Array.from({ length: Math.min(3, length) }, (_, i) => toPhysicalValue(codes[i * stride])),
    min: toPhysicalValue(scale > 0 ? min : max),
    max: toPhysicalValue(scale > 0 ? max : min),
    mean: toPhysicalValue(sum / (length - missingCount)),
  };
}
