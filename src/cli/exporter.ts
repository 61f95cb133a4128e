import { extname, resolve } from "node:path";
import { InputError } from "../core/errors.ts";
import type { ExportEntry } from "../export/entry.ts";
import type { ExportKind } from "../export/exporters.ts";
import { prepareOutputFile } from "../platform/node/files.ts";

export interface ExportFlags {
  out?: string[];
  force?: boolean;
}

/** Validates each `--out` path and returns the function that writes all of them, or undefined without `--out`. */
export async function prepareExports({ out, force }: ExportFlags) {
  if (!out) return undefined;
  const { EXPORTS } = await import("../export/exporters.ts");
  const targets = [...new Map(out.map((path) => [resolve(path), path])).values()].map((path) => {
    const kind = extname(path).slice(1).toLowerCase();
    if (!Object.hasOwn(EXPORTS, kind)) {
      throw new InputError("invalid-output", `${path}: --out takes a name ending in .csv, .json or .html.`);
    }
    const serializeEntries = async (entries: ExportEntry[]) =>
      EXPORTS[kind as ExportKind].write(
        kind === "html" ? await (await import("./reportFiles.ts")).addReportFiles(entries) : entries,
      );
    return { serializeEntries, writeOutput: prepareOutputFile(path, force) };
  });
  return async (entries: ExportEntry[]) => {
    // A path that fails must not prevent the others, since the results are lost when the process exits.
    const messages: string[] = [];
    for (const { serializeEntries, writeOutput } of targets) {
      await writeOutput(await serializeEntries(entries)).catch((error: unknown) => {
        if (!(error instanceof InputError)) throw error;
        messages.push(error.message);
      });
    }
    if (messages.length) throw new InputError("invalid-output", messages.join(" "));
  };
}
