import { describe, expect, test } from "vitest";
import { connectSocket } from "../../src/platform/node/sockets.ts";
import { startInstrument } from "./support.ts";

describe("readAcquisitions", () => {
  test.each([
    ["stall", "did not complete within 0.3 s"],
    ["hang", "no reply within 0.3 s"],
    ["disconnect", "connection"],
  ] as const)("reports the cue %s, reconnects, and restores the original settings", async (cue, message) => {
    const bench = await startInstrument({ dialect: "tektronix" });
    const initialState = bench.getState();
    // Only the timeout that is expected to expire is short.
    const connect = async (resource, options) => {
      const timeoutMs = bench.instrument.cue === "hang" ? 300 : options.timeoutMs;
      if (bench.instrument.cue === "stall") options.timeoutMs = 300;
      return connectSocket(resource, { ...options, timeoutMs });
    };
    const { readEvent, stop } = bench.startAcquisitions({ connect });
    expect((await readEvent()).type).toBe("file");
    bench.instrument.setCue("disconnect");
    bench.instrument.setCue(cue);
    expect((await readEvent()).type).toBe("lost");
    expect(await readEvent()).toEqual({ type: "lost", message: expect.stringContaining(message) });
    bench.instrument.setCue("pass");
    expect((await readEvent()).type).toBe("file");
    await stop();
    expect(bench.getState()).toEqual(initialState);
    expect(bench.printedMessages).toEqual(["Connected to TEKTRONIX DPO73304SX, serial number SIMULATED."]);
  });

  test.each(["flexdca", "infiniium", "tektronix", "lecroy", "rohde-schwarz"] as const)(
    "restores %s when it is aborted while waiting for a trigger",
    async (dialect) => {
      const bench = await startInstrument({ dialect }, "hislip");
      const initialState = bench.getState();
      bench.instrument.setCue("stall");
      const { readEvent, stop } = bench.startAcquisitions();
      const pendingEvent = readEvent();
      await expect.poll(() => bench.instrument.runState, { interval: 5, timeout: 20_000 }).toBe("single");
      await stop();
      expect(await pendingEvent).toBeUndefined();
      expect(bench.getState()).toEqual(initialState);
    },
  );

  test("prints the undo commands if the instrument is unreachable at the end", async () => {
    const bench = await startInstrument({});
    const { readEvent, stop } = bench.startAcquisitions();
    await readEvent();
    bench.instrument.setCue("disconnect");
    await stop();
    expect(bench.printedMessages.at(-1)).toMatch(
      /could not be restored.*:WAVeform:FORMat ASC; :RUN; :SYSTem:HEADer 0$/,
    );
  });

  test("does not yield the same data twice", async () => {
    const bench = await startInstrument({});
    const { readEvent } = bench.startAcquisitions();
    await readEvent();
    const record = bench.instrument.getRecord(1);
    bench.instrument.getRecord = () => record;
    expect((await readEvent()).message).toBe("The instrument returned the previous acquisition again.");
  });

  test("ends without a change if the instrument cannot supply the data", async () => {
    const bench = await startInstrument({});
    await expect(bench.startAcquisitions({ dataKind: "histogram" }).readEvent()).rejects.toThrow("waveforms only");
    expect(bench.messages).toEqual(["*IDN?", "*STB?"]);
  });
});
