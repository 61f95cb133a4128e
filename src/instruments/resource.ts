import { InputError } from "../core/errors.ts";

/** A parsed VISA resource string. */
export type Resource = { host: string; port: number } & (
  { protocol: "hislip"; subAddress: string } | { protocol: "socket" | "vicp" }
);

export const HISLIP_PORT = 4880;
export const VICP_PORT = 1861;

/** A host name, an IPv4 address, or an IPv6 address in brackets. */
const HOST = String.raw`(?<host>[\w.-]+|\[[\da-f:.]+(?:%\w+)?\])`;
const OPTIONAL_PORT = String.raw`(?:,(?<port>\d+))?`;
const PATTERNS = {
  hislip: new RegExp(String.raw`^TCPIP\d*::${HOST}::(?<subAddress>hislip\w+)${OPTIONAL_PORT}(?:::INSTR)?$`, "i"),
  socket: new RegExp(String.raw`^TCPIP\d*::${HOST}::(?<port>\d+)::SOCKET$`, "i"),
  vicp: new RegExp(String.raw`^VICP\d*::${HOST}${OPTIONAL_PORT}(?:::INSTR)?$`, "i"),
};
const VXI11_PATTERN = new RegExp(String.raw`^TCPIP\d*::${HOST}(?:::(?:inst|gpib)[\d,]+)?(?:::INSTR)?$`, "i");

/** Whether `text` is meant as a VISA resource string, of any interface, and not as a path. */
export function isResourceString(text: string): boolean {
  return /^\s*(TCPIP\d*:|(VICP|USB|GPIB|ASRL|PXI|VXI)\d*::)/i.test(text);
}

/** Throws `InputError`, with the supported forms, for any other string. */
export function parseResource(text: string): Resource {
  for (const protocol of ["hislip", "socket", "vicp"] as const) {
    const groups = PATTERNS[protocol].exec(text.trim())?.groups;
    if (!groups) continue;
    const host = groups.host.replace(/^\[|\]$/g, "");
    const port = Number(groups.port ?? (protocol === "hislip" ? HISLIP_PORT : VICP_PORT));
    if (port < 1 || port > 65_535) {
      throw new InputError("invalid-setting", `${text} has the port ${groups.port}. Expected 1 to 65535.`);
    }
    if (protocol === "hislip") return { protocol, host, port, subAddress: groups.subAddress.toLowerCase() };
    return { protocol, host, port };
  }
  const vxi11Host = VXI11_PATTERN.exec(text.trim())?.groups?.host;
  const problem = vxi11Host ? "selects VXI-11, which is not supported" : "is not a supported VISA resource string";
  const host = vxi11Host ?? "HOST";
  throw new InputError(
    "invalid-setting",
    `${text} ${problem}. Use TCPIP::${host}::hislip0::INSTR, TCPIP::${host}::5025::SOCKET (4000 for Tektronix) ` +
      `or VICP::${host}::INSTR.`,
  );
}

/** The canonical resource string, which omits a default port. */
export function formatResource(resource: Resource): string {
  const { port } = resource;
  const host = resource.host.includes(":") ? `[${resource.host}]` : resource.host.toLowerCase();
  const formatPort = (defaultPort: number) => (port === defaultPort ? "" : `,${port}`);
  if (resource.protocol === "hislip") return `TCPIP::${host}::${resource.subAddress}${formatPort(HISLIP_PORT)}::INSTR`;
  if (resource.protocol === "vicp") return `VICP::${host}${formatPort(VICP_PORT)}::INSTR`;
  return `TCPIP::${host}::${port}::SOCKET`;
}
