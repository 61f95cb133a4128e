import { assignLabels, formatPartMismatch } from "../../evaluation/labels/assign.ts";
import { isLabelSheet, matchLabels, parseLabels, type CaptureLabels } from "../../evaluation/labels/sheet.ts";
import type { SourceFile, StoredCapture } from "../../storage/record.ts";
import { editCaptures, getCapture } from "../stores/captures.ts";
import { waitForCaptures } from "../stores/jobs.ts";
import { showNotice } from "../stores/notices.ts";
import { createLabelsPatch, listPanelResults } from "../stores/panels.ts";
import { formatCount } from "../ui/formatting.ts";
import { readTextFile } from "./readTextFile.ts";

/** The header row of a label sheet must lie within this many bytes. */
const PREFIX_BYTES = 2000;

async function hasLabelHeader({ blob }: SourceFile): Promise<boolean> {
  try {
    return isLabelSheet(await blob.slice(0, PREFIX_BYTES).text());
  } catch (error) {
    // An unreadable file is imported as a capture, whose result reports the error.
    if (error instanceof DOMException) return false;
    throw error;
  }
}

export async function findLabelSheets(files: SourceFile[]): Promise<SourceFile[]> {
  const hasHeader = await Promise.all(files.map(hasLabelHeader));
  return files.filter((_, i) => hasHeader[i]);
}

/** `capture` with `labels` merged into its own. Undefined if they are for other panels than it has. */
function mergeLabels(capture: StoredCapture, labels: CaptureLabels): StoredCapture | undefined {
  if (!Array.isArray(labels)) return { ...capture, labels: { ...capture.labels, ...labels } };
  const assigned = assignLabels(labels, capture.results);
  return (
    assigned &&
    listPanelResults(capture).reduce(
      (merged, panel, i) => ({
        ...merged,
        ...createLabelsPatch(merged, panel.panelId, { ...panel.labels, ...assigned[i] }),
      }),
      capture,
    )
  );
}

const getLabelsPatch = ({ id, labels, panelLabels }: StoredCapture) => ({ id, labels, panelLabels });

/** Merges the labels in `file` into those of the matching captures, and offers an undo action. */
export function applyLabelSheet(file: SourceFile, selectedCaptures: StoredCapture[]): Promise<void> {
  return readTextFile(file, async (text) => {
    const { labels, notices } = matchLabels(
      parseLabels(text),
      selectedCaptures.map(({ files }) => files),
    );
    const matches = selectedCaptures.flatMap(({ id }, i) => (labels[i] ? { id, labels: labels[i] } : []));
    const previousCaptures: StoredCapture[] = [];
    const storeMatches = (selectedMatches: typeof matches) =>
      editCaptures(
        selectedMatches.flatMap(({ id, labels }) => {
          const capture = getCapture(id);
          if (!capture) return [];
          const merged = mergeLabels(capture, labels);
          if (merged) previousCaptures.push(capture);
          else notices.push(formatPartMismatch(capture.files[0]));
          return merged ? getLabelsPatch(merged) : [];
        }),
      );
    // Only the labels of single panels need the analysis, which finds those panels.
    const panelMatches = matches.filter(({ labels }) => Array.isArray(labels));
    await storeMatches(matches.filter(({ labels }) => !Array.isArray(labels)));
    await waitForCaptures(panelMatches);
    await storeMatches(panelMatches);

    if (previousCaptures.length) {
      showNotice(`${file.name} labeled ${formatCount(previousCaptures.length, "capture")}.`, {
        action: { label: "Undo", run: () => editCaptures(previousCaptures.map(getLabelsPatch)) },
      });
    }
    if (notices.length) showNotice(`${file.name}: ${notices.join(" ")}`, { severity: "error" });
  });
}
