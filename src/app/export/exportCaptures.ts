import { hasLabels } from "../../evaluation/metrics.ts";
import { checkLimits } from "../../evaluation/limits.ts";
import { getResultNames } from "../../core/formatting.ts";
import type { Limits } from "../../core/limits.ts";
import type { ExportEntry } from "../../export/entry.ts";
import type { ExportKind } from "../../export/exporters.ts";
import type { SourceFile, StoredCapture } from "../../storage/record.ts";
import { loadFiles, loadResults } from "../stores/captures.ts";
import { waitForCaptures } from "../stores/jobs.ts";
import { showNotice } from "../stores/notices.ts";
import { listPanelResults } from "../stores/panels.ts";
import { downloadBlob } from "../ui/download.ts";
import { formatCount, formatCurrentDate } from "../ui/formatting.ts";
import { runInWorker } from "../worker/pool.ts";

export interface ExportOptions {
  /** Adds each result's verdict. */
  limits?: Limits;
  /** Adds the scores, matrices and plots of the labeled results to the report. */
  isEvaluation?: boolean;
}

/** Waits for the running analyses of `selectedCaptures`, so that the export has the results of their latest settings. */
export async function exportCaptures(
  selectedCaptures: StoredCapture[],
  kind: ExportKind,
  { limits = {}, isEvaluation }: ExportOptions = {},
): Promise<void> {
  const captures = await waitForCaptures(selectedCaptures);
  const isReport = kind === "html";
  const entries: ExportEntry[] = [];
  const imageFiles: (SourceFile | undefined)[] = [];
  for (const capture of captures) {
    const results = isReport ? await loadResults(capture.id) : capture.results;
    const names = getResultNames(results);
    const hasImage = isReport && results.some((result) => result.kind === "screenshot");
    const [imageFile] = hasImage ? await loadFiles(capture.id) : [];
    for (const { result, labels, settings, resultIndex } of listPanelResults({ ...capture, results })) {
      imageFiles.push(imageFile);
      entries.push({
        name: names[resultIndex],
        result,
        limits: checkLimits(result, limits),
        time: new Date(capture.addedAt).toISOString(),
        labels: hasLabels(labels) ? labels : undefined,
        note: capture.note || undefined,
        simulated: capture.origin === "simulator" || undefined,
        settings: isReport ? settings : undefined,
        isScored: isEvaluation,
      });
    }
  }
  const blob = await runInWorker((worker) => worker.exportResults(entries, kind, imageFiles));
  downloadBlob(blob, `lightbench-${formatCurrentDate()}.${kind}`);
  const pendingCount = captures.filter(({ results }) => !results.length).length;
  if (pendingCount) showNotice(`The export omits ${formatCount(pendingCount, "capture")} not analyzed yet.`);
}
