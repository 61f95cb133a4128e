import type { Capture, InputFile, RgbaImage } from "../core/capture.ts";
import { InputError } from "../core/errors.ts";
import type { Host } from "../core/host.ts";
import type { Settings } from "../core/settings.ts";
import { makeNamesUnique } from "./common/channels.ts";
import { listFileUnits } from "./companions.ts";
import { groupByChannelTag } from "./group.ts";
import { loadPairReader, loadReader } from "./registry.ts";
import { detectImageFormat, readImage } from "./image/image.ts";
import { describeSampleQuality } from "./quality.ts";
import { resolveSampleRate } from "./sampleRate.ts";
import {
  checkSizeLimit,
  createCorruptFileError,
  createNoSamplesError,
  createUnsupportedContentError,
} from "./common/errors.ts";
import type { FileContent, Recording } from "./common/reader.ts";

export interface OpenedCapture<T = Capture> {
  files: string[];
  capture: T;
}

type Decoder = Pick<Host, "decodeImage">;

/**
 * Opens one group of files for analysis. Returns one capture if their contents show that they are the channels of one
 * acquisition, and otherwise one per file. Throws `InputError` or `MissingInputError` for invalid input.
 */
export async function openCaptures(files: InputFile[], settings: Settings, host: Decoder): Promise<OpenedCapture[]> {
  const opened = await readCaptures(files, settings, host);
  for (const { capture } of opened) {
    if (capture.kind === "waveform" && capture.otherContent) throw createUnsupportedContentError(capture.otherContent);
  }
  return opened;
}

/** Like `openCaptures`, but also returns content that can be inspected but not analyzed, such as a spectrum. */
export async function readCaptures(
  files: InputFile[],
  settings: Settings,
  host: Decoder,
): Promise<OpenedCapture<FileContent | RgbaImage>[]> {
  const captures: (FileContent | RgbaImage)[] = [];
  const units = listFileUnits(files);
  for (const [file, sampleFile] of units) {
    try {
      captures.push(await openUnit(file, sampleFile, settings, host));
    } catch (error) {
      if (units.length > 1 && error instanceof InputError) {
        throw new InputError(error.code, `${file.name}: ${error.message}`, { cause: error });
      }
      throw error;
    }
  }
  const recordings = captures.filter((capture) => capture.kind === "waveform");
  if (units.length > 1 && recordings.length === units.length) {
    const difference = JOIN_CRITERIA.find(({ getValue }) => new Set(recordings.map(getValue)).size > 1)?.name;
    const reason = recordings.some(({ channels }) => channels.length > 1)
      ? "one of them contains several channels"
      : difference && `they differ in ${difference}`;
    if (!reason)
      return [
        {
          files: files.map(({ name }) => name),
          capture: finalizeRecording(
            joinRecordings(
              units.map(([file]) => file),
              recordings,
            ),
            settings,
          ),
        },
      ];
    for (const { notes } of recordings) notes.push(`Not joined with the similarly named files: ${reason}.`);
  }
  return captures.map((capture, i) => ({
    files: units[i].map(({ name }) => name),
    capture: capture.kind === "waveform" ? finalizeRecording(capture, settings) : capture,
  }));
}

/** Files are joined only if each of these values is equal in all of them. */
const JOIN_CRITERIA: { name: string; getValue(recording: Recording): unknown }[] = [
  { name: "format", getValue: ({ format, otherContent }) => format + otherContent },
  { name: "length", getValue: ({ channels, segments }) => `${channels[0].length} ${segments ?? 1}` },
  { name: "sample rate", getValue: ({ channels }) => channels[0].sampleIntervalS?.toPrecision(4) },
  { name: "trigger time", getValue: ({ triggerTimestamp }) => triggerTimestamp },
];

async function loadBytes(file: InputFile): Promise<Uint8Array> {
  checkSizeLimit(file.size, "file size");
  const bytes = await file.bytes().catch((error: unknown) => {
    if (!isIoError(error)) throw error;
    throw new InputError("unreadable-file", `The file could not be read: ${error.message}`, { cause: error });
  });
  if (!bytes.length) throw new InputError("empty-file", "The file is empty. Copy or export the file again.");
  return bytes;
}

async function openUnit(file: InputFile, sampleFile: InputFile | undefined, settings: Settings, host: Decoder) {
  const bytes = await loadBytes(file);
  if (sampleFile) {
    const readPair = await loadPairReader(bytes, sampleFile.name);
    return validateRecording(readPair(bytes, await loadBytes(sampleFile), settings));
  }
  const imageFormat = detectImageFormat(bytes);
  if (imageFormat) return readImage(bytes, imageFormat, host);
  const readContent = await loadReader(bytes, file.name, settings);
  const content = await readContent(bytes, settings);
  return content.kind === "waveform" ? validateRecording(content) : content;
}

/** Browsers report a failed read as a `DOMException`, and Node as an error with a `syscall`. */
function isIoError(error: unknown): error is Error {
  return error instanceof DOMException || (error instanceof Error && "syscall" in error);
}

function validateRecording(recording: Recording): Recording {
  const channels = recording.channels.filter(({ length }) => length > 0);
  if (!channels.length) throw createNoSamplesError();
  if (channels.some(({ scale, offset }) => !scale || !Number.isFinite(scale + offset))) {
    throw createCorruptFileError("the vertical scale is zero, or the scale or offset is not finite");
  }
  return { ...recording, channels };
}

function joinRecordings(files: InputFile[], recordings: Recording[]): Recording {
  const labels = new Map(groupByChannelTag(files).flatMap((group) => group.map(({ item, label }) => [item, label])));
  return {
    ...recordings[0],
    channels: recordings.map(({ channels: [channel] }, i) => ({
      ...channel,
      name: labels.get(files[i]) ?? channel.name,
    })),
    notes: [...new Set(recordings.flatMap(({ notes }) => notes))],
  };
}

function finalizeRecording(waveform: Recording, settings: Settings): Recording {
  const { channels, notes: rateNotes } = resolveSampleRate(makeNamesUnique(waveform.channels), settings);
  const segments = waveform.segments && waveform.segments > 1 ? waveform.segments : undefined;
  const segmentNote = segments ? [`This is segment ${settings.segment ?? 1} of ${segments}.`] : [];
  return {
    ...waveform,
    channels,
    segments,
    notes: [...waveform.notes, ...rateNotes, ...segmentNote, ...channels.flatMap(describeSampleQuality)],
  };
}
