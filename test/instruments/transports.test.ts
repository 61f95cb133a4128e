import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Session } from "../../src/instruments/session.ts";
import { openHislipTransport } from "../../src/instruments/transports/hislip.ts";
import { createVicpTransport } from "../../src/instruments/transports/vicp.ts";
import { createScriptedConnection, encodeText } from "./support.ts";

// The frames are written out here, so that they do not depend on the encoders under test.
const encodeUint32 = (value: number) => [24, 16, 8, 0].map((shift) => (value >>> shift) & 255);

function createHislipFrame(type: number, control: number, parameter: number, text = ""): number[] {
  return [0x48, 0x53, type, control, ...[parameter, 0, text.length].flatMap(encodeUint32), ...encodeText(text)];
}

function createVicpFrame(flags: number, sequence: number, text: string): number[] {
  return [flags, 1, sequence, 0, ...encodeUint32(text.length), ...encodeText(text)];
}

async function openScriptedHislip(replies: number[], { isOverlapped = false } = {}) {
  const handshake = [...createHislipFrame(1, 0, 0x0100_0007), ...createHislipFrame(9, Number(isOverlapped), 0)];
  const synchronous = createScriptedConnection([...handshake, ...replies]);
  const asynchronous = createScriptedConnection([18, 16, 23].flatMap((type) => createHislipFrame(type, 0, 0)));
  const connections = [synchronous, asynchronous];
  return {
    transport: await openHislipTransport(async () => connections.shift()!, "hislip0"),
    synchronous,
    asynchronous,
  };
}

describe("openHislipTransport", () => {
  test("sends the handshake, the message ids and the reply-delivered flag of IVI-6.1", async () => {
    const { transport, synchronous, asynchronous } = await openScriptedHislip([
      ...createHislipFrame(7, 0, 0xffffff00, "outdated\n"),
      ...createHislipFrame(6, 0, 0xffffffff, "4"),
      ...createHislipFrame(7, 0, 0xffffff02, "2\n"),
    ]);
    transport.sendMessage("A?");
    transport.sendMessage("B?");
    expect(await (await transport.receiveReply()).readLine()).toBe("42");
    transport.sendMessage("C");
    transport.sendMessage("D");
    expect(synchronous.written).toEqual([
      createHislipFrame(0, 0, 0x0100_4c42, "hislip0"),
      createHislipFrame(8, 0, 0),
      createHislipFrame(7, 0, 0xffffff00, "A?\n"),
      createHislipFrame(7, 0, 0xffffff02, "B?\n"),
      createHislipFrame(7, 1, 0xffffff04, "C\n"),
      createHislipFrame(7, 0, 0xffffff06, "D\n"),
    ]);
    expect(asynchronous.written).toEqual([
      createHislipFrame(17, 0, 7),
      createHislipFrame(15, 0, 0, "\0\0\0\0\0\x10\0\0"),
      createHislipFrame(19, 0, 0),
    ]);
  });

  test("wraps the message id at 32 bits", async () => {
    const { transport, synchronous } = await openScriptedHislip(createHislipFrame(7, 0, 0, "1\n"));
    for (let i = 0; i < 129; i++) transport.sendMessage("A");
    expect(synchronous.written.at(-1)).toEqual(createHislipFrame(7, 0, 0, "A\n"));
    expect(await (await transport.receiveReply()).readLine()).toBe("1");
  });

  test("accepts the server's own ids in overlapped mode", async () => {
    const { transport } = await openScriptedHislip(createHislipFrame(7, 0, 0xffffff00, "1"), { isOverlapped: true });
    transport.sendMessage("A");
    transport.sendMessage("B?");
    expect(await (await transport.receiveReply()).readLine()).toBe("1");
  });

  test.each([
    [createHislipFrame(2, 4, 0, "Too many clients"), 'HiSLIP error 4: "Too many clients"'],
    [[...encodeText("HTTP/1.1 400 Bad Request\r\n")], "not a HiSLIP message"],
    [[0x48, 0x53, 7, 0, ...[0, 1, 0].flatMap(encodeUint32)], "the limit is 1 GiB"],
  ])("rejects the invalid reply %#", async (reply, message) => {
    await expect((await openScriptedHislip(reply)).transport.receiveReply()).rejects.toThrow(message);
  });
});

