import { appendUnit, formatNumber } from "../../core/formatting.ts";
import { groupFiles } from "../../importers/group.ts";
import { inspectFiles, type Inspection } from "../../importers/inspect.ts";
import { toInputFile } from "../../platform/node/files.ts";
import { nodeHost } from "../../platform/node/host.ts";
import { listFiles } from "../../platform/node/listing.ts";
import { formatErrorStatus, reportStatus } from "../errors.ts";
import { resolveSettings, type SettingFlags } from "../flags.ts";
import { formatTable, printJson, printLines } from "../terminal.ts";

function formatInspection(inspection: Inspection): string[] {
  const title = inspection.files.join(" + ");
  if (inspection.status !== "ok") return [title, `  ${formatErrorStatus(inspection)}`, ""];
  const { format, picture: image, histogram, channels, segments = 1, notes } = inspection;
  if (image) return [`${title} (image, ${image.width} x ${image.height} pixels)`, ""];
  if (histogram) {
    const { columnCount, rowCount, hitCount } = histogram;
    const size = `${columnCount} time columns, ${rowCount} amplitude rows, ${formatNumber(hitCount)} hits`;
    return [`${title} (${format}, eye histogram: ${size})`, ...notes.map((note) => `  Note: ${note}`), ""];
  }
  const rows = channels.map(({ name, samples, sampleIntervalS, unit = "", min, max, mean }) => [
    name,
    String(samples),
    sampleIntervalS ? `${formatNumber(1e-9 / sampleIntervalS, 6)} GSa/s` : "unknown",
    ...[min, max, mean].map((value) => (value === null ? "-" : appendUnit(formatNumber(value), unit))),
  ]);
  return [
    `${title} (${format}${segments > 1 ? `, one of ${segments} segments` : ""})`,
    ...formatTable([["Channel", "Samples", "Sample rate", "Min", "Max", "Mean"], ...rows], "  "),
    ...notes.map((note) => `  Note: ${note}`),
    "",
  ];
}

export async function runInspect(paths: string[], flags: SettingFlags & { json?: boolean }): Promise<void> {
  const settings = await resolveSettings(flags);
  const listing = await listFiles(paths, [flags.profile]);
  const printInspection = (inspection: Inspection) => {
    reportStatus(inspection);
    if (flags.json) printJson(inspection);
    else printLines(formatInspection(inspection));
  };
  for (const { files, status, code, message } of listing.failures) {
    printInspection({ files, status, code, message, channels: [], notes: [] });
  }
  for (const group of groupFiles(listing.files)) {
    (await inspectFiles(group.map(toInputFile), settings, nodeHost)).forEach(printInspection);
  }
}
