import { describe, expect, test } from "vitest";
import { readBlock } from "../../src/core/capture.ts";
import { openCaptures } from "../../src/importers/open.ts";
import { selectDriver } from "../../src/instruments/drivers/registry.ts";
import { PAM_LINK, simulateEyeHits } from "../../src/instruments/simulated/link.ts";
import { analyze } from "../../src/pipeline/analyze.ts";
import { nodeHost } from "../../src/platform/node/host.ts";
import { startInstrument } from "./support.ts";

function toInputFiles(event) {
  expect(event).toMatchObject({ type: "file" });
  return [{ name: event.name, size: event.bytes.length, bytes: async () => event.bytes }];
}

async function openEvent(event) {
  return (await openCaptures(toInputFiles(event), {}, nodeHost))[0].capture;
}

describe("selectDriver", () => {
  test.each([
    ["Keysight Technologies", "N1010A", "FlexDCA"],
    ["Agilent Technologies", "86100D", "FlexDCA"],
    ["KEYSIGHT TECHNOLOGIES", "UXR1104A", "Infiniium"],
    ["KEYSIGHT TECHNOLOGIES", "DSAZ634A", "Infiniium"],
    ["Agilent Technologies", "DSOX93204A", "Infiniium"],
    ["TEKTRONIX", "MSO64B", "Tektronix"],
    ["LECROY", "LABMASTER10-100ZI", "LeCroy"],
    ["Rohde&Schwarz", "RTO6", "R&S"],
  ])("selects a driver for the %s %s", (manufacturer, model, name) => {
    expect(selectDriver({ manufacturer, model, serialNumber: "" }).name).toContain(name);
  });

  test.each([
    ["KEYSIGHT TECHNOLOGIES", "DSO-X 3034T"],
    ["Keysight Technologies", "M8195A"],
    ["TEKTRONIX", "DSA8300"],
    ["TEKTRONIX", "AWG70001A"],
    ["Rohde&Schwarz", "SMW200A"],
  ])("rejects the %s %s", (manufacturer, model) => {
    expect(() => selectDriver({ manufacturer, model, serialNumber: "" })).toThrow(
      `no driver for the ${manufacturer} ${model}`,
    );
  });
});

describe("the real-time oscilloscope drivers", () => {
  test.each([
    ["infiniium", "hislip"],
    ["tektronix", "socket"],
    ["lecroy", "vicp"],
    ["rohde-schwarz", "hislip"],
  ] as const)("%s over %s reads four channels of one trigger, and restores the settings", async (dialect, protocol) => {
    const bench = await startInstrument({ dialect, isCoherent: true, sampleCount: 40_000 }, protocol);
    const initialState = bench.getState();
    const { readEvent, stop } = bench.startAcquisitions();
    const { channels } = await openEvent(await readEvent());
    expect(channels).toHaveLength(4);
    for (const [i, channel] of channels.entries()) {
      const expected = bench.instrument.getRecord(i + 1).readVolts();
      const volts = readBlock(channel, 0, new Float32Array(channel.length));
      expect(channel).toMatchObject({ length: 40_000, unit: "V" });
      // The largest quantization step of the simulated channels is 14 µV.
      expect(volts.every((value, index) => Math.abs(value - expected[index]) < 7.1e-6)).toBe(true);
      expect(channel.sampleIntervalS * 80e9).toBeCloseTo(1, 6);
      expect(channel.timeOriginSamples).toBeCloseTo(-20_000, 2);
    }
    expect(bench.getState()).not.toEqual(initialState);
    await stop();
    expect(bench.getState()).toEqual(initialState);
    expect(bench.messages.join("\n")).not.toMatch(/\*RST|AUTO(SC|SET)|ASET|DEFault|PRESet/i);
  });

  test.each(["infiniium", "tektronix", "lecroy", "rohde-schwarz"] as const)(
    "%s leaves a stopped instrument stopped",
    async (dialect) => {
      const bench = await startInstrument({ dialect });
      bench.instrument.setRunState("stopped");
      const { readEvent, stop } = bench.startAcquisitions();
      expect((await openEvent(await readEvent())).channels).toHaveLength(1);
      await stop();
      expect(bench.instrument.runState).toBe("stopped");
    },
  );

  test("reads the selected channels in their order, after the transfer format was changed on the front panel", async () => {
    const bench = await startInstrument({ isCoherent: true });
    const { readEvent } = bench.startAcquisitions({ sources: ["CH3", "1"] });
    await readEvent();
    bench.instrument.writeSetting(":WAVeform:FORMat", "ASCii");
    expect((await openEvent(await readEvent())).channels.map(({ name }) => name)).toEqual(["CH3", "CH1"]);
  });

  test("reports a channel that is off, and one that the model lacks", async () => {
    const bench = await startInstrument({});
    expect((await bench.startAcquisitions({ sources: ["2"] }).readEvent()).message).toContain("Channel 2 is off");
    const { readEvent } = bench.startAcquisitions({ sources: ["5"], timeoutMs: 2000 });
    expect((await readEvent()).message).toContain("Channel 5 is off or absent");
  });
});

