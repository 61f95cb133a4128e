import { isFromProfile } from "../core/appliedProfile.ts";
import type { Channel } from "../core/capture.ts";
import { formatSetting } from "../core/settingFormatting.ts";
import type { Settings } from "../core/settings.ts";

/** A time column has few digits, so a smaller relative difference from the profile's rate is rounding. */
const RATE_TOLERANCE = 1e-3;

/** `settings.sampleRateHz` overrides the file's rate, unless it comes from a profile: then it is only the default. */
export function resolveSampleRate(channels: Channel[], settings: Settings): { channels: Channel[]; notes: string[] } {
  const { sampleRateHz } = settings;
  const isDefault = isFromProfile(settings, "sampleRateHz");
  const notes = new Set<string>();
  const getSampleIntervalS = ({ sampleIntervalS = NaN }: Channel) => {
    const fileIntervalS = sampleIntervalS > 0 && sampleIntervalS < Infinity ? sampleIntervalS : undefined;
    if (!sampleRateHz) return fileIntervalS;
    if (!isDefault || !fileIntervalS || Math.abs(fileIntervalS * sampleRateHz - 1) < RATE_TOLERANCE) {
      return 1 / sampleRateHz;
    }
    const [fileRate, profileRate] = [1 / fileIntervalS, sampleRateHz].map((rateHz) =>
      formatSetting("sampleRateHz", Number(rateHz.toPrecision(6))),
    );
    notes.add(`The file's sample rate of ${fileRate} is used, and not the profile's ${profileRate}.`);
    return fileIntervalS;
  };
  return {
    channels: channels.map((channel) => ({ ...channel, sampleIntervalS: getSampleIntervalS(channel) })),
    notes: [...notes],
  };
}
