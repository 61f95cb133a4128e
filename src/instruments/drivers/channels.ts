import { zipSync } from "fflate";
import { createChannel, type Channel, type SampleArray } from "../../core/capture.ts";
import { range } from "../../dsp/statistics.ts";
import { decodeSamples, getBytesPerSample, type SampleType } from "../../importers/common/bytes.ts";
import { writeNpy, writeNpyScalar } from "../../importers/numpy/npyWriter.ts";
import { InstrumentError, UnsupportedInstrumentError } from "../errors.ts";
import type { Session } from "../session.ts";
import { checkTransferSize } from "../transports/byteReader.ts";
import { MAX_SOURCE_COUNT, type AcquiredData } from "./driver.ts";

/** A constant, so that equal samples give equal files. */
const ARCHIVE_DATE = new Date(2000, 0);

export function parseBoolean(reply: string | undefined): boolean {
  return /^(\+?1|ON)$/i.test(reply ?? "");
}

/** The symbol of a Keysight unit name: "V", "W" or "A". Undefined for any other reply. */
export function parseUnitName(reply: string | undefined): string | undefined {
  return /^(VOLT|WATT|AMP)/i.exec(reply ?? "")?.[0][0];
}

/**
 * The channel numbers that `sources` name, or else the displayed channels among the first four. A channel is never turned
 * on, because that can halve the sample rate of the others.
 */
export async function selectChannelNumbers(
  session: Session,
  sources: string[] | undefined,
  getDisplayQuery: (channelNumber: number) => string,
): Promise<number[]> {
  const requested = sources?.map((source) => {
    const digit = /^(?:C|CH|CHAN|CHANNEL)?([1-8])$/.exec(source)?.[1];
    if (digit) return Number(digit);
    throw new UnsupportedInstrumentError(`${source} is not a channel of this oscilloscope. Expected 1 to 8.`);
  });
  const displayed: number[] = [];
  for (const channelNumber of new Set(requested ?? range(1, MAX_SOURCE_COUNT + 1))) {
    if (parseBoolean(await session.queryOptional(getDisplayQuery(channelNumber)))) displayed.push(channelNumber);
    else if (requested) throw new InstrumentError(`Channel ${channelNumber} is off or absent. Turn it on.`);
  }
  if (displayed.length) return displayed;
  throw new InstrumentError("Channels 1 to 4 are off. Turn one on, or select another with --sources.");
}

/** Reads the block that `query` returns, which must hold `expectedCount` values if that is specified. */
export async function querySamples(
  session: Session,
  query: string,
  type: SampleType,
  { expectedCount, isLittleEndian }: { expectedCount?: number; isLittleEndian?: boolean } = {},
): Promise<SampleArray> {
  const bytes = await session.queryBlock(query);
  const count = bytes.length / getBytesPerSample(type);
  if (count > 0 && count === (expectedCount ?? Math.floor(count))) return decodeSamples(bytes, type, isLittleEndian);
  throw new InstrumentError(
    `${query} returned ${bytes.length} bytes. Expected ${expectedCount ?? "some"} ${type} values.`,
  );
}

export function createTimedChannel(name: string, codes: SampleArray, intervalS: number, originS: number): Channel {
  return { ...createChannel(name, codes, intervalS), timeOriginSamples: originS / intervalS };
}

export function createPeakDetectError(name: string): InstrumentError {
  return new InstrumentError(`${name} holds minima and maxima, not samples. Set the acquisition mode to Sample.`);
}

/**
 * Reads each source and stores them as an NPZ archive in Infiniium's layout, which keeps every channel's codes, scale and
 * time origin.
 */
export async function readWaveformFile<Source>(
  sources: Source[],
  readChannel: (source: Source) => Promise<Channel>,
  baudHz?: number,
): Promise<AcquiredData> {
  const members: Record<string, Uint8Array> = baudHz ? { "SymbolRate.npy": writeNpyScalar(baudHz) } : {};
  let byteCount = 0;
  for (const source of sources) {
    const { name, codes, scale, offset, unit, sampleIntervalS = 0, timeOriginSamples = 0 } = await readChannel(source);
    if (!(sampleIntervalS > 0)) throw new InstrumentError(`${name} has a sample interval of ${sampleIntervalS} s.`);
    checkTransferSize((byteCount += codes.byteLength));
    members[`${name}.Data.npy`] = writeNpy([codes]);
    const axes = { XInc: sampleIntervalS, XOrg: timeOriginSamples * sampleIntervalS, YInc: scale, YOrg: offset };
    for (const [key, value] of Object.entries(unit ? { ...axes, YUnits: unit } : axes)) {
      members[`${name}.${key}.npy`] = writeNpyScalar(value);
    }
  }
  return { extension: "npz", bytes: zipSync(members, { level: 0, mtime: ARCHIVE_DATE }) as Uint8Array<ArrayBuffer> };
}