describe("flexDcaDriver", () => {
  test("reads the exact hit counts in either byte order, and restores the settings", async () => {
    const bench = await startInstrument({ dialect: "flexdca" }, "hislip");
    bench.instrument.writeSetting(":SYSTem:BORDer", "BENDian");
    const initialState = bench.getState();
    const { readEvent, stop } = bench.startAcquisitions();
    const event = await readEvent();
    const { hits, columnIntervalS, amplitude, baudHz } = await openEvent(event);
    const grid = { columnCount: 751, rowCount: 521, unitIntervals: 2, levels: [-0.25, 2.25] };
    const columns = simulateEyeHits(bench.instrument.getLinkState(), grid, 500_000);
    expect(columns.every((count, i) => count === hits[(i % 521) * 751 + Math.floor(i / 521)])).toBe(true);
    expect(751 * columnIntervalS * baudHz).toBeCloseTo(2, 9);
    expect(amplitude.unit).toBe("W");
    expect(amplitude.origin).toBeCloseTo(-0.25e-3 + amplitude.step / 2, 12);

    const [{ estimates }] = await analyze(toInputFiles(event), {}, nodeHost);
    expect(estimates.format.value).toBe("PAM4");
    expect(Math.abs(estimates.osnrDb.value - PAM_LINK.osnrDb)).toBeLessThan(1.5);
    await stop();
    expect(bench.getState()).toEqual(initialState);
    await expect.poll(() => bench.messages.at(-1)).toBe(":SYSTem:GTLocal");
  });

  test("reads the pattern waveform in Oscilloscope mode, if pattern lock is on", async () => {
    const bench = await startInstrument({ dialect: "flexdca" });
    bench.instrument.writeSetting(":SYSTem:MODE", "OSC");
    const { readEvent } = bench.startAcquisitions({ sources: ["1A"] });
    expect(await openEvent(await readEvent())).toMatchObject({
      baudHz: 26e9,
      channels: [{ name: "CHAN1A", length: 2000, unit: "W" }],
    });
    bench.instrument.writeSetting(":TRIGger:PLOCk", "OFF");
    expect((await readEvent()).message).toContain("needs pattern lock");
  });

  test("reads a screenshot, and restores the file name", async () => {
    const bench = await startInstrument({ dialect: "flexdca" }, "hislip");
    const initialState = bench.getState();
    const { readEvent, stop } = bench.startAcquisitions({ dataKind: "screenshot" });
    expect(await openEvent(await readEvent())).toMatchObject({ kind: "image", width: 1024 });
    await stop();
    expect(bench.getState()).toEqual(initialState);
  });

  test("reports a wrong mode, a rejected source and a memory", async () => {
    const bench = await startInstrument({ dialect: "flexdca" });
    const rejected = bench.startAcquisitions({ sources: ["CHAN3A"] });
    expect((await rejected.readEvent()).message).toContain('-224,"Illegal parameter value;CHAN3A"');
    await rejected.stop();
    bench.instrument.writeSetting(":WAVeform:SOURce", "WMEM1");
    await expect(bench.startAcquisitions().readEvent()).rejects.toThrow("WMEM1 is not a live FlexDCA source");
    bench.instrument.writeSetting(":SYSTem:MODE", "JITT");
    expect((await bench.startAcquisitions().readEvent()).message).toBe(
      "FlexDCA is in JITT mode. Select Eye/Mask mode.",
    );
  });
});
