import { InvalidArgumentError, Option, type Command } from "commander";
import { z } from "../core/zod.ts";
import { DATA_KINDS, MAX_SOURCE_COUNT, type DataKind } from "../instruments/drivers/driver.ts";
import {
  CUE_NAMES,
  CUES,
  DEFAULT_SAMPLE_COUNT,
  DIALECT_NAMES,
  parseCue,
  type Cue,
} from "../instruments/simulated/options.ts";
import { createArgumentParser } from "./flags.ts";
import { formatTable } from "./terminal.ts";

export const DEFAULT_INTERVAL_S = 1;
export const DEFAULT_TIMEOUT_S = 30;

export interface InstrumentFlags {
  acquire?: DataKind;
  sources?: string[];
  /** In seconds. */
  interval?: number;
  /** In seconds. */
  timeout?: number;
}

export interface ScheduledCue {
  cue: Cue;
  delayS: number;
}

const parseInterval = createArgumentParser(z.number("expected a number from 0 to 86400 s").min(0).max(86_400));
const parseTimeout = createArgumentParser(z.number("expected a number from 0.1 to 3600 s").min(0.1).max(3600));
const parseSampleCount = createArgumentParser(z.int("expected an integer from 1000 to 5e7").min(1000).max(5e7));
// A source becomes part of a command, so it may contain letters and digits only.
const parseSources = createArgumentParser(
  z
    .array(
      z
        .string()
        .regex(/^[a-z\d]+$/i, "expected channels such as 1,2,3,4 or CHAN1A")
        .toUpperCase(),
    )
    .max(MAX_SOURCE_COUNT, `expected at most ${MAX_SOURCE_COUNT} channels`)
    .refine((sources) => new Set(sources).size === sources.length, "expected each channel once"),
);

function addScheduledCue(text: string, schedule: ScheduledCue[] = []): ScheduledCue[] {
  const [name, delay = "0"] = text.split("@");
  const cue = parseCue(name);
  if (cue) return [...schedule, { cue, delayS: parseInterval(delay) }];
  throw new InvalidArgumentError(`Expected one of ${CUE_NAMES.join(", ")}.`);
}

/** The flags of `watch` and `serve` that select what an instrument acquires. */
export function addInstrumentFlags(command: Command): Command {
  const options = [
    new Option("--acquire <kind>", "what to read from FlexDCA (default: by its mode)").choices(DATA_KINDS),
    new Option("--sources <list>", "up to four channels: 1,2,3,4 or CHAN1A").argParser(parseSources),
    new Option("--interval <s>", `the time between acquisitions (default: ${DEFAULT_INTERVAL_S})`).argParser(
      parseInterval,
    ),
    new Option("--timeout <s>", `the longest wait for a reply or a trigger (default: ${DEFAULT_TIMEOUT_S})`).argParser(
      parseTimeout,
    ),
  ];
  for (const option of options) command.addOption(option.helpGroup("An instrument:"));
  return command;
}

/** The names of the instrument flags that are set. */
export function listInstrumentFlags(flags: InstrumentFlags): string[] {
  const names = ["acquire", "sources", "interval", "timeout"] as const;
  return names.filter((name) => flags[name] !== undefined).map((name) => `--${name}`);
}

export function addSimulationFlags(command: Command): Command {
  return command
    .addOption(new Option("--dialect <name>", "whose commands it has").choices(DIALECT_NAMES).default("flexdca"))
    .option("--coherent", "four channels of DP-16QAM in place of one of PAM4; not for flexdca")
    .option("--samples <n>", "the record length", parseSampleCount, DEFAULT_SAMPLE_COUNT)
    .option("--cue <name@s>", "give a cue this many seconds after the start: fail@20; repeatable", addScheduledCue)
    .option("--log", "print each command that it receives")
    .addHelpText(
      "after",
      ["\nCues, which can also be typed while it runs:", ...formatTable(Object.entries(CUES), "  ")].join("\n"),
    );
}
