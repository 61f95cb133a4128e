import { InputError } from "../core/errors.ts";
import { getResultNames } from "../core/formatting.ts";
import type { Result } from "../core/result.ts";
import { getSettingInfo, type Settings } from "../core/settings.ts";
import { parseLabelsFromPath } from "../evaluation/labels/fromPath.ts";
import { assignLabels, formatPartMismatch } from "../evaluation/labels/assign.ts";
import { matchLabels, parseLabels, type CaptureLabels } from "../evaluation/labels/sheet.ts";
import { hasLabels, type Example } from "../evaluation/metrics.ts";
import { listMissingEstimateNotes } from "../evaluation/notes.ts";
import { groupFiles } from "../importers/group.ts";
import { analyzeListing } from "../platform/node/batch.ts";
import { parseTextFile } from "../platform/node/files.ts";
import type { Listing } from "../platform/node/listing.ts";
import { formatErrorStatus, reportStatus } from "./errors.ts";
import { printWarning } from "./terminal.ts";

function reportErrorResult(result: Result): void {
  if (result.status !== "ok") printWarning(`${getResultNames([result])[0]}: ${formatErrorStatus(result)}`);
  reportStatus(result);
}

/** Analyzes the captures that have labels, from the sheet at `sheetPath` or else from their paths. Warns about the rest. */
export async function analyzeLabeledCaptures(listing: Listing, sheetPath: string | undefined, settings: Settings) {
  listing.failures.forEach(reportErrorResult);
  const groups = groupFiles(listing.files);
  const names = groups.map((group) => group.map(({ name }) => name));
  const { labels, notices } = sheetPath
    ? matchLabels(await parseTextFile(sheetPath, parseLabels), names)
    : { labels: names.map(([name]) => parseLabelsFromPath(name)), notices: [] };
  notices.forEach((notice) => printWarning(notice));

  const labeledCaptures = groups.flatMap((files, i) => {
    const captureLabels: CaptureLabels | undefined = labels[i];
    return Array.isArray(captureLabels) || hasLabels(captureLabels) ? { files, labels: captureLabels } : [];
  });
  if (!labeledCaptures.length) {
    throw new InputError(
      "too-few-labels",
      "No capture has labels. Specify --labels, or name the files like PAM4_26GBd_osnr30_cd40.png.",
    );
  }
  const unlabeledCount = groups.length - labeledCaptures.length;
  if (unlabeledCount) printWarning(`Skipped captures without labels: ${unlabeledCount}.`);

  const labelsByFile = new Map(labeledCaptures.flatMap(({ files, labels }) => files.map(({ name }) => [name, labels])));
  const examples: (Example & { name: string })[] = [];
  const files = labeledCaptures.flatMap((capture) => capture.files);
  for await (const results of analyzeListing({ files, failures: [] }, settings)) {
    const [file] = results[0].files;
    const assigned = assignLabels(labelsByFile.get(file) ?? {}, results);
    if (!assigned) {
      results.forEach(reportErrorResult);
      printWarning(formatPartMismatch(file));
    }
    getResultNames(results).forEach((name, i) => {
      if (!hasLabels(assigned?.[i])) return;
      reportErrorResult(results[i]);
      examples.push({ name, result: results[i], labels: assigned[i] });
    });
  }
  for (const { text, setting } of listMissingEstimateNotes(examples.map(({ result }) => result))) {
    const flag = setting === "raw" ? "--raw" : setting && getSettingInfo(setting).flag!.split(" ")[0];
    printWarning(flag ? `${text} Specify ${flag}.` : text);
  }
  return examples;
}
