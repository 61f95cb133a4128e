import { groupFiles, hasImageExtension } from "../importers/group.ts";
import type { Ledger } from "./ledger.ts";

export interface FileStat {
  name: string;
  size: number;
  modifiedMs: number;
  /** The file system's ctime, which a copy does not preserve. A browser does not provide it. */
  statusChangedMs?: number;
}

export interface WatchOptions {
  /** How long a capture's files must be unchanged to count as completely written. */
  settleMs: number;
  /** Also emit the files that predate the first run. */
  includesExisting?: boolean;
  /** A file that was modified between this time and the first listing does not predate the run. */
  startedMs?: number;
  ledger: Ledger;
}

export interface ReadyGroup<File> {
  files: File[];
  /** When this version of the files was first listed. For a file in the first listing, at most its modification time. */
  arrivedMs: number;
}

/** Multiplies `settleMs` for a capture that was unreadable or whose files are only partly overwritten. */
const INCOMPLETE_SETTLE_FACTOR = 5;

/** How long the state of an unlisted file is retained, so that files are not emitted again when a network drive reconnects. */
const STATE_RETENTION_MS = 3_600_000;

export const getSignature = ({ size, modifiedMs }: Omit<FileStat, "name">) => `${size} ${modifiedMs}`;

/** Orders files that first appear in the same listing, as all do that arrive during one analysis. */
export function compareWriteTimes(a: FileStat, b: FileStat): number {
  return (a.statusChangedMs ?? 0) - (b.statusChangedMs ?? 0) || a.modifiedMs - b.modifiedMs;
}

interface FileState {
  signature: string;
  size: number;
  changedMs: number;
  arrivedMs: number;
  listedMs: number;
  wasEmitted: boolean;
  /** Present while the file has a version that is not completed. */
  pending?: {
    sinceMs: number;
    /** How often the file has changed without growing, which an uninterrupted write does at most once. */
    rewriteCount: number;
    /** The time of the first failed read, and the version of the last one. */
    failure?: { sinceMs: number; signature: string };
  };
}

/** Detects new, completely written captures by comparing successive directory listings. */
export class DirectoryWatcher<File extends FileStat> {
  private readonly states = new Map<string, FileState>();
  /** By signature, the completed versions that are no longer listed under their name. They may have been moved. */
  private readonly removedVersions = new Map<string, { name: string; removedMs: number }>();
  private readonly options: WatchOptions;
  private previousListingMs?: number;

  constructor(options: WatchOptions) {
    this.options = options;
  }

  /** The groups that are ready for analysis, in order of arrival. Each is returned until `completeGroup` is called. */
  listReadyGroups(listing: File[], nowMs: number): ReadyGroup<File>[] {
    if (this.previousListingMs === undefined) this.addFirstListing(listing, nowMs);
    else this.addListing(listing, nowMs);
    this.previousListingMs = nowMs;
    if (!listing.some(({ name }) => this.states.get(name)!.pending)) return [];
    const readyGroups = groupFiles(listing).filter((files) => this.isReady(files, nowMs));
    const movedGroups = new Set(readyGroups.filter((files) => files.every((file) => this.isMoved(file))));
    for (const files of movedGroups) this.completeGroup(files);
    return readyGroups
      .filter((files) => !movedGroups.has(files))
      .map((files) => ({ files, arrivedMs: Math.max(...this.getStates(files).map(({ arrivedMs }) => arrivedMs)) }))
      .sort((a, b) => a.arrivedMs - b.arrivedMs || compareWriteTimes(a.files[0], b.files[0]));
  }

  /** Records that this version of `files` needs no further analysis, in this run or a later one. */
  completeGroup(files: File[]): void {
    for (const state of this.getStates(files)) Object.assign(state, { pending: undefined, wasEmitted: true });
    this.options.ledger.write(files.map((file) => [file.name, { signature: getSignature(file) }]));
  }

  /**
   * Schedules a retry of `files`, which could not be read, because an instrument may pause while it writes. Returns
   * false if they have been unreadable for too long, however often they were overwritten in that time.
   */
  scheduleRetry(files: File[], nowMs: number): boolean {
    const states = this.getStates(files);
    if (this.isRetryExpired(states, nowMs)) return false;
    for (const { pending, signature } of states) {
      if (pending) pending.failure = { sinceMs: pending.failure?.sinceMs ?? nowMs, signature };
    }
    return true;
  }

  /** The number of listed files that arrived at or after `sinceMs` and await a retry. */
  countRetries(sinceMs: number): number {
    return [...this.states.values()].filter(
      ({ pending, arrivedMs, listedMs }) =>
        pending?.failure && arrivedMs >= sinceMs && listedMs === this.previousListingMs,
    ).length;
  }

  private getStates(files: File[]): FileState[] {
    return files.map(({ name }) => this.states.get(name)!);
  }

  /** A listing is not atomic, and a move between drives is a copy and a deletion, so the two names need not change together. */
  private isMoved({ name }: File): boolean {
    const { signature, changedMs } = this.states.get(name)!;
    const removed = this.removedVersions.get(signature);
    if (!removed || removed.name === name) return false;
    return Math.abs(changedMs - removed.removedMs) <= INCOMPLETE_SETTLE_FACTOR * this.options.settleMs;
  }

