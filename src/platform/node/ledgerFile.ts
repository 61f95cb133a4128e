import { createHash } from "node:crypto";
import { appendFileSync, existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import envPaths from "env-paths";
import { z } from "../../core/zod.ts";
import type { Ledger, LedgerEntry } from "../../monitor/ledger.ts";

/** The file is rewritten once it has this many more lines than twice its entries. */
const MAX_EXCESS_LINE_COUNT = 1000;

/** One JSON line for each change. A null entry is a deletion. */
const lineSchema = z.tuple([
  z.string(),
  z.object({ signature: z.string(), isSkipped: z.literal(true).optional() }).nullable(),
]);

/** A path in the user's state directory, which the watched directory's real path determines. */
export function getDefaultLedgerPath(realDirectoryPath: string): string {
  const hash = createHash("sha256").update(realDirectoryPath).digest("hex").slice(0, 32);
  return join(envPaths("lightbench", { suffix: "" }).log, `watch-${hash}.jsonl`);
}

/** Undefined for a line that a power failure or a full disk truncated. Its file is then analyzed again. */
function parseLine(line: string) {
  try {
    return lineSchema.safeParse(JSON.parse(line)).data;
  } catch {
    return undefined;
  }
}

function serializeChanges(changes: Iterable<[string, LedgerEntry | undefined]>): string {
  return Array.from(changes, (change) => `${JSON.stringify(change)}\n`).join("");
}

/**
 * An append-only ledger. Writes are synchronous, so a killed process loses none. Unless `shouldResume`, the first write
 * replaces the stored entries. `onError` receives the error of a failed write, and the next write tries again.
 */
export function openLedgerFile(path: string, shouldResume: boolean, onError: (error: unknown) => void): Ledger {
  const entries = new Map<string, LedgerEntry>();
  const applyChange = (name: string, entry?: LedgerEntry | null) =>
    entry ? entries.set(name, entry) : entries.delete(name);
  const isResumed = shouldResume && existsSync(path);
  if (isResumed) {
    for (const change of readFileSync(path, "utf8").split("\n").map(parseLine)) if (change) applyChange(...change);
  }
  let lineCount = Infinity;

  function rewriteFile(): void {
    const temporaryPath = `${path}.${process.pid}.tmp`;
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(temporaryPath, serializeChanges(entries));
    renameSync(temporaryPath, path);
    lineCount = entries.size;
  }

  return {
    entries: isResumed ? new Map(entries) : undefined,
    write(changes) {
      for (const change of changes) applyChange(...change);
      lineCount += changes.length;
      try {
        if (lineCount > 2 * entries.size + MAX_EXCESS_LINE_COUNT) rewriteFile();
        else appendFileSync(path, serializeChanges(changes));
      } catch (error) {
        lineCount = Infinity;
        onError(error);
      }
    },
  };
}
