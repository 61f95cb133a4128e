import { getBaseName, getResultNames } from "../../core/formatting.ts";
import { hasLabels } from "../../evaluation/metrics.ts";
import type { StoredCapture } from "../../storage/record.ts";
import { getCaptureTitle } from "../captures/title.ts";
import { listPanelResults, type PanelResult } from "../stores/panels.ts";

/** One panel or lane of a capture, with its true values. */
export interface CaptureExample extends PanelResult {
  capture: StoredCapture;
  /** The capture's id. */
  id: string;
  name: string;
}

/** A record is replaced whenever it changes, and a batch changes one at a time. */
const examplesByCapture = new WeakMap<StoredCapture, CaptureExample[]>();

export function listCaptureExamples(capture: StoredCapture): CaptureExample[] {
  let examples = examplesByCapture.get(capture);
  if (!examples) {
    const { id, results } = capture;
    const names =
      results.length > 1
        ? getResultNames(results.map((result) => ({ ...result, files: result.files.map(getBaseName) })))
        : [getCaptureTitle(capture)];
    examples = listPanelResults(capture).map((panel, i) => ({ ...panel, capture, id, name: names[i] }));
    examplesByCapture.set(capture, examples);
  }
  return examples;
}

export function listLabeledExamples(captures: StoredCapture[]): CaptureExample[] {
  return captures.flatMap(listCaptureExamples).filter(({ labels }) => hasLabels(labels));
}
