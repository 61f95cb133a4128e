import { mkdirSync } from "node:fs";
import { join } from "node:path";
import fontUrl from "@fontsource-variable/inter/files/inter-latin-wght-normal.woff2?inline";
import { createCanvas, GlobalFonts, loadImage } from "@napi-rs/canvas";
import { InputError } from "../core/errors.ts";
import { PARAMETER_NAMES } from "../core/parameters.ts";
import type { Evaluation, ParameterScore } from "../evaluation/metrics.ts";
import {
  getMatrixFileName,
  MATRIX_FORMATS,
  MATRIX_PNG_SCALE,
  renderMatrixSvg,
  serializeMatrixCsv,
  type MatrixFormat,
} from "../export/confusionMatrix.ts";
import { describeFileError, prepareOutputFile } from "../platform/node/files.ts";

// The font is bundled, since a server or a container may have none.
GlobalFonts.register(Buffer.from(fontUrl.split(",")[1], "base64"), "Inter");

async function renderMatrix(score: ParameterScore, format: MatrixFormat): Promise<string | Uint8Array> {
  if (format === "csv") return serializeMatrixCsv(score);
  if (format === "svg") return renderMatrixSvg(score).markup;
  const image = await loadImage(Buffer.from(renderMatrixSvg(score, { scale: MATRIX_PNG_SCALE }).markup));
  const canvas = createCanvas(image.width, image.height);
  canvas.getContext("2d").drawImage(image, 0, 0);
  return canvas.encode("png");
}

/** Creates `directory` and validates each path before the analysis. `writeMatrices` then saves those of an evaluation. */
export function prepareMatrixFiles(directory: string, shouldOverwrite?: boolean) {
  try {
    mkdirSync(directory, { recursive: true });
  } catch (error) {
    const message = `${directory} cannot be created: ${describeFileError(error)}.`;
    throw new InputError("invalid-output", message, { cause: error });
  }
  const targets = PARAMETER_NAMES.flatMap((parameter) =>
    MATRIX_FORMATS.map((format) => {
      const path = join(directory, getMatrixFileName(parameter, format));
      return { parameter, format, path, writeOutput: prepareOutputFile(path, shouldOverwrite) };
    }),
  );
  return {
    paths: targets.map(({ path }) => path),
    async writeMatrices({ parameters }: Evaluation): Promise<void> {
      for (const { parameter, format, writeOutput } of targets) {
        const score = parameters.find((candidate) => candidate.parameter === parameter);
        if (score) await writeOutput(await renderMatrix(score, format));
      }
    },
  };
}
