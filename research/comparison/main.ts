import { fork } from "node:child_process";
import { once } from "node:events";
import { Command } from "commander";
import { startNativeBackend } from "../training/native.ts";
import { runExperiment } from "./runExperiment.ts";
import { ALL_REPEATS, type Repeats } from "./eye/sets.ts";
import { eyeStudy } from "./eye/study.ts";
import { osnrStudy } from "./osnr/study.ts";

// Runs are timed in CPU seconds, which spinning threads would consume. The malloc thresholds keep freed tensor memory
// in the process for reuse.
Object.assign(process.env, {
  TF_NUM_INTRAOP_THREADS: 1,
  TF_NUM_INTEROP_THREADS: 1,
  OMP_NUM_THREADS: 1,
  MALLOC_MMAP_THRESHOLD_: 2e9,
  MALLOC_TRIM_THRESHOLD_: 4e9,
});

const STUDIES = [osnrStudy, eyeStudy];
const RUNS = { ...osnrStudy.runs, ...eyeStudy.runs };

const program = new Command("npm run compare --")
  .description("Runs the unfinished parts of the three steps below. An interrupted run resumes where it stopped.")
  .option("--minutes <count>", "training time for each network", Number, 10)
  .option("--jobs <count>", "number of concurrent processes", Number, 1);
const getOptions = () => program.opts<{ minutes: number; jobs: number }>();

/** Runs this program once per argument list, `jobs` at a time. A failed task does not stop the others. */
async function runChildProcesses(tasks: string[][]): Promise<void> {
  const { minutes, jobs } = getOptions();
  const failed: string[] = [];
  async function runWorker() {
    for (let task = tasks.shift(); task; task = tasks.shift()) {
      const [status] = await once(fork(process.argv[1], [...task, `--minutes=${minutes}`]), "exit");
      if (status !== 0) failed.push(task.join(" "));
    }
  }
  await Promise.all(Array.from({ length: jobs }, runWorker));
  if (failed.length > 0) throw new Error(`These steps failed: ${failed.join(", ")}`);
}

const simulateDatasets = () =>
  runChildProcesses(
    Array.from({ length: getOptions().jobs }, (_, job) => ["shards", `${job}`, `${getOptions().jobs}`]),
  );
const trainRuns = (ids: string[]) =>
  runChildProcesses((ids.length > 0 ? ids : Object.keys(RUNS)).map((id) => ["run", id]));
const recordResults = async () => (await import("./record.ts")).recordComparison();

program.action(() =>
  simulateDatasets()
    .then(() => trainRuns([]))
    .then(recordResults),
);
program.command("simulate").description("simulate both data sets").action(simulateDatasets);
program
  .command("train [runs...]")
  .description(`train and test these, or all: ${Object.keys(RUNS).join(", ")}`)
  .action(trainRuns);
program
  .command("record")
  .description("measure the other methods; write models/comparison.json and the two paper models")
  .action(recordResults);

program
  .command("lightbench")
  .description("measure only Lightbench's rows again, and keep the other rows of models/comparison.json")
  .option("--training-repeats <count>", "training images of each combination", Number, ALL_REPEATS.trainingRepeats)
  .option("--test-repeats <count>", "test images of each combination", Number, ALL_REPEATS.testRepeats)
  .action(async (repeats: Repeats) => (await import("./record.ts")).updateLightbenchRows(repeats));

program.command("shards <first> <stride>", { hidden: true }).action(async (first: string, stride: string) => {
  const shards = STUDIES.flatMap((study) =>
    Array.from({ length: study.shardCount }, (_, shard) => () => study.simulateShard(shard)),
  );
  for (let index = Number(first); index < shards.length; index += Number(stride)) await shards[index]();
});

program.command("run <id>", { hidden: true }).action(async (id: string) => {
  if (!Object.hasOwn(RUNS, id)) program.error(`There is no run named ${id}.`);
  await runExperiment(id, RUNS[id], getOptions().minutes, startNativeBackend());
});

await program.parseAsync();