  private addFirstListing(listing: File[], nowMs: number): void {
    const { ledger, includesExisting, settleMs, startedMs = Infinity } = this.options;
    const common = { changedMs: nowMs, listedMs: nowMs };
    const listedSignatures = new Map(listing.map((file) => [file.name, getSignature(file)]));
    for (const [name, { signature, isSkipped }] of ledger.entries ?? []) {
      const isCompleted = !(isSkipped && includesExisting);
      if (isCompleted && listedSignatures.get(name) !== signature)
        this.removedVersions.set(signature, { name, removedMs: nowMs });
      this.states.set(name, { ...common, signature, size: 0, arrivedMs: 0, wasEmitted: true });
    }
    const skippedFiles: File[] = [];
    for (const file of listing) {
      const { name, size, modifiedMs } = file;
      const [entry, signature] = [ledger.entries?.get(name), getSignature(file)];
      const isNew = Boolean(ledger.entries) || (modifiedMs >= startedMs && modifiedMs <= nowMs + settleMs);
      const isPending =
        entry?.signature === signature ? entry.isSkipped && includesExisting : isNew || includesExisting;
      const pending = isPending ? { sinceMs: nowMs, rewriteCount: 0 } : undefined;
      const arrivedMs = Math.min(nowMs, modifiedMs);
      this.states.set(name, { ...common, signature, size, arrivedMs, pending, wasEmitted: !isPending });
      if (!isPending && !entry) skippedFiles.push(file);
    }
    ledger.write(skippedFiles.map((file) => [file.name, { signature: getSignature(file), isSkipped: true }]));
  }

  private addListing(listing: File[], nowMs: number): void {
    const listedNames = new Set(listing.map(({ name }) => name));
    const expiredNames: string[] = [];
    for (const [name, { listedMs, signature, pending }] of this.states) {
      if (listedNames.has(name)) continue;
      if (listedMs === this.previousListingMs && !pending)
        this.removedVersions.set(signature, { name, removedMs: nowMs });
      // An unmounted network drive may list as empty.
      if (nowMs - listedMs > STATE_RETENTION_MS && listing.length) expiredNames.push(name);
    }
    for (const name of expiredNames) this.states.delete(name);
    if (expiredNames.length) this.options.ledger.write(expiredNames.map((name) => [name, undefined]));
    for (const [signature, { removedMs }] of this.removedVersions) {
      if (nowMs - removedMs > STATE_RETENTION_MS) this.removedVersions.delete(signature);
    }
    for (const file of listing) this.updateFileState(file, nowMs);
  }

  private updateFileState(file: File, nowMs: number): void {
    const { name, size } = file;
    const [previous, signature] = [this.states.get(name), getSignature(file)];
    if (previous?.signature === signature) return void (previous.listedMs = nowMs);
    if (previous && !previous.pending) this.removedVersions.set(previous.signature, { name, removedMs: nowMs });
    const pending = previous?.pending ?? { sinceMs: nowMs, rewriteCount: 0 };
    if (previous && size <= previous.size) pending.rewriteCount++;
    // A waveform that grows is still being written, which may take any time.
    else if (!hasImageExtension(name)) pending.failure = undefined;
    const times = { changedMs: nowMs, arrivedMs: nowMs, listedMs: nowMs };
    this.states.set(name, { ...times, signature, size, pending, wasEmitted: previous?.wasEmitted ?? false });
  }

  private isRetryExpired(states: FileState[], nowMs: number): boolean {
    const timeoutMs = INCOMPLETE_SETTLE_FACTOR * this.options.settleMs;
    return states.some(({ pending }) => pending?.failure && nowMs - pending.failure.sinceMs >= timeoutMs);
  }

  private isReady(files: File[], nowMs: number): boolean {
    const states = this.getStates(files);
    const pendingStates = states.filter(({ pending }) => pending);
    if (!pendingStates.length) return false;
    if (this.isRetryExpired(states, nowMs)) return true;
    if (pendingStates.every(({ pending, signature }) => pending!.failure?.signature === signature)) return false;

    // An instrument overwrites channel files one at a time, so the group may still mix two acquisitions.
    const isPartlyOverwritten =
      pendingStates.length < states.length && pendingStates.some(({ wasEmitted }) => wasEmitted);
    const settleMs = this.options.settleMs * (isPartlyOverwritten ? INCOMPLETE_SETTLE_FACTOR : 1);
    const unchangedMs = nowMs - Math.max(...states.map(({ changedMs }) => changedMs));
    if (unchangedMs >= settleMs) return true;

    // A file that is overwritten more often than `settleMs` never settles. An incomplete image is detected when it is
    // read. A waveform may not be, so it must have been rewritten repeatedly, and its channels must be in a pause.
    const modifiedTimesMs = files.map(({ modifiedMs }) => modifiedMs);
    const isInPause = files.length === 1 || unchangedMs > Math.max(...modifiedTimesMs) - Math.min(...modifiedTimesMs);
    return (
      isInPause &&
      states.every(
        ({ pending }, i) =>
          pending &&
          nowMs - pending.sinceMs >= settleMs &&
          (hasImageExtension(files[i].name) || pending.rewriteCount >= 2),
      )
    );
  }
}
