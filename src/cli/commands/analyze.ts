import { getResultNames } from "../../core/formatting.ts";
import { checkLimits } from "../../evaluation/limits.ts";
import type { ExportEntry } from "../../export/entry.ts";
import { groupFiles } from "../../importers/group.ts";
import { analyzeListing } from "../../platform/node/batch.ts";
import { listFiles } from "../../platform/node/listing.ts";
import { prepareExports, type ExportFlags } from "../exporter.ts";
import { resolveSettings, type SettingFlags } from "../flags.ts";
import { createResultPrinter, type OutputFlags } from "../printers.ts";
import { cancelExitOnOutputError } from "../terminal.ts";

export async function runAnalyze(paths: string[], flags: SettingFlags & OutputFlags & ExportFlags): Promise<void> {
  const settings = await resolveSettings(flags);
  const writeExports = await prepareExports(flags);
  if (writeExports) cancelExitOnOutputError();
  const listing = await listFiles(paths, [flags.profile, ...(flags.out ?? [])]);
  const printer = createResultPrinter({ ...flags, details: flags.details || groupFiles(listing.files).length <= 1 });
  const entries: ExportEntry[] = [];
  for await (const results of analyzeListing(listing, settings)) {
    printer.printResults(results);
    if (!writeExports) continue;
    const names = getResultNames(results);
    entries.push(
      ...results.map((result, i) => ({
        name: names[i],
        result,
        settings,
        limits: checkLimits(result, flags.limit ?? {}),
      })),
    );
  }
  printer.printFootnotes();
  await writeExports?.(entries);
}
