import { proxy, type Remote } from "comlink";
import { create } from "zustand";
import { parseLabelsFromPath } from "../../evaluation/labels/fromPath.ts";
import { InputError } from "../../core/errors.ts";
import { createErrorResult, type Result } from "../../core/result.ts";
import type { Settings } from "../../core/settings.ts";
import { listFileUnits } from "../../importers/companions.ts";
import type { AnalysisRequest, Origin, SourceFile, StoredCapture } from "../../storage/record.ts";
import { runWithLock } from "../../platform/browser/locks.ts";
import type { WorkerApi } from "../worker/api.ts";
import { runInWorker, type Priority } from "../worker/pool.ts";
import {
  getCapture,
  deleteCaptures,
  editCaptures,
  eraseCaptures,
  insertCaptures,
  loadFiles,
  loadResults,
  setAnalysis,
  useCaptures,
} from "./captures.ts";
import { reportError } from "./notices.ts";
import type { CaptureDraft } from "./captureDraft.ts";
import { type Analysis, analyzePanels, createAnalysis } from "./panelAnalysis.ts";
import { isPanelEdited, listPanels } from "./panels.ts";
import { getActiveSettings } from "./profiles.ts";

/** A queued or running analysis. The capture keeps its previous settings and results until the job ends. */
export interface Job {
  request: AnalysisRequest;
  controller: AbortController;
  /** The results of the stages before OCR or the blind receiver. */
  preview?: Analysis;
  /** Set once the results without OCR are stored. */
  isOcrPending?: boolean;
}

/** `finishedCount` is the number of jobs that have ended since `jobs` was last empty. */
export const useJobs = create<{ jobs: ReadonlyMap<string, Job>; finishedCount: number }>(() => ({
  jobs: new Map(),
  finishedCount: 0,
}));

/** Held in shared mode while jobs run, so that another tab can distinguish a running analysis from an abandoned one. */
const ANALYSIS_LOCK = "lightbench-import";
const RESUMING_KEY = "lightbench-resuming";

/** Updates `job`, or removes it if `update` is undefined. Does nothing if a newer job has superseded it. */
function updateJob(id: string, job: Job, update: Partial<Job> | undefined): void {
  const { jobs: previousJobs, finishedCount } = useJobs.getState();
  if (previousJobs.get(id)?.controller !== job.controller) return;
  const jobs = new Map(previousJobs);
  if (update) jobs.set(id, { ...previousJobs.get(id)!, ...update });
  else jobs.delete(id);
  useJobs.setState({ jobs, finishedCount: jobs.size ? finishedCount + (update ? 0 : 1) : 0 });
}

/**
 * In a batch, OCR is a second task at idle priority: it takes many times as long as the other stages, and would delay
 * the first results of the remaining captures.
 */
async function computeAnalysis(id: string, job: Job, isBatch: boolean): Promise<Analysis> {
  const { request, controller } = job;
  const runTask = <T>(priority: Priority, task: (worker: Remote<WorkerApi>, files: SourceFile[]) => Promise<T>) =>
    runInWorker(async (worker) => task(worker, await loadRequiredFiles(id)), { signal: controller.signal, priority });

  if (request.isPartial || request.panels?.some(isPanelEdited)) {
    const previous = request.isPartial ? { ...getCapture(id)!, results: await loadResults(id) } : undefined;
    const analyze = (settings: Settings) =>
      runTask(isBatch ? "batch" : "now", (worker, files) =>
        worker.analyze(
          files,
          settings,
          proxy(() => {}),
        ),
      );
    return analyzePanels(request, analyze, previous);
  }

  const { settings } = request;
  const onPreview = proxy((results: Result[]) => updateJob(id, job, { preview: createAnalysis(request, results) }));
  if (!isBatch) {
    return createAnalysis(request, await runTask("now", (worker, files) => worker.analyze(files, settings, onPreview)));
  }

  const { results, checkpoint } = await runTask("batch", (worker, files) =>
    worker.analyzeBeforeOcr(files, settings, onPreview),
  );
  const analysis = createAnalysis(request, results);
  if (!checkpoint) return analysis;
  void setAnalysis(id, analysis, request);
  updateJob(id, job, { isOcrPending: true });
  return createAnalysis(
    analysis,
    await runTask("idle", (worker, files) => worker.resumeOcr(checkpoint, files, settings)),
  );
}

async function loadRequiredFiles(id: string): Promise<SourceFile[]> {
  const files = await loadFiles(id);
  if (files.length) return files;
  throw new InputError("missing-stored-file", "This capture's file is not stored in the browser. Drop it again.");
}

