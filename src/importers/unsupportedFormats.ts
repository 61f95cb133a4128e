import type { InputErrorCode } from "../core/codes/codes.ts";
import { InputError } from "../core/errors.ts";

const SAVE_AS_IMAGE = "Save the eye as a PNG or JPEG image.";
const SAVE_AS_CSV = "Save the samples as CSV.";
const EXTRACT_ARCHIVE = "Extract it and open the files in it.";
const OPEN_SUPPORTED_FILE = "Open a screenshot or a waveform file.";
const KEYSIGHT_EXPORT = "Save the waveform as a pattern waveform (.csv) or as Y values (.txt).";

const matchPrefix =
  (...signatures: string[]) =>
  (head: string) =>
    signatures.some((signature) => head.startsWith(signature));
/** Markup may follow a byte order mark and whitespace. */
const matchMarkup = (pattern: RegExp) => (head: string) =>
  /^(\xef\xbb\xbf)?\s*<[?!a-z]{3}/i.test(head) && pattern.test(head);
const matchZip = (pattern: RegExp) => (head: string) => head.startsWith("PK\x03\x04") && pattern.test(head);

const UNSUPPORTED_SIGNATURES: [isMatch: (head: string) => boolean, description: string, remedy: string][] = [
  [matchPrefix("version https://git-lfs"), "a Git LFS pointer, not the data", "Fetch the file with `git lfs pull`."],
  [matchPrefix("/annex/objects/"), "a git-annex pointer, not the data", "Fetch the file with `git annex get`."],
  [
    matchMarkup(/<(Dca|Infiniium)File[^]*(Database|ColorGrade|Lengths=)/),
    "a Keysight eye database, whose encoding is not published",
    `${KEYSIGHT_EXPORT} A screenshot of the eye works too.`,
  ],
  [matchMarkup(/<(Dca|Infiniium)File/), "a Keysight internal file, whose encoding is not published", KEYSIGHT_EXPORT],
  [
    matchMarkup(/<(!doctype html|html|head|body)\b/i),
    "a web page (HTML)",
    "If it came from a link, download the file itself.",
  ],
  [matchMarkup(/<svg\b/), "an SVG drawing", SAVE_AS_IMAGE],
  [matchMarkup(/>/), "an XML document", OPEN_SUPPORTED_FILE],
  [matchPrefix("%PDF-"), "a PDF document", SAVE_AS_IMAGE],
  [matchPrefix("%!PS", "\xc5\xd0\xd3\xc6"), "a PostScript drawing", SAVE_AS_IMAGE],
  [(head) => /^.{4}ftyp(hei[cx]|mif1|avif)/s.test(head), "a HEIC or AVIF image", SAVE_AS_IMAGE],
  [(head) => /^(.{4}ftyp|RIFF.{4}AVI )/s.test(head), "a video", SAVE_AS_IMAGE],
  [(head) => /^RIFF.{4}WAVE/s.test(head), "a WAV audio file", SAVE_AS_CSV],
  [
    matchZip(/\[Content_Types\]\.xml|_rels\/|docProps\/|xl\/|opendocument/),
    "an office document or workbook",
    `${SAVE_AS_CSV} ${SAVE_AS_IMAGE}`,
  ],
  [matchPrefix("\xd0\xcf\x11\xe0\xa1\xb1"), "an office document or workbook", `${SAVE_AS_CSV} ${SAVE_AS_IMAGE}`],
  [
    matchPrefix(
      "\x1f\x8b\x08\0",
      "\x1f\x8b\x08\x08",
      "7z\xbc\xaf",
      "Rar!\x1a",
      "\xfd7zXZ",
      "BZh91AY",
      "\x28\xb5\x2f\xfd",
    ),
    "a compressed archive",
    EXTRACT_ARCHIVE,
  ],
  [matchPrefix("\x7fELF", "MZ\x90\0"), "an executable", OPEN_SUPPORTED_FILE],
  [matchPrefix("\0\x05\x16\x07", "\0\0\0\x01Bud1"), "macOS directory metadata", OPEN_SUPPORTED_FILE],
  [matchPrefix("TDSm"), "a LabVIEW TDMS file, which Lightbench cannot read", SAVE_AS_CSV],
  [
    matchPrefix("MAGIC 1000\r\n", "MAGIC 2000\r\n", "MAGIC 3000\r\n"),
    "a Tektronix AWG pattern, not a capture",
    OPEN_SUPPORTED_FILE,
  ],
  [(head) => /^\s*(\{\s*"|\[\s*[{["])/.test(head), "a JSON document", OPEN_SUPPORTED_FILE],
  [matchPrefix("# Created by Octave"), "in Octave's text format", "Save it with `save -v7`."],
];

/** Formats without a signature, and supported formats whose signature is missing. */
const EXTENSIONS: [pattern: RegExp, code: InputErrorCode, message: string][] = [
  [
    /\.wfm$/i,
    "unsupported-format",
    "This .wfm file is not from a Tektronix oscilloscope, and Rigol's and Keysight's are not published. Save the waveform as BIN or CSV.",
  ],
  [
    /\.(wfmx|cgsx|cgsi|osc)$/i,
    "unsupported-format",
    `This is a Keysight internal file, whose encoding is not published. ${KEYSIGHT_EXPORT}`,
  ],
  [
    /\.(wdf|wvf|psdata)$/i,
    "unsupported-format",
    `This is a Yokogawa or Pico file, which Lightbench cannot read. ${SAVE_AS_CSV}`,
  ],
  [
    /\.(pkl|pickle)$/i,
    "unsupported-format",
    "This is a Python pickle, which cannot be opened safely. Save the array with `numpy.save`.",
  ],
  [
    /\.(png|jpe?g|gif|bmp|webp|tiff?|mat|np[yz]|h5|hdf5|trc|isf)$/i,
    "corrupt-file",
    "The file's signature does not match its extension: it is corrupt, truncated or misnamed. Copy or export the file again.",
  ],
];

/** Throws if `head`, the start of a file in Latin-1, identifies a format that Lightbench does not read. */
export function rejectUnsupportedSignature(head: string): void {
  for (const [isMatch, description, remedy] of UNSUPPORTED_SIGNATURES) {
    if (isMatch(head)) throw new InputError("unsupported-format", `The file is ${description}. ${remedy}`);
  }
}

/** For a file that no importer matched: throws if the extension of `fileName` explains why. */
export function rejectKnownExtension(fileName: string): void {
  for (const [pattern, code, message] of EXTENSIONS) {
    if (pattern.test(fileName)) throw new InputError(code, message);
  }
}
