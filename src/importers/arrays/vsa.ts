import { MAX_CHANNELS } from "../../core/capture.ts";
import { compareByName } from "../../core/fileNames.ts";
import type { Settings } from "../../core/settings.ts";
import { type Recording, SPECTRUM } from "../common/reader.ts";
import { normalizeUnit } from "../common/units.ts";
import { createScalarLookup, extractChannels, type Variable } from "./variable.ts";

const FREQUENCY_DOMAIN = 1;

/**
 * Reads a recording of Keysight's 89600 VSA: `XDelta`, and the samples in `Y`, or in `Y1`, `Y2` or `Y1_2`, `Y2_2` and
 * so on for several inputs. Returns undefined for any other layout.
 */
export function readVsaVariables(variables: Variable[], settings: Settings): Recording | undefined {
  const { getNumber, getText } = createScalarLookup(variables);
  const sampleIntervalS = getNumber("", "XDelta");
  const arrays = variables
    .filter((variable) => "shape" in variable)
    .filter(({ name }) => /^Y(\d+(_\d+)?)?$/.test(name));
  if (!sampleIntervalS || !arrays.length || arrays.length > MAX_CHANNELS / 2 || settings.variable) return undefined;
  const parts = arrays.sort(compareByName).map((array) => extractChannels(array, array.name, settings));
  const unit = normalizeUnit(getText("", "YUnit"));
  const isSpectrum = getNumber("", "XDomain") === FREQUENCY_DOMAIN || /^hz/i.test(getText("", "XUnit") ?? "");
  return {
    kind: "waveform",
    format: "Keysight VSA recording",
    channels: parts.flatMap(({ channels }) => channels).map((channel) => ({ ...channel, unit, sampleIntervalS })),
    segments: parts[0].segments,
    otherContent: isSpectrum ? SPECTRUM : undefined,
    notes: [],
  };
}
