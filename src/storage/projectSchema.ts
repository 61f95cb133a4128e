import { CAPTURE_KINDS } from "../core/capture.ts";
import { fittedLinkSchema } from "../core/fittedLink.ts";
import { NUMERIC_PARAMETER_NAMES } from "../core/parameters.ts";
import { QUANTITY_NAMES } from "../core/quantities.ts";
import { SETTING_NAMES, storedSettingsSchema } from "../core/settings.ts";
import { z } from "../core/zod.ts";
import { floatSchema as float } from "./migration.ts";
import { profileSchema } from "./profile.ts";
import { ORIGINS } from "./record.ts";

const floats = z.array(float);
const float32Array = z.instanceof(Float32Array);
const strings = z.array(z.string());
const boxSchema = z.tuple([float, float, float, float]);

function createOptionalFields<T extends z.ZodType>(names: string[], schema: T) {
  return Object.fromEntries(names.map((name) => [name, schema.optional()]));
}

const rangeSchema = z.object({ min: z.number(), max: z.number() }).partial();

export const indexSchema = z.object({
  profiles: z.array(profileSchema),
  limits: z.object({ format: z.string().optional(), ...createOptionalFields(QUANTITY_NAMES, rangeSchema) }).default({}),
  captures: strings,
});

const unavailableSchema = z.looseObject({ value: z.null(), code: z.string(), reason: z.string() });
const valueSchema = z.looseObject({ method: z.string(), probabilities: z.record(z.string(), float).optional() });
const numericValueSchema = valueSchema.extend({ value: float, interval: z.tuple([float, float]) });

/** The fields that the app relies on. Others pass through, so that a result can gain fields without a new version. */
const resultSchema = z.looseObject({
  files: strings,
  kind: z.enum(CAPTURE_KINDS).optional(),
  status: z.enum(["ok", "needs-input", "refused", "failed"]),
  code: z.string().optional(),
  message: z.string().optional(),
  stack: z.string().optional(),
  panel: z.looseObject({ box: boxSchema, unitIntervalPx: float }).optional(),
  source: z.looseObject({ format: z.string(), channels: strings, available: strings }).optional(),
  estimates: z.object({
    format: z.union([unavailableSchema, valueSchema.extend({ value: z.string() })]).optional(),
    ...createOptionalFields(NUMERIC_PARAMETER_NAMES, z.union([unavailableSchema, numericValueSchema])),
  }),
  measurements: z.record(
    z.string(),
    z.looseObject({ label: z.string(), unit: z.string(), value: z.union([z.null(), float, floats, z.string()]) }),
  ),
  notes: strings,
  model: z.string().optional(),
});

const eyeSchema = z.object({ density: float32Array, bottom: float, step: float });

const plotsSchema = z.looseObject({
  eye: eyeSchema.optional(),
  amplitudeUnit: z.string().optional(),
  equalizedEye: eyeSchema.optional(),
  mask: z.array(z.array(z.tuple([float, float]))).optional(),
  jitter: z
    .object({ timeErrorPs: float32Array, edgeCounts: float32Array, bathtubLog10Ber: float32Array, targetBer: float })
    .optional(),
  fittedLink: fittedLinkSchema.optional(),
  spectrum: z.looseObject({ frequencyGHz: float32Array, powerDb: float32Array }).optional(),
  osnrAlong: z.looseObject({ timeS: float32Array, osnrDb: float32Array }).optional(),
  constellations: z.array(z.object({ name: z.string(), i: float32Array, q: float32Array })).optional(),
});

const featureSchema = z.object({
  value: float,
  deviation: float,
  conversion: z.object({ gain: float, offset: float }).optional(),
});

const parameterFeaturesSchema = z.object(createOptionalFields(NUMERIC_PARAMETER_NAMES, featureSchema));

const calibrationFeaturesSchema = z.discriminatedUnion("kind", [
  z.looseObject({
    kind: z.literal("eye"),
    parameters: parameterFeaturesSchema,
    formatProbabilities: floats,
    headMeans: floats,
    embedding: floats,
  }),
  z.looseObject({ kind: z.literal("coherent"), parameters: parameterFeaturesSchema.extend({ osnrDb: featureSchema }) }),
]);

const labelsSchema = z.object({
  format: z.string().optional(),
  ...createOptionalFields(NUMERIC_PARAMETER_NAMES, z.number()),
});

const panelSchema = z.object({
  id: z.int().min(0),
  anchor: z.union([boxSchema, z.string()]),
  resultIndex: z.int().min(0).optional(),
  settings: storedSettingsSchema.optional(),
  clearedSettings: z.array(z.enum(SETTING_NAMES)).optional(),
  isDeleted: z.boolean().optional(),
});

const requestSchema = z.object({ settings: storedSettingsSchema, panels: z.array(panelSchema).optional() });

export const captureSchema = z.object({
  addedAt: z.number().min(0).max(8e15),
  origin: z.enum(ORIGINS),
  files: strings.min(1),
  ...requestSchema.shape,
  results: z.array(resultSchema),
  pending: requestSchema.extend({ isPartial: z.boolean().optional(), isCanceled: z.boolean().optional() }).optional(),
  labels: labelsSchema,
  panelLabels: z.record(z.string(), labelsSchema).optional(),
  note: z.string(),
  editedAt: z.number().optional(),
  details: z.array(
    z.object({ plots: plotsSchema.optional(), calibrationFeatures: calibrationFeaturesSchema.optional() }),
  ),
});
