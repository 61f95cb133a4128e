#!/usr/bin/env node
import { Argument, Command } from "commander";
import { version } from "../../package.json";
import { REFERENCE_KINDS } from "../core/noiseReference.ts";
import { z } from "../core/zod.ts";
import { staleAfterSchema } from "../monitor/timeout.ts";
import { runWithDeadlockGuard } from "../platform/node/eventLoop.ts";
import { reportFatalError } from "./errors.ts";
import { addLimit, addSettingFlags, createArgumentParser } from "./flags.ts";
import { addInstrumentFlags, addSimulationFlags } from "./instrumentFlags.ts";
import { escapeControlCharacters, handleOutputErrors } from "./terminal.ts";

const DEFAULT_PORT = 1550;
const DEFAULT_SETTLE_S = 1;
const PATHS = ["<paths...>", "files, or directories to read recursively"] as const;
const LIMIT = ["--limit <name=range>", "osnrDb=30.., tdecqDb=..3.4 or format=PAM4; repeatable", addLimit] as const;
const LABELS = ["--labels <csv>", "true values, by file (default: parsed from the paths)"] as const;
const FORCE = ["--force", "let --out replace a file"] as const;
const OUT = ["--out <file>", "also save as .csv, .json or an .html report; repeatable", addPath] as const;

const parseCount = createArgumentParser(z.int("expected an integer from 1").min(1));
const parsePort = createArgumentParser(z.int("expected an integer from 0 to 65535").min(0).max(65_535));
const parseSettleTime = createArgumentParser(z.number("expected a number from 0.05 to 3600 s").min(0.05).max(3600));
const parseStaleTime = createArgumentParser(staleAfterSchema);

function addPath(path: string, paths: string[] = []): string[] {
  return [...paths, path];
}

const program = new Command("lightbench")
  .description("Optical link monitoring from eye screenshots and sample dumps.")
  .version(version)
  .configureOutput({ outputError: (text, write) => write(text.split("\n").map(escapeControlCharacters).join("\n")) })
  .addHelpText(
    "after",
    "\nExit status: 0 all ok; 1 a capture was refused, needs input, failed or did not pass; 2 usage error.",
  )
  .exitOverride();

// Each command's module is imported only when it runs.
addSettingFlags(program.command("analyze").alias("analyse"))
  .description("estimate format, baud rate, shaping, roll-off, OSNR and dispersion")
  .argument(...PATHS)
  .option("--json", "print one JSON line for each result")
  .option("--details", "print each capture in full, as for a single one")
  .option(...LIMIT)
  .option(...OUT)
  .option(...FORCE)
  .action(async (paths, flags) => (await import("./commands/analyze.ts")).runAnalyze(paths, flags));

addSettingFlags(program.command("inspect"), ["Reading samples:"])
  .description("show the channels and samples that files contain")
  .argument(...PATHS)
  .option("--json", "print one JSON line for each capture")
  .action(async (paths, flags) => (await import("./commands/inspect.ts")).runInspect(paths, flags));

addSettingFlags(program.command("evaluate"))
  .description("compare estimates with true values")
  .argument(...PATHS)
  .option(...LABELS)
  .option("--json", "print the scores as one JSON line")
  .option("--matrices <directory>", "save each confusion matrix as PNG, SVG and CSV")
  .option(...OUT)
  .option(...FORCE)
  .action(async (paths, flags) => (await import("./commands/evaluate.ts")).runEvaluate(paths, flags));

addSettingFlags(program.command("calibrate"))
  .description("fit a profile to 10 or more labeled captures of one bench")
  .argument(...PATHS)
  .option(...LABELS)
  .requiredOption("--out <file>", "where to save the profile, which includes the specified settings")
  .option("--name <name>", "the name of the bench (default: the name of the --out file)")
  .option(...FORCE)
  .option("--json", "print the errors as one JSON line")
  .action(async (paths, flags) => (await import("./commands/calibrate.ts")).runCalibrate(paths, flags));

addSettingFlags(program.command("reference"))
  .description("save a profile with the noise of a coherent bench, which analyses then subtract")
  .addArgument(new Argument("<kind>", "no signal light, or a transmitter with no amplifier").choices(REFERENCE_KINDS))
  .argument("<files...>", "the file or the channel files of one capture")
  .requiredOption("--out <file>", "where to save the profile, which includes the specified settings")
  .option(...FORCE)
  .action(async (kind, paths, flags) => (await import("./commands/reference.ts")).runReference(kind, paths, flags));

addSettingFlags(addInstrumentFlags(program.command("watch")))
  .description("analyze each new file in a directory, or each acquisition of an instrument")
  .argument("<source>", "a directory, or a VISA resource string such as TCPIP::HOST::hislip0::INSTR")
  .option("--json", "print one JSON line for each result")
  .option("--details", "print each capture in full")
  .option(...LIMIT)
  .option("--existing", "also analyze the files that already exist")
  .option("--settle <s>", "how long a file must stay unchanged", parseSettleTime, DEFAULT_SETTLE_S)
  .option("--no-resume", "forget which files earlier runs analyzed in this directory")
  .option("--stale-after <s>", "fail when no capture arrives for this long", parseStaleTime)
  .option("--baseline", "say what has changed since the first capture")
  .option("--save-events <directory>", "save the capture at each change of the verdict")
  .option("--metrics-port <n>", "serve Prometheus metrics on this loopback port", parsePort)
  .option("--count <n>", "stop after this many captures", parseCount)
  .option("--fail-fast", "stop at the first capture that is not ok or does not pass")
  .action(async (source, flags) => (await import("./commands/watch.ts")).runWatch(source, flags));

addInstrumentFlags(program.command("serve"))
  .description("serve the app to this computer only")
  .option("--port <n>", "the TCP port", parsePort, DEFAULT_PORT)
  .option("--instrument <resource>", "offer this instrument on the Watch page: TCPIP::HOST::hislip0::INSTR")
  .action(async (flags) => (await import("./commands/serve.ts")).runServe(flags));

addSimulationFlags(program.command("simulate"))
  .description("run a simulated SCPI instrument on this computer")
  .option("--port <n>", "one port for all protocols (default: 4880, 5025 or 4000, and 1861)", parsePort)
  .action(async (flags) => (await import("./commands/simulate.ts")).runSimulate(flags));

handleOutputErrors();
await runWithDeadlockGuard(() => program.parseAsync()).catch(reportFatalError);
