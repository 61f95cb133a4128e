import { describe, expect, it, vi } from "vitest";
import { analyze, analyzeBeforeOcr, resumeOcr } from "../../src/pipeline/analyze.ts";
import { nodeHost } from "../../src/platform/node/host.ts";
import { TYPICAL_BENCH } from "../../src/simulator/direct/bench.ts";
import { renderScreen } from "../../src/simulator/screen/screen.ts";

const link = { format: "PAM4", baudGBd: 26, shapingRate: 1, rollOff: 0.5, osnrDb: 35, cdPsNm: 0 };
const { image } = renderScreen(link, TYPICAL_BENCH, 1, { width: 640, height: 400 });
/** The header and trailer of a 1 x 1 GIF. The test hosts decode it to `image`. */
const GIF = new TextEncoder().encode("GIF89a\x01\0\x01\0\0\0\0\0;");
const file = { name: "eye.gif", size: GIF.length, bytes: async () => GIF };
const RAW_LAYOUT = { type: "int8", channels: 1, byteOrder: "little", arrangement: "planar" };
const host = {
  ...nodeHost,
  decodeImage: async () => image,
  recognizeText: async (_, rows) => rows.map(() => "Rate: 26.00 GBd"),
};

describe("analyze", () => {
  it("rejects on an abort at any step, without affecting the next analysis", async () => {
    const runAnalysis = (abortStep?: string) => {
      const controller = new AbortController();
      const passStep = (step, value) => (step === abortStep && controller.abort(step), value);
      const abortingHost = {
        decodeImage: async () => passStep("decode", image),
        readModelFile: (path) => passStep("model", nodeHost.readModelFile(path)),
        recognizeText: async () => passStep("text", []),
      };
      const files = [passStep("start", { ...file, bytes: async () => passStep("bytes", GIF) })];
      return analyze(files, {}, abortingHost, {
        signal: controller.signal,
        onPreview: () => passStep("preview", undefined),
      });
    };
    const expected = await runAnalysis();
    expect(expected[0].estimates.format.value).toBe("PAM4");
    for (const step of ["start", "bytes", "decode", "model", "preview", "text"])
      await expect(runAnalysis(step)).rejects.toBe(step);
    expect(await runAnalysis()).toEqual(expected);
  });

  it.each([
    [{ timeSpanS: 80 }, /timeSpanS = 80: .*80e-12/],
    [{ wavelengthNm: 1.55 }, /wavelengthNm = 1.55: .*400 to 2500 nm/],
    [{ baudHz: NaN }, /baudHz = NaN/],
    [{ baudHz: 26n }, /baudHz = 26/],
    [{ raw: { ...RAW_LAYOUT, channels: 33 } }, /raw.channels = 33: .*1 to 32/],
    [{ raw: { ...RAW_LAYOUT, offset: 3 } }, /Unknown setting: raw.offset/],
    [{ crop: [0, 0, 0, 10] }, /crop/],
    [{ eyeKind: "optic" }, /eyeKind = "optic": .*optical/],
    [{ timeSpan: 80e-12 }, /Unknown setting: timeSpan/],
  ])("refuses the settings %o", async (settings, message) => {
    expect(await analyze([file], settings, host)).toMatchObject([
      { status: "refused", code: "invalid-setting", message: expect.stringMatching(message) },
    ]);
  });

  it("reports a programming error as a failure with its stack, and not as a bad file", async () => {
    const onPreview = () => undefined.length;
    expect(await analyze([file], {}, host, { onPreview })).toMatchObject([
      { status: "failed", code: "internal-error", stack: expect.stringMatching(/TypeError[^]*onPreview/) },
    ]);
  });

  it("reports a missing model as a failure", async () => {
    const readModelFile = () => nodeHost.readModelFile("missing/model.json");
    expect(await analyze([file], {}, { ...host, readModelFile })).toMatchObject([
      { status: "failed", code: "model-unavailable" },
    ]);
  });

  it("keeps the other estimates if the OCR engine fails", async () => {
    const recognizeText = () => Promise.reject(new Error("Out of memory."));
    expect(await analyze([file], {}, { ...host, recognizeText })).toMatchObject([
      { status: "ok", estimates: { format: { value: "PAM4" } }, notes: [expect.stringContaining("Out of memory.")] },
    ]);
  });
});

describe("resumeOcr", () => {
  it("completes a cloned checkpoint to the result of analyze, without loading the model", async () => {
    const recognizeText = vi.fn(host.recognizeText);
    const { results, checkpoint } = await analyzeBeforeOcr([file], {}, { ...host, recognizeText });
    expect(results[0].estimates.baudGBd.code).toBe("missing-rate");
    expect(recognizeText).not.toHaveBeenCalled();

    const readModelFile = vi.fn();
    const resumed = await resumeOcr(structuredClone(checkpoint), [file], {}, { ...host, readModelFile });
    expect(resumed[0].estimates.baudGBd.value).toBe(26);
    expect(resumed).toEqual(await analyze([file], {}, host));
    expect(readModelFile).not.toHaveBeenCalled();
  });

  it.each([{ ocr: false }, { baudHz: 26e9 }])("has no checkpoint to resume with %o", async (settings) => {
    expect(await analyzeBeforeOcr([file], settings, host)).toEqual({ results: await analyze([file], settings, host) });
  });
});
