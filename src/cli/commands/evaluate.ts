import { getLabel } from "../../core/quantities.ts";
import { evaluateExamples, formatFraction, formatScoreTable, type ParameterScore } from "../../evaluation/metrics.ts";
import { listFiles } from "../../platform/node/listing.ts";
import { analyzeLabeledCaptures } from "../examples.ts";
import { prepareExports, type ExportFlags } from "../exporter.ts";
import { resolveSettings, type SettingFlags } from "../flags.ts";
import { formatTable, printJson, printLines } from "../terminal.ts";

interface EvaluateFlags extends SettingFlags, ExportFlags {
  labels?: string;
  matrices?: string;
  json?: boolean;
}

/** Replaces the example indices in each cell of the confusion matrix with their count. */
function toPublicScore({ confusion: { cells, ...classes }, ...score }: ParameterScore) {
  return { ...score, confusion: { ...classes, counts: cells.map((row) => row.map((cell) => cell.length)) } };
}

function formatConfusionMatrix({ parameter, confusion: { truths, answers, cells } }: ParameterScore): string[] {
  const rows = cells.map((row, i) => [truths[i], ...row.map((cell) => String(cell.length || "."))]);
  return [
    "",
    `${getLabel(parameter)}: true class by row, predicted class by column`,
    ...formatTable([["", ...answers], ...rows], "  "),
  ];
}

export async function runEvaluate(paths: string[], flags: EvaluateFlags): Promise<void> {
  const settings = await resolveSettings(flags);
  const writeExports = await prepareExports(flags);
  const matrixFiles = flags.matrices
    ? (await import("../matrices.ts")).prepareMatrixFiles(flags.matrices, flags.force)
    : undefined;
  const outputPaths = [...(flags.out ?? []), ...(matrixFiles?.paths ?? [])];
  const listing = await listFiles(paths, [flags.profile, flags.labels, ...outputPaths]);
  const examples = await analyzeLabeledCaptures(listing, flags.labels, settings);
  const evaluation = evaluateExamples(examples);
  await writeExports?.(examples.map((example) => ({ ...example, settings, isScored: true })));
  await matrixFiles?.writeMatrices(evaluation);
  const profile = settings.appliedProfile?.name;
  if (flags.json) return printJson({ ...evaluation, profile, parameters: evaluation.parameters.map(toPublicScore) });
  printLines([
    ...(profile ? [`Profile: ${profile}`] : []),
    `Joint accuracy: ${formatFraction(evaluation.jointlyRight, evaluation.captures)}`,
    "",
    ...formatTable(formatScoreTable(evaluation)),
    ...evaluation.parameters.flatMap(formatConfusionMatrix),
  ]);
}
