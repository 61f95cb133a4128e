import { readBlock, type Channel, type RgbaImage } from "../../core/capture.ts";
import { waitForDelay } from "../../monitor/delay.ts";
import { concatenateBytes } from "../transports/byteReader.ts";
import { computeLinkState, simulateCoherentChannels, simulatePamChannel, type LinkState } from "./link.ts";
import { parseCue, type Cue, type SimulationOptions } from "./options.ts";
import { getShortForm, isMnemonicMatch, RejectedCommandError } from "./syntax.ts";

const ACQUISITION_MS = 10;
const SAMPLE_RATE_HZ = 80e9;
const MEAN_VOLTS = 0.1;
/** Bits of the standard event status register. */
const EVENT_BITS = { operationComplete: 0x01, commandError: 0x20 };
const MAX_ERROR_COUNT = 30;

export type Reply = string | number | Uint8Array;
export type CommandHandler = (argument: string) => Reply | void | Promise<Reply | void>;

/** The command set of one instrument family. Headers are written as in its manual: the capitals are the short form. */
export interface Dialect {
  identity: string;
  /** The port of the raw socket. Default: 5025. */
  socketPort?: number;
  /** The setting that makes the reply to a setting's query start with its header. */
  headerSetting?: string;
  /** The initial value of each setting. "A|B" lists the valid values, of which the first is the initial one. */
  settings: Record<string, string>;
  createCommands(instrument: SimulatedInstrument): Record<string, CommandHandler>;
}

export interface SimulationHooks {
  encodePng(image: RgbaImage): Promise<Uint8Array>;
  onMessage?(message: string): void;
  onCue?(cue: Cue): void;
}

/** The parser, settings, status and trigger system that all dialects share. */
export class SimulatedInstrument {
  cue: Cue = "pass";
  /** The current value of each setting, in its short form. */
  readonly settings: Record<string, string>;
  runState: "running" | "single" | "stopped" = "running";
  /** Set when a single acquisition completes. A dialect clears it. */
  isAcquisitionDone = false;
  readonly options: SimulationOptions & SimulationHooks;
  private readonly dialect: Dialect;
  private readonly commands: [header: string, handler: CommandHandler][];
  private readonly errors: string[] = [];
  private cueTimeMs = performance.now();
  private triggerTimeMs = 0;
  private eventStatus = 0;
  private isCompletionPending = false;
  private acquisition: { state: LinkState; channels?: Channel[] } = { state: computeLinkState("pass", 0, 0) };

  constructor(dialect: Dialect, options: SimulationOptions & SimulationHooks) {
    this.dialect = dialect;
    this.options = options;
    this.settings = {};
    for (const [header, values] of Object.entries(dialect.settings)) this.writeSetting(header, values.split("|")[0]);
    const settingCommands = Object.keys(dialect.settings).flatMap((header): typeof this.commands => [
      [header, (argument) => this.writeSetting(header, argument)],
      [`${header}?`, () => this.settings[header]],
    ]);
    this.commands = [
      ...Object.entries({ ...this.createCommonCommands(), ...dialect.createCommands(this) }),
      ...settingCommands,
    ];
  }

  private createCommonCommands(): Record<string, CommandHandler> {
    return {
      "*IDN?": () => this.dialect.identity,
      "*STB?": () => 0,
      "*CLS": () => {
        this.errors.length = this.eventStatus = 0;
        this.isCompletionPending = false;
      },
      "*ESR?": () => {
        const status = this.eventStatus;
        this.eventStatus = 0;
        return status;
      },
      "*OPC": () => void (this.isCompletionPending = true),
      "SIMulate:CUE": (argument) => this.setCue(parseCue(argument) ?? this.rejectValue(argument)),
      "SIMulate:CUE?": () => this.cue.toUpperCase(),
    };
  }

  rejectValue(argument: string): never {
    throw new RejectedCommandError(`-224,"Illegal parameter value;${argument.slice(0, 40)}"`);
  }

  writeSetting(header: string, argument: string): void {
    const choices = this.dialect.settings[header].split("|");
    const value = choices.includes("0") ? argument.replace(/^ON$/i, "1").replace(/^OFF$/i, "0") : argument;
    const choice = choices.find((candidate) => isMnemonicMatch(value, candidate));
    if (choices.length > 1 ? !choice : !value) this.rejectValue(argument);
    this.settings[header] = choices.length > 1 ? getShortForm(choice!) : value;
  }

