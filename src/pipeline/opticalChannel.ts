import type { FrontEnd } from "../core/capture.ts";
import type { Settings } from "../core/settings.ts";

const POWER_UNIT = /^[mµun]?W$/;

/**
 * The settings, completed from a channel in a unit of optical power. Its zero level is 0, and its bandwidth includes
 * that of the photodiode, which an electrical channel's does not.
 */
export function resolveOpticalChannel(settings: Settings, unit: string, frontEnd?: FrontEnd) {
  const isOptical = POWER_UNIT.test(unit);
  return {
    zeroLevel: settings.zeroLevel ?? (isOptical ? 0 : undefined),
    receiverBandwidthHz: settings.receiverBandwidthHz ?? (isOptical ? frontEnd?.bandwidthHz : undefined),
  };
}
