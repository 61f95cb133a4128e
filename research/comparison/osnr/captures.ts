import { createChannel, type Channel } from "../../../src/core/capture.ts";
import { Random } from "../../../src/dsp/random.ts";
import { WINDOW_SAMPLES } from "../../../src/inference/papers/windowInput.ts";
import { simulateCoherent } from "../../../src/simulator/coherent/link.ts";
import type { CoherentLink } from "../../../src/simulator/coherent/bench.ts";
import { loadOrCompute, loadValue } from "../../training/cache.ts";
import { OUTPUT_DIRECTORY } from "../outputDirectory.ts";
import { drawSetup } from "./bench.ts";

export const CAPTURE_SAMPLES = 16_384;
export const CAPTURE_WINDOWS = CAPTURE_SAMPLES / WINDOW_SAMPLES;

/**
 * The first three sets total the paper's 76,800 windows, 25% of them for testing. "unseen" has a new receiver per
 * capture.
 */
export const SETS = {
  training: { first: 0, count: 3400 },
  validation: { first: 3400, count: 200 },
  test: { first: 3600, count: 1200 },
  unseen: { first: 4800, count: 600 },
};
export type SetName = keyof typeof SETS;

export const SHARD_CAPTURES = 200;
export const SHARD_COUNT = (SETS.unseen.first + SETS.unseen.count) / SHARD_CAPTURES;
const SEED = 7_000_000;

export interface LabeledCapture {
  link: CoherentLink;
  /** XI, XQ, YI and YQ. */
  channels: Channel[];
}

function createSetup(index: number) {
  const random = new Random(SEED + index);
  return { ...drawSetup(index, index < SETS.unseen.first, random), random };
}

/** Returns the true link parameters of each capture in `set`, without simulating samples. */
export function listLinks(set: SetName): CoherentLink[] {
  return Array.from({ length: SETS[set].count }, (_, i) => createSetup(SETS[set].first + i).link);
}

function simulateCodes(index: number): Int8Array {
  const { link, bench, random } = createSetup(index);
  return simulateCoherent(link, bench, CAPTURE_SAMPLES, random).codes;
}

function createLabeledCapture(index: number, codes: Int8Array): LabeledCapture {
  const channels = ["XI", "XQ", "YI", "YQ"].map((name, i) =>
    createChannel(name, codes.subarray(i * CAPTURE_SAMPLES, (i + 1) * CAPTURE_SAMPLES)),
  );
  return { link: createSetup(index).link, channels };
}

export function sliceChannels(channels: Channel[], start: number): Channel[] {
  return channels.map(({ name, codes }) => createChannel(name, codes.subarray(start)));
}

export function simulateCapture(index: number): LabeledCapture {
  return createLabeledCapture(index, simulateCodes(index));
}

export function loadOrComputeCached<T>(name: string, compute: () => T | Promise<T>): Promise<T> {
  return loadOrCompute(getCachePath(name), compute);
}

function getCachePath(name: string): string {
  return `${OUTPUT_DIRECTORY}/osnr/${name}`;
}

export async function simulateShard(shard: number): Promise<void> {
  await loadOrComputeCached(`captures-${shard}`, () =>
    Array.from({ length: SHARD_CAPTURES }, (_, i) => simulateCodes(shard * SHARD_CAPTURES + i)),
  );
}

/** The shards that hold the first `count` captures of `set`. */
export function listShards(set: SetName, count = SETS[set].count): number[] {
  return Array.from({ length: Math.ceil(count / SHARD_CAPTURES) }, (_, i) => SETS[set].first / SHARD_CAPTURES + i);
}

export function readCaptures(set: SetName, count?: number): LabeledCapture[] {
  return listShards(set, count)
    .map((shard) => {
      const start = shard * SHARD_CAPTURES;
      const shardCodes = loadValue<Int8Array[]>(getCachePath(`captures-${shard}`));
      if (!shardCodes) throw new Error("The OSNR captures have not been simulated. Run: npm run compare -- simulate");
      return shardCodes.map((codes, i) => createLabeledCapture(start + i, codes));
    })
    .flat()
    .slice(0, count);
}
