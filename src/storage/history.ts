import type { DBSchema, IDBPDatabase, IDBPTransaction, StoreNames } from "idb";
import type { Profile } from "../core/settings.ts";
import { createDatabaseOpener } from "./connection.ts";
import { captureMigration, detailsMigration, profileMigration } from "./migration.ts";
import type { ResultDetails, StoredCapture, CompleteCapture } from "./record.ts";
import { FORMAT_VERSION } from "./versionedJson.ts";

interface Schema extends DBSchema {
  captures: { key: string; value: StoredCapture };
  files: { key: string; value: Blob[] };
  details: { key: string; value: ResultDetails[] };
  profiles: { key: string; value: Profile };
}

export type CapturePatch = Pick<StoredCapture, "id"> & Partial<StoredCapture>;

const CAPTURE_STORES = ["captures", "files", "details"] as const;
/** Records read or written in one task, so that the page stays responsive. */
export const PAGE_SIZE = 200;

let closeListener: (() => void) | undefined;

/** Calls `listener` after the browser has closed or deleted the database. The next access opens it again. */
export function onDatabaseClosed(listener: () => void): void {
  closeListener = listener;
}

const openDatabase = createDatabaseOpener<Schema>("lightbench", FORMAT_VERSION, {
  upgrade(db, oldVersion, _newVersion, transaction) {
    if (oldVersion === 0) createStores(db);
    else if (oldVersion === 1) void migrateVersion1(transaction);
  },
  onClosed: () => closeListener?.(),
});

function createStores(db: IDBPDatabase<Schema>): void {
  db.createObjectStore("captures", { keyPath: "id" });
  db.createObjectStore("files");
  db.createObjectStore("details");
  db.createObjectStore("profiles", { keyPath: "name" });
}

/**
 * Rewrites every record within the upgrade transaction. A failed write aborts it, which leaves version 1 intact. An
 * invalid record stays unchanged, so that it does not block access to the others.
 */
async function migrateVersion1(
  transaction: IDBPTransaction<Schema, StoreNames<Schema>[], "versionchange">,
): Promise<void> {
  const migrations = [
    ["captures", captureMigration],
    ["details", detailsMigration],
    ["profiles", profileMigration],
  ] as const;
  for (const [name, migration] of migrations) {
    for await (const cursor of transaction.objectStore(name)) {
      const { data, error } = migration.safeParse(cursor.value);
      if (error) console.error(`Record ${cursor.key} of store ${name} was not migrated:`, error);
      else await cursor.update(data as never);
    }
  }
}

export async function readAllCaptures(): Promise<StoredCapture[]> {
  const db = await openDatabase();
  const captures: StoredCapture[] = [];
  for (let lastId = ""; ; lastId = captures.at(-1)!.id) {
    const page = await db.getAll("captures", IDBKeyRange.lowerBound(lastId, true), PAGE_SIZE);
    captures.push(...page);
    if (page.length < PAGE_SIZE) return captures;
  }
}

export async function readCaptures(ids: string[]): Promise<(StoredCapture | undefined)[]> {
  const { store } = (await openDatabase()).transaction("captures");
  return Promise.all(ids.map((id) => store.get(id)));
}

export async function readFiles(id: string): Promise<Blob[]> {
  return (await (await openDatabase()).get("files", id)) ?? [];
}

export async function readDetails(id: string): Promise<ResultDetails[]> {
  return (await (await openDatabase()).get("details", id)) ?? [];
}

export async function writeCaptures(captures: StoredCapture[]): Promise<void> {
  const { store, done } = (await openDatabase()).transaction("captures", "readwrite");
  await Promise.all([done, ...captures.map((capture) => store.put(capture))]);
}

export async function writeFiles(id: string, blobs: Blob[]): Promise<void> {
  await (await openDatabase()).put("files", blobs, id);
}

export async function writeCompleteCapture({ capture, blobs, details }: CompleteCapture): Promise<void> {
  const transaction = (await openDatabase()).transaction(CAPTURE_STORES, "readwrite");
  await Promise.all([
    transaction.done,
    transaction.objectStore("captures").put(capture),
    transaction.objectStore("files").put(blobs, capture.id),
    transaction.objectStore("details").put(details, capture.id),
  ]);
}

/** Updates only the fields in each patch, which preserves another tab's writes to the others. Skips erased captures. */
export async function patchCaptures(patches: (CapturePatch & { details?: ResultDetails[] })[]): Promise<void> {
  const transaction = (await openDatabase()).transaction(["captures", "details"], "readwrite");
  const captures = transaction.objectStore("captures");
  const writes = patches.map(async ({ details, ...patch }) => {
    const stored = await captures.get(patch.id);
    if (!stored) return;
    await captures.put({ ...stored, ...patch });
    if (details) await transaction.objectStore("details").put(details, patch.id);
  });
  await Promise.all([transaction.done, ...writes]);
}

export async function eraseCaptures(ids: string[]): Promise<void> {
  const transaction = (await openDatabase()).transaction(CAPTURE_STORES, "readwrite");
  const erasures = CAPTURE_STORES.flatMap((name) => ids.map((id) => transaction.objectStore(name).delete(id)));
  await Promise.all([transaction.done, ...erasures]);
}

export async function readProfiles(): Promise<Profile[]> {
  return (await openDatabase()).getAll("profiles");
}

export async function writeProfile(profile: Profile): Promise<void> {
  await (await openDatabase()).put("profiles", profile);
}

export async function eraseProfile(name: string): Promise<void> {
  await (await openDatabase()).delete("profiles", name);
}
