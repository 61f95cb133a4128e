import fc from "fast-check";
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { type DirectoryAccess, readDirectoryEvents } from "../../src/monitor/directorySource.ts";
import type { FileStat, WatchOptions } from "../../src/monitor/directoryWatcher.ts";
import type { LedgerEntry } from "../../src/monitor/ledger.ts";
import { Monitor, runMonitor } from "../../src/monitor/monitor.ts";
import { createOsnrResult, createRefusal, LIMITS } from "./support.ts";

type Content = "pass" | "fail" | "truncated-file" | "invalid-table";

const HOUR_MS = 3_600_000;
const advanceTime = (seconds: number) => vi.advanceTimersByTimeAsync(1000 * seconds);

/** An in-memory directory. Each `startRun` is a new process or tab, which shares the ledger with the earlier ones. */
function createDirectory() {
  const files = new Map<string, FileStat & { content: Content }>();
  const faults: { warnings: string[]; errorMessage?: string } = { warnings: [] };
  let storedEntries: Map<string, LedgerEntry> | undefined;
  const analyzedNames: string[] = [];

  function writeFile(name: string, content: Content, { modifiedMs = Date.now(), size = 100 } = {}): void {
    files.set(name, { name, content, modifiedMs, size, statusChangedMs: Date.now() });
  }

  async function startRun(options: Partial<WatchOptions> = {}, analysisMs = 0) {
    const access: DirectoryAccess<FileStat & { content: Content }> = {
      listFiles: async () => ({ files: [...files.values()], ...faults }),
      async analyzeFiles(group) {
        if (analysisMs) await new Promise((resolve) => setTimeout(resolve, analysisMs));
        const [{ content }, name] = [group[0], group.map((file) => file.name).join()];
        const isValid = content === "pass" || content === "fail";
        const result = isValid ? createOsnrResult(content === "pass" ? 35 : 25, name) : createRefusal(content, name);
        return { results: [result], loadFiles: async () => [] };
      },
    };
    const ledger: WatchOptions["ledger"] = {
      entries: storedEntries && new Map(storedEntries),
      write(changes) {
        storedEntries ??= new Map();
        for (const [name, entry] of changes) void (entry ? storedEntries.set(name, entry) : storedEntries.delete(name));
      },
    };
    const [states, warnings]: string[][] = [[], []];
    const monitor = new Monitor(
      "directory",
      { limits: LIMITS },
      {
        onFrame: ({ results }) => analyzedNames.push(results[0].files[0]),
        onEvent: ({ type, message }) => type === "warning" && warnings.push(message),
        onChange: ({ state }) => states.at(-1) !== state && states.push(state),
      },
    );
    const controller = new AbortController();
    const readEvents = (signal: AbortSignal) =>
      readDirectoryEvents(access, { settleMs: 1000, ledger, ...options }, signal);
    void runMonitor({ kind: "directory", id: "", name: "", readEvents }, monitor, controller.signal);
    await advanceTime(0);
    return { states, warnings, getState: () => monitor.getStatus().state, stop: () => controller.abort() };
  }

  /** Starts a run, and takes it to the state "pass" with the file `name`. */
  async function startPassingRun(name = "eye.png", modifiedMs?: number) {
    const run = await startRun();
    writeFile(name, "pass", { modifiedMs });
    await advanceTime(2);
    expect(run.getState()).toBe("pass");
    return run;
  }
  return { files, faults, analyzedNames, writeFile, startRun, startPassingRun };
}

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.clearAllTimers().useRealTimers());

