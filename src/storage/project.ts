import {
  BlobReader,
  BlobWriter,
  TextReader,
  TextWriter,
  ZipReader,
  ZipWriter,
} from "@zip.js/zip.js/lib/zip-core-native.js";
import type { FileEntry } from "@zip.js/zip.js";
import { getErrorMessage, InputError } from "../core/errors.ts";
import type { Limits } from "../core/limits.ts";
import type { Profile } from "../core/settings.ts";
import { z } from "../core/zod.ts";
import { captureMigration, detailsMigration, profileMigration } from "./migration.ts";
import { captureSchema, indexSchema } from "./projectSchema.ts";
import type { CompleteCapture } from "./record.ts";
import { createHeader, createWrongFileError, parseRecord, readVersion } from "./versionedJson.ts";

interface ProjectSettings {
  profiles: Profile[];
  limits: Limits;
}

export interface Project extends ProjectSettings {
  /** Read one at a time, so that a project can exceed the memory and a corrupt capture affects no other. */
  captures: { id: string; read(): Promise<CompleteCapture> }[];
}

const INDEX_PATH = "project.json";
const getCapturePath = (captureIndex: number) => `captures/${captureIndex}/capture.json`;
const getFilePath = (captureIndex: number, fileIndex: number) => `captures/${captureIndex}/file-${fileIndex}`;

const MAX_JSON_BYTES = 2 ** 26;
/**
 * `writeProject` does not compress, but a user may have zipped the entries again. Beyond `MAX_INFLATED_BYTES`, the entries
 * may total only this many times the size of the file.
 */
const MAX_COMPRESSION_RATIO = 20;
const MAX_INFLATED_BYTES = 2 ** 27;
/** Images are already compressed and noisy samples barely compress, so entries are stored without compression. */
const ZIP_OPTIONS = { level: 0, useWebWorkers: false, checkSignature: true };

const indexMigration = z.looseObject({ profiles: z.array(profileMigration) });
const recordMigration = captureMigration.extend({ details: detailsMigration });

/** JSON with tagged objects for non-finite numbers and for `Float32Array`s. */
function encodeJson(value: unknown): TextReader {
  const text = JSON.stringify(value, (_key, field: unknown) => {
    if (typeof field === "number" && !Number.isFinite(field)) return { $number: String(field) };
    if (!(field instanceof Float32Array)) return field;
    const bytes = new Uint8Array(field.buffer, field.byteOffset, field.byteLength);
    return { $float32: btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join("")) };
  });
  return new TextReader(text);
}

async function decodeJson(entry: FileEntry): Promise<unknown> {
  if (entry.uncompressedSize > MAX_JSON_BYTES) throw new RangeError(`it exceeds ${MAX_JSON_BYTES} bytes`);
  return JSON.parse(await entry.getData(new TextWriter()), (_key, field: Record<string, unknown> | null) => {
    if (typeof field?.$number === "string") return Number(field.$number);
    if (typeof field?.$float32 !== "string") return field;
    return new Float32Array(Uint8Array.from(atob(field.$float32), (character) => character.charCodeAt(0)).buffer);
  });
}

export async function writeProject(
  captures: AsyncIterable<CompleteCapture> | CompleteCapture[],
  settings: ProjectSettings,
): Promise<Blob> {
  const zip = new ZipWriter(new BlobWriter(), ZIP_OPTIONS);
  const ids: string[] = [];
  for await (const { capture, blobs, details } of captures) {
    const { id, deletedAt: _deletedAt, ...fields } = capture;
    await zip.add(getCapturePath(ids.length), encodeJson({ ...fields, details }));
    for (const [index, blob] of blobs.entries()) await zip.add(getFilePath(ids.length, index), new BlobReader(blob));
    ids.push(id);
  }
  await zip.add(INDEX_PATH, encodeJson({ ...createHeader("project"), ...settings, captures: ids }));
  return zip.close();
}

type Entries = Map<string, FileEntry>;

async function listEntries(file: Blob): Promise<Entries> {
  const entries = await new ZipReader(new BlobReader(file), ZIP_OPTIONS).getEntries().catch((error: unknown) => {
    throw createWrongFileError("project", error);
  });
  // zip.js stops inflating an entry at its declared size.
  const inflatedBytes = entries.reduce((byteCount, entry) => byteCount + entry.uncompressedSize, 0);
  if (inflatedBytes > Math.max(MAX_INFLATED_BYTES, MAX_COMPRESSION_RATIO * file.size)) {
    throw new InputError(
      "invalid-project",
      `This project file inflates to ${Math.ceil(inflatedBytes / 2 ** 20)} MiB. The limit for a compressed one is ` +
        `${MAX_INFLATED_BYTES / 2 ** 20} MiB or ${MAX_COMPRESSION_RATIO} times its size.`,
    );
  }
  return new Map(entries.flatMap((entry) => (entry.directory ? [] : [[entry.filename, entry]])));
}

async function readEntry<T>(entries: Entries, path: string, decode: (entry: FileEntry) => Promise<T>): Promise<T> {
  const entry = entries.get(path);
  if (!entry) throw new InputError("invalid-project", `The project file has no entry ${path}.`);
  return decode(entry).catch((cause: unknown) => {
    throw new InputError("invalid-project", `The project file's entry ${path} is corrupt: ${getErrorMessage(cause)}`, {
      cause,
    });
  });
}

export async function readProject(file: Blob): Promise<Project> {
  const entries = await listEntries(file);
  if (!entries.has(INDEX_PATH)) throw createWrongFileError("project");
  const indexJson = await readEntry(entries, INDEX_PATH, decodeJson);
  const version = readVersion("project", indexJson);
  const parseVersioned = <T>(schema: z.ZodType<T>, migration: z.ZodType, json: unknown) =>
    parseRecord("project", schema, version === 1 ? parseRecord("project", migration, json) : json);

  async function readCapture(id: string, index: number): Promise<CompleteCapture> {
    const json = await readEntry(entries, getCapturePath(index), decodeJson);
    const { details, ...fields } = parseVersioned(captureSchema, recordMigration, json);
    const paths = fields.files.map((_name, fileIndex) => getFilePath(index, fileIndex));
    // A capture has either all of its files or none.
    const storedPaths = paths.some((path) => entries.has(path)) ? paths : [];
    const blobs = await Promise.all(
      storedPaths.map((path) => readEntry(entries, path, (entry) => entry.getData(new BlobWriter()))),
    );
    return { capture: { id, ...fields }, blobs, details } as CompleteCapture;
  }

  const { captures: ids, ...settings } = parseVersioned(indexSchema, indexMigration, indexJson);
  return { ...settings, captures: ids.map((id, index) => ({ id, read: () => readCapture(id, index) })) };
}