/** Stores the error as the result, unless that would replace valid results. The request can then be run again. */
function storeJobError(id: string, { request }: Job, error: unknown): Promise<void> {
  const { files = [], results = [] } = getCapture(id) ?? {};
  if (!results.some(({ status }) => status === "ok")) {
    return setAnalysis(id, createAnalysis(request, [createErrorResult(files, error)]));
  }
  reportError(error);
  return editCaptures([{ id, pending: { ...request, isCanceled: true } }]);
}

function storeAnalysis(id: string, analysis: Analysis): Promise<void> {
  // Files that were grouped by name but are separate captures yield results with different `files`.
  const isMisgrouped = new Set(analysis.results.map(({ files }) => files[0])).size > 1;
  return isMisgrouped && canSplitFiles(getCapture(id)?.files ?? [])
    ? splitFiles(id, eraseCaptures)
    : setAnalysis(id, analysis);
}

async function runJob(id: string, job: Job, isBatch: boolean): Promise<void> {
  const [outcome] = await Promise.allSettled([computeAnalysis(id, job, isBatch)]);
  if (job.controller.signal.aborted) return;
  const writePromise =
    outcome.status === "fulfilled" ? storeAnalysis(id, outcome.value) : storeJobError(id, job, outcome.reason);
  updateJob(id, job, undefined);
  await writePromise;
}

/** The latest settings and panels of a capture: those of its unfinished analysis, or else those of its results. */
export function getLatestRequest(capture: StoredCapture, job = useJobs.getState().jobs.get(capture.id)) {
  const unfinished = job?.request ?? (capture.pending?.isCanceled ? undefined : capture.pending);
  return {
    settings: (unfinished ?? capture).settings,
    panels: job?.preview
      ? listPanels(job.preview)
      : unfinished?.panels?.length
        ? unfinished.panels
        : listPanels(capture),
    /** False if the stored results are still to be replaced, so that a partial analysis must not reuse them. */
    isPartial: capture.results.length > 0 && (!unfinished || Boolean(unfinished.isPartial)),
  };
}

/** Analyzes each capture as requested, and aborts its previous job. `panels` defaults to the capture's. */
export async function analyzeCaptures(requests: ({ id: string } & AnalysisRequest)[]): Promise<void> {
  const jobs = new Map(useJobs.getState().jobs);
  const patches = requests.flatMap(({ id, settings, panels, isPartial }) => {
    const capture = getCapture(id);
    if (!capture) return [];
    const request = { settings, panels: panels ?? getLatestRequest(capture).panels, isPartial };
    jobs.get(id)?.controller.abort();
    jobs.set(id, { request, controller: new AbortController() });
    const isNew =
      !capture.results.length && !capture.pending && settings === capture.settings && !request.panels.length;
    return { id, pending: isNew ? undefined : request };
  });
  useJobs.setState({ jobs });
  const completion = Promise.all([
    editCaptures(patches.filter(({ pending }) => pending)),
    ...patches.map(({ id }) => runJob(id, jobs.get(id)!, patches.length > 1)),
  ]);
  // The jobs do not wait for the lock, which would queue them behind another tab's `resumeAnalyses`.
  void runWithLock(ANALYSIS_LOCK, "shared", () => Promise.allSettled([completion]));
  await completion;
}

/** Resolves to the current records of `captures`, once none of them is being analyzed. Erased ones are omitted. */
export async function waitForCaptures(captures: { id: string }[]): Promise<StoredCapture[]> {
  await new Promise<void>((resolve) => {
    const resolveIfIdle = () => {
      const { jobs } = useJobs.getState();
      if (captures.some(({ id }) => jobs.has(id))) return;
      unsubscribe();
      resolve();
    };
    const unsubscribe = useJobs.subscribe(resolveIfIdle);
    resolveIfIdle();
  });
  return captures.flatMap(({ id }) => getCapture(id) ?? []);
}

/** Analyzes each capture again with its latest settings. */
export function reanalyzeCaptures(captures: StoredCapture[]): Promise<void> {
  return analyzeCaptures(captures.map((capture) => ({ id: capture.id, settings: getLatestRequest(capture).settings })));
}

function createIds(count: number): string[] {
  const batchId = crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);
  return Array.from({ length: count }, (_, i) => `${batchId}-${String(i).padStart(6, "0")}`);
}

interface AddOptions {
  origin?: Origin;
  select?: boolean;
  /** Called once the captures are listed, while their analysis runs. */
  onInserted?(captures: StoredCapture[]): Promise<void>;
}

