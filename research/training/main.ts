import { Command } from "commander";
import type { DetectorTrainingOptions } from "./detector/train.ts";
import type { EyeTrainingOptions } from "./eye/train.ts";
import { startNativeBackend } from "./native.ts";

const program = new Command("npm run train --");
const parseCount = (text: string) => Number.parseInt(text);

program
  .command("eye")
  .description("simulate eyes on all cores, train the eye model on them, and write models/eye")
  .option("--steps <count>", "training steps", parseCount)
  .option("--batch-size <count>", "examples per step", parseCount)
  .option("--examples <count>", "the size of the data set", parseCount)
  .option("--initial-model <directory>", "start from the weights of this model")
  .action(async (options: EyeTrainingOptions) => {
    console.log(startNativeBackend());
    await (await import("./eye/train.ts")).trainEye(options);
  });

program
  .command("osnr")
  .description("simulate the missing shards of the data set, train the OSNR model, and write models/osnr")
  .option("--steps <count>", "training steps", parseCount)
  .option("--initial-model <directory>", "start from the weights of this model")
  .action(async (options: { steps?: number; initialModel?: string }) => {
    startNativeBackend();
    await (await import("./osnr/train.ts")).trainOsnrModel(options);
  });

program
  .command("emulator")
  .description("simulate eyes, train the emulator that calibration starts from, and write models/emulator.json")
  .option("--steps <count>", "training steps", parseCount)
  .action(async (options: { steps?: number }) => {
    startNativeBackend();
    await (await import("./emulator/train.ts")).trainEmulator(options);
  });

program
  .command("detector")
  .description("render the missing shards of the data set, train the region classifier, and write models/detector")
  .option("--steps <count>", "training steps", parseCount)
  .option("--shards <count>", "the size of the data set, in shards of 200 scenes", parseCount)
  .option("--data-directory <directory>", "where the shards are cached")
  .action(async (options: DetectorTrainingOptions) => {
    startNativeBackend();
    await (await import("./detector/train.ts")).trainDetector(options);
  });

program
  .command("score-detector")
  .description("run plot detection on rendered scenes that training has not seen")
  .option("--scenes <count>", "the number of scenes", parseCount, 300)
  .action(async ({ scenes }: { scenes: number }) => (await import("./detector/score.ts")).scoreDetector(scenes));

await program.parseAsync();