describe("createVicpTransport", () => {
  test("joins frames, and skips outdated, blank and service request frames", async () => {
    const frames = [
      [0x81, 1, "outdated\n"],
      [0x81, 0, "\n"],
      [0x89, 2, "1"],
      [0x80, 2, "4"],
      [0x80, 2, "2"],
      [0x81, 2, "\n"],
    ] as const;
    const connection = createScriptedConnection(frames.flatMap((frame) => createVicpFrame(...frame)));
    const transport = createVicpTransport(connection);
    transport.sendMessage("A?");
    transport.sendMessage("B?");
    expect(await (await transport.receiveReply()).readLine()).toBe("42");
    expect(connection.written).toEqual([createVicpFrame(0x81, 1, "A?\n"), createVicpFrame(0x81, 2, "B?\n")]);
  });

  test("wraps the sequence number from 255 to 1", () => {
    const connection = createScriptedConnection([]);
    const transport = createVicpTransport(connection);
    for (let i = 0; i < 256; i++) transport.sendMessage("A");
    expect(connection.written.slice(-2).map((frame) => frame[2])).toEqual([255, 1]);
  });
});

describe("Session", () => {
  const IDENTITY = "TEKTRONIX,MSO64,C012345,CF:91.1CT FV:1.2\n";

  function openSession(replies: string, chunkLength = 1) {
    const connect = async () => createScriptedConnection(encodeText(replies), chunkLength);
    const options = { timeoutMs: 60_000, signal: new AbortController().signal };
    return Session.open({ protocol: "socket", host: "127.0.0.1", port: 1 }, connect, options);
  }

  test("reads a block of any bytes, at any chunk boundaries, with any terminator", async () => {
    const terminators = fc.constantFrom("", "\n", "\r\n", "\n\n");
    const bytes = fc.array(fc.oneof(fc.constantFrom(10, 13, 35), fc.nat(255)), { maxLength: 200 });
    const property = fc.asyncProperty(
      bytes,
      fc.integer({ min: 1, max: 64 }),
      terminators,
      async (data, chunkLength, terminator) => {
        const block = `DAT1,#3${String(data.length).padStart(3, "0")}${String.fromCharCode(...data)}`;
        const session = await openSession(`${IDENTITY}0\n${block}${terminator}:WFMO:XIN 2.5E-11\n`, chunkLength);
        expect([...(await session.queryBlock("CURVe?"))]).toEqual(data);
        expect(await session.queryNumber("WFMOutpre:XINcr?")).toBe(2.5e-11);
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 50 });
  });

  test("skips the replies that an earlier connection left unread", async () => {
    const session = await openSession(`\x01\xff,\n\x80#a,b,c,d\n1\n${IDENTITY}${IDENTITY}0\n7\n`);
    expect(session.identity).toEqual({ manufacturer: "TEKTRONIX", model: "MSO64", serialNumber: "C012345" });
    expect(await session.queryNumber("A?")).toBe(7);
  });

  test("identifies a LeCroy that repeats the header", async () => {
    const session = await openSession("*IDN LECROY,WR8404M,LCRY1,8.5.1\n*STB 0\n");
    expect(session.identity.manufacturer).toBe("LECROY");
  });

  test("quotes the reply of a server that is not an instrument", async () => {
    await expect(openSession("SSH-2.0-OpenSSH_9.2\r\n")).rejects.toThrow('*IDN? returned "SSH-2.0-OpenSSH_9.2"');
  });

  test.each([
    ["1,2,3\n", 'DATA? failed. Expected a binary block, received "1,2,3"'],
    ["#0abc\n", 'Expected a block with a byte count, received "#0"'],
    ["#210abc", "DATA? failed. The instrument closed the connection"],
  ])("rejects the block %j", async (reply, message) => {
    await expect((await openSession(`${IDENTITY}0\n${reply}`)).queryBlock("DATA?")).rejects.toThrow(message);
  });

  test.each(["9.91E+37", "INV"])("rejects the number %s", async (reply) => {
    await expect((await openSession(`${IDENTITY}0\n${reply}\n`)).queryNumber("A?")).rejects.toThrow(
      `A? returned "${reply}"`,
    );
  });
});
