import { createInterface } from "node:readline";
import { getErrorMessage, InputError } from "../../core/errors.ts";
import { formatResource, HISLIP_PORT, VICP_PORT, type Resource } from "../../instruments/resource.ts";
import { DIALECTS } from "../../instruments/simulated/dialects/registry.ts";
import { CUE_NAMES, CUES, parseCue, type DialectName } from "../../instruments/simulated/options.ts";
import { createInstrumentServer, LOOPBACK_ADDRESS } from "../../platform/node/simulatedInstrument.ts";
import { CommandError } from "../errors.ts";
import type { ScheduledCue } from "../instrumentFlags.ts";
import { printLines, printWarning } from "../terminal.ts";

const DEFAULT_SOCKET_PORT = 5025;

interface SimulateFlags {
  dialect: DialectName;
  coherent?: boolean;
  samples: number;
  cue?: ScheduledCue[];
  port?: number;
  log?: boolean;
}

type InstrumentServer = ReturnType<typeof createInstrumentServer>;

/** Listens on `port` for all protocols, or else on the usual port of each. */
async function listenForProtocols(server: InstrumentServer, { dialect, port }: SimulateFlags): Promise<Resource[]> {
  const host = LOOPBACK_ADDRESS;
  try {
    const sharedPort = port === undefined ? undefined : await server.listen(port);
    const selectPort = async (usualPort: number) => sharedPort ?? server.listen(usualPort);
    return [
      { protocol: "hislip", host, port: await selectPort(HISLIP_PORT), subAddress: "hislip0" },
      { protocol: "socket", host, port: await selectPort(DIALECTS[dialect].socketPort ?? DEFAULT_SOCKET_PORT) },
      { protocol: "vicp", host, port: await selectPort(VICP_PORT) },
    ];
  } catch (error) {
    server.close();
    throw new CommandError(`A port cannot be used: ${getErrorMessage(error)}. Choose one with --port.`, {
      cause: error,
    });
  }
}

export async function runSimulate(flags: SimulateFlags): Promise<void> {
  const { dialect, coherent: isCoherent, samples: sampleCount } = flags;
  if (isCoherent && dialect === "flexdca") {
    throw new InputError("invalid-setting", "--coherent needs a real-time oscilloscope. Add --dialect infiniium.");
  }
  const server = createInstrumentServer({
    dialect,
    isCoherent,
    sampleCount,
    onCue: (cue) => printLines([`${new Date().toTimeString().slice(0, 8)} ${cue}: ${CUES[cue]}`]),
    onMessage: flags.log ? (message) => printLines([`> ${message}`]) : undefined,
  });
  const resources = await listenForProtocols(server, flags);
  const cueHint = `Type a cue and press Enter: ${CUE_NAMES.join(", ")}.`;
  printLines([
    `Simulating ${DIALECTS[dialect].identity} at`,
    ...resources.map((resource) => `  ${formatResource(resource)}`),
    `${cueHint} Press Ctrl+C to stop.`,
  ]);
  for (const { cue, delayS } of flags.cue ?? []) setTimeout(() => server.instrument.setCue(cue), 1000 * delayS);
  createInterface({ input: process.stdin }).on("line", (line) => {
    const cue = parseCue(line);
    if (cue) server.instrument.setCue(cue);
    else if (line.trim()) printWarning(cueHint);
  });
}
