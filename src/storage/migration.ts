import type { CalibrationFeatures, ParameterFeature } from "../core/calibration.ts";
import { UNSPECIFIED_CODE } from "../core/codes/codes.ts";
import { NUMERIC_PARAMETER_NAMES, PAM_FORMATS } from "../core/parameters.ts";
import { z } from "../core/zod.ts";

// Each schema parses a record of format version 1 and outputs it in version 2. Fields that did not change pass through.

/** Includes NaN and the infinities, which a computation can produce. */
export const floatSchema = z.custom<number>((value) => typeof value === "number");
/** Version 1 stored calibration features and corrections as named lists of numbers. */
const listsSchema = z.record(z.string(), z.array(floatSchema));
type Lists = Partial<Record<string, number[]>>;

function convertCorrections(lists: Lists) {
  const corrections = NUMERIC_PARAMETER_NAMES.flatMap((name) =>
    lists[name] ? [[name, { coefficients: lists[name], halfWidth: lists[`${name}Reach`]?.[0] }]] : [],
  );
  const formatCoefficients = PAM_FORMATS.map((_, i) => lists[`format${i}`]);
  return {
    scaling: { means: lists.centre ?? [], deviations: lists.spread ?? [] },
    corrections: Object.fromEntries(corrections),
    ...(formatCoefficients.every((list) => list !== undefined) && { formatCoefficients }),
  };
}

function convertFeature([value, deviation, gain, offset]: number[]): ParameterFeature {
  return { value, deviation, ...(gain !== undefined && { conversion: { gain, offset } }) };
}

function convertFeatures(lists: Lists): CalibrationFeatures {
  const { format, summary = [], features = [], wavelengthNm, osnrDb = [] } = lists;
  if (!format) {
    return {
      kind: "coherent",
      parameters: { osnrDb: { ...convertFeature(osnrDb), conversion: { gain: 1, offset: 0 } } },
    };
  }
  const parameters = NUMERIC_PARAMETER_NAMES.flatMap((name) =>
    lists[name] ? [[name, convertFeature(lists[name])]] : [],
  );
  return {
    kind: "eye",
    parameters: Object.fromEntries(parameters),
    formatProbabilities: format,
    headMeans: summary,
    embedding: features,
    ...(wavelengthNm && { wavelengthNm: wavelengthNm[0] }),
  };
}

const calibrationMigration = z
  .looseObject({ corrections: listsSchema })
  .transform((calibration) => ({ ...calibration, ...convertCorrections(calibration.corrections) }));

const settingsMigration = z.looseObject({ calibration: calibrationMigration.optional() });

const valuesMigration = z.record(
  z.string(),
  z
    .looseObject({})
    .transform((entry) => (entry.value === null ? { ...entry, code: UNSPECIFIED_CODE } : entry))
    .optional(),
);

const resultMigration = z
  .looseObject({
    need: z.looseObject({ what: z.string() }).optional(),
    estimates: valuesMigration,
    measurements: valuesMigration,
  })
  .transform((result) =>
    result.status === "ok"
      ? result
      : { ...result, code: result.need ? `missing-${result.need.what}` : UNSPECIFIED_CODE },
  );

export const profileMigration = z.looseObject({ settings: settingsMigration });

export const captureMigration = z.looseObject({ settings: settingsMigration, results: z.array(resultMigration) });

export const detailsMigration = z.array(
  z.looseObject({ evidence: listsSchema.optional() }).transform(({ evidence, ...details }) => ({
    ...details,
    ...(evidence && { calibrationFeatures: convertFeatures(evidence) }),
  })),
);
