import type { Settings } from "../../core/settings.ts";
import { createUnsupportedContentError } from "../common/errors.ts";
import { getSegmentIndex, SPECTRUM, type Recording } from "../common/reader.ts";
import { normalizeUnit } from "../common/units.ts";
import { extractChannels, createScalarLookup, splitPath, type ArrayVariable, type Variable } from "./variable.ts";

/**
 * Reads Keysight Infiniium's layout in HDF5 and MAT files: one group or struct per source, with the scale factors and
 * the data. Returns undefined for any other layout.
 */
export function readInfiniiumVariables(
  container: string,
  variables: Variable[],
  settings: Settings,
): Recording | undefined {
  const { getNumber, getText } = createScalarLookup(variables);
  const sources = new Map<string, ArrayVariable[]>();
  for (const variable of variables) {
    const [parentPath, leaf] = splitPath(variable.name);
    if (!("shape" in variable && /(?<!^X)Data$/.test(leaf) && getNumber(parentPath, "XInc") !== undefined)) continue;
    if (!sources.has(parentPath)) sources.set(parentPath, []);
    sources.get(parentPath)!.push(variable);
  }
  if (!sources.size) return undefined;
  const timeDomainSources = [...sources].filter(
    ([parentPath]) => !/^(hertz|hz)/i.test(getText(parentPath, "XUnits") ?? ""),
  );
  if (!timeDomainSources.length) throw createUnsupportedContentError(SPECTRUM);

  const parseSegmentNumber = ({ name }: ArrayVariable) => Number(/Seg(\d+)Data$/.exec(name)?.[1] ?? 0);
  const parts = timeDomainSources.map(([parentPath, arrays]) => {
    const array = arrays.sort((a, b) => parseSegmentNumber(a) - parseSegmentNumber(b))[
      getSegmentIndex(arrays.length, settings)
    ];
    const { channels, segments } = extractChannels(
      array,
      splitPath(parentPath.slice(0, -1))[1] || "Data",
      settings,
      true,
    );
    // Float data is already in volts, although YInc and YOrg are present.
    const scales = array.type.startsWith("float")
      ? {}
      : { scale: getNumber(parentPath, "YInc") ?? 1, offset: getNumber(parentPath, "YOrg") ?? 0 };
    const sampleIntervalS = getNumber(parentPath, "XInc")!;
    const timeOriginSamples = (getNumber(parentPath, "XOrg") ?? 0) / sampleIntervalS;
    const axes = { unit: normalizeUnit(getText(parentPath, "YUnits")), sampleIntervalS, timeOriginSamples };
    return {
      channels: channels.map((channel) => ({ ...channel, ...scales, ...axes })),
      segments: segments * arrays.length,
    };
  });
  const interpolation = getNumber(timeDomainSources[0][0], "SavedInterpFactor") ?? 1;
  return {
    kind: "waveform",
    format: container.startsWith("NumPy") ? container : `Keysight ${container === "HDF5" ? container : "MAT"}`,
    baudHz: getNumber("", "SymbolRate"),
    channels: parts.flatMap(({ channels }) => channels),
    segments: parts[0].segments,
    notes:
      interpolation > 1
        ? [`The oscilloscope interpolated by a factor of ${interpolation}, so the sample rate is not that of its ADC.`]
        : [],
  };
}