describe("readDirectoryEvents with a Monitor", () => {
  test("orders the files that arrive during one analysis by their ctime, not by their date", async () => {
    const { writeFile, startRun, analyzedNames } = createDirectory();
    const run = await startRun({}, 5000);
    writeFile("a.png", "pass");
    await advanceTime(2);
    writeFile("b.png", "pass");
    await advanceTime(2);
    writeFile("c.png", "fail", { modifiedMs: Date.now() - HOUR_MS });
    await advanceTime(16);
    expect(analyzedNames).toEqual(["a.png", "b.png", "c.png"]);
    expect(run.getState()).toBe("fail");
  });

  test("analyzes a file once after it stops growing, and again after it is overwritten", async () => {
    const { writeFile, startRun, analyzedNames } = createDirectory();
    await startRun();
    for (let size = 1; size <= 20; size++) {
      writeFile("a.csv", "pass", { size });
      await advanceTime(0.5);
    }
    expect(analyzedNames).toEqual([]);
    await advanceTime(9);
    expect(analyzedNames).toEqual(["a.csv"]);
    writeFile("a.csv", "pass");
    await advanceTime(9);
    expect(analyzedNames).toEqual(["a.csv", "a.csv"]);
  });

  test.each([
    ["eye.png", 1, 0],
    ["eye.png", 0.2, 0],
    ["eye.png", 0.5, 1],
    ["lane.npy", 1, 0],
    ["lane.npy", 0.2, 0],
  ])("fails if %s is overwritten with a failing eye every %d s, growing by %d", async (name, intervalS, growth) => {
    const { writeFile, startPassingRun } = createDirectory();
    const run = await startPassingRun(name);
    for (let i = 0; i < 10 / intervalS; i++) {
      writeFile(name, "fail", { size: 100 + growth * i });
      await advanceTime(intervalS);
      if (i * intervalS >= 2) expect(run.getState()).toBe("fail");
    }
  });

  test.each([
    ["the same name", () => "eye.png"],
    ["new names", (index: number) => `${index}.png`],
  ])("withdraws a pass, then is unknown, with a truncated image every 4 s under %s", async (_, getName) => {
    const { writeFile, startPassingRun } = createDirectory();
    const run = await startPassingRun();
    for (let i = 0; i < 6; i++) {
      writeFile(getName(i), "truncated-file", { size: 10 + i });
      await advanceTime(4);
      expect(run.getState()).toBe(i ? "unknown" : "pending");
    }
  });

  test("reports a file whose write stalls only once it is complete", async () => {
    const { writeFile, startRun, analyzedNames } = createDirectory();
    const run = await startRun();
    for (let size = 1; size <= 4; size++) {
      writeFile("lane.npy", "truncated-file", { size });
      await advanceTime(4);
    }
    writeFile("lane.npy", "pass");
    await advanceTime(9);
    expect([analyzedNames, run.states]).toEqual([["lane.npy"], ["waiting", "pass"]]);
  });

  test("retains the verdict of a newer file when the retry of an older one expires", async () => {
    const { writeFile, startRun, analyzedNames } = createDirectory();
    const run = await startRun();
    writeFile("1.png", "truncated-file");
    await advanceTime(1);
    writeFile("2.png", "fail");
    await advanceTime(9);
    expect([analyzedNames, run.getState()]).toEqual([["2.png", "1.png"], "fail"]);
  });

  test.each([true, false])("retains that verdict if both files are in one listing (ctime: %s)", async (hasCtime) => {
    const { files, writeFile, startPassingRun } = createDirectory();
    const run = await startPassingRun();
    writeFile("1.png", "truncated-file");
    await advanceTime(0.01);
    writeFile("2.png", "fail");
    if (!hasCtime) for (const file of files.values()) delete file.statusChangedMs;
    await advanceTime(9);
    expect(run.getState()).toBe("fail");
  });

  test("orders files by arrival, whatever their modification times", async () => {
    const { writeFile, startPassingRun } = createDirectory();
    const run = await startPassingRun("ahead.png", Date.now() + HOUR_MS);
    writeFile("older.png", "fail", { modifiedMs: Date.now() - HOUR_MS });
    await advanceTime(2);
    expect(run.getState()).toBe("fail");
  });

  test("gives no pass if an older copy and a new file arrive in one listing without a ctime", async () => {
    const { files, writeFile, startPassingRun } = createDirectory();
    const run = await startPassingRun();
    writeFile("new.png", "pass");
    writeFile("older.png", "fail", { modifiedMs: Date.now() - HOUR_MS });
    for (const file of files.values()) delete file.statusChangedMs;
    await advanceTime(2);
    expect(run.getState()).toBe("fail");
    writeFile("newest.png", "pass");
    await advanceTime(2);
    expect(run.getState()).toBe("pass");
  });

  test("becomes stale when saving stops", async () => {
    const run = await createDirectory().startPassingRun();
    await advanceTime(61);
    expect(run.states).toEqual(["waiting", "pass", "stale"]);
  });

  test("gives no pass for an old existing file, and skips one whose time is in the future", async () => {
    const [first, second] = [createDirectory(), createDirectory()];
    first.writeFile("old.png", "pass", { modifiedMs: Date.now() - HOUR_MS });
    second.writeFile("ahead.png", "pass", { modifiedMs: Date.now() + HOUR_MS });
    const run = await first.startRun({ includesExisting: true });
    await second.startRun({ startedMs: Date.now() });
    await advanceTime(2);
    expect([run.states, first.analyzedNames, second.analyzedNames]).toEqual([["waiting", "stale"], ["old.png"], []]);
  });

  test("ignores side files, and warns once of each that had to be read", async () => {
    const { writeFile, startPassingRun, analyzedNames } = createDirectory();
    const run = await startPassingRun();
    writeFile("a1.png", "fail");
    for (let size = 1; size <= 3; size++) {
      for (const name of ["a1.set", "a1.SETX", "trend.jsonl", "a1.dat", "notes.txt"])
        writeFile(name, "invalid-table", { size });
      await advanceTime(3);
    }
    expect([run.states, analyzedNames]).toEqual([
      ["waiting", "pass", "pending", "fail"],
      ["eye.png", "a1.png"],
    ]);
    expect(run.warnings.map((message) => message.split(" ")[0])).toEqual(["a1.dat", "notes.txt"]);
  });

  test("does not take an invalid file of the captures' own type for a side file", async () => {
    const { writeFile, startPassingRun } = createDirectory();
    const run = await startPassingRun("1.csv");
    writeFile("2.csv", "invalid-table");
    await advanceTime(8);
    expect(run.getState()).toBe("unknown");
  });

  test("gives no pass while a batch that ends in a failure is analyzed", async () => {
    const { writeFile, startRun } = createDirectory();
    const run = await startRun({}, 700);
    for (const [i, content] of (["pass", "pass", "fail"] as const).entries())
      writeFile(`${i}.png`, content, { modifiedMs: i });
    await advanceTime(9);
    expect(run.states).toEqual(["waiting", "pending", "fail"]);
  });

  test("retains a failure when its file is deleted and an earlier pass is moved", async () => {
    const { files, writeFile, startPassingRun } = createDirectory();
    const run = await startPassingRun();
    writeFile("2.png", "fail");
    await advanceTime(2);
    writeFile("archive/eye.png", "pass", files.get("eye.png"));
    for (const name of ["eye.png", "2.png"]) files.delete(name);
    await advanceTime(5);
    expect(run.getState()).toBe("fail");
  });

  test.each(["neither name", "both names", "no run", "a new file under the old name"])(
    "does not analyze a moved file again if a listing has %s",
    async (variant) => {
      const { files, writeFile, startRun, startPassingRun, analyzedNames } = createDirectory();
      const run = await startPassingRun();
      const original = files.get("eye.png");
      if (variant === "no run") run.stop();
      if (variant !== "both names") files.delete("eye.png");
      if (variant === "neither name") await advanceTime(0.5);
      writeFile("old/eye.png", "pass", original);
      if (variant === "both names") await advanceTime(0.5);
      files.delete("eye.png");
      const newName = variant.startsWith("a new file") ? "eye.png" : "2.png";
      writeFile(newName, "fail");
      if (variant === "no run") await startRun();
      await advanceTime(5);
      expect(analyzedNames).toEqual(["eye.png", newName]);
    },
  );

  test("waits for all channels, also while they are overwritten one at a time", async () => {
    const { writeFile, startRun, analyzedNames } = createDirectory();
    await startRun();
    for (const delayS of [0.5, 3]) {
      writeFile("C1run.trc", "pass");
      await advanceTime(delayS);
      writeFile("C2run.trc", "pass");
      await advanceTime(9);
    }
    expect(analyzedNames).toEqual(["C1run.trc,C2run.trc", "C1run.trc,C2run.trc"]);
  });

  test("is stale while the directory is unreachable, and repeats no file afterwards", async () => {
    const { faults, startPassingRun, analyzedNames } = createDirectory();
    const run = await startPassingRun();
    faults.errorMessage = "The directory cannot be read.";
    await advanceTime(3);
    delete faults.errorMessage;
    faults.warnings = ["locked cannot be read."];
    await advanceTime(3);
    expect(run.states).toEqual(["waiting", "pass", "stale", "pass"]);
    expect([analyzedNames, run.warnings]).toEqual([["eye.png"], faults.warnings]);
  });

  test("analyzes a skipped existing file when a later run includes existing files", async () => {
    const { writeFile, startRun, analyzedNames } = createDirectory();
    writeFile("old.png", "pass");
    for (const [includesExisting, expectedCount] of [
      [false, 0],
      [false, 0],
      [true, 1],
      [true, 1],
    ] as const) {
      const run = await startRun({ includesExisting });
      await advanceTime(3);
      run.stop();
      expect(analyzedNames).toHaveLength(expectedCount);
    }
  });

  test("analyzes each file exactly once for any order of saves and restarts", async () => {
    const actions = fc.array(fc.tuple(fc.constantFrom("save", "stop", "start"), fc.nat(20), fc.boolean()), {
      maxLength: 25,
    });
    const property = fc.asyncProperty(actions, async (steps) => {
      const { files, writeFile, startRun, analyzedNames } = createDirectory();
      let run = await startRun({}, 300);
      for (const [action, delayTenths, includesExisting] of [...steps, ["start", 150, false] as const]) {
        if (action === "save") writeFile(`${files.size}.png`, "pass");
        else run.stop();
        if (action === "start") run = await startRun({ includesExisting }, 300);
        await advanceTime(delayTenths / 10);
      }
      run.stop();
      expect(analyzedNames.toSorted()).toEqual([...files.keys()].toSorted());
    });
    await fc.assert(property, { seed: 1, numRuns: 30 });
  });
});
