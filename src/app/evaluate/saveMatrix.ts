import type { ParameterScore } from "../../evaluation/metrics.ts";
import {
  getMatrixFileName,
  MATRIX_PNG_SCALE,
  renderMatrixSvg,
  serializeMatrixCsv,
  type MatrixFormat,
} from "../../export/confusionMatrix.ts";
import { downloadBlob } from "../ui/download.ts";

async function rasterizeSvg(svg: string): Promise<Blob> {
  const image = Object.assign(new Image(), { src: `data:image/svg+xml,${encodeURIComponent(svg)}` });
  await image.decode();
  const canvas = new OffscreenCanvas(image.width, image.height);
  canvas.getContext("2d", { willReadFrequently: true })!.drawImage(image, 0, 0);
  return canvas.convertToBlob();
}

/** The images show percentages if `isNormalized`. The CSV always has the counts. */
export async function saveMatrix(score: ParameterScore, format: MatrixFormat, isNormalized: boolean): Promise<void> {
  const renderSvg = (scale: number) => renderMatrixSvg(score, { isNormalized, scale }).markup;
  const content =
    format === "png"
      ? await rasterizeSvg(renderSvg(MATRIX_PNG_SCALE))
      : new Blob([format === "svg" ? renderSvg(1) : serializeMatrixCsv(score)]);
  downloadBlob(content, getMatrixFileName(score.parameter, format));
}
