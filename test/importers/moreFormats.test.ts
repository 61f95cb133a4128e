import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { groupFiles } from "../../src/importers/group.ts";
import { inspectFiles } from "../../src/importers/inspect.ts";
import { openCaptures } from "../../src/importers/open.ts";
import { readProject, writeProject } from "../../src/storage/project.ts";
import { createCompleteCapture } from "../storage/completeCapture.ts";
import { createInputFile, generateCodes, host, inspectContent, openWaveform, readSamples } from "./support.ts";
import { concatBytes, createColumn, packValues, writeHdf5, writeKeysightBin, writeMat5 } from "./writers.ts";

const [a, b] = [generateCodes(300, 1), generateCodes(300, 2)];
const interleave = (...channels) => channels[0].flatMap((_, i) => channels.map((channel) => channel[i]));
const toFiles = (contents) => Object.entries(contents).map(([name, content]) => createInputFile(content, name));
const openFiles = async (contents, settings = {}) => (await openCaptures(toFiles(contents), settings, host))[0].capture;
const inspectGroup = async (contents) => (await inspectFiles(toFiles(contents), {}, host))[0];

function writeRohdeHeader(properties) {
  const defaults = {
    RecordLength: 300,
    SignalHardwareRecordLength: 300,
    LeadingSettlingSamples: 0,
    XStart: -3e-9,
    XStop: 4.5e-9,
    NofQuantisationLevels: 250,
    VerticalDivisionCount: 10,
  };
  const elements = Object.entries({ ...defaults, ...properties }).map(([name, value]) => {
    const attributes = Array.isArray(value) ? value.map((item, i) => `I_${i}="${item}"`) : [`Value="${value}"`];
    return `<Prop Name="${name}" ${attributes.join(" ")} UserValue="7"/>`;
  });
  return `<?xml version="1.0"?>\n<Database>${elements.join("\n")}</Database>`;
}

const writeSigmfHeader = (global, captures = []) =>
  JSON.stringify({ global: { "core:sample_rate": 8e10, ...global }, captures });

const ROHDE_FILES = {
  "w.bin": writeRohdeHeader({}),
  "w.Wfm.bin": concatBytes(packValues("i32", [4, 300]), packValues("f32", a)),
};
const SIGMF_FILES = {
  "w.sigmf-meta": writeSigmfHeader({ "core:datatype": "ci16_be" }),
  "w.sigmf-data": packValues("i16", interleave(a, b), false),
};

describe("two-file formats", () => {
  it("groups each header with its samples, and channels with each other", () => {
    const names = "x.Wfm.bin r_ch2.sigmf-data r_ch1.sigmf-data x.bin y.bin r_ch1.sigmf-meta r_ch2.sigmf-meta".split(
      " ",
    );
    expect(groupFiles(names.map((name) => ({ name }))).map((group) => group.map(({ name }) => name).join())).toEqual([
      "x.bin,x.Wfm.bin",
      "y.bin",
      "r_ch1.sigmf-meta,r_ch1.sigmf-data,r_ch2.sigmf-meta,r_ch2.sigmf-data",
    ]);
  });

  it.each([ROHDE_FILES, SIGMF_FILES])("survives a project file", async (files) => {
    const { capture } = createCompleteCapture("a");
    const record = {
      capture: { ...capture, files: Object.keys(files), settings: {}, results: [] },
      blobs: Object.values(files).map((content) => new Blob([content])),
      details: [],
    };
    const project = await readProject(await writeProject([record], { profiles: [], limits: {} }));
    const restored = await project.captures[0].read();
    const entries = restored.blobs.map(async (blob, i) => [
      restored.capture.files[i],
      new Uint8Array(await blob.arrayBuffer()),
    ]);
    expect(await openFiles(Object.fromEntries(await Promise.all(entries)))).toEqual(await openFiles(files));
  });

  it.each([ROHDE_FILES, SIGMF_FILES])("names the missing file", async (files) => {
    const [[headerName, header], [samplesName, samples]] = Object.entries(files);
    const [withoutSamples, withoutHeader] = [
      await inspectGroup({ [headerName]: header }),
      await inspectGroup({ [samplesName]: samples }),
    ];
    expect([withoutSamples.code, withoutHeader.code]).toEqual(["missing-file", "missing-raw-layout"]);
    expect(withoutSamples.message).toContain(samplesName);
    expect(withoutHeader.message).toContain(headerName);
  });

  it.each([ROHDE_FILES, SIGMF_FILES])("never fails internally on a corrupt header", async (files) => {
    const [[headerName, header], [samplesName, samples]] = Object.entries(files);
    const patch = fc.constantFrom("-", "9", "0", ".5", "e9", '"', "");
    await fc.assert(
      fc.asyncProperty(fc.nat(header.length), patch, async (index, text) => {
        const corrupt = header.slice(0, index) + text + header.slice(index + 1);
        expect((await inspectGroup({ [headerName]: corrupt, [samplesName]: samples })).status).not.toBe("failed");
      }),
      { seed: 1, numRuns: 200 },
    );
  });
});

