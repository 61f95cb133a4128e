import { randomUUID } from "node:crypto";
import {
  accessSync,
  constants,
  existsSync,
  readFileSync,
  realpathSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { chmod, readFile, rename, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { getSystemErrorMap } from "node:util";
import type { InputFile } from "../../core/capture.ts";
import { InputError } from "../../core/errors.ts";
import type { FileStat } from "../../monitor/directoryWatcher.ts";

/** Node's errors for a file above 2 GiB, a text above 512 MiB and a path with a null byte. They have no `errno`. */
const FILE_ERROR_CODES = ["ERR_FS_FILE_TOO_LARGE", "ERR_STRING_TOO_LONG", "ERR_INVALID_ARG_VALUE"];

/** Returns a text such as "no such file or directory". Rethrows `error` if a file or a path is not its cause. */
export function describeFileError(error: unknown): string {
  const { errno, code = "", message } = error as NodeJS.ErrnoException;
  if (errno === undefined && !FILE_ERROR_CODES.includes(code)) throw error;
  return getSystemErrorMap().get(errno ?? 0)?.[1] ?? message;
}

/**
 * One blocking read is much faster than the many small reads of `fs/promises`. The result is not a `Buffer`, whose
 * `slice` shares memory where callers expect a copy.
 */
export function readFileBytes(path: string): Uint8Array {
  const { buffer, byteOffset, length } = readFileSync(path);
  return new Uint8Array(buffer, byteOffset, length);
}

export function toInputFile({ name, size }: FileStat): InputFile {
  async function readBytes() {
    try {
      return readFileBytes(name);
    } catch (error) {
      const message = `The file cannot be read: ${describeFileError(error)}.`;
      throw new InputError("unreadable-file", message, { cause: error });
    }
  }
  return { name, size, bytes: readBytes };
}

export function addPathPrefix(path: string, error: InputError): InputError {
  return new InputError(error.code, `${path}: ${error.message}`, { cause: error });
}

/** Reads and parses a profile or a label sheet. The message of any `InputError` starts with `path`. */
export async function parseTextFile<T>(path: string, parse: (text: string) => T): Promise<T> {
  try {
    return parse(new TextDecoder().decode(await readFile(path)));
  } catch (error) {
    throw error instanceof InputError
      ? addPathPrefix(path, error)
      : new InputError("invalid-path", `${path}: ${describeFileError(error)}`, { cause: error });
  }
}

/** A hidden name, which `watch` and directory listings skip, on the file system of `path`. */
function createTemporaryPath(path: string): string {
  return join(dirname(path), `.lightbench-${randomUUID()}.tmp`);
}

/** Writes a temporary file and renames it to `path`, so that a failed write leaves an existing file intact. */
async function writeFileAtomically(path: string, content: string | Uint8Array): Promise<void> {
  const stats = statSync(path, { throwIfNoEntry: false });
  // A rename would replace a pipe or a device, such as /dev/stdout.
  if (stats && !stats.isFile()) return writeFile(path, content);
  const targetPath = stats ? realpathSync(path) : path;
  const temporaryPath = createTemporaryPath(targetPath);
  try {
    await writeFile(temporaryPath, content, { flag: "wx", flush: true, mode: stats?.mode });
    if (stats) await chmod(temporaryPath, stats.mode);
    await rename(temporaryPath, targetPath);
  } finally {
    await rm(temporaryPath, { force: true });
  }
}

function createOutputError(path: string, cause: string, error?: unknown): InputError {
  return new InputError("invalid-output", `${path} cannot be written: ${cause}.`, { cause: error });
}

function checkOverwrite(path: string, shouldOverwrite: boolean): void {
  if (!shouldOverwrite && existsSync(path)) {
    throw new InputError("invalid-output", `${path} exists. Choose another name, or add --force to replace it.`);
  }
}

/** Throws the system's error unless `writeFileAtomically` can write at least one byte to `path`. */
function probeOutputFile(path: string): void {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (stats) accessSync(path, constants.W_OK);
  if (stats && !stats.isFile()) return;
  const temporaryPath = createTemporaryPath(stats ? realpathSync(path) : path);
  try {
    writeFileSync(temporaryPath, "\n", { flag: "wx" });
  } finally {
    if (existsSync(temporaryPath)) rmSync(temporaryPath);
  }
}

/** Validates `path` before the analysis starts, and returns the function that writes to it afterwards. */
export function prepareOutputFile(path: string, shouldOverwrite = false) {
  if (existsSync(path) && statSync(path).isDirectory()) throw createOutputError(path, "it is a directory");
  if (!existsSync(dirname(path))) throw createOutputError(path, "its directory does not exist");
  checkOverwrite(path, shouldOverwrite);
  try {
    probeOutputFile(path);
  } catch (error) {
    throw createOutputError(path, describeFileError(error), error);
  }
  return async (content: string | Uint8Array): Promise<void> => {
    // Another process may have created the file during the analysis.
    checkOverwrite(path, shouldOverwrite);
    await writeFileAtomically(path, content).catch((error: unknown) => {
      throw createOutputError(path, describeFileError(error), error);
    });
  };
}
