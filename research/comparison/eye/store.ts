import { closeSync, existsSync, openSync, readSync } from "node:fs";
import { range } from "../../../src/dsp/statistics.ts";
import { writeFileAtomically } from "../../training/cache.ts";
import { OUTPUT_DIRECTORY } from "../outputDirectory.ts";
import { IMAGE_COUNT } from "./sets.ts";

const SHARD_IMAGES = 108;
export const SHARD_COUNT = IMAGE_COUNT / SHARD_IMAGES;

export function getShard(imageIndex: number): number {
  return Math.floor(imageIndex / SHARD_IMAGES);
}

/** Stores one fixed-size record per image, in one file per shard. Processes share the files through the page cache. */
export function createImageStore(
  name: string,
  recordBytes: number,
  createRecord: (imageIndex: number) => ArrayBufferView,
) {
  const getShardPath = (shard: number) => `${OUTPUT_DIRECTORY}/eye/${name}-${shard}.bin`;
  return {
    /** Skips a shard that exists. */
    write(shard: number): void {
      const path = getShardPath(shard);
      if (existsSync(path)) return;
      const records = range(shard * SHARD_IMAGES, (shard + 1) * SHARD_IMAGES).map((imageIndex) =>
        createRecord(imageIndex),
      );
      writeFileAtomically(
        path,
        Buffer.concat(records.map(({ buffer, byteOffset }) => new Uint8Array(buffer, byteOffset, recordBytes))),
      );
    },
    read(imageIndex: number, record = new Uint8Array(recordBytes)): Uint8Array {
      const file = openSync(getShardPath(getShard(imageIndex)), "r");
      readSync(file, record, 0, recordBytes, (imageIndex % SHARD_IMAGES) * recordBytes);
      closeSync(file);
      return record;
    },
  };
}
