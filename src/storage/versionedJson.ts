import { InputError } from "../core/errors.ts";
import type { z } from "../core/zod.ts";

/**
 * The format version of profiles, project files and the IndexedDB database. `migration.ts` upgrades version 1. Version 3
 * adds optional fields and settings that a reader of version 2 would drop or reject, so version 2 is read unchanged.
 */
export const FORMAT_VERSION = 3;

const FILE_KINDS = {
  profile: { name: "profile", code: "invalid-profile" },
  project: { name: "project file", code: "invalid-project" },
} as const;
type FileKind = keyof typeof FILE_KINDS;

export function createHeader(kind: FileKind) {
  return { format: `lightbench-${kind}`, version: FORMAT_VERSION };
}

export function createWrongFileError(kind: FileKind, cause?: unknown): InputError {
  const { name, code } = FILE_KINDS[kind];
  return new InputError(code, `This is not a Lightbench ${name}, or it is truncated.`, { cause });
}

/** Throws an `InputError` unless `json` has the header of `kind` and a supported version. */
export function readVersion(kind: FileKind, json: unknown): number {
  const { format, version } = Object(json) as { format?: unknown; version?: number };
  if (format !== createHeader(kind).format || !Number.isInteger(version) || version! < 1)
    throw createWrongFileError(kind);
  if (version! <= FORMAT_VERSION) return version!;
  throw new InputError(
    "unsupported-version",
    `This ${FILE_KINDS[kind].name} has format version ${version}, from a newer Lightbench. Update to open it.`,
  );
}

/** Throws an `InputError` that names the first invalid field. */
export function parseRecord<T>(kind: FileKind, schema: z.ZodType<T>, json: unknown): T {
  const { data, error } = schema.safeParse(json);
  if (!error) return data;
  const [{ path, message }] = error.issues;
  const { name, code } = FILE_KINDS[kind];
  throw new InputError(code, `This ${name} is invalid at ${path.join(".")}: ${message}.`);
}
