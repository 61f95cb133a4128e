import { useMemo } from "react";
import { create } from "zustand";
import type { StoredCapture } from "../../storage/record.ts";
import { useCaptures } from "../stores/captures.ts";
import { addCaptures } from "../stores/jobs.ts";
import { formatCount } from "../ui/formatting.ts";
import { runInWorker } from "../worker/pool.ts";
import { listLabeledExamples } from "./examples.ts";

const SIMULATED_SET_SIZE = 30;
const MAX_LISTED_BATCHES = 30;

export const useSetSelection = create<{ key?: string; simulationProgress?: number }>(() => ({}));

/** One set for each origin and for each batch added at one time. No set mixes simulated and real captures. */
function groupCaptureSets(captures: StoredCapture[]): Map<string, { name: string; captures: StoredCapture[] }> {
  const batches = new Map<number, StoredCapture[]>();
  for (const capture of captures) {
    if (!batches.get(capture.addedAt)?.push(capture)) batches.set(capture.addedAt, [capture]);
  }
  const filterByOrigin = (...origins: string[]) => captures.filter(({ origin }) => origins.includes(origin));
  const originSets = [
    { key: "own", name: "All my captures", captures: filterByOrigin("import", "watch") },
    { key: "simulated", name: "All simulated", captures: filterByOrigin("simulator") },
  ].filter((set) => set.captures.length);
  const batchSets = [...batches]
    .filter(([, batch]) => batch.length > 1 && batch.every(({ origin }) => origin === batch[0].origin))
    .filter(
      ([, batch]) => !originSets.some((set) => set.captures.length === batch.length && set.captures[0] === batch[0]),
    )
    .slice(0, MAX_LISTED_BATCHES)
    .map(([time, batch]) => {
      const timeText = new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "medium" });
      return {
        key: `at ${time}`,
        name: `${batch[0].origin === "simulator" ? "Simulated" : "Added"} ${timeText}`,
        captures: batch,
      };
    });
  return new Map([...originSets, ...batchSets].map(({ key, ...set }) => [key, set]));
}

/** The captures that Evaluate and Calibrate work on. */
export function useCaptureSet() {
  const allCaptures = useCaptures((state) => state.captures);
  const selectedKey = useSetSelection((state) => state.key);
  return useMemo(() => {
    const sets = groupCaptureSets(allCaptures);
    const key = selectedKey && sets.has(selectedKey) ? selectedKey : [...sets.keys()][0];
    const captures = sets.get(key)?.captures ?? [];
    return {
      key,
      names: Object.fromEntries(
        [...sets].map(([key, set]) => [key, `${set.name} (${formatCount(set.captures.length, "capture")})`]),
      ),
      captures,
      examples: listLabeledExamples(captures),
      isSimulated: captures[0]?.origin === "simulator",
    };
  }, [allCaptures, selectedKey]);
}

export type CaptureSet = ReturnType<typeof useCaptureSet>;

/** Each call uses new seeds on the same simulated bench, so that one set can test a calibration fitted to another. */
export async function addSimulatedSet(): Promise<void> {
  const { captures, deleted } = useCaptures.getState();
  const firstSeed = [...captures, ...deleted].filter(({ origin }) => origin === "simulator").length;
  let completedCount = 0;
  useSetSelection.setState({ simulationProgress: 0 });
  const drafts = await Promise.all(
    Array.from({ length: SIMULATED_SET_SIZE }, async (_, i) => {
      const draft = await runInWorker((worker) => worker.renderLabeledScreen(firstSeed + i), { priority: "batch" });
      if (useSetSelection.getState().simulationProgress !== undefined)
        useSetSelection.setState({ simulationProgress: ++completedCount / SIMULATED_SET_SIZE });
      return draft;
    }),
  ).finally(() => useSetSelection.setState({ simulationProgress: undefined }));
  useSetSelection.setState({ key: "simulated" });
  await addCaptures(drafts, { origin: "simulator" });
}