describe("readRohdeSchwarz", () => {
  it("scales the codes of each exported channel, and skips settling samples and timestamps", async () => {
    const header = writeRohdeHeader({
      SignalHardwareRecordLength: 303,
      LeadingSettlingSamples: 2,
      NumberOfAcquisitions: 2,
      TimestampState: "eRS_ONOFF_ON",
      MultiChannelExport: "eRS_ONOFF_ON",
      MultiChannelExportState: ["eRS_ONOFF_ON", "eRS_ONOFF_OFF", "eRS_ONOFF_ON"],
      MultiChannelSource: ["eRS_SIGNAL_SOURCE_CH1_TR1", "", "eRS_SIGNAL_SOURCE_CH3_TR1"],
      MultiChannelVerticalScale: [25, 0, 50],
      MultiChannelVerticalOffset: [0, 0, 7],
      MultiChannelVerticalPosition: [0, 0, 2],
    });
    const writeSegment = (...channels) =>
      concatBytes(new Uint8Array(8 + 4), packValues("i8", interleave(...channels)), new Uint8Array(2));
    const payload = concatBytes(packValues("i32", [0, 303]), writeSegment(b, a), writeSegment(a, b));
    const waveform = await openFiles({ "w.bin": header, "w.Wfm.bin": payload }, { segment: 2 });
    expect(readSamples(waveform)).toEqual([a, b.map((code) => 2 * code + 7 - 100)]);
    expect(waveform.channels.map(({ name }) => name)).toEqual(["CH1", "CH3"]);
    expect(waveform.channels[0].sampleIntervalS / 25e-12).toBeCloseTo(1, 9);
  });

  it("skips the time in each row", async () => {
    const rows = a.map((code) => concatBytes(packValues("f64", [1e-9]), packValues("f32", [code])));
    const payload = concatBytes(packValues("i32", [6, 300]), ...rows);
    expect(readSamples(await openFiles({ ...ROHDE_FILES, "w.Wfm.bin": payload }))).toEqual([a]);
  });

  it.each([
    [{ RecordLength: 100, SignalHardwareRecordLength: 100 }, "corrupt-file"],
    [{ RecordLength: 400, SignalHardwareRecordLength: 400 }, "truncated-file"],
    [{ TraceType: "eRS_TRACE_TYPE_ENVELOPE" }, "unsupported-content"],
  ])("rejects a header with %o", async (properties, code) => {
    expect(await inspectGroup({ ...ROHDE_FILES, "w.bin": writeRohdeHeader(properties) })).toMatchObject({ code });
  });
});

