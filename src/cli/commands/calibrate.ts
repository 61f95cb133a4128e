import { parse } from "node:path";
import { formatCalibrationTable, formatSuspectedLabel } from "../../calibration/scoreTable.ts";
import { trainCalibration } from "../../calibration/train.ts";
import { InputError } from "../../core/errors.ts";
import { formatPercent } from "../../core/formatting.ts";
import { isPaperModel } from "../../core/models.ts";
import { prepareOutputFile } from "../../platform/node/files.ts";
import { listFiles } from "../../platform/node/listing.ts";
import { serializeProfile } from "../../storage/profile.ts";
import { EXIT_FAILURE } from "../errors.ts";
import { analyzeLabeledCaptures } from "../examples.ts";
import { resolveSettings, type SettingFlags } from "../flags.ts";
import { formatTable, printJson, printLines, printWarning } from "../terminal.ts";

interface CalibrateFlags extends SettingFlags {
  out: string;
  labels?: string;
  name?: string;
  force?: boolean;
  json?: boolean;
}

/** Overwrites one line of a terminal, and clears it at the end. A log file or a pipe gets no progress. */
function printProgress(fraction: number): void {
  if (!process.stderr.isTTY) return;
  process.stderr.clearLine(0);
  process.stderr.write(fraction < 1 ? `Training: ${formatPercent(fraction)}\r` : "");
}

export async function runCalibrate(paths: string[], flags: CalibrateFlags): Promise<void> {
  // The fit needs uncalibrated estimates, so the profile's calibration is dropped.
  const { calibration: _previous, ...settings } = await resolveSettings(flags);
  if (isPaperModel(settings.model)) {
    throw new InputError("model-not-calibratable", "Only the default model can be calibrated. Use --model default.");
  }
  const writeProfile = prepareOutputFile(flags.out, flags.force);
  const listing = await listFiles(paths, [flags.profile, flags.labels, flags.out]);
  const examples = await analyzeLabeledCaptures(listing, flags.labels, settings);

  let trained;
  try {
    trained = await trainCalibration(examples, { onProgress: printProgress });
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    process.exitCode = EXIT_FAILURE;
    const { code, message } = error;
    return flags.json ? printJson({ status: "refused", code, message }) : printWarning(`refused: ${message}`);
  }

  const { calibration, suggestions, notes } = trained;
  const suspectedLabels = trained.suspectedLabels.map((suspect) => ({
    ...suspect,
    file: examples[suspect.exampleIndex].name,
  }));
  const name = flags.name ?? parse(flags.out).name;
  await writeProfile(serializeProfile({ name, settings: { ...settings, calibration } }));
  const { kind, model, scores } = calibration;
  if (flags.json) {
    return printJson({ status: "ok", profile: flags.out, kind, model, scores, suspectedLabels, suggestions, notes });
  }
  const formatList = (heading: string, items: string[]) =>
    items.length ? [heading, ...items.map((item) => `  ${item}`)] : [];
  printLines([
    "Cross-validated mean errors:",
    ...formatTable(formatCalibrationTable(calibration), "  "),
    ...formatList(
      "Labels that look mistyped, which are not used:",
      suspectedLabels.map((suspect) => `${suspect.file}: ${formatSuspectedLabel(suspect)}.`),
    ),
    ...formatList(
      "Captures that would help most:",
      suggestions.map(({ text }) => text),
    ),
    ...notes,
    `Saved. Use it with --profile ${flags.out}`,
  ]);
}
