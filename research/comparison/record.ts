import { readFileSync, writeFileSync } from "node:fs";
import { cpus } from "node:os";
import type { Comparison, ComparisonRow } from "../../src/core/comparison.ts";
import { PAPER_CLASSES } from "../../src/core/parameters.ts";
import { writeModel } from "../training/frozen.ts";
import { startNativeBackend } from "../training/native.ts";
import { annotateComparison } from "./annotations.ts";
import { buildLightbenchRows as buildEyeRows } from "./eye/lightbench.ts";
import { ALL_REPEATS, type Repeats } from "./eye/sets.ts";
import { eyeStudy } from "./eye/study.ts";
import { computeFirstLayerResponse } from "./firstLayer.ts";
import { SAMPLE_RATE_HZ } from "./osnr/bench.ts";
import { buildLightbenchRows as buildOsnrRows } from "./osnr/lightbench.ts";
import { osnrStudy } from "./osnr/study.ts";
import { readRun, readWeights } from "./runs.ts";
import { SHIPPED_MODELS } from "./shipped/models.ts";

const RECORD_PATH = "models/comparison.json";

const roundNumber = (_: string, value: unknown) =>
  typeof value === "number" && !Number.isInteger(value) ? Number(value.toPrecision(5)) : value;

/** Writes the two shipped paper models and `models/comparison.json`. */
export async function recordComparison(): Promise<void> {
  startNativeBackend();
  const runs = { ...eyeStudy.runs, ...osnrStudy.runs };
  for (const { runId, fitDetails, writeExample } of SHIPPED_MODELS) {
    await writeModel(runs[runId]().network, readWeights(runId), fitDetails(readRun<never>(runId).predictions));
    writeExample();
  }
  const comparison: Comparison = {
    machines: {
      training: [...new Set(Object.keys(runs).map((id) => readRun(id).machine))].join("; "),
      timing: `${cpus()[0].model}, one core; the networks in WebAssembly`,
    },
    classes: PAPER_CLASSES,
    eye: await eyeStudy.buildPeerRows(),
    osnr: await osnrStudy.buildPeerRows(),
    firstLayer: computeFirstLayerResponse(readWeights("optinception"), SAMPLE_RATE_HZ),
  };
  await writeRecord(comparison, ALL_REPEATS);
}

/** Measures Lightbench's rows again, and keeps the recorded rows of the other methods. */
export async function updateLightbenchRows(repeats: Repeats): Promise<void> {
  await writeRecord(JSON.parse(readFileSync(RECORD_PATH, "utf8")), repeats);
}

async function writeRecord(peers: Comparison, repeats: Repeats): Promise<void> {
  const isPeer = ({ origin }: ComparisonRow) => origin !== "lightbench";
  const comparison = annotateComparison({
    ...peers,
    eye: [...peers.eye.filter(isPeer), ...(await buildEyeRows(repeats))],
    osnr: [...peers.osnr.filter(isPeer), ...(await buildOsnrRows())],
  });
  writeFileSync(RECORD_PATH, `${JSON.stringify(comparison, roundNumber)}\n`);
  console.table(comparison.eye, ["id", "jointAccuracy", "published"]);
  console.table(comparison.osnr, ["id", "maeDb", "windowMaeDb", "unseenMaeDb", "published"]);
}