/** Stores and analyzes new captures. Resolves to those that were not canceled. */
export async function addCaptures(
  drafts: CaptureDraft[],
  { origin = "import", select = false, onInserted }: AddOptions = {},
): Promise<StoredCapture[]> {
  const ids = createIds(drafts.length);
  const now = Date.now();
  const profileSettings = getActiveSettings();
  const newCaptures = drafts.map(
    (
      { files, settings = profileSettings, labels = parseLabelsFromPath(files[0].name), note = "", addedAt = now },
      i,
    ) => ({
      capture: {
        id: ids[i],
        addedAt,
        origin,
        files: files.map(({ name }) => name),
        settings,
        results: [],
        labels,
        note,
      },
      blobs: files.map(({ blob }) => blob),
    }),
  );
  const captures = newCaptures.map(({ capture }) => capture);
  const writePromise = insertCaptures(newCaptures);
  if (select) useCaptures.setState({ selectedId: ids[0] });
  await Promise.all([writePromise, analyzeCaptures(captures), onInserted?.(captures)]);
  return ids.flatMap((id) => getCapture(id) ?? []);
}

export function canSplitFiles(fileNames: string[]): boolean {
  return listFileUnits(fileNames.map((name) => ({ name }))).length > 1;
}

/** Replaces a capture by one for each of its files. A header stays with its sample file. */
export async function splitFiles(id: string, removeCaptures = deleteCaptures): Promise<void> {
  const capture = getCapture(id);
  if (!capture) return;
  const { origin, labels, note } = capture;
  const { channelOrder: _channelOrder, signal: _signal, ...settings } = capture.settings;
  const drafts = listFileUnits(await loadFiles(id)).map((files) => ({ files, settings, labels, note }));
  const parts = await addCaptures(drafts, { origin, select: useCaptures.getState().selectedId === id });
  if (parts.length && parts.length === drafts.length) await removeCaptures([id]);
}

/** Aborts every job, and erases those of their captures that have no results. A canceled OCR can be run later. */
export async function cancelJobs(): Promise<void> {
  const { jobs } = useJobs.getState();
  const reason = new DOMException("Canceled", "AbortError");
  for (const job of jobs.values()) job.controller.abort(reason);
  const erasure = eraseCaptures([...jobs.keys()].filter((id) => !getCapture(id)?.results.length));
  const patches = [...jobs].map(([id, { request, isOcrPending }]) => ({
    id,
    pending: isOcrPending ? { ...request, isCanceled: true } : undefined,
  }));
  const edit = editCaptures(patches);
  useJobs.setState({ jobs: new Map(), finishedCount: 0 });
  await Promise.all([erasure, edit]);
}

/** Whether the capture has no results yet, or results that a requested analysis or its OCR has yet to replace. */
export function isUnfinished({ results, pending }: StoredCapture): boolean {
  return !results.length || Boolean(pending);
}

const isInterrupted = (capture: StoredCapture) => isUnfinished(capture) && !capture.pending?.isCanceled;

/** Runs the request of each capture that satisfies `predicate` and has no job. */
export function analyzePendingCaptures(predicate = isInterrupted): Promise<void> {
  const { jobs } = useJobs.getState();
  const captures = useCaptures.getState().captures.filter((capture) => predicate(capture) && !jobs.has(capture.id));
  return analyzeCaptures(captures.map((capture) => ({ ...(capture.pending ?? capture), id: capture.id })));
}

export function hasFailed({ results }: StoredCapture): boolean {
  return results.some(({ status }) => status === "failed");
}

export function retryFailedCaptures(): Promise<void> {
  return reanalyzeCaptures(useCaptures.getState().captures.filter(hasFailed));
}

// A crash fires no event, so only a crash leaves the key set.
addEventListener("pagehide", () => sessionStorage.removeItem(RESUMING_KEY));

/** Resumes the analyses that a reload interrupted, unless resuming them has just crashed the tab. */
export async function resumeAnalyses(): Promise<void> {
  const hasCrashed = sessionStorage.getItem(RESUMING_KEY);
  sessionStorage.removeItem(RESUMING_KEY);
  if (hasCrashed || !useCaptures.getState().captures.some(isInterrupted)) return;
  await runWithLock(ANALYSIS_LOCK, "exclusive", async () => sessionStorage.setItem(RESUMING_KEY, "yes"));
  await analyzePendingCaptures();
  sessionStorage.removeItem(RESUMING_KEY);
}