describe("readSigmf", () => {
  it("splits big-endian complex samples into I and Q", async () => {
    const waveform = await openFiles(SIGMF_FILES);
    expect(readSamples(waveform)).toEqual([a, b]);
    expect(waveform.channels[1]).toMatchObject({ name: "CH1.im", sampleIntervalS: 1 / 8e10 });
  });

  it("reads each capture as a segment, without its header bytes", async () => {
    const captures = [0, 300].map((start) => ({ "core:sample_start": start, "core:header_bytes": 3 }));
    const files = {
      "w.sigmf-meta": writeSigmfHeader({ "core:datatype": "rf32_le", "core:trailing_bytes": 2 }, captures),
      "w.sigmf-data": concatBytes("one", packValues("f32", a), "two", packValues("f32", b), "zz"),
    };
    expect(readSamples(await openFiles(files))).toEqual([a]);
    expect(readSamples(await openFiles(files, { segment: 2 }))).toEqual([b]);
  });

  it("reads an archive", async () => {
    const members = Object.entries(SIGMF_FILES).map(([name, content]) =>
      concatBytes(
        `${`w/${name}`.padEnd(124, "\0")}${content.length.toString(8).padEnd(133, "\0")}ustar`.padEnd(512, "\0"),
        content,
        new Uint8Array(-content.length & 511),
      ),
    );
    expect(readSamples(await openWaveform(concatBytes(...members, new Uint8Array(1024))))).toEqual([a, b]);
  });
});

describe("VSA recordings", () => {
  it.each([
    ["Y1", "Y2"],
    ["Y1_2", "Y2_2"],
  ])("joins %s and %s of a MAT file", async (first, second) => {
    const variables = { [second]: createColumn(b, a), [first]: createColumn(a, b), XDelta: 1e-11, YUnit: "V" };
    const waveform = await openWaveform(writeMat5(variables));
    expect(readSamples(waveform)).toEqual([a, b, b, a]);
    expect(waveform.channels[0]).toMatchObject({ name: `${first}.re`, sampleIntervalS: 1e-11, unit: "V" });
  });

  it("rejects a spectrum", async () => {
    await expect(openWaveform(writeMat5({ Y: createColumn(a), XDelta: 1e6, XDomain: 1 }))).rejects.toThrow(/spectrum/);
  });

  it.each([",", "\t"])("reads text separated by %j", async (separator) => {
    const header = ["InputZoom,TRUE", "XStart,0.0", "XDelta,1e-11", "XDomain,2", "XUnit,Sec", "YUnit,V", "Y"];
    const text = [...header, ...a.map((code, i) => `${code}.0,${b[i]}.0`), ""].join("\r\n").replaceAll(",", separator);
    const waveform = await openWaveform(text);
    expect(readSamples(waveform)).toEqual([a, b]);
    expect(waveform.channels[1]).toMatchObject({ sampleIntervalS: 1e-11, unit: "V" });
  });
});

describe("files that were misread", () => {
  it("rejects a Rigol file that is far longer than its header declares", async () => {
    const file = concatBytes(writeKeysightBin("RG01", [{ label: "", values: a }]), new Uint8Array(4000).fill(0x76));
    expect((await inspectContent(file)).message).toMatch(/8-bit codes/);
  });

  it.each([512, 4096])("reads HDF5 after a user block of %i bytes", async (size) => {
    const file = await writeHdf5((root) => root.create_dataset({ name: "rx", data: Int16Array.from(a) }));
    const userBlock = '{"author": "bench 3"}'.padEnd(size, "\0");
    expect(readSamples(await openWaveform(concatBytes(userBlock, file)))).toEqual([a]);
  });

  it("names the nesting limit of a MAT file", async () => {
    const nested = Array.from({ length: 12 }).reduce((value) => ({ fields: { next: value } }), createColumn(a));
    const { code, message } = await inspectContent(writeMat5({ nested, taps: createColumn([1, 2, 3]) }));
    expect([code, message]).toEqual(["size-limit-exceeded", expect.stringContaining("limit of 8 levels")]);
    expect((await inspectContent(writeMat5({ nested, rx: createColumn(a) }))).notes.join()).toMatch(/limit of 8/);
  });

  it.each(["-,-,-", "s,-,-", "[s],[-],a.u."])("keeps the channel names above the units %s", async (units) => {
    const rows = a.map((code, i) => `${i}e-11,${code},${b[i]}\n`).join("");
    const { channels } = await openWaveform(`time,left,right\n${units}\n${rows}`);
    expect(channels.map(({ name, unit }) => [name, unit])).toEqual(
      [["left"], ["right"]].map(([name]) => [name, undefined]),
    );
  });

  it("keeps the units in the titles above a row of dashes", async () => {
    const { channels } = await openWaveform(
      `Time (ps),CH1 (mV)\n-,-\n${a.map((code, i) => `${10 * i},${code}\n`).join("")}`,
    );
    expect(channels[0]).toMatchObject({ unit: "mV", sampleIntervalS: expect.closeTo(1e-11, 20) });
  });

  it("reads numbers in parentheses as negative", async () => {
    const rows = a.map((code, i) => `${i}e-11,${code < 0 ? `(${-code / 1000})` : code / 1000}\n`).join("");
    expect(readSamples(await openWaveform(`time,volts\n${rows}`))).toEqual([a.map((code) => code / 1000)]);
  });
});