  takeError(): string {
    return this.errors.shift() ?? '0,"No error"';
  }

  setCue(cue: Cue): void {
    this.cue = cue;
    this.cueTimeMs = performance.now();
    this.options.onCue?.(cue);
  }

  setRunState(runState: typeof this.runState): void {
    this.runState = runState;
    this.triggerTimeMs = performance.now() + ACQUISITION_MS;
  }

  /** Acquires if a trigger is due. A running instrument therefore has new data for each query. */
  private updateAcquisition(): void {
    if (this.runState !== "stopped" && this.cue !== "stall" && performance.now() >= this.triggerTimeMs) {
      const cueAgeS = (performance.now() - this.cueTimeMs) / 1000;
      this.acquisition = { state: computeLinkState(this.cue, cueAgeS, this.acquisition.state.seed + 1) };
      if (this.runState === "single") Object.assign(this, { runState: "stopped", isAcquisitionDone: true });
    }
    if (!this.isCompletionPending || this.runState === "single") return;
    this.eventStatus |= EVENT_BITS.operationComplete;
    this.isCompletionPending = false;
  }

  getLinkState(): LinkState {
    return this.acquisition.state;
  }

  getChannelCount(): number {
    return this.options.isCoherent ? 4 : 1;
  }

  /** The last record of a real-time oscilloscope. Each channel has its own scale and offset, as on a real one. */
  getRecord(channelNumber: number) {
    if (channelNumber > this.getChannelCount()) throw new RejectedCommandError('-230,"Data corrupt or stale"');
    const { acquisition } = this;
    const { sampleCount, isCoherent } = this.options;
    acquisition.channels ??= isCoherent
      ? simulateCoherentChannels(acquisition.state, sampleCount)
      : [simulatePamChannel(acquisition.state, sampleCount, SAMPLE_RATE_HZ, MEAN_VOLTS)];
    const channel = acquisition.channels[channelNumber - 1];
    const intervalS = channel.sampleIntervalS!;
    return {
      intervalS,
      originS: (-sampleCount * intervalS) / 2,
      scale: (10 + channelNumber) * 1e-6,
      offset: 0.02 * channelNumber,
      readVolts: () => readBlock(channel, 0, new Float32Array(sampleCount)),
    };
  }

  private async executeCommand(command: string, signal: AbortSignal): Promise<Reply | void> {
    const [, header, argument] = /^(\S+)\s*(.*)$/s.exec(command)!;
    const isQuery = header.endsWith("?");
    this.updateAcquisition();
    if (/^\*(OPC\?|WAI)$/i.test(header)) {
      for (; this.runState === "single" && !signal.aborted; this.updateAcquisition()) {
        await waitForDelay(ACQUISITION_MS, signal);
      }
      return isQuery ? 1 : undefined;
    }
    const [pattern, handleCommand] = this.commands.find(([candidate]) => isMnemonicMatch(header, candidate)) ?? [];
    if (!pattern || !handleCommand) throw new RejectedCommandError(`-113,"Undefined header;${header.slice(0, 40)}"`);
    const reply = await handleCommand(argument);
    const hasHeader = !/^(0|OFF)$/.test(this.settings[this.dialect.headerSetting ?? ""] ?? "0");
    const isPlain = !isQuery || !hasHeader || header.startsWith("*") || reply instanceof Uint8Array;
    return isPlain ? reply : `${getShortForm(pattern).slice(0, -1)} ${reply}`;
  }

  /** Executes the commands of one message, each of which has a complete header. Returns the terminated reply, if any. */
  async executeMessage(message: string, signal: AbortSignal): Promise<Uint8Array | undefined> {
    if (this.cue === "hang") return undefined;
    this.options.onMessage?.(message);
    const parts: Uint8Array[] = [];
    const encodeText = (text: string | number) => new TextEncoder().encode(String(text));
    try {
      for (const command of message.match(/("[^"]*"|[^;])+/g) ?? []) {
        const reply = command.trim() ? await this.executeCommand(command.trim(), signal) : undefined;
        if (reply !== undefined) parts.push(reply instanceof Uint8Array ? reply : encodeText(reply), encodeText(";"));
      }
    } catch (error) {
      if (!(error instanceof RejectedCommandError)) throw error;
      if (this.errors.length < MAX_ERROR_COUNT) this.errors.push(error.message);
      this.eventStatus |= EVENT_BITS.commandError;
    }
    return parts.length ? concatenateBytes(parts.with(-1, encodeText("\n"))) : undefined;
  }
}
