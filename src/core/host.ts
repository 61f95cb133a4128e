import type { RgbaImage } from "./capture.ts";

/** The platform services that the pipeline needs. `platform/browser` and `platform/node` each implement it. */
export interface Host {
  /** Decodes PNG, JPEG, GIF, BMP or WebP, and composites transparency onto white or black. */
  decodeImage(bytes: Uint8Array): Promise<RgbaImage>;
  /** Reads a file under `models/`, such as "eye/model.json". */
  readModelFile(path: string): Promise<Uint8Array>;
  /**
   * The text of each row of an image of dark text on a light background. Row i ends at `rowBottoms[i]`. Loads the OCR
   * engine on first use.
   */
  recognizeText(image: RgbaImage, rowBottoms: number[]): Promise<string[]>;
}
