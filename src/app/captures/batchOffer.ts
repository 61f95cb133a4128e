import { create } from "zustand";
import { getOwnSettings } from "../../core/appliedProfile.ts";
import { describeSettings } from "../../core/settingFormatting.ts";
import type { SettingName, Settings } from "../../core/settings.ts";
import type { StoredCapture } from "../../storage/record.ts";
import { getCapture, useCaptures } from "../stores/captures.ts";
import { analyzePendingCaptures, getLatestRequest, isUnfinished, waitForCaptures } from "../stores/jobs.ts";
import { dismissNotice, showNotice } from "../stores/notices.ts";
import { getPanelSettings } from "../stores/panels.ts";
import { formatNames } from "../ui/formatting.ts";
import { isSameJson } from "../ui/sameJson.ts";
import { editSettings, getSettingsScope, type SettingsScope, type ViewProps } from "./editing.ts";
import { getPromptTopic, PROMPTS, type PromptTopic } from "./prompts.ts";

interface Target extends SettingsScope {
  name: string;
}

/** An input of one result that others of its batch lack. It is derived from the current state, so it is never stale. */
export interface BatchOffer {
  source: ViewProps;
  topic: PromptTopic;
  changes: Settings;
  targets: Target[];
  /** Captures that may turn out to lack the input. Their analysis or OCR has not finished. */
  unfinished: StoredCapture[];
}

/** An accepted offer. `targets` grows as the unfinished captures finish. */
interface Application extends Pick<BatchOffer, "source" | "topic" | "changes"> {
  targets: (Target & { previous: Settings })[];
  isWaiting: boolean;
  noticeText?: string;
}

export const useLastApplication = create<{ application?: Application }>(() => ({}));

function pickSettings(settings: Settings, names: SettingName[]): Settings {
  return Object.fromEntries(names.map((name) => [name, settings[name]]));
}

function getScopeSettings({ id, panelId }: SettingsScope): Settings | undefined {
  const capture = getCapture(id);
  if (!capture || capture.deletedAt) return undefined;
  const request = getLatestRequest(capture);
  return panelId === undefined ? request.settings : getPanelSettings(request, panelId);
}

const getNames = (changes: Settings) => Object.keys(changes) as SettingName[];

/** The targets of `application` that still have the value that it gave them. */
function listUnchangedTargets({ targets, changes }: Application) {
  return targets.filter((target) => {
    const settings = getScopeSettings(target);
    return settings && isSameJson(pickSettings(settings, getNames(changes)), changes);
  });
}

/** The results of `capture` that lack the input of `topic` and have not been given it since. */
function listTargets(capture: StoredCapture, source: ViewProps, topic: PromptTopic): Target[] {
  const targets = capture.results.flatMap((result, index) => {
    // A time span has no meaning for a waveform.
    if (getPromptTopic(result) !== topic || (topic === "symbol-rate" && result.kind !== source.result.kind)) return [];
    const scope = getSettingsScope(capture, index);
    const settings = getScopeSettings(scope);
    if (!settings || PROMPTS[topic].settingNames.some((name) => settings[name] !== undefined)) return [];
    if (scope.panelId === undefined) return { ...scope, name: capture.files[0] };
    return { ...scope, name: `panel ${index + 1}${capture.id === source.capture.id ? "" : ` of ${capture.files[0]}`}` };
  });
  return targets.filter(({ panelId }, i) => panelId !== undefined || i === 0);
}

/** A partial analysis leaves the other panels' results unchanged. */
const isSettled = (capture: StoredCapture) => !isUnfinished(capture) || Boolean(capture.pending?.isPartial);

