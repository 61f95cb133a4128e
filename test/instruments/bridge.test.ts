import { mkdirSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { describe, expect, onTestFinished, test } from "vitest";
import { serveDirectory } from "../../src/cli/commands/serve.ts";
import { createInstrumentBridge } from "../../src/cli/instrumentBridge.ts";
import { SharedAcquisitions } from "../../src/instruments/sharedAcquisitions.ts";
import { createTemporaryDirectory } from "../cli/temporaryDirectory.ts";
import { startInstrument } from "./support.ts";

const getPath = createTemporaryDirectory();

async function startBridge(overrides = {}, idleTimeoutMs = 60_000) {
  const bench = await startInstrument({});
  mkdirSync(getPath("app"), { recursive: true });
  writeFileSync(getPath("app/index.html"), "the app");
  const bridge = createInstrumentBridge({ ...bench.options, ...overrides }, idleTimeoutMs);
  const server = await serveDirectory(getPath("app"), 0, bridge);
  onTestFinished(() => (server.close().closeAllConnections(), bridge.close()));
  const { port } = server.address();
  const requestStatus = (method: string, path: string, headers = {}) =>
    new Promise((resolve) => {
      request({ host: "127.0.0.1", port, method, path, headers }, (response) =>
        resolve(response.resume().statusCode),
      ).end();
    });
  const fetchNext = () => fetch(`http://127.0.0.1:${port}/instrument/next`, { method: "POST" });
  return { ...bench, bridge, port, requestStatus, fetchNext };
}

describe("createInstrumentBridge", () => {
  test("does not contact the instrument for a foreign Host or Origin, a GET request or a parameter", async () => {
    const { port, requestStatus, messages } = await startBridge();
    for (const headers of [
      { Host: `example.test:${port}`, Origin: `http://example.test:${port}` },
      { Host: "localhost.example.test" },
      { Origin: "http://example.test" },
      { Origin: "http://127.0.0.1:1" },
      { Origin: "null" },
    ]) {
      expect(await requestStatus("POST", "/instrument/next", headers)).toBe(403);
      expect(await requestStatus("GET", "/", headers)).toBe(403);
    }
    expect(await requestStatus("GET", "/instrument/next")).toBe(404);
    expect(await requestStatus("POST", "/instrument/next?resource=x")).toBe(404);
    expect(await requestStatus("HEAD", "/instrument")).toBe(204);
    expect(messages).toEqual([]);
    const ownHeaders = { Host: `localhost:${port}`, Origin: `http://localhost:${port}` };
    expect(await requestStatus("POST", "/instrument/next", ownHeaders)).toBe(200);
  });

  test("returns a file, and restores the instrument once no page requests data", async () => {
    const { fetchNext, getState } = await startBridge({}, 10);
    const initialState = getState();
    for (let run = 0; run < 2; run++) {
      const response = await fetchNext();
      expect(response.headers.get("Lightbench-File-Name")).toMatch(/^UXR0334A_\d{8}T[\d.]+Z\.npz$/);
      expect(await response.text()).toMatch(/^PK/);
      await expect.poll(getState, { timeout: 20_000 }).toEqual(initialState);
    }
  });

  test("restores in a later run what it could not restore while the instrument was unreachable", async () => {
    const { fetchNext, getState, instrument, printedMessages, bridge } = await startBridge();
    const initialState = getState();
    await (await fetchNext()).text();
    instrument.setCue("disconnect");
    await bridge.close();
    expect(printedMessages.at(-1)).toContain("could not be restored");
    instrument.setCue("pass");
    await (await fetchNext()).text();
    await bridge.close();
    expect(getState()).toEqual(initialState);
  });

  test("distinguishes a lost instrument from an unsupported request", async () => {
    const { fetchNext, instrument } = await startBridge({ dataKind: "histogram" });
    expect((await fetchNext()).status).toBe(502);
    instrument.setCue("disconnect");
    const response = await fetchNext();
    expect([response.status, await response.json()]).toEqual([503, { message: expect.stringContaining("connection") }]);
  });
});

describe("SharedAcquisitions", () => {
  test("gives waiting clients one event, and starts a run only after the previous one has ended", async () => {
    const log: string[] = [];
    const acquisitions = new SharedAcquisitions(async function* () {
      log.push("start");
      try {
        for (let index = 0; ; index++) yield { type: "lost", message: String(index) };
      } finally {
        await new Promise((resolve) => setTimeout(resolve, 5));
        log.push("end");
      }
    }, 60_000);
    const requestMessage = async () => (await acquisitions.requestEvent(new AbortController().signal)).message;
    expect(await Promise.all([requestMessage(), requestMessage()])).toEqual(["0", "0"]);
    expect(await requestMessage()).toBe("1");
    void acquisitions.endRun();
    expect(await requestMessage()).toBe("0");
    expect(log).toEqual(["start", "end", "start"]);
  });
});