describe("decodeTiff", () => {
  function decodePixel(tags, data, size = 1) {
    const entries = Object.entries({ 256: size, 257: size, 258: 8, 259: 1, 273: 256, 279: data.length, ...tags });
    const directory = concatBytes(
      "II*\0\x08\0\0\0",
      packValues("i16", [entries.length]),
      ...entries.map(([tag, value]) => concatBytes(packValues("i16", [+tag, 4]), packValues("i32", [1, value]))),
    );
    const file = concatBytes(directory, new Uint8Array(256 - directory.length), Uint8Array.from(data));
    return openFiles({ image: file }).then(({ rgba }) => [...rgba.subarray(-4)]);
  }

  it.each([
    ["an unspecified fourth sample", { 262: 2, 277: 4, 338: 0 }, [10, 20, 30, 0], [10, 20, 30]],
    ["an undeclared fourth sample", { 262: 2, 277: 4 }, [10, 20, 30, 0], [10, 20, 30]],
    ["straight alpha", { 262: 2, 277: 4, 338: 2 }, [0, 100, 255, 51], [204, 224, 255]],
    ["premultiplied alpha", { 262: 2, 277: 4, 338: 1 }, [0, 20, 51, 51], [204, 224, 255]],
    ["gray with alpha", { 262: 1, 277: 2, 338: 2 }, [100, 51], [224, 224, 224]],
    ["4-bit gray", { 262: 1, 258: 4 }, [0x30], [51, 51, 51]],
    ["16-bit inverted gray", { 262: 0, 258: 16 }, [0x33, 0x33], [204, 204, 204]],
  ])("decodes %s", async (_, tags, data, expected) => {
    expect(await decodePixel(tags, data)).toEqual([...expected, 255]);
  });

  it("decodes gray JPEG", async () => {
    // An 8 x 8 baseline JPEG of one component, whose only coefficient is a DC of 64 with a quantizer of 8.
    const writeHuffmanTable = (id, symbol) => [0xff, 0xc4, 0, 20, id, 1, ...Array(15).fill(0), symbol];
    const jpeg = [
      [0xff, 0xd8, 0xff, 0xdb, 0, 67, 0, ...Array(64).fill(8)],
      [0xff, 0xc0, 0, 11, 8, 0, 8, 0, 8, 1, 1, 0x11, 0],
      writeHuffmanTable(0, 7),
      writeHuffmanTable(0x10, 0),
      [0xff, 0xda, 0, 8, 1, 1, 0, 0, 63, 0, 0b01000000, 0b01111111, 0xff, 0xd9],
    ].flat();
    expect(await decodePixel({ 259: 7, 262: 1 }, jpeg, 8)).toEqual([192, 192, 192, 255]);
  });
});