function createOffer(source: ViewProps, topic: PromptTopic): BatchOffer | undefined {
  const own = getOwnSettings(source.settings);
  const { settingNames } = PROMPTS[topic];
  if (settingNames.every((name) => own[name] === undefined)) return undefined;
  const hasRawRate = topic === "raw-layout" && own.sampleRateHz !== undefined;
  const changes = pickSettings(own, hasRawRate ? [...settingNames, "sampleRateHz"] : settingNames);

  const { application } = useLastApplication.getState();
  const isSameSource = application?.topic === topic && isSameJson(application.source.scope, source.scope);
  const isCorrected = isSameSource && !isSameJson(application.changes, changes);
  if (isSameSource && application.isWaiting && !isCorrected) return undefined;

  const batch = useCaptures.getState().captures.filter(({ addedAt }) => addedAt === source.capture.addedAt);
  const targets = [
    ...(isCorrected ? listUnchangedTargets(application) : []),
    ...batch.filter(isSettled).flatMap((capture) => listTargets(capture, source, topic)),
  ];
  const unfinished = batch.filter(
    (capture) => !isSettled(capture) && (!capture.results.length || listTargets(capture, source, topic).length),
  );
  const isNeeded = targets.length > 0 || unfinished.some(({ results }) => results.length);
  return isNeeded ? { source, topic, changes, targets, unfinished } : undefined;
}

export function findBatchOffer(source: ViewProps): BatchOffer | undefined {
  for (const topic of Object.keys(PROMPTS) as PromptTopic[]) {
    const offer = createOffer(source, topic);
    if (offer) return offer;
  }
  return undefined;
}

/** "sample rate 80 GSa/s". */
export function formatChanges(changes: Settings): string {
  return describeSettings(changes)
    .map(({ label, value }) => `${label.toLowerCase()} ${value}`)
    .join(" and ");
}

function undoApplication(application: Application): Promise<void> {
  useLastApplication.setState({ application: undefined });
  return editSettings(
    listUnchangedTargets(application).map(({ id, panelId, previous }) => ({ id, panelId, changes: previous })),
  );
}

/** Applies the changes of `application` to `targets`, and replaces the notice that offers to undo it. */
function extendApplication(application: Application, targets: Target[], isWaiting: boolean): Promise<void> {
  const { changes } = application;
  const allTargets = [
    ...application.targets,
    ...targets.map((target) => ({ ...target, previous: pickSettings(getScopeSettings(target)!, getNames(changes)) })),
  ];
  const names = formatNames(allTargets.map(({ name }) => name));
  const noticeText = [
    names && `Applied the ${formatChanges(changes)} to ${names}.`,
    isWaiting && `The captures that are still being analyzed get the ${formatChanges(changes)} only if they lack it.`,
    !names && !isWaiting && `No other capture lacks the ${PROMPTS[application.topic].noun}.`,
  ]
    .filter(Boolean)
    .join(" ");
  const extended = { ...application, targets: allTargets, isWaiting, noticeText };
  dismissNotice(useLastApplication.getState().application?.noticeText ?? "");
  useLastApplication.setState({ application: extended });
  showNotice(noticeText, names || isWaiting ? { action: { label: "Undo", run: () => undoApplication(extended) } } : {});
  return editSettings(targets.map(({ id, panelId }) => ({ id, panelId, changes })));
}

/** An unfinished capture is checked once its OCR has finished, so that a rate that is read off its screen stays. */
export async function acceptBatchOffer({ source, topic, changes, targets, unfinished }: BatchOffer): Promise<void> {
  const isWaiting = unfinished.length > 0;
  const firstEdit = extendApplication({ source, topic, changes, targets: [], isWaiting }, targets, isWaiting);
  const { application } = useLastApplication.getState();
  if (isWaiting) {
    const ids = new Set(unfinished.map(({ id }) => id));
    await analyzePendingCaptures((capture) => ids.has(capture.id) && isUnfinished(capture));
    const finished = (await waitForCaptures(unfinished)).filter(isSettled);
    const lateTargets = finished.flatMap((capture) => listTargets(capture, source, topic));
    if (useLastApplication.getState().application === application)
      await extendApplication(application!, lateTargets, false);
  }
  await firstEdit;
}
