import { createCanvas, loadImage } from "@napi-rs/canvas";
import { decode } from "fast-png";
import UTIF from "utif2";
import { describe, expect, test } from "vitest";
import { EYE_COLUMNS, EYE_ROWS } from "../../src/core/eye.ts";
import { evaluateExamples } from "../../src/evaluation/metrics.ts";
import { renderMatrixSvg, serializeMatrixCsv } from "../../src/export/confusionMatrix.ts";
import { renderFigureSvg } from "../../src/export/figureSvg.ts";
import { renderHtmlReport } from "../../src/export/report/report.ts";
import { nodeHost } from "../../src/platform/node/host.ts";
import { addReportContent } from "../../src/platform/reportContent.ts";
import { createEstimate, createResult } from "../evaluation/results.ts";

const examples = [
  [25, 25.5],
  [30, 29],
  [30, 26],
  [30, 30.5],
].map(([label, value], i) => ({
  name: `${i}.png`,
  labels: { osnrDb: label },
  result: createResult(createEstimate("osnrDb", value, 1)),
}));
const listFigureTitles = (html: string) => [...html.matchAll(/<figcaption>(.*?)</g)].map(([, title]) => title);
const listImages = (html: string) =>
  [...html.matchAll(/base64,([^"]+)/g)].map(([, base64]) => Buffer.from(base64, "base64"));
const createInputFile = (bytes: Uint8Array) => ({ name: "eye", size: bytes.length, bytes: async () => bytes });

describe("renderHtmlReport", () => {
  test("has the scores, matrices and plots of the scored entries", () => {
    const html = renderHtmlReport(examples.map((example) => ({ ...example, isScored: true })));
    expect(html).toContain("Joint accuracy: 75% (3 of 4)");
    expect(html).toMatch(/<td>OSNR<\/td>.*<td>1.5 dB<\/td>/s);
    expect(html).toContain("Confusion matrix: OSNR (dB)");
    expect(listFigureTitles(html)).toEqual([
      "Estimated against true OSNR",
      "OSNR error histogram",
      "OSNR error against OSNR",
    ]);
    expect(renderHtmlReport(examples)).not.toContain("Joint accuracy");
  });

  test("has each plot of a capture, and its settings", () => {
    const values = Float32Array.of(-1, 0, 1);
    const density = new Float32Array(EYE_ROWS * EYE_COLUMNS).fill(1, -EYE_COLUMNS);
    const eye = { density, bottom: 0, step: 1 };
    const plots = {
      eye,
      equalizedEye: eye,
      jitter: { timeErrorPs: values, edgeCounts: values, bathtubLog10Ber: values, targetBer: 1e-12 },
      spectrum: { frequencyGHz: values, powerDb: Float32Array.of(0, -Infinity, NaN), floorDb: -20 },
      osnrAlong: { timeS: values, osnrDb: values },
      constellations: [{ name: "X", i: values, q: values }],
    };
    const html = renderHtmlReport([
      { name: "a", result: createResult({}, { plots }), settings: { timeSpanS: 80e-12 } },
    ]);
    expect(listFigureTitles(html).join(", ")).toBe(
      "Folded eye, Equalized eye, Jitter histogram, Bathtub, Spectrum, OSNR along the capture, Constellation X",
    );
    expect(html).toMatch(/Time span<\/td>\s*<td>80 ps/);
    expect(html.replace(/base64,[^"]+/g, "")).not.toMatch(/NaN|Infinity|undefined/);
    // The highest amplitude is the image's first row.
    const { data, width } = decode(listImages(html)[0]);
    expect([width, data[0] < 50, data.at(-1)]).toEqual([2 * EYE_COLUMNS, true, 255]);
  });

  test("embeds a screenshot once for all of its panels, and converts a TIFF", async () => {
    const png = createCanvas(300, 150).toBuffer("image/png");
    const tiff = new Uint8Array(UTIF.encodeImage(new Uint8Array(4 * 40 * 30).fill(255), 40, 30));
    const [pngFile, tiffFile, corruptFile] = [png, tiff, png.subarray(0, 50)].map(createInputFile);
    const files = [pngFile, pngFile, tiffFile, corruptFile];
    const html = renderHtmlReport(await addReportContent(examples, (_, i) => files[i], nodeHost));
    const images = listImages(html);
    expect(listFigureTitles(html)).toHaveLength(3);
    expect([images.length, images[0].equals(png), decode(images[1]).width]).toEqual([2, true, 40]);
    expect(html).toContain('points="0 0 200 0 200 100 0 100"');
  });
});

describe("renderFigureSvg", () => {
  test("positions a marker at the ticks of its values", () => {
    const { markup } = renderFigureSvg({
      title: "",
      draw: () => ({ data: [{ x: [0, 20, 50], y: [100, 400, 500], mode: "markers" }] }),
    });
    const readNumbers = (pattern: RegExp) => pattern.exec(markup)!.slice(1).map(Number);
    const [left, top] = readNumbers(/<svg x="(.*?)" y="(.*?)"/);
    const [x, y] = readNumbers(/<\/circle>\s*<circle cx="(.*?)" cy="(.*?)"/);
    expect(left + x).toBeCloseTo(readNumbers(/<text x="([\d.]+)"[^>]*>20</)[0], 1);
    expect(Math.abs(top + y - readNumbers(/<text [^>]*y="([\d.]+)"[^>]*>400</)[0])).toBeLessThan(5);
  });
});

describe("confusion matrix files", () => {
  const [score] = evaluateExamples(examples).parameters;

  test("the CSV has the counts", () => {
    expect(serializeMatrixCsv(score).trim().split("\r\n")).toEqual([
      "OSNR (dB): true by row and predicted by column,25,30,withheld",
      "25,1,0,0",
      "30,1,2,0",
    ]);
  });

  test("the SVG is a standalone image, with counts or percentages", async () => {
    const { markup } = renderMatrixSvg(score, { isNormalized: true });
    expect([...markup.matchAll(/>(\d+%)</g)].map(([, text]) => text)).toEqual(["100%", "33%", "67%"]);
    expect((await loadImage(Buffer.from(markup))).width).toBeGreaterThan(100);
  });
});
