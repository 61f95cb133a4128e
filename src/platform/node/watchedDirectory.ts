import { fstatSync, statSync } from "node:fs";
import { join, relative, sep } from "node:path";
import type { InputFile } from "../../core/capture.ts";
import { InputError } from "../../core/errors.ts";
import type { Settings } from "../../core/settings.ts";
import type { DirectoryAccess } from "../../monitor/directorySource.ts";
import { type FileStat, getSignature } from "../../monitor/directoryWatcher.ts";
import { analyze } from "../../pipeline/analyze.ts";
import { toInputFile } from "./files.ts";
import { nodeHost } from "./host.ts";
import { listFiles } from "./listing.ts";

/** Reads the listed version of `file` once. */
function toVersionedInputFile(file: FileStat): InputFile {
  let bytes: Uint8Array | undefined;
  async function readVersion(): Promise<Uint8Array> {
    const content = await toInputFile(file).bytes();
    const stats = statSync(file.name, { throwIfNoEntry: false });
    if (stats && getSignature({ size: stats.size, modifiedMs: stats.mtimeMs }) === getSignature(file)) return content;
    throw new InputError("unreadable-file", "The file changed while it was read.");
  }
  return { name: file.name, size: file.size, bytes: async () => (bytes ??= await readVersion()) };
}

/** Returns a function that omits the files to which stdout and stderr are redirected. It checks each path once. */
function createOutputFilter(): (files: FileStat[]) => FileStat[] {
  const outputs = [process.stdout, process.stderr]
    .map(({ fd }) => fstatSync(fd, { bigint: true }))
    .filter((stats) => stats.isFile());
  let isOutputByName = new Map<string, boolean>();
  function isOutput(path: string): boolean {
    const stats = outputs.length ? statSync(path, { bigint: true, throwIfNoEntry: false }) : undefined;
    return outputs.some(({ dev, ino }) => dev === stats?.dev && ino === stats.ino);
  }
  return (files) => {
    isOutputByName = new Map(files.map(({ name }) => [name, isOutputByName.get(name) ?? isOutput(name)]));
    return files.filter(({ name }) => !isOutputByName.get(name));
  };
}

/** Omits `excludedPaths` and the files to which this process's output is redirected. */
export function openWatchedDirectory(
  directory: string,
  excludedPaths: (string | undefined)[],
  settings: Settings,
): DirectoryAccess<FileStat> {
  const toForwardSlashes = (path: string) => path.replaceAll(sep, "/");
  const toInnerPath = (path: string) => toForwardSlashes(relative(directory, path));
  const removeOwnOutput = createOutputFilter();
  return {
    async listFiles() {
      const { files, failures } = await listFiles([directory], excludedPaths, { isEmptyAllowed: true });
      const messages = failures.map(({ files: [path], message }) => `${path}: ${message}`);
      const isLost = failures.length > 0 && !toInnerPath(failures[0].files[0]);
      if (isLost) return { files: [], warnings: [], errorMessage: messages[0] };
      return {
        files: removeOwnOutput(files).map((file) => ({ ...file, name: toInnerPath(file.name) })),
        warnings: messages,
      };
    },
    async analyzeFiles(files, signal) {
      const inputs = files.map((file) =>
        toVersionedInputFile({ ...file, name: toForwardSlashes(join(directory, file.name)) }),
      );
      const loadFile = async ({ name, bytes }: InputFile) => ({
        name,
        blob: new Blob([(await bytes()) as Uint8Array<ArrayBuffer>]),
      });
      // Decoded images are freed, and timers and signals are handled, only between event loop iterations.
      await new Promise(setImmediate);
      return {
        results: await analyze(inputs, settings, nodeHost, { signal }),
        loadFiles: () => Promise.all(inputs.map(loadFile)),
      };
    },
  };
}
