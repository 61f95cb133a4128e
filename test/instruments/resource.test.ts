import { describe, expect, test } from "vitest";
import { formatResource, isResourceString, parseResource } from "../../src/instruments/resource.ts";

describe("parseResource", () => {
  test.each([
    ["TCPIP::dca.lab::hislip0::INSTR", "hislip", "dca.lab", 4880, "TCPIP::dca.lab::hislip0::INSTR"],
    [" tcpip0::DCA::HISLIP1,4881 ", "hislip", "DCA", 4881, "TCPIP::dca::hislip1,4881::INSTR"],
    ["TCPIP0::dca::hislip0,4880::INSTR", "hislip", "dca", 4880, "TCPIP::dca::hislip0::INSTR"],
    ["TCPIP::127.0.0.1::5025::SOCKET", "socket", "127.0.0.1", 5025, "TCPIP::127.0.0.1::5025::SOCKET"],
    ["TCPIP::[::1]::4000::SOCKET", "socket", "::1", 4000, "TCPIP::[::1]::4000::SOCKET"],
    ["VICP::scope::INSTR", "vicp", "scope", 1861, "VICP::scope::INSTR"],
    ["VICP::scope,1862", "vicp", "scope", 1862, "VICP::scope,1862::INSTR"],
  ])("parses %s", (text, protocol, host, port, canonical) => {
    expect(isResourceString(text)).toBe(true);
    expect(parseResource(text)).toMatchObject({ protocol, host, port });
    expect(formatResource(parseResource(text))).toBe(canonical);
  });

  test.each([
    ["TCPIP0::scope::inst0::INSTR", "VXI-11, which is not supported. Use TCPIP::scope::hislip0::INSTR"],
    ["TCPIP::scope::INSTR", "VXI-11"],
    ["TCPIP::scope::70000::SOCKET", "Expected 1 to 65535"],
    ["TCPIP::scope::5025", "not a supported VISA resource string"],
    ["TCPIP:scope:5025:SOCKET", "not a supported VISA resource string"],
    ["USB0::0x0957::0x1796::MY1::INSTR", "not a supported VISA resource string"],
  ])("rejects %s", (text, message) => {
    expect(isResourceString(text)).toBe(true);
    expect(() => parseResource(text)).toThrow(message);
  });

  test.each(["tcpip", "usb/eyes", String.raw`C:\eyes`, "./TCPIP::x"])("treats %s as a path", (text) => {
    expect(isResourceString(text)).toBe(false);
  });
});
